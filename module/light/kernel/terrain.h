// A section's blocks as light sees them. A terrain never changes once it is made.

#ifndef WICK_LIGHT_KERNEL_TERRAIN_H
#define WICK_LIGHT_KERNEL_TERRAIN_H

#include <stddef.h>

#include "section/bit_plane.h"
#include "section/view.h"
#include "world/shapes.h"

typedef struct shaped_cell {
    uint16_t cell, shape;
} shaped_cell;

// Its planes and then its shaped cells follow it in one block of `bytes`.
typedef struct terrain {
    const bit_plane *open;  // opacity 0 or 1: a step into it costs 1
    const bit_plane *clear; // opacity 0: the sky falls through it
    // A plane for each bit of `emissions`, then for each bit of `opacities`, lowest first.
    const bit_plane *graded;
    const shaped_cell *shaped; // in the order of their cells
    uint32_t bytes;            // 0 for the constants below
    uint32_t owners;           // of a kept terrain; the one field that changes
    uint16_t shaped_count;
    uint16_t emissions;   // bit L: some cell emits L
    uint16_t opacities;   // bit c, from 2 to 14: some cell is murky, with opacity c
    layer_mask enterable; // has every layer that is not wholly opaque
    uint8_t shaped_sides; // bit f: a cell on side f turns a large face outwards
} terrain;

enum {
    TERRAIN_HEADER_BYTES = 64, // so that the planes lie on cache lines
    MOST_PLANES = 2 + 15 + 13,
    TERRAIN_MAX_BYTES =
        TERRAIN_HEADER_BYTES + MOST_PLANES * sizeof(bit_plane) + SECTION_CELLS * sizeof(shaped_cell)
};

_Static_assert(sizeof(terrain) <= TERRAIN_HEADER_BYTES, "the planes would overlap the header");

// A light without a block, in an area or a window of chunks.
typedef struct spark {
    uint16_t column, section, cell, level;
} spark;

// Sections of opacity 0, 1 and 15 throughout, with no emitter and no shape.
extern const terrain air_terrain, water_terrain, solid_terrain;

static inline const bit_plane *terrain_emitters(const terrain *section, int level) {
    return section->graded + __builtin_popcount(section->emissions & ((1U << level) - 1));
}

static inline int terrain_emission_at(const terrain *section, uint32_t cell) {
    const bit_plane *next = section->graded;
    int emission = 0;
    for (unsigned left = section->emissions; left; left &= left - 1)
        emission = bit_plane_test(next++, cell) ? __builtin_ctz(left) : emission;
    return emission;
}

static inline const bit_plane *terrain_murky(const terrain *section, int opacity) {
    return terrain_emitters(section, 16) +
           __builtin_popcount(section->opacities & ((1U << opacity) - 1));
}

// Appends to the `list` of a terrain that is being made.
static inline void terrain_add_shaped(terrain *section, shaped_cell *list, shaped_cell next,
                                      const shape_table *shapes) {
    list[section->shaped_count++] = next;
    const uint32_t x = next.cell & 15, z = next.cell >> 4 & 15, y = next.cell >> 8;
    const unsigned sides =
        (y == 0) | (y == 15) << 1 | (z == 0) << 2 | (z == 15) << 3 | (x == 0) << 4 | (x == 15) << 5;
    section->shaped_sides |= sides & shape_at(shapes, next.shape)->large;
}

// The id of a cell's shape, or 0.
uint32_t terrain_shape_at(const terrain *section, uint32_t cell);

// Marks the cells that light would treat differently in the two, and returns how many there are.
// Once it has found `enough`, it may leave out the rest.
uint32_t terrain_compare(const terrain *a, const terrain *b, uint32_t enough, bit_plane *differing);

// Copies a terrain that is not a constant into `to`, which has room for its `bytes`.
void terrain_copy(terrain *to, const terrain *from);

#endif
