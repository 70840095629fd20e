// Which steps into a section the shapes of blocks seal.

#ifndef WICK_LIGHT_KERNEL_SEALS_H
#define WICK_LIGHT_KERNEL_SEALS_H

#include "light/kernel/terrain.h"
#include "world/shapes.h"

// The position in a cell's index of the coordinate that a step through `face` changes.
static inline int axis_shift(int face) {
    return 8 - face / 2 * 4;
}

static inline bool cell_on_side(uint32_t cell, int face) {
    return (cell >> axis_shift(face) & 15) == (face & 1 ? 15 : 0);
}

// The cell beyond a face, which wraps into the next section.
static inline uint32_t cell_beyond(uint32_t cell, int face) {
    const uint32_t field = 15U << axis_shift(face);
    return (cell & ~field) | ((cell + ((face & 1 ? 1U : 15U) << axis_shift(face))) & field);
}

// barred[f] holds the cells that light cannot enter through their face f. Six planes, not one for
// each axis, because the entered-face rule seals a step in one direction only.
typedef struct seals {
    bit_plane barred[FACES];
} seals;

// A section and the six that touch it, by face. A missing one is solid_terrain.
typedef struct vicinity {
    const terrain *centre, *around[FACES];
} vicinity;

// False means that no step into the centre is sealed.
static inline bool seals_possible(const vicinity *sections) {
    unsigned facing = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        facing |= sections->around[face]->shaped_sides & 1U << opposite_face(face);
    return facing || sections->centre->shaped_count;
}

// Fills `out`, and returns whether any cell is barred.
bool seals_build(const vicinity *sections, const shape_table *shapes, bool entered_face,
                 seals *out);

#endif
