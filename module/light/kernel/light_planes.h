// Light planes: a section's block light or sky light, stored as one bit plane for each of a level's
// four bits, so that a vector instruction works on a whole 16x16 layer.

#ifndef WICK_LIGHT_KERNEL_LIGHT_PLANES_H
#define WICK_LIGHT_KERNEL_LIGHT_PLANES_H

#include <stdbool.h>

#include <wick/light.h>

#include "base/cpu.h"
#include "base/error.h"

// bits[y][b][z] holds, at bit x, bit b of that cell's level.
typedef struct light_planes {
    _Alignas(64) uint16_t bits[16][4][16];
} light_planes;

static inline uint32_t light_level_at(const light_planes *light, uint32_t cell) {
    uint32_t level = 0;
#pragma GCC unroll 4
    for (int b = 0; b < 4; b++)
        level |= (light->bits[cell >> 8][b][cell >> 4 & 15] >> (cell & 15) & 1U) << b;
    return level;
}

// One of two addresses, without a branch: which layers and sections have light cannot be predicted.
ALWAYS_INLINE const void *either(bool condition, const void *if_so, const void *if_not) {
    uintptr_t chosen =
        (uintptr_t)if_not ^ (((uintptr_t)if_so ^ (uintptr_t)if_not) & -(uintptr_t)condition);
    __asm__("" : "+r"(chosen)); // or the compiler does the arithmetic again for each use
    return (const void *)chosen;
}

// Level 0 and level 15 throughout.
extern const light_planes all_dark, all_bright;

typedef struct light_planes_kernels {
    // The level of all cells, or WICK_LEVEL_MIXED.
    uint32_t (*level)(const light_planes *light);
    // The section's digest: that level if there is one, or else a hash with its top bit set.
    // Digests are saved in a swap's state, so the function cannot change.
    uint64_t (*digest)(const light_planes *light);
    void (*fill)(light_planes *light, uint32_t level);
    // Faster than memcpy, so also used for arrays that lie on cache lines.
    void (*copy)(light_planes *to, const light_planes *from);
    // To and from the game's array of WICK_LIGHT_BYTES.
    void (*pack)(const light_planes *light, uint8_t *array);
    void (*unpack)(const uint8_t *array, light_planes *light);
} light_planes_kernels;

extern const light_planes_kernels PER_CPU(light_planes_kernels);

// Returns the level of all cells, or WICK_LEVEL_MIXED; only then is `array` written.
static inline uint32_t level_or_array(const light_planes_kernels *kernels,
                                      const light_planes *light, uint8_t *array) {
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
