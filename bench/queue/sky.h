// The sources of sky light: the heightmap, and the cells above it that have somewhere to propagate.

#ifndef BENCH_QUEUE_SKY_H
#define BENCH_QUEUE_SKY_H

#include "queue/grid.h"

// Returns the lowest cell with direct sky light, given that it reaches the one above `y`.
uint32_t sky_lowest_source(const queue_world *world, uint32_t chunk_index, uint32_t column,
                           uint32_t y);

// Finds a dark chunk's heightmap and sets all above it to 15.
void sky_fill(queue_world *world, uint32_t chunk_index);

// Lists a chunk's sources that touch a cell which is not one. Its neighbours must be filled.
void sky_seed(queue_world *world, uint32_t chunk_index);

#endif
