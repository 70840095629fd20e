// The propagation step, which full and incremental propagation share. In place of a queue of cells,
// it moves a whole wavefront: all cells of one level in one section. For kernel sources alone.
//
// A cell has level L or more if it emits that much, or if a step from a cell of level L + 1 or more
// reaches it. A step for L reads only which cells are above L, and never changes that. So sections
// can be stepped in place and in any order, provided that levels are taken from 15 down.

#ifndef WICK_LIGHT_KERNEL_STEP_H
#define WICK_LIGHT_KERNEL_STEP_H

#include <wick/registry.h>

#include "light/kernel/border_occlusion.h"
#include "light/kernel/light_planes.h"
#include "section/bit_plane_ops.h"

// The layer that holds one cell of a section, and no other.
ALWAYS_INLINE vec layer_of_cell(uint32_t cell) {
    static const uint16_t one_row[31] = {[15] = 0xFFFF};
    return vec_and(vec_load(&one_row[15 - (cell >> 4 & 15)]),
                   vec_splat16((uint16_t)(1U << (cell & 15))));
}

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

ALWAYS_INLINE vec at_least(const light_planes *light, ptrdiff_t y, int level) {
    return layer_at_least(light->bits[y], level);
}

// The cells that pass light to the level below: those of `level` or more. Where light only rises,
// brighter cells have been propagated already and may be left out, so the planes of the level's
// zero bits need not be read.
ALWAYS_INLINE vec layer_frontier(const void *layer, int level, bool only_rises) {
    if (!only_rises || level > 15)
        return layer_at_least(layer, level);
    vec cells = vec_ones();
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++)
        if (level >> bit & 1)
            cells = vec_and(cells, vec_load((const char *)layer + bit * sizeof cells));
    return cells;
}

// Raises `gained` to `level`, and lowers `lost` from it by one.
ALWAYS_INLINE void update_levels(light_planes *light, ptrdiff_t y, int level, vec gained,
                                 vec lost) {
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
typedef struct wavefront {
    vec own, below, above, north, south, west, east;
} wavefront;

// The cells that the wavefront reaches in one step. `occlusion` may be NULL.
ALWAYS_INLINE vec wavefront_reach(wavefront from, const face_occlusion *occlusion, ptrdiff_t y) {
    vec through[FACES] = {
        [WICK_FACE_DOWN] = from.below,
        [WICK_FACE_UP] = from.above,
        [WICK_FACE_NORTH] = vec_rows_down(from.own, from.north),
        [WICK_FACE_SOUTH] = vec_rows_up(from.own, from.south),
        [WICK_FACE_WEST] = vec_or(vec_shl16(from.own, 1), vec_shr16(from.west, 15)),
        [WICK_FACE_EAST] = vec_or(vec_shr16(from.own, 1), vec_shl16(from.east, 15)),
    };
    if (occlusion) {
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++)
            through[face] =
                vec_and_not(through[face], bit_plane_layer(&occlusion->blocked[face], y));
    }
    return vec_or(vec_or(vec_or(through[0], through[1]), vec_or(through[2], through[3])),
                  vec_or(through[4], through[5]));
}

// Gathers which layers have changed, and on which sides. Each 16-bit lane has a bit for each layer,
// so layers must be added from the top down, with none left out. It starts as all zeros.
typedef struct change_tracker {
    vec rows, west, east;
} change_tracker;

ALWAYS_INLINE void tracker_add(change_tracker *t, vec cells) {
    t->rows = vec_or(vec_add16(t->rows, t->rows), vec_flag16(cells));
    t->west = vec_or(vec_add16(t->west, t->west), vec_and(cells, vec_splat16(1)));
    t->east = vec_or(vec_add16(t->east, t->east), vec_shr16(cells, 15));
}

// The layers that have changed in a section, and those that they touch in each neighbour.
typedef struct layer_changes {
    unsigned layers, beyond[FACES];
} layer_changes;

ALWAYS_INLINE layer_changes tracker_finish(change_tracker t, int lowest_layer) {
    const uint64_t merged = vec_merge_rows(t.rows, t.west, t.east);
    const unsigned layers = (unsigned)(merged & 0xFFFF) << lowest_layer;
    return (layer_changes){layers,
                           {[WICK_FACE_DOWN] = (layers & 1) << 15,
                            [WICK_FACE_UP] = layers >> 15,
                            [WICK_FACE_NORTH] = (unsigned)vec_first_row(t.rows) << lowest_layer,
                            [WICK_FACE_SOUTH] = (unsigned)vec_last_row(t.rows) << lowest_layer,
                            [WICK_FACE_WEST] = (unsigned)(merged >> 16 & 0xFFFF) << lowest_layer,
                            [WICK_FACE_EAST] = (unsigned)(merged >> 32 & 0xFFFF) << lowest_layer}};
}

// A section and its neighbours, as a step sees them.
typedef struct step_input {
    light_planes *light;
    const light_planes *beside[FACES];
    const bit_plane *passable;
    const face_occlusion *occlusion; // or NULL
    const bit_plane *seeds;          // or NULL: cells that get the level as sources
    unsigned layers;                 // to visit, with all that lie between them
} step_input;

