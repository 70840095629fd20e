// Painting a region of a buffer with a brush.

#ifndef WICK_EDIT_PAINT_H
#define WICK_EDIT_PAINT_H

#include "edit/patch_map.h"
#include "world/world.h"

// What a mask sees where the buffer sets nothing. At most one is not NULL.
typedef struct backdrop {
    world *w; // entered, if the brush has a mask
    const patch_map *patches;
} backdrop;

// It checks the region and the brush. The brush must be of our size.
wick_status paint_region(transaction *txn, wick_engine *engine, backdrop under,
                         const wick_region *their_region, const wick_brush *given,
                         wick_error *error);

#endif
