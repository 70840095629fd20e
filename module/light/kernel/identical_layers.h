// A shortcut for tall shade. Under a roof or an overhang, sky light is the same in every layer for
// many sections, so one layer is stepped and the rest are copies. For kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_IDENTICAL_LAYERS_H
#define WICK_LIGHT_KERNEL_IDENTICAL_LAYERS_H

#include "light/kernel/step.h"

// A memo of whether a section's 16 layers hold the same light. A step that changes some and not all
// must add LAYERS_DIFFERENT.
enum { LAYERS_UNKNOWN = 0, LAYERS_IDENTICAL = 1, LAYERS_DIFFERENT = 2 };
enum { SAMPLE_LAYER = 8 };

// Whether the layers from `first` up equal the lowest.
ALWAYS_INLINE bool identical_from(const light_planes *light, int first) {
    vec differ = vec_zero();
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        const vec lowest = vec_load(light->bits[0][bit]);
#pragma GCC unroll 15
        for (int y = first; y < 16; y++)
            differ = vec_or(differ, vec_xor(vec_load(light->bits[y][bit]), lowest));
    }
    return !vec_any(differ);
}

__attribute__((noinline)) static uint8_t compare_layers(const light_planes *light) {
    return identical_from(light, 15) && identical_from(light, 1) ? LAYERS_IDENTICAL
                                                                 : LAYERS_DIFFERENT;
}

ALWAYS_INLINE bool layers_identical(const light_planes *light, uint8_t *memo) {
    if (*memo == LAYERS_UNKNOWN)
        *memo = compare_layers(light);
    return *memo == LAYERS_IDENTICAL;
}

// Whether a step with no seeds or occlusion gives the same in every layer. `offsets` leads from the
// section's memo to its neighbours'.
ALWAYS_INLINE bool steps_identically(const step_input *s, int level, uint8_t *memo,
                                     const ptrdiff_t offsets[FACES]) {
    if (s->layers != ALL_LAYERS || s->passable != &all_cells || !layers_identical(s->light, memo))
        return false;
#pragma GCC unroll 4
    for (int face = WICK_FACE_NORTH; face < FACES; face++)
        if (!layers_identical(s->beside[face], memo + offsets[face]))
            return false;
    // Light from above or below adds nothing where the section is as bright itself.
    const vec ends = vec_or(at_least(s->beside[WICK_FACE_DOWN], 15, level + 1),
                            at_least(s->beside[WICK_FACE_UP], 0, level + 1));
    return !vec_any(vec_and_not(ends, at_least(s->light, 0, level + 1)));
}

// Copies SAMPLE_LAYER to all others after a step has changed it. A step changes no plane above the
// level's highest bit.
ALWAYS_INLINE layer_changes copy_sample_layer(light_planes *light, int level,
                                              layer_changes change) {
    if (!change.layers)
        return change;
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        if (level >> bit == 0)
            continue;
        const vec bits = vec_load(light->bits[SAMPLE_LAYER][bit]);
#pragma GCC unroll 16
        for (int y = 0; y < 16; y++)
            vec_store(light->bits[y][bit], bits);
    }
    layer_changes all = {ALL_LAYERS, {[WICK_FACE_DOWN] = 1U << 15, [WICK_FACE_UP] = 1}};
#pragma GCC unroll 4
    for (int face = WICK_FACE_NORTH; face < FACES; face++)
        all.beyond[face] = change.beyond[face] ? ALL_LAYERS : 0;
    return all;
}

// As step_section, with the shortcut where it applies.
ALWAYS_INLINE layer_changes step_with_shortcut(step_input s, int level, const vec *mutable_cells,
                                               uint8_t *memo, const ptrdiff_t offsets[FACES]) {
    const bool shortcut = !s.occlusion && !s.seeds && steps_identically(&s, level, memo, offsets);
    s.layers = shortcut ? 1U << SAMPLE_LAYER : s.layers;
    const layer_changes change = step_section(s, level, mutable_cells);
    if (shortcut)
        return copy_sample_layer(s.light, level, change);
    *memo |= change.layers ? LAYERS_DIFFERENT : 0;
    return change;
}

#endif
