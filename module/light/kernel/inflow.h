// Inflow: the light that enters a section from a chunk beside it which is lit already. For kernel
// sources alone.

#ifndef WICK_LIGHT_KERNEL_INFLOW_H
#define WICK_LIGHT_KERNEL_INFLOW_H

#include <wick/registry.h>

#include "light/kernel/light_planes.h"
#include "light/kernel/occlusion.h"

typedef struct inflow_input {
    const light_planes *beside[FACES]; // on the four sides, all_dark where nothing is lit
    const light_planes *own;           // so far: 15 under the open sky, and 0 elsewhere
    const bit_plane *enterable;
    layer_mask layers; // those to look at; some
} inflow_input;

#define find_inflow PER_CPU(find_inflow)

// Sets `by_level[L]` to the layers in which a step from outside may give a cell the level L, and
// returns whether there are any.
bool find_inflow(const inflow_input *section, layer_mask by_level[16]);

#endif
