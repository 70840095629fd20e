// The generator's stages, and their noise. It is all in integers, so every machine agrees.

#ifndef HOST_GENERATOR_STAGES_H
#define HOST_GENERATOR_STAGES_H

#include "generator/generator.h"

enum { SLAB_LAYERS = 8, FEATURE_REACH = 5, FEATURE_REACH_UP = 12, FEATURE_REACH_DOWN = 3 };

// The context of each is the generator.
wick_status make_terrain(void *context, const wick_gen_task *task, wick_error *error);
wick_status carve_ground(void *context, const wick_gen_task *task, wick_error *error);
wick_status place_features(void *context, const wick_gen_task *task, wick_error *error);

// White noise from the seed. Each purpose has its own `salt`, so that their values are unrelated.
static inline uint32_t hash_at(const generator *self, uint32_t salt, int32_t x, int32_t y,
                               int32_t z) {
    uint64_t bits = (self->seed + salt * 0x632BE59BD9B4E019U) * 0xFF51AFD7ED558CCDU +
                    (uint32_t)x * 0x9E3779B97F4A7C15U + (uint32_t)y * 0xC2B2AE3D27D4EB4FU +
                    (uint32_t)z * 0x165667B19E3779F9U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return (uint32_t)((bits ^ bits >> 29) * 0xD6E8FEB86659FD93U >> 32);
}

// Interpolates from `a` to `b` as `position` crosses a period of 1 << `scale` blocks.
static inline int32_t smoothstep(int32_t a, int32_t b, int32_t position, int scale) {
    const int32_t t = (position & ((1 << scale) - 1)) << (8 - scale);
    return a + (b - a) * (t * t * (768 - 2 * t) >> 16) / 256;
}

// From -1,024 to 1,023, smooth along x and z, with lattice points 1 << `scale` blocks apart. Slices
// are unrelated to one another.
static inline int32_t value_noise(const generator *self, uint32_t salt, int32_t x, int32_t slice,
                                  int32_t z, int scale) {
    int32_t corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] =
            (int32_t)(hash_at(self, salt, (x >> scale) + i % 2, slice, (z >> scale) + i / 2) >> 21);
    const int32_t north = smoothstep(corners[0], corners[1], x, scale);
    return smoothstep(north, smoothstep(corners[2], corners[3], x, scale), z, scale) - 1024;
}

#endif
