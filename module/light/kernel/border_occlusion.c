// Adds to a section's own face occlusion the steps that are blocked across its borders.

#include "light/kernel/border_occlusion.h"

#include <wick/registry.h>

#include "section/bit_plane_ops.h"

// The cells of a layer that the neighbour beyond `side` turns a full face to. At a border, a
// section's own occlusion holds just its full faces.
ALWAYS_INLINE vec behind_full_faces(const bit_plane *theirs, int side, int y) {
    switch (side) {
    case WICK_FACE_DOWN:
        return y == 0 ? bit_plane_layer(theirs, 15) : vec_zero();
    case WICK_FACE_UP:
        return y == 15 ? bit_plane_layer(theirs, 0) : vec_zero();
    case WICK_FACE_NORTH:
        return vec_rows_down(vec_zero(), bit_plane_layer(theirs, y));
    case WICK_FACE_SOUTH:
        return vec_rows_up(vec_zero(), bit_plane_layer(theirs, y));
    case WICK_FACE_WEST:
        return vec_shr16(bit_plane_layer(theirs, y), 15);
    default:
        return vec_shl16(bit_plane_layer(theirs, y), 15);
    }
}

// The cells of a side, by side_index, whose partial face may block a step with the one beyond it.
ALWAYS_INLINE vec candidate_pairs(const block_masks *own, const block_masks *other, int side) {
    const partial_faces *a = &own->occlusion->sides[side];
    const partial_faces *b = &other->occlusion->sides[opposite_face(side)];
    vec cells = vec_and(vec_load(a->any), vec_load(b->any));
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++)
        cells = vec_and(cells, vec_or(vec_load(a->corners[corner]), vec_load(b->corners[corner])));
    return cells;
}

// Blocks the steps that two partial faces cover only together.
static void block_pairs(const block_masks *own, const block_masks *other, int side,
                        const shape_table *shapes, bit_plane *blocked) {
    uint64_t words[4];
    vec_store(words, candidate_pairs(own, other, side));
    for (uint32_t word = 0; word < 4; word++) {
        for (uint64_t left = words[word]; left; left &= left - 1) {
            const uint32_t cell = side_cell(word * 64 + (uint32_t)__builtin_ctzll(left), side);
            if (faces_cover(shape_at(shapes, masks_shape_at(own, cell)), side,
                            shape_at(shapes, masks_shape_at(other, cell_beyond(cell, side)))))
                bit_plane_set(blocked, cell);
        }
    }
}

bool occlusion_with_borders(const adjacent_masks *sections, const shape_table *shapes,
                            bool entered_face, arena *scratch, const face_occlusion **out) {
    const block_masks *centre = sections->centre;
    *out = centre->occlusion ? &centre->occlusion->steps : NULL;
    if (entered_face)
        return true;
    unsigned full = 0, partial = 0;
#pragma GCC unroll 6
    for (int side = 0; side < FACES; side++) {
        full |= (sections->beside[side]->full_sides >> opposite_face(side) & 1U) << side;
        partial |= (sections->beside[side]->partial_sides >> opposite_face(side) & 1U) << side;
    }
    unsigned paired = 0;
    for (unsigned left = partial & centre->partial_sides; left; left &= left - 1) {
        const int side = __builtin_ctz(left);
        paired |= (unsigned)vec_any(candidate_pairs(centre, sections->beside[side], side)) << side;
    }
    if (!(full | paired))
        return true;
    face_occlusion *joined = arena_alloc(scratch, sizeof *joined);
    if (!joined)
        return false;
#pragma GCC unroll 6
    for (int side = 0; side < FACES; side++) {
        const bit_plane *own = *out ? &(*out)->blocked[side] : &no_cells;
        const bit_plane *theirs =
            full >> side & 1
                ? &sections->beside[side]->occlusion->steps.blocked[opposite_face(side)]
                : &no_cells;
#pragma GCC unroll 16
        for (int y = 0; y < 16; y++)
            vec_store(joined->blocked[side].rows[y],
                      vec_or(behind_full_faces(theirs, side, y), bit_plane_layer(own, y)));
    }
    for (; paired; paired &= paired - 1) {
        const int side = __builtin_ctz(paired);
        block_pairs(centre, sections->beside[side], side, shapes, &joined->blocked[side]);
    }
    *out = joined;
    return true;
}
