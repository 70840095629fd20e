// The light that a saved chunk stands for, including what its absent arrays mean.

#ifndef HOST_ANVIL_SAVED_LIGHT_H
#define HOST_ANVIL_SAVED_LIGHT_H

#include "anvil/chunk.h"

#define LIGHT_LAYER_BYTES (WICK_LIGHT_BYTES / 16)

// A section's light. Layer y starts at `bytes + y * stride`, so a stride of 0 repeats one layer.
typedef struct light_layers {
    const uint8_t *bytes;
    size_t stride;
} light_layers;

// From an array, or from a level if `array` is NULL.
light_layers light_layers_of(uint32_t level, const uint8_t *array);

// A chunk amid its neighbours, by z and then x. One that is missing is NULL.
typedef struct anvil_neighbourhood {
    const anvil_chunk *chunks[3][3];
} anvil_neighbourhood;

// Fills one entry for each of the middle chunk's `sections`, which must have been read with
// ANVIL_KEEP_LIGHT. They last as long as that chunk.
void anvil_saved_light(const anvil_neighbourhood *around, uint32_t kind, light_layers *sections);

#endif
