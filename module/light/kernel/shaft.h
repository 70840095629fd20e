// Under a roof or an overhang, the sky's light is the same in every layer for many sections. There
// one layer is stepped and the rest are copies. For kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_SHAFT_H
#define WICK_LIGHT_KERNEL_SHAFT_H

#include "light/kernel/wave.h"

// What is known of a section's layers. A step that changes some and not all must add UNLIKE.
enum { LAYERS_UNSEEN = 0, LAYERS_ALIKE = 1, LAYERS_UNLIKE = 2 };
enum { SHAFT_LAYER = 8 };

// Whether the layers from `first` up are as the lowest.
ALWAYS_INLINE bool alike_from(const glow *light, int first) {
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

__attribute__((noinline)) static uint8_t find_likeness(const glow *light) {
    return alike_from(light, 15) && alike_from(light, 1) ? LAYERS_ALIKE : LAYERS_UNLIKE;
}

ALWAYS_INLINE bool layers_alike(const glow *light, uint8_t *memo) {
    if (*memo == LAYERS_UNSEEN)
        *memo = find_likeness(light);
    return *memo == LAYERS_ALIKE;
}

// Whether a step with no seeds or seals gives the same in every layer. `toward` leads from the
// section's memo to its neighbours'.
ALWAYS_INLINE bool is_shaft(const stride *s, int level, uint8_t *memo,
                            const ptrdiff_t toward[FACES]) {
    if (s->layers != ALL_LAYERS || s->open != &all_cells || !layers_alike(s->light, memo))
        return false;
#pragma GCC unroll 4
    for (int face = WICK_FACE_NORTH; face < FACES; face++)
        if (!layers_alike(s->beside[face], memo + toward[face]))
            return false;
    // Light from above or below adds nothing where the section is as bright itself.
    const vec ends = vec_or(at_least(s->beside[WICK_FACE_DOWN], 15, level + 1),
                            at_least(s->beside[WICK_FACE_UP], 0, level + 1));
    return !vec_any(vec_and_not(ends, at_least(s->light, 0, level + 1)));
}

// Repeats in every layer what a step has done to SHAFT_LAYER, which is nothing above the level's
// highest bit.
ALWAYS_INLINE ripple repeat_shaft_layer(glow *light, int level, ripple change) {
    if (!change.layers)
        return change;
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        if (level >> bit == 0)
            continue;
        const vec bits = vec_load(light->bits[SHAFT_LAYER][bit]);
#pragma GCC unroll 16
        for (int y = 0; y < 16; y++)
            vec_store(light->bits[y][bit], bits);
    }
    ripple all = {ALL_LAYERS, {[WICK_FACE_DOWN] = 1U << 15, [WICK_FACE_UP] = 1}};
#pragma GCC unroll 4
    for (int face = WICK_FACE_NORTH; face < FACES; face++)
        all.beyond[face] = change.beyond[face] ? ALL_LAYERS : 0;
    return all;
}

// As wave_step.
ALWAYS_INLINE ripple wave_step_or_shaft(stride s, int level, const vec *movable, uint8_t *memo,
                                        const ptrdiff_t toward[FACES]) {
    const bool shaft = !s.walls && !s.seeds && is_shaft(&s, level, memo, toward);
    s.layers = shaft ? 1U << SHAFT_LAYER : s.layers;
    const ripple change = wave_step(s, level, movable);
    if (shaft)
        return repeat_shaft_layer(s.light, level, change);
    *memo |= change.layers ? LAYERS_UNLIKE : 0;
    return change;
}

#endif
