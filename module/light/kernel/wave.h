// One step of a wavefront into one layer, for kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_WAVE_H
#define WICK_LIGHT_KERNEL_WAVE_H

#include <wick/registry.h>

#include "light/kernel/glow.h"
#include "light/kernel/seals.h"
#include "section/plane_ops.h"

// The cells that hold the level above, in a layer and in the six layers that touch it.
typedef struct wave {
    vec own, below, above, north, south, west, east;
} wave;

// The cells that the wave reaches in one step. `walls` may be NULL.
ALWAYS_INLINE vec wave_arrivals(wave from, const seals *walls, ptrdiff_t y) {
    vec through[FACES] = {
        [WICK_FACE_DOWN] = from.below,
        [WICK_FACE_UP] = from.above,
        [WICK_FACE_NORTH] = vec_rows_down(from.own, from.north),
        [WICK_FACE_SOUTH] = vec_rows_up(from.own, from.south),
        [WICK_FACE_WEST] = vec_or(vec_shl16(from.own, 1), vec_shr16(from.west, 15)),
        [WICK_FACE_EAST] = vec_or(vec_shr16(from.own, 1), vec_shl16(from.east, 15)),
    };
    if (walls) {
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++)
            through[face] = vec_without(through[face], plane_layer(&walls->barred[face], y));
    }
    return vec_or(vec_or(vec_or(through[0], through[1]), vec_or(through[2], through[3])),
                  vec_or(through[4], through[5]));
}

// The cells of a layer that hold `level` or more, by comparing from the lowest bit that counts.
ALWAYS_INLINE vec at_least(const glow *light, ptrdiff_t y, int level) {
    if (level > 15)
        return vec_zero();
    vec cells = vec_load(light->bits[y][__builtin_ctz(level)]);
#pragma GCC unroll 3
    for (int bit = 1; bit < 4; bit++) {
        if (bit <= __builtin_ctz(level))
            continue;
        const vec plane_bits = vec_load(light->bits[y][bit]);
        cells = level >> bit & 1 ? vec_and(cells, plane_bits) : vec_or(cells, plane_bits);
    }
    return cells;
}

// Raises `gained` to `level`, and lowers `lost` from it by one.
ALWAYS_INLINE void relevel(glow *light, ptrdiff_t y, int level, vec gained, vec lost) {
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        vec bits = vec_load(light->bits[y][bit]);
        bits = level >> bit & 1 ? vec_or(bits, gained) : vec_without(bits, gained);
        if ((level ^ (level - 1)) >> bit & 1)
            bits = vec_xor(bits, lost);
        vec_store(light->bits[y][bit], bits);
    }
}

// A bit for each side of the section that these cells touch, given their layers and their union.
ALWAYS_INLINE unsigned wave_sides(unsigned layers, vec all) {
    const unsigned columns = vec_merge_rows(all);
    return (layers & 1) << WICK_FACE_DOWN | (layers >> 15) << WICK_FACE_UP |
           (unsigned)(vec_first_row(all) != 0) << WICK_FACE_NORTH |
           (unsigned)(vec_last_row(all) != 0) << WICK_FACE_SOUTH | (columns & 1) << WICK_FACE_WEST |
           (columns >> 15) << WICK_FACE_EAST;
}

// The layers of the section beyond a face that touch these layers, if they reach that side.
ALWAYS_INLINE layer_mask layers_beyond(int face, unsigned layers) {
    return (layer_mask)(face == WICK_FACE_DOWN ? 1U << 15 : face == WICK_FACE_UP ? 1U : layers);
}

// Runs `call(level)` with the level as a constant, so that tests of its bits cost nothing.
#define WITH_CONSTANT_LEVEL(level, call)                                                           \
    switch (level) {                                                                               \
        LEVEL_CASE(1, call)                                                                        \
        LEVEL_CASE(2, call)                                                                        \
        LEVEL_CASE(3, call)                                                                        \
        LEVEL_CASE(4, call)                                                                        \
        LEVEL_CASE(5, call)                                                                        \
        LEVEL_CASE(6, call)                                                                        \
        LEVEL_CASE(7, call) LEVEL_CASE(8, call) LEVEL_CASE(9, call) LEVEL_CASE(10, call)           \
            LEVEL_CASE(11, call) LEVEL_CASE(12, call) LEVEL_CASE(13, call)                         \
                LEVEL_CASE(14, call) default : break;                                              \
    }
#define LEVEL_CASE(level, call)                                                                    \
    case level:                                                                                    \
        call(level);                                                                               \
        break;

#endif
