// The tag Biomes of a chunk from before 1.18: an int for each cube of 4x4x4 cells or, in 1.14, for
// each column.

#ifndef MC_CHUNK_BIOME_GRID_H
#define MC_CHUNK_BIOME_GRID_H

#include "minecraft/chunk/chunk.h"

typedef struct mc_biome_grid {
    const uint8_t *numbers; // NULL if the chunk has none
    size_t count;           // or else, how many it should have
    bool is_flat;
    mc_height height; // a flat grid stands for the section at sea level
} mc_biome_grid;

// `world` is the height that the chunk is taken to have, if its version and the count allow that.
mc_biome_grid mc_biome_grid_of(mc_nbt_value tag, int32_t data_version, mc_height world);

// The number for a cube of any section, from a grid that has numbers. The nearest layer holds
// beyond its ends.
uint32_t mc_biome_grid_at(const mc_biome_grid *grid, int32_t section_y, uint32_t cube);

// The cube that a number lies in, within its section.
uint32_t mc_biome_grid_cube(const mc_biome_grid *grid, size_t index);

#endif
