// Builds the face occlusion of a section's own shaped cells.

#include "light/kernel/occlusion.h"

#include "base/cpu.h"

ALWAYS_INLINE void add_partial_face(partial_faces *side, uint32_t index, const uint16_t rows[16]) {
    side->any[index / 64] |= UINT64_C(1) << index % 64;
    side->first_corner[index / 64] |= (uint64_t)(rows[0] & 1) << index % 64;
    side->last_corner[index / 64] |= (uint64_t)(rows[15] >> 15) << index % 64;
}

// The shape of `cell`, or NULL. Cells must be asked for in order, as `*next` only moves forward.
ALWAYS_INLINE const shape *seek_shape(const shaped_cell **next, const shaped_cell *end,
                                      uint32_t cell, const shape_table *shapes) {
    while (*next < end && (*next)->cell < cell)
        ++*next;
    return *next < end && (*next)->cell == cell ? shape_at(shapes, (*next)->shape) : NULL;
}

// A pair of shapes that block a step only together is found from the lower one.
void occlusion_build(const shaped_cell *list, size_t count, const shape_table *shapes,
                     bool entered_face, own_occlusion *out) {
    memset(out, 0, sizeof *out);
    const shaped_cell *end = list + count, *ahead[FACES / 2] = {list, list, list};
    for (const shaped_cell *at = list; at < end; at++) {
        const shape *own = shape_at(shapes, at->shape);
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++) {
            const bool inner = !entered_face && !cell_on_side(at->cell, face);
            const uint32_t next = at->cell + (face & 1 ? 1U : -1U) * (1U << axis_shift(face));
            bool blocked = own->full >> face & 1;
            if (own->partial >> face & 1 && cell_on_side(at->cell, face)) {
                add_partial_face(&out->sides[face], side_index(at->cell, face), own->faces[face]);
            } else if (face & 1 && inner && own->partial >> face & 1) {
                const shape *other = seek_shape(&ahead[face / 2], end, next, shapes);
                blocked = other && faces_cover(own, face, other);
            }
            if (blocked)
                bit_plane_set(&out->steps.blocked[face], at->cell);
            if (blocked && inner)
                bit_plane_set(&out->steps.blocked[opposite_face(face)], next);
        }
    }
}