// Raises to `level` the cells that a step or a seed reaches, and returns what changed. Incremental
// propagation passes `mutable_cells`: then the step also lowers by one the cells that hold the
// level and are no longer reached, and changes no cell outside that mask.
ALWAYS_INLINE layer_changes step_section(step_input s, int level, const vec *mutable_cells) {
    const ptrdiff_t lowest = __builtin_ctz(s.layers), highest = 31 - __builtin_clz(s.layers);
    const void *over =
        either(highest == 15, s.beside[WICK_FACE_UP]->bits[0], s.light->bits[(highest + 1) & 15]);
    const void *under =
        either(lowest == 0, s.beside[WICK_FACE_DOWN]->bits[15], s.light->bits[(lowest - 1) & 15]);
    wavefront w = {.own = layer_frontier(over, level + 1, !mutable_cells),
                   .below = layer_frontier(s.light->bits[highest], level + 1, !mutable_cells)};
    change_tracker changes = {vec_zero(), vec_zero(), vec_zero()};
    for (ptrdiff_t y = highest;; y--) {
        w.above = w.own;
        w.own = w.below;
        w.below =
            layer_frontier(y == lowest ? under : s.light->bits[y - 1], level + 1, !mutable_cells);
        w.north = layer_frontier(s.beside[WICK_FACE_NORTH]->bits[y], level + 1, !mutable_cells);
        w.south = layer_frontier(s.beside[WICK_FACE_SOUTH]->bits[y], level + 1, !mutable_cells);
        w.west = layer_frontier(s.beside[WICK_FACE_WEST]->bits[y], level + 1, !mutable_cells);
        w.east = layer_frontier(s.beside[WICK_FACE_EAST]->bits[y], level + 1, !mutable_cells);
        vec reached = vec_and(wavefront_reach(w, s.occlusion, y), bit_plane_layer(s.passable, y));
        if (s.seeds)
            reached = vec_or(reached, bit_plane_layer(s.seeds, y));
        const vec holds = at_least(s.light, y, level);
        const vec wrong = mutable_cells
                              ? vec_and(vec_xor(vec_or(reached, w.own), holds), *mutable_cells)
                              : vec_and_not(reached, holds);
        if (mutable_cells)
            update_levels(s.light, y, level, vec_and(wrong, reached), vec_and_not(wrong, reached));
        else
            update_levels(s.light, y, level, wrong, vec_zero());
        tracker_add(&changes, wrong);
        if (y == lowest)
            return tracker_finish(changes, (int)lowest);
    }
}

// The cells of `level` or more in and around one layer.
ALWAYS_INLINE wavefront wavefront_at(const step_input *s, int y, int level) {
    return (wavefront){
        .own = at_least(s->light, y, level),
        .below = at_least(y == 0 ? s->beside[WICK_FACE_DOWN] : s->light, (y - 1) & 15, level),
        .above = at_least(y == 15 ? s->beside[WICK_FACE_UP] : s->light, (y + 1) & 15, level),
        .north = at_least(s->beside[WICK_FACE_NORTH], y, level),
        .south = at_least(s->beside[WICK_FACE_SOUTH], y, level),
        .west = at_least(s->beside[WICK_FACE_WEST], y, level),
        .east = at_least(s->beside[WICK_FACE_EAST], y, level)};
}

// Copies the layers from `first` to `last`.
ALWAYS_INLINE void copy_layers(light_planes *to, const light_planes *from, int first, int last) {
    for (int y = first; y <= last; y++) {
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            vec_store(to->bits[y][bit], vec_load(from->bits[y][bit]));
        __asm__ volatile(""); // or the loop becomes a string instruction that is slow to start
    }
}

// Light that others may read is never written to, and many steps change nothing. So a step is first
// tried on a copy of just the layers that it reads, and only then is the section copied.
ALWAYS_INLINE light_planes *begin_trial(light_planes *trial, const light_planes *light,
                                        unsigned layers) {
    const unsigned read = (layers | layers << 1 | layers >> 1) & ALL_LAYERS;
    copy_layers(trial, light, __builtin_ctz(read), 31 - __builtin_clz(read));
    return trial;
}

// Takes the layers that a trial has changed.
ALWAYS_INLINE void keep_trial(light_planes *light, const light_planes *trial, unsigned layers) {
    copy_layers(light, trial, __builtin_ctz(layers), 31 - __builtin_clz(layers));
}

// Adds to `seeds` the partly opaque cells that get `level`: those of opacity c that a step reaches
// from c levels higher. Their layers must be visited at every level after a change comes near.
static inline void add_partial_seeds(step_input s, const block_masks *masks, int level,
                                     bit_plane *seeds) {
    for (unsigned left = masks->partial_opacities & ((1U << (16 - level)) - 1); left;
         left &= left - 1) {
        const int from = level + __builtin_ctz(left);
        const bit_plane *partial = masks_partial(masks, __builtin_ctz(left));
        for (int y = __builtin_ctz(s.layers); s.layers >> y; y++) {
            if (!vec_any(bit_plane_layer(partial, y)))
                continue;
            const vec reached = vec_and(wavefront_reach(wavefront_at(&s, y, from), s.occlusion, y),
                                        bit_plane_layer(partial, y));
            vec_store(seeds->rows[y], vec_or(bit_plane_layer(seeds, y), reached));
        }
    }
}

// Runs `call(level)` with the level as a constant, so that tests of its bits cost nothing. With a
// sanitizer's checks on every load, fifteen copies would take minutes to compile.
// clang-format off
#if ADDRESS_SANITIZER || defined(__SANITIZE_THREAD__) || defined(__clang_analyzer__)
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
