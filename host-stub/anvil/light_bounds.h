// Decides which saved light to keep where the blocks at hand do not tell the whole story: beside a
// chunk that is missing, or near a block that may be a lamp.
//
// The true light lies between two bounds. The lower is what the known blocks give. The upper is
// what they give when all that is unknown is as clear and bright as can be.

#ifndef HOST_ANVIL_LIGHT_BOUNDS_H
#define HOST_ANVIL_LIGHT_BOUNDS_H

#include "minecraft/chunk/saved_light.h"

// One kind of light in a run of one chunk's sections: a level for each cell, lowest section first.
typedef struct light_bounds {
    size_t cell_count;
    uint8_t *saved, *upper;
    uint8_t *stale, *supported; // scratch
} light_bounds;

// free releases `saved`, and with it the rest.
bool light_bounds_create(light_bounds *bounds, uint32_t section_count);

// Fills the WICK_SECTION_CELLS levels of one section.
void light_bounds_unpack(mc_layers layers, uint8_t *levels);

// Sets each saved level to 0 that cannot have come from the unknown. What remains, raised to the
// lower bound, is the light to save. To do so again changes nothing.
void light_bounds_drop_stale(light_bounds *bounds);

#endif
