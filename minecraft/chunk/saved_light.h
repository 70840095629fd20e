// The light that a saved chunk stands for, including what its absent arrays mean.

#ifndef MC_CHUNK_SAVED_LIGHT_H
#define MC_CHUNK_SAVED_LIGHT_H

#include "minecraft/chunk/neighbourhood.h"

#define MC_LAYER_BYTES (WICK_LIGHT_BYTES / 16)

// A section's light. Layer y starts at `bytes + y * stride`, so a stride of 0 repeats one layer.
typedef struct mc_layers {
    const uint8_t *bytes;
    size_t stride;
} mc_layers;

// From an array, or from a level if `array` is NULL.
mc_layers mc_layers_of(uint32_t level, const uint8_t *array);

// `section_y` must be among the sections that `light` holds.
mc_layers mc_layers_computed(const wick_chunk_light *light, uint32_t kind, int32_t section_y);

bool mc_layers_equal(mc_layers a, mc_layers b);

// Whether any cell of `a` is brighter than that of `b`.
bool mc_layers_exceed(mc_layers a, mc_layers b);

// The level at a position, in world or local coordinates.
static inline uint32_t mc_layers_at(mc_layers layers, int32_t x, int32_t y, int32_t z) {
    return wick_nibble(layers.bytes + ((uint32_t)y & 15U) * layers.stride,
                       wick_cell_index(x, 0, z));
}

// Fills one entry for each section of the middle chunk, from the one below `height` to the one
// above it. The chunk must lie within that height, and have been read with MC_KEEP_LIGHT; the
// entries last as long as it does. Where an absent array can be read in two ways and one gives
// `expected`, it takes that one. `expected` may be NULL.
void mc_saved_light(const mc_neighbourhood *around, uint32_t kind, mc_height height,
                    const wick_chunk_light *expected, mc_layers *sections);

#endif
