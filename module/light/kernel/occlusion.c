// Builds a section's face occlusion from its shaped cells and those of its six neighbours.

#include "light/kernel/occlusion.h"

#include <wick/registry.h>

#include "base/cpu.h"

// Whether a face and the one that it touches cover the whole square between them.
ALWAYS_INLINE bool faces_cover(const shape *own, int face, const shape *other) {
    uint64_t near[4], far[4];
    memcpy(near, own->faces[face], sizeof near);
    memcpy(far, other->faces[opposite_face(face)], sizeof far);
    return ((near[0] | far[0]) & (near[1] | far[1]) & (near[2] | far[2]) & (near[3] | far[3])) ==
           UINT64_MAX;
}

typedef struct occlusion_builder {
    const shape_table *shapes;
    const uint16_t *shape_of; // each cell of the centre
    face_occlusion *out;
    bool any;
} occlusion_builder;

// `own` lies before `face`, and `cell` of the centre beyond it.
ALWAYS_INLINE bool covers_with(const occlusion_builder *builder, const shape *own, int face,
                               uint32_t cell) {
    return builder->shape_of[cell] &&
           faces_cover(own, face, shape_at(builder->shapes, builder->shape_of[cell]));
}

ALWAYS_INLINE void block_step(occlusion_builder *builder, int face, uint32_t cell) {
    bit_plane_set(&builder->out->blocked[face], cell);
    builder->any = true;
}

// Blocks the steps into the centre that one neighbour's shapes cover.
ALWAYS_INLINE void occlude_border(occlusion_builder *builder, const adjacent_masks *sections,
                                  int side) {
    const block_masks *next = sections->beside[side];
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
        const shape *own = shape_at(builder->shapes, at.shape);
        const uint32_t cell = cell_beyond(at.cell, inward);
        if (own->full >> inward & 1 || covers_with(builder, own, inward, cell))
            block_step(builder, side, cell);
    }
}

// Blocks the steps through one cell's faces. A pair of shapes that block a step only together is
// found from the lower one.
ALWAYS_INLINE void occlude_cell(occlusion_builder *builder, shaped_cell at, bool entered_face) {
    const shape *own = shape_at(builder->shapes, at.shape);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool inner = !entered_face && !cell_on_side(at.cell, face);
        const uint32_t next = at.cell + (face & 1 ? 1U : -1U) * (1U << axis_shift(face));
        if (!(own->full >> face & 1) &&
            !(face & 1 && inner && covers_with(builder, own, face, next)))
            continue;
        block_step(builder, face, at.cell);
        if (inner)
            block_step(builder, opposite_face(face), next);
    }
}

bool occlusion_build(const adjacent_masks *sections, const shape_table *shapes, bool entered_face,
                     face_occlusion *out) {
    memset(out, 0, sizeof *out);
    const shaped_cell *list = sections->centre->shaped;
    const size_t count = sections->centre->shaped_count;
    uint16_t shape_of[SECTION_CELLS] = {0};
    for (size_t i = 0; i < count; i++)
        shape_of[list[i].cell] = list[i].shape;
    occlusion_builder builder = {shapes, shape_of, out, false};
    for (size_t i = 0; i < count; i++)
        occlude_cell(&builder, list[i], entered_face);
    if (entered_face)
        return builder.any;
#pragma GCC unroll 6
    for (int side = 0; side < FACES; side++)
        occlude_border(&builder, sections, side);
    return builder.any;
}
