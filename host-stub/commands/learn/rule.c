#include "commands/learn/rule.h"

#include <string.h>

void bounds_allow_all(state_bounds *bounds) {
    *bounds = (state_bounds){{0, 15}, {0, 15}, .may_cover = true, .unknown = bounds->unknown};
    memset(&bounds->most_cover, 0xFF, sizeof bounds->most_cover);
}

void bounds_set(state_bounds *bounds, uint32_t emission, uint32_t opacity,
                const face_masks *faces) {
    *bounds = (state_bounds){{15, 0}, {15, 0}, *faces, .unknown = bounds->unknown};
    bounds_widen(bounds, emission, opacity, faces);
}

void bounds_widen(state_bounds *bounds, uint32_t emission, uint32_t opacity,
                  const face_masks *faces) {
    bounds->emission = range_including(bounds->emission, emission);
    bounds->opacity = range_including(bounds->opacity, opacity);
    for (int face = 0; face < FACES; face++) {
        for (int row = 0; row < 16; row++) {
            bounds->least_cover.rows[face][row] &= faces->rows[face][row];
            bounds->most_cover.rows[face][row] |= faces->rows[face][row];
            bounds->may_cover |= faces->rows[face][row] != 0;
        }
    }
}

static bool seal(const face_masks *own, uint32_t face, const face_masks *neighbour) {
    for (int row = 0; row < 16; row++)
        if ((own->rows[face][row] | neighbour->rows[opposite_face(face)][row]) != UINT16_MAX)
            return false;
    return true;
}

passage rule_passage(const face_masks *least, const face_masks *most, uint32_t face,
                     const state_bounds *neighbour) {
    if (!seal(most, face, &neighbour->most_cover))
        return PASSAGE_OPEN;
    return seal(least, face, &neighbour->least_cover) ? PASSAGE_SEALED : PASSAGE_MAYBE;
}
