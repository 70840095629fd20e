// One step of light into one section, which the spread and the mend share. For kernel sources
// alone.
//
// A cell has level L or more if it emits that much, or if a step from a cell of level L + 1 or more
// reaches it. A step for L reads only which cells are above L, and never changes that. So sections
// can be stepped in place and in any order, provided that levels are taken from 15 down.

#ifndef WICK_LIGHT_KERNEL_WAVE_H
#define WICK_LIGHT_KERNEL_WAVE_H

#include <wick/registry.h>

#include "light/kernel/glow.h"
#include "light/kernel/seals.h"
#include "section/bit_plane_ops.h"

// The cells of a layer that hold `level` or more, by comparing from the lowest bit that counts.
ALWAYS_INLINE vec layer_at_least(const void *layer, int level) {
    if (level > 15)
        return vec_zero();
    vec cells = vec_load((const char *)layer + __builtin_ctz(level) * sizeof cells);
#pragma GCC unroll 3
    for (int bit = 1; bit < 4; bit++) {
        if (bit <= __builtin_ctz(level))
            continue;
        const vec bits = vec_load((const char *)layer + bit * sizeof bits);
        cells = level >> bit & 1 ? vec_and(cells, bits) : vec_or(cells, bits);
    }
    return cells;
}

ALWAYS_INLINE vec at_least(const glow *light, ptrdiff_t y, int level) {
    return layer_at_least(light->bits[y], level);
}

// The cells that shine on those of the level below. Where light only rises, all brighter ones have
// had their turn and may be left out, so the planes of the level's clear bits need not be read.
ALWAYS_INLINE vec layer_shining(const void *layer, int level, bool only_rises) {
    if (!only_rises || level > 15)
        return layer_at_least(layer, level);
    vec cells = vec_ones();
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++)
        if (level >> bit & 1)
            cells = vec_and(cells, vec_load((const char *)layer + bit * sizeof cells));
    return cells;
}

// One of two layers, without a branch: where a step starts and ends cannot be predicted.
ALWAYS_INLINE const void *either_layer(bool condition, const void *if_so, const void *if_not) {
    uintptr_t layer =
        (uintptr_t)if_not ^ (((uintptr_t)if_so ^ (uintptr_t)if_not) & -(uintptr_t)condition);
    __asm__("" : "+r"(layer)); // or the compiler does the arithmetic again for each plane
    return (const void *)layer;
}

// Raises `gained` to `level`, and lowers `lost` from it by one.
ALWAYS_INLINE void relevel(glow *light, ptrdiff_t y, int level, vec gained, vec lost) {
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        // A gained cell was below the level, so its bits above the level's highest are clear.
        if (level >> bit == 0)
            continue;
        vec bits = vec_load(light->bits[y][bit]);
        bits = level >> bit & 1 ? vec_or(bits, gained) : vec_and_not(bits, gained);
        if ((level ^ (level - 1)) >> bit & 1)
            bits = vec_xor(bits, lost);
        vec_store(light->bits[y][bit], bits);
    }
}

// The cells that hold some level or more, in a layer and in the six layers that touch it.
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
            through[face] = vec_and_not(through[face], bit_plane_layer(&walls->barred[face], y));
    }
    return vec_or(vec_or(vec_or(through[0], through[1]), vec_or(through[2], through[3])),
                  vec_or(through[4], through[5]));
}

// Gathers which layers have changed, and on which sides. Each 16-bit lane has a bit for each layer,
// so layers must be added from the top down, with none left out. It starts as all zeros.
typedef struct trail {
    vec rows, west, east;
} trail;

ALWAYS_INLINE void trail_add(trail *t, vec cells) {
    t->rows = vec_or(vec_add16(t->rows, t->rows), vec_flag16(cells));
    t->west = vec_or(vec_add16(t->west, t->west), vec_and(cells, vec_splat16(1)));
    t->east = vec_or(vec_add16(t->east, t->east), vec_shr16(cells, 15));
}

// The layers that have changed in a section, and those that they touch in each neighbour.
typedef struct ripple {
    unsigned layers, beyond[FACES];
} ripple;

ALWAYS_INLINE ripple trail_end(trail t, int lowest_layer) {
    const uint64_t merged = vec_merge_rows(t.rows, t.west, t.east);
    const unsigned layers = (unsigned)(merged & 0xFFFF) << lowest_layer;
    return (ripple){layers,
                    {[WICK_FACE_DOWN] = (layers & 1) << 15,
                     [WICK_FACE_UP] = layers >> 15,
                     [WICK_FACE_NORTH] = (unsigned)vec_first_row(t.rows) << lowest_layer,
                     [WICK_FACE_SOUTH] = (unsigned)vec_last_row(t.rows) << lowest_layer,
                     [WICK_FACE_WEST] = (unsigned)(merged >> 16 & 0xFFFF) << lowest_layer,
                     [WICK_FACE_EAST] = (unsigned)(merged >> 32 & 0xFFFF) << lowest_layer}};
}

