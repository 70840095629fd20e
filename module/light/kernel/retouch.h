// Makes a terrain that differs from another in one cell, without reading the rest again.

#ifndef WICK_LIGHT_KERNEL_RETOUCH_H
#define WICK_LIGHT_KERNEL_RETOUCH_H

#include "light/kernel/terrain.h"
#include "world/registry.h"

// A cell's traits, as far as they matter to light.
traits terrain_traits_at(const terrain *section, uint32_t cell);

// Returns a constant terrain, or one made in `room`, which has TERRAIN_MAX_BYTES.
const terrain *terrain_retouch(const terrain *before, uint32_t cell, traits now,
                               const shape_table *shapes, terrain *room);

#endif
