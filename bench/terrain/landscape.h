// Shapes the generated terrain. It uses integers alone, so every machine gets the same blocks.

#ifndef BENCH_TERRAIN_LANDSCAPE_H
#define BENCH_TERRAIN_LANDSCAPE_H

#include <stdint.h>

#define LANDSCAPE_CHUNKS 13
#define LANDSCAPE_SIDE (LANDSCAPE_CHUNKS * 16)
#define LANDSCAPE_MIN_Y (-64)
#define LANDSCAPE_LAYERS 192 // all above them is air

// Indices into landscape_states, by y above LANDSCAPE_MIN_Y, z and x.
typedef struct terrain_grid {
    uint8_t cells[LANDSCAPE_LAYERS][LANDSCAPE_SIDE][LANDSCAPE_SIDE];
    uint64_t random;
} terrain_grid;

// As a person would type them. The list ends with NULL.
extern const char *const landscape_states[];

// `land` must be zeroed.
void landscape_build(terrain_grid *land);

#endif
