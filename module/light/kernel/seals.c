#include "light/kernel/seals.h"

#include "base/cpu.h"

// Whether a face seals its step together with the shape beyond it, which may be none.
ALWAYS_INLINE bool sealed(const shape_table *shapes, const shape *own, int face, uint32_t other) {
    if (!other)
        return false;
    uint64_t near[4], far[4];
    memcpy(near, own->faces[face], sizeof near);
    memcpy(far, shape_at(shapes, other)->faces[opposite_face(face)], sizeof far);
    return ((near[0] | far[0]) & (near[1] | far[1]) & (near[2] | far[2]) & (near[3] | far[3])) ==
           UINT64_MAX;
}

static unsigned bar(seals *out, int face, uint32_t cell) {
    plane_add(&out->barred[face], cell);
    return 1U << (cell >> 8);
}

// The steps into the centre that the large faces of one neighbour seal.
static unsigned seal_border(const vicinity *sections, const shape_table *shapes,
                            const uint16_t *shape_of, int side, seals *out) {
    const terrain *next = sections->around[side];
    const int inward = opposite_face(side);
    unsigned layers = 0;
    for (size_t i = 0; next->shaped_sides >> inward & 1 && i < next->shaped_count; i++) {
        const shaped_cell at = next->shaped[i];
        if (!cell_on_side(at.cell, inward))
            continue;
        const shape *own = shape_at(shapes, at.shape);
        const uint32_t cell = cell_beyond(at.cell, inward);
        if (own->full >> inward & 1 || sealed(shapes, own, inward, shape_of[cell]))
            layers |= bar(out, side, cell);
    }
    return layers;
}

layer_mask seals_build(const vicinity *sections, const shape_table *shapes, bool entered_face,
                       seals *out) {
    memset(out, 0, sizeof *out);
    const terrain *centre = sections->centre;
    uint16_t shape_of[SECTION_CELLS] = {0};
    for (size_t i = 0; i < centre->shaped_count; i++)
        shape_of[centre->shaped[i].cell] = centre->shaped[i].shape;
    unsigned layers = 0;
    for (size_t i = 0; i < centre->shaped_count; i++) {
        const shaped_cell at = centre->shaped[i];
        const shape *own = shape_at(shapes, at.shape);
        const unsigned faces = entered_face ? own->full : own->large;
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++) {
            if (!(faces >> face & 1))
                continue;
            const bool leaves = cell_on_side(at.cell, face);
            const uint32_t next = cell_beyond(at.cell, face);
            if (!(own->full >> face & 1) &&
                !sealed(shapes, own, face,
                        leaves ? terrain_shape_at(sections->around[face], next) : shape_of[next]))
                continue;
            layers |= bar(out, face, at.cell);
            if (!leaves && !entered_face)
                layers |= bar(out, opposite_face(face), next);
        }
    }
    for (int side = 0; side < FACES && !entered_face; side++)
        layers |= seal_border(sections, shapes, shape_of, side, out);
    return (layer_mask)layers;
}
