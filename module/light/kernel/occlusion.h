// Face occlusion: which steps into a section's cells are blocked by block shapes, such as the
// bottom of a slab.

#ifndef WICK_LIGHT_KERNEL_OCCLUSION_H
#define WICK_LIGHT_KERNEL_OCCLUSION_H

#include "light/kernel/block_masks.h"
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

// blocked[f] holds the cells that light cannot enter through their face f. Six planes, not one for
// each axis, because WICK_WORLD_ENTERED_FACE blocks a step in one direction only.
typedef struct face_occlusion {
    bit_plane blocked[FACES];
} face_occlusion;

// A section and the six that touch it, by face. A missing one is solid_masks.
typedef struct adjacent_masks {
    const block_masks *centre, *beside[FACES];
} adjacent_masks;

// A quick test. False means that no step into the centre is blocked.
static inline bool occlusion_possible(const adjacent_masks *sections) {
    unsigned facing = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        facing |= sections->beside[face]->shaped_sides & 1U << opposite_face(face);
    return facing || sections->centre->shaped_count;
}

// Fills `out`, and returns whether any step is blocked.
bool occlusion_build(const adjacent_masks *sections, const shape_table *shapes, bool entered_face,
                     face_occlusion *out);

#endif
