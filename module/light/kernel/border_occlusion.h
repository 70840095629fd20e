// Joins a section's own face occlusion with what its neighbours' shapes block at its borders. For
// kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_BORDER_OCCLUSION_H
#define WICK_LIGHT_KERNEL_BORDER_OCCLUSION_H

#include "base/arena.h"
#include "light/kernel/block_masks.h"

// A section and the six that touch it, by face. A missing one is solid_masks.
typedef struct adjacent_masks {
    const block_masks *centre, *beside[FACES];
} adjacent_masks;

#define occlusion_with_borders PER_CPU(occlusion_with_borders)

// Sets `*out` to all that blocks a step into the centre: NULL for nothing, the centre's own planes,
// or new ones in the arena. False without memory.
bool occlusion_with_borders(const adjacent_masks *sections, const shape_table *shapes,
                            bool entered_face, arena *scratch, const face_occlusion **out);

// A quick test. False means that no step into the centre is blocked.
static inline bool occlusion_possible(const adjacent_masks *sections) {
    unsigned facing = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        facing |= sections->beside[face]->full_sides & 1U << opposite_face(face);
    return facing || sections->centre->shaped_count;
}

#endif
