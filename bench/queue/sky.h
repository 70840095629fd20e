// The sources of sky light: the heightmap, and the cells above it that have somewhere to spread.

#ifndef BENCH_QUEUE_SKY_H
#define BENCH_QUEUE_SKY_H

#include "queue/grid.h"

// Returns the lowest cell that the sky falls into, given that it reaches the one above `y`.
uint32_t sky_fall(const queue_world *world, uint32_t stack, uint32_t column, uint32_t y);

// Finds a dark chunk's heightmap and sets all above it to 15.
void sky_fill(queue_world *world, uint32_t stack);

// Lists a chunk's sources that touch a cell which is not one. Its neighbours must be filled.
void sky_seed(queue_world *world, uint32_t stack);

#endif
