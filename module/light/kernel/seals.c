#include "light/kernel/seals.h"

#include <wick/registry.h>

#include "base/cpu.h"

// Whether a face seals its step together with the shape beyond it.
ALWAYS_INLINE bool sealed(const shape *own, int face, const shape *other) {
    uint64_t near[4], far[4];
    memcpy(near, own->faces[face], sizeof near);
    memcpy(far, other->faces[opposite_face(face)], sizeof far);
    return ((near[0] | far[0]) & (near[1] | far[1]) & (near[2] | far[2]) & (near[3] | far[3])) ==
           UINT64_MAX;
}

typedef struct sealer {
    const shape_table *shapes;
    const uint16_t *shape_of; // each cell of the centre
    seals *out;
    bool any;
} sealer;

// `own` lies before `face`, and `cell` of the centre beyond it.
ALWAYS_INLINE bool seals_with(const sealer *s, const shape *own, int face, uint32_t cell) {
    return s->shape_of[cell] && sealed(own, face, shape_at(s->shapes, s->shape_of[cell]));
}

ALWAYS_INLINE void bar(sealer *s, int face, uint32_t cell) {
    bit_plane_set(&s->out->barred[face], cell);
    s->any = true;
}

// The steps into the centre from one neighbour's shapes.
ALWAYS_INLINE void seal_border(sealer *s, const vicinity *sections, int side) {
    const terrain *next = sections->around[side];
    const int inward = opposite_face(side);
    if (!(next->shaped_sides >> inward & 1) && !(sections->centre->shaped_sides >> side & 1))
        return;
    // The list is in the order of cells, so the top layer is its end.
    for (size_t i = 0, count = next->shaped_count; i < count; i++) {
        const shaped_cell at = next->shaped[inward == WICK_FACE_UP ? count - 1 - i : i];
        if (!cell_on_side(at.cell, inward)) {
            if (side <= (int)WICK_FACE_UP)
                return;
            continue;
        }
        const shape *own = shape_at(s->shapes, at.shape);
        const uint32_t cell = cell_beyond(at.cell, inward);
        if (own->full >> inward & 1 || seals_with(s, own, inward, cell))
            bar(s, side, cell);
    }
}

// Two shapes that seal a step between them are found from the lower one.
ALWAYS_INLINE void seal_cell(sealer *s, shaped_cell at, bool entered_face) {
    const shape *own = shape_at(s->shapes, at.shape);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool inner = !entered_face && !cell_on_side(at.cell, face);
        const uint32_t next = at.cell + (face & 1 ? 1U : -1U) * (1U << axis_shift(face));
        if (!(own->full >> face & 1) && !(face & 1 && inner && seals_with(s, own, face, next)))
            continue;
        bar(s, face, at.cell);
        if (inner)
            bar(s, opposite_face(face), next);
    }
}

bool seals_build(const vicinity *sections, const shape_table *shapes, bool entered_face,
                 seals *out) {
    memset(out, 0, sizeof *out);
    const shaped_cell *list = sections->centre->shaped;
    const size_t count = sections->centre->shaped_count;
    uint16_t shape_of[SECTION_CELLS] = {0};
    for (size_t i = 0; i < count; i++)
        shape_of[list[i].cell] = list[i].shape;
    sealer s = {shapes, shape_of, out, false};
    for (size_t i = 0; i < count; i++)
        seal_cell(&s, list[i], entered_face);
    if (entered_face)
        return s.any;
#pragma GCC unroll 6
    for (int side = 0; side < FACES; side++)
        seal_border(&s, sections, side);
    return s.any;
}
