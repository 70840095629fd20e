// One kind of light in one section.

#ifndef WICK_LIGHT_KERNEL_GLOW_H
#define WICK_LIGHT_KERNEL_GLOW_H

#include <wick/light.h>

#include "base/cpu.h"

// bits[y][b] is a layer that holds bit b of each cell's level.
typedef struct glow {
    _Alignas(64) uint16_t bits[16][4][16];
} glow;

static inline uint32_t glow_at(const glow *light, uint32_t cell) {
    uint32_t level = 0;
    for (int b = 0; b < 4; b++)
        level |= (light->bits[cell >> 8][b][cell >> 4 & 15] >> (cell & 15) & 1U) << b;
    return level;
}

typedef struct glow_kernels {
    // The level of all cells, or WICK_LIGHT_MIXED.
    uint32_t (*level)(const glow *light);
    void (*fill)(glow *light, uint32_t level);
    // To and from the game's array of WICK_LIGHT_BYTES.
    void (*pack)(const glow *light, uint8_t *array);
    void (*unpack)(const uint8_t *array, glow *light);
} glow_kernels;

extern const glow_kernels glow_kernels_baseline, glow_kernels_avx2;

#endif
