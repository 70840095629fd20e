// Block masks: all that light needs to know of a section's blocks, as bit planes of opacity and
// emission, a list of the cells with shapes, and the steps that those block. Masks never change
// while they are shared.

#ifndef WICK_LIGHT_KERNEL_BLOCK_MASKS_H
#define WICK_LIGHT_KERNEL_BLOCK_MASKS_H

#include <stddef.h>

#include "light/kernel/occlusion.h"
#include "section/view.h"
#include "world/registry.h"

// The planes, the occlusion and the shaped cells follow this header, in one allocation of `bytes`.
typedef struct block_masks {
    const bit_plane *passable;    // opacity 0 or 1: a step into it costs 1
    const bit_plane *transparent; // opacity 0: sky light falls through undimmed
    // A plane for each bit of `emissions`, then for each bit of `partial_opacities`, lowest first.
    const bit_plane *level_planes;
    const shaped_cell *shaped;      // in the order of their cells
    const own_occlusion *occlusion; // NULL without shaped cells
    uint32_t bytes;                 // 0 for the constants below
    uint32_t sharers;               // if `shared`: how many own it, under the lock of their table
    uint16_t shaped_count;
    uint16_t emissions;         // bit L: some cell emits L
    uint16_t partial_opacities; // bit c, from 2 to 14: some cell has opacity c
    layer_mask enterable;       // has every layer that is not wholly opaque
    uint8_t full_sides;         // bit f: a cell on side f turns a full face outwards
    uint8_t partial_sides;      // the same for a partly covered face
    bool shared;                // by content, between sections and worlds
} block_masks;

enum {
    MASKS_HEADER_BYTES = 64, // so that the planes lie on cache lines
    MAX_PLANES = 2 + 15 + 13,
    MASKS_MAX_BYTES = MASKS_HEADER_BYTES + MAX_PLANES * sizeof(bit_plane) + sizeof(own_occlusion) +
                      SECTION_CELLS * sizeof(shaped_cell)
};

_Static_assert(sizeof(block_masks) <= MASKS_HEADER_BYTES, "the planes would overlap the header");

// A dynamic light, one without a block, as the kernels see it. `column` is its chunk's place in the
// area or window.
typedef struct dynamic_source {
    uint16_t column, section, cell, level;
} dynamic_source;

// Sections of opacity 0, 1 and 15 throughout, with no emitter and no shape.
extern const block_masks air_masks, water_masks, solid_masks;

static inline const bit_plane *masks_emitters(const block_masks *masks, int level) {
    return masks->level_planes + __builtin_popcount(masks->emissions & ((1U << level) - 1));
}

static inline int masks_emission_at(const block_masks *masks, uint32_t cell) {
    const bit_plane *next = masks->level_planes;
    int emission = 0;
    for (unsigned left = masks->emissions; left; left &= left - 1)
        emission = bit_plane_test(next++, cell) ? __builtin_ctz(left) : emission;
    return emission;
}

static inline const bit_plane *masks_partial(const block_masks *masks, int opacity) {
    return masks_emitters(masks, 16) +
           __builtin_popcount(masks->partial_opacities & ((1U << opacity) - 1));
}

// Where the shaped cells go in masks that are being built, whose planes end at `end`.
static inline shaped_cell *masks_shaped_list(bit_plane *end) {
    return (shaped_cell *)((own_occlusion *)end + 1);
}

// The id of a cell's shape, or 0.
uint32_t masks_shape_at(const block_masks *masks, uint32_t cell);

// In every cell.
bool masks_have_same_opacity(const block_masks *a, const block_masks *b);
bool masks_have_same_shapes(const block_masks *a, const block_masks *b);

// Copies masks that are not a constant into `to`, which has room for their `bytes`.
void masks_copy(block_masks *to, const block_masks *from);

// A cell's opacity, emission and shape, as light sees them.
traits masks_traits_at(const block_masks *masks, uint32_t cell);

typedef struct masks_kernels {
    // Ends the building of masks whose planes end at `end`, and whose `shaped_count` cells are in
    // masks_shaped_list(end): adds their occlusion, and sets `bytes`. `earlier` masks, which may be
    // NULL, lend their occlusion if they have the same shapes.
    void (*finish)(block_masks *masks, bit_plane *end, const block_masks *earlier,
                   const shape_table *shapes, bool entered_face);
    // Marks the cells that light would treat differently in the two, and returns their number.
    uint32_t (*compare)(const block_masks *a, const block_masks *b, bit_plane *differing);
    // The masks with one cell changed, without reading the section again: a constant, or made in
    // `buffer`, which has MASKS_MAX_BYTES.
    const block_masks *(*with_cell)(const block_masks *before, uint32_t cell, traits now,
                                    const shape_table *shapes, bool entered_face,
                                    block_masks *buffer);
} masks_kernels;

extern const masks_kernels PER_CPU(masks_kernels);

#endif
