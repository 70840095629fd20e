#include "minecraft/blocks/shape.h"

#include <stdbool.h>

enum { X, Y, Z };

// By facing, then by axis: the axis of the north-facing box that lands there.
static const struct {
    int from;
    bool reversed;
} rotations[6][3] = {
    [WICK_FACE_DOWN] = {{X, false}, {Z, false}, {Y, true}},
    [WICK_FACE_UP] = {{X, false}, {Z, true}, {Y, false}},
    [WICK_FACE_NORTH] = {{X, false}, {Y, false}, {Z, false}},
    [WICK_FACE_SOUTH] = {{X, true}, {Y, false}, {Z, true}},
    [WICK_FACE_WEST] = {{Z, false}, {Y, false}, {X, true}},
    [WICK_FACE_EAST] = {{Z, true}, {Y, false}, {X, false}},
};

// Faces come in pairs, the low one first.
static const struct { int normal, u, v; } face_pairs[3] = {{Y, X, Z}, {Z, X, Y}, {X, Z, Y}};

static mc_shape_box rotate(mc_shape_box box, uint32_t facing) {
    mc_shape_box rotated;
    for (int axis = X; axis <= Z; axis++) {
        int from = rotations[facing][axis].from;
        bool reversed = rotations[facing][axis].reversed;
        rotated.low[axis] = reversed ? 16 - box.high[from] : box.low[from];
        rotated.high[axis] = reversed ? 16 - box.low[from] : box.high[from];
    }
    return rotated;
}

void mc_shape_add(wick_block_info *info, mc_shape_box box, uint32_t facing) {
    box = rotate(box, facing);
    for (int face = 0; face < 6; face++) {
        int normal = face_pairs[face / 2].normal;
        int u = face_pairs[face / 2].u, v = face_pairs[face / 2].v;
        if (face % 2 == 0 ? box.low[normal] > 0 : box.high[normal] < 16)
            continue;
        for (int row = box.low[v]; row < box.high[v]; row++)
            info->faces[face][row] |= (uint16_t)((1U << box.high[u]) - (1U << box.low[u]));
    }
}
