// One kind of light in one section.

#ifndef WICK_LIGHT_KERNEL_GLOW_H
#define WICK_LIGHT_KERNEL_GLOW_H

#include <stdbool.h>

#include <wick/light.h>

#include "base/cpu.h"
#include "base/error.h"

// bits[y][b] is a layer that holds bit b of each cell's level.
typedef struct glow {
    _Alignas(64) uint16_t bits[16][4][16];
} glow;

static inline uint32_t glow_at(const glow *light, uint32_t cell) {
    uint32_t level = 0;
#pragma GCC unroll 4
    for (int b = 0; b < 4; b++)
        level |= (light->bits[cell >> 8][b][cell >> 4 & 15] >> (cell & 15) & 1U) << b;
    return level;
}

// Level 0 and level 15 throughout.
extern const glow dark_glow, bright_glow;

// A shared glow for each level stands for every uniform section, and is never written.
typedef struct uniform_glows {
    glow of[16];
} uniform_glows;

static inline bool glow_is_shared(const uniform_glows *shared, const glow *light) {
    return (uintptr_t)light - (uintptr_t)shared < sizeof *shared;
}

typedef struct glow_kernels {
    // The level of all cells, or WICK_LEVEL_MIXED.
    uint32_t (*level)(const glow *light);
    // That level if there is one, or else a hash with its top bit set. Part of a swap's state.
    uint64_t (*digest)(const glow *light);
    void (*fill)(glow *light, uint32_t level);
    // To and from the game's array of WICK_LIGHT_BYTES.
    void (*pack)(const glow *light, uint8_t *array);
    void (*unpack)(const uint8_t *array, glow *light);
} glow_kernels;

extern const glow_kernels PER_CPU(glow_kernels);

// Returns the level of all cells, or WICK_LEVEL_MIXED; only then is `array` written.
static inline uint32_t glow_finish(const glow_kernels *kernels, const glow *light, uint8_t *array) {
    const uint32_t level = kernels->level(light);
    if (level == WICK_LEVEL_MIXED)
        kernels->pack(light, array);
    return level;
}

static inline wick_status light_kind_check(uint32_t kind, wick_error *error) {
    if (kind > WICK_SKY_LIGHT)
        return fail(error, WICK_UNSUPPORTED, "%u is no kind of light", kind);
    return WICK_OK;
}

#endif
