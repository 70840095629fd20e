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

// Blocks the steps that two partial faces cover only together, and says whether there are any.
static bool block_pairs(const block_masks *own, const block_masks *other, int side,
                        const shape_table *shapes, bit_plane *blocked) {
    const partial_faces *a = &own->occlusion->sides[side];
    const partial_faces *b = &other->occlusion->sides[opposite_face(side)];
    bool any = false;
    for (uint32_t word = 0; word < 4; word++) {
        uint64_t left = a->any[word] & b->any[word];
        for (int corner = 0; corner < 4; corner++)
            left &= a->corners[corner][word] | b->corners[corner][word];
        for (; left; left &= left - 1) {
            const uint32_t cell = side_cell(word * 64 + (uint32_t)__builtin_ctzll(left), side);
            if (faces_cover(shape_at(shapes, masks_shape_at(own, cell)), side,
                            shape_at(shapes, masks_shape_at(other, cell_beyond(cell, side))))) {
                bit_plane_set(blocked, cell);
                any = true;
            }
        }
    }
    return any;
}

bool occlusion_with_borders(const adjacent_masks *sections, const shape_table *shapes,
                            bool entered_face, arena *scratch, const face_occlusion **out) {
    const block_masks *centre = sections->centre;
    *out = centre->occlusion ? &centre->occlusion->steps : NULL;
    unsigned shaped_borders = 0;
    for (int side = 0; side < FACES; side++) {
        const block_masks *next = sections->beside[side];
        shaped_borders |= ((next->shaped_sides >> opposite_face(side) & 1U) |
                           (next->occlusion ? centre->shaped_sides >> side & 1U : 0))
                          << side;
    }
    if (entered_face || !shaped_borders)
        return true;
    face_occlusion *joined = arena_peek(scratch, sizeof *joined);
    if (!joined)
        return false;
    vec added = vec_zero();
    bool paired = false;
#pragma GCC unroll 6
    for (int side = 0; side < FACES; side++) {
        const block_masks *next = sections->beside[side];
        const bool shaped = shaped_borders >> side & 1;
        const bit_plane *own = *out ? &(*out)->blocked[side] : &no_cells;
        const bit_plane *theirs =
            shaped ? &next->occlusion->steps.blocked[opposite_face(side)] : &no_cells;
        for (int y = 0; y < 16; y++) {
            const vec cells = behind_full_faces(theirs, side, y);
            added = vec_or(added, cells);
            vec_store(joined->blocked[side].rows[y], vec_or(cells, bit_plane_layer(own, y)));
        }
        if (shaped && centre->occlusion)
            paired |= block_pairs(centre, next, side, shapes, &joined->blocked[side]);
    }
    if (paired || vec_any(added))
        *out = arena_alloc(scratch, sizeof *joined);
    return true;
}
