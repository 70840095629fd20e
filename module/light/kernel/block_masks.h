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
    uint8_t shaped_sides;       // bit f: a cell on side f turns a large face outwards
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

// Appends to the `list` of masks that are being built.
static inline void masks_add_shaped(block_masks *masks, shaped_cell *list, shaped_cell next,
                                    const shape_table *shapes) {
    list[masks->shaped_count++] = next;
    const uint32_t x = next.cell & 15, z = next.cell >> 4 & 15, y = next.cell >> 8;
    const unsigned sides =
        (y == 0) | (y == 15) << 1 | (z == 0) << 2 | (z == 15) << 3 | (x == 0) << 4 | (x == 15) << 5;
    masks->shaped_sides |= sides & shape_at(shapes, next.shape)->large;
}

// Ends the building of masks whose planes end at `end`: adds their occlusion, and sets `bytes`.
void masks_finish(block_masks *masks, bit_plane *end, const shape_table *shapes, bool entered_face);

// The id of a cell's shape, or 0.
uint32_t masks_shape_at(const block_masks *masks, uint32_t cell);

// Marks the cells that light would treat differently in the two, and returns how many there are.
uint32_t masks_compare(const block_masks *a, const block_masks *b, bit_plane *differing);

// In every cell.
bool masks_have_same_opacity(const block_masks *a, const block_masks *b);
bool masks_have_same_shapes(const block_masks *a, const block_masks *b);

// Copies masks that are not a constant into `to`, which has room for their `bytes`.
void masks_copy(block_masks *to, const block_masks *from);

// A cell's opacity, emission and shape, as light sees them.
traits masks_traits_at(const block_masks *masks, uint32_t cell);

// The masks with one cell changed, without reading the section again: a constant, or made in
// `buffer`, which has MASKS_MAX_BYTES.
const block_masks *masks_with_cell(const block_masks *before, uint32_t cell, traits now,
                                   const shape_table *shapes, bool entered_face,
                                   block_masks *buffer);

#endif
