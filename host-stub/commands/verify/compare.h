// Compares the light that the module computed for a chunk with the light that was saved.

#ifndef HOST_COMMANDS_VERIFY_COMPARE_H
#define HOST_COMMANDS_VERIFY_COMPARE_H

#include "minecraft/chunk/saved_light.h"

typedef struct wrong_cell {
    int32_t x, y, z;
    uint32_t kind;
    uint32_t saved, computed;
    uint32_t state; // of the block there
} wrong_cell;

typedef struct chunk_difference {
    wick_chunk_pos position;
    uint32_t wrong[2]; // cells, by kind of light
    wrong_cell worst;  // the first that is furthest off, if any is wrong
} chunk_difference;

// `computed` is for the middle chunk, and covers at least its sections.
chunk_difference compare_light(const mc_neighbourhood *around, const wick_chunk_light *computed,
                               bool has_sky);

#endif