// A section and its neighbours, as a step sees them.
typedef struct stride {
    glow *light;
    const glow *beside[FACES];
    const bit_plane *open;
    const seals *walls;     // or NULL
    const bit_plane *seeds; // or NULL: cells that pass without a step from the level above
    unsigned layers;        // to visit, with all that lie between them
} stride;

// Raises to `level` the cells that pass and lack it. Given the `movable` cells, it also lowers by
// one those that hold it and no longer pass, and changes no other cell.
ALWAYS_INLINE ripple wave_step(stride s, int level, const vec *movable) {
    const ptrdiff_t lowest = __builtin_ctz(s.layers), highest = 31 - __builtin_clz(s.layers);
    const void *over = either_layer(highest == 15, s.beside[WICK_FACE_UP]->bits[0],
                                    s.light->bits[(highest + 1) & 15]);
    const void *under = either_layer(lowest == 0, s.beside[WICK_FACE_DOWN]->bits[15],
                                     s.light->bits[(lowest - 1) & 15]);
    wave w = {.own = layer_shining(over, level + 1, !movable),
              .below = layer_shining(s.light->bits[highest], level + 1, !movable)};
    trail changes = {vec_zero(), vec_zero(), vec_zero()};
    for (ptrdiff_t y = highest;; y--) {
        w.above = w.own;
        w.own = w.below;
        w.below = layer_shining(y == lowest ? under : s.light->bits[y - 1], level + 1, !movable);
        w.north = layer_shining(s.beside[WICK_FACE_NORTH]->bits[y], level + 1, !movable);
        w.south = layer_shining(s.beside[WICK_FACE_SOUTH]->bits[y], level + 1, !movable);
        w.west = layer_shining(s.beside[WICK_FACE_WEST]->bits[y], level + 1, !movable);
        w.east = layer_shining(s.beside[WICK_FACE_EAST]->bits[y], level + 1, !movable);
        vec passes = vec_and(wave_arrivals(w, s.walls, y), bit_plane_layer(s.open, y));
        if (s.seeds)
            passes = vec_or(passes, bit_plane_layer(s.seeds, y));
        const vec holds = at_least(s.light, y, level);
        const vec wrong = movable ? vec_and(vec_xor(vec_or(passes, w.own), holds), *movable)
                                  : vec_and_not(passes, holds);
        if (movable)
            relevel(s.light, y, level, vec_and(wrong, passes), vec_and_not(wrong, passes));
        else
            relevel(s.light, y, level, wrong, vec_zero());
        trail_add(&changes, wrong);
        if (y == lowest)
            return trail_end(changes, (int)lowest);
    }
}

// Adds to `seeds` the murky cells that get `level`: those of opacity c that a step reaches from c
// levels higher. Their layers must be visited at every level after a change comes near.
static inline void add_murky_seeds(stride s, const terrain *blocks, int level, bit_plane *seeds) {
    for (unsigned left = blocks->opacities & ((1U << (16 - level)) - 1); left; left &= left - 1) {
        const int from = level + __builtin_ctz(left);
        const bit_plane *murky = terrain_murky(blocks, __builtin_ctz(left));
        for (int y = __builtin_ctz(s.layers); s.layers >> y; y++) {
            if (!vec_any(bit_plane_layer(murky, y)))
                continue;
            const wave w = {
                .own = at_least(s.light, y, from),
                .below = at_least(y == 0 ? s.beside[WICK_FACE_DOWN] : s.light, (y - 1) & 15, from),
                .above = at_least(y == 15 ? s.beside[WICK_FACE_UP] : s.light, (y + 1) & 15, from),
                .north = at_least(s.beside[WICK_FACE_NORTH], y, from),
                .south = at_least(s.beside[WICK_FACE_SOUTH], y, from),
                .west = at_least(s.beside[WICK_FACE_WEST], y, from),
                .east = at_least(s.beside[WICK_FACE_EAST], y, from)};
            const vec reached = vec_and(wave_arrivals(w, s.walls, y), bit_plane_layer(murky, y));
            vec_store(seeds->rows[y], vec_or(bit_plane_layer(seeds, y), reached));
        }
    }
}

// Runs `call(level)` with the level as a constant, so that tests of its bits cost nothing. With a
// sanitizer's checks on every load, fifteen copies would take minutes to compile.
// clang-format off
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__clang_analyzer__)
#define WITH_CONSTANT_LEVEL(level, call) call(level);
#else
#define WITH_CONSTANT_LEVEL(level, call)                                                           \
    switch (level) {                                                                               \
    case 1: call(1); break;   case 2: call(2); break;   case 3: call(3); break;                    \
    case 4: call(4); break;   case 5: call(5); break;   case 6: call(6); break;                    \
    case 7: call(7); break;   case 8: call(8); break;   case 9: call(9); break;                    \
    case 10: call(10); break; case 11: call(11); break; case 12: call(12); break;                  \
    case 13: call(13); break; case 14: call(14); break; default: call(15); break;                  \
    }
#endif
// clang-format on

#endif
