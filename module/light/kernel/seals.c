#include "light/kernel/seals.h"

static bool sealed(const shape_table *shapes, const shape *own, int face, const terrain *next,
                   uint32_t next_cell) {
    if (own->full >> face & 1)
        return true;
    uint32_t other = terrain_shape_at(next, next_cell);
    if (!other)
        return false;
    const uint16_t *facing = shape_at(shapes, other)->faces[opposite_face(face)];
    uint16_t covered = 0xFFFF;
    for (int row = 0; row < 16; row++)
        covered &= own->faces[face][row] | facing[row];
    return covered == 0xFFFF;
}

static unsigned bar(seals *out, int face, uint32_t cell) {
    plane_add(&out->barred[face], cell);
    return 1U << (cell >> 8);
}

// The steps into the centre that the large faces of one neighbour seal.
static unsigned seal_border(const vicinity *sections, const shape_table *shapes, int side,
                            seals *out) {
    const terrain *next = sections->around[side];
    const int inward = opposite_face(side);
    unsigned layers = 0;
    for (size_t i = 0; next->shaped_sides >> inward & 1 && i < next->shaped_count; i++) {
        const shaped_cell at = next->shaped[i];
        if (!cell_on_side(at.cell, inward))
            continue;
        const shape *own = shape_at(shapes, at.shape);
        const uint32_t cell = cell_beyond(at.cell, inward);
        if (own->large >> inward & 1 && sealed(shapes, own, inward, sections->centre, cell))
            layers |= bar(out, side, cell);
    }
    return layers;
}

layer_mask seals_build(const vicinity *sections, const shape_table *shapes, bool entered_face,
                       seals *out) {
    memset(out, 0, sizeof *out);
    const terrain *centre = sections->centre;
    unsigned layers = 0;
    for (size_t i = 0; i < centre->shaped_count; i++) {
        const shaped_cell at = centre->shaped[i];
        const shape *own = shape_at(shapes, at.shape);
        for (unsigned faces = entered_face ? own->full : own->large; faces; faces &= faces - 1) {
            const int face = __builtin_ctz(faces);
            const bool leaves = cell_on_side(at.cell, face);
            const uint32_t next = cell_beyond(at.cell, face);
            if (!sealed(shapes, own, face, leaves ? sections->around[face] : centre, next))
                continue;
            layers |= bar(out, face, at.cell);
            if (!leaves && !entered_face)
                layers |= bar(out, opposite_face(face), next);
        }
    }
    for (int side = 0; side < FACES && !entered_face; side++)
        layers |= seal_border(sections, shapes, side, out);
    return (layer_mask)layers;
}
