// Entities, and their two spatial indexes: each layer's hash by chunk for those that stood still,
// and a grid for the movers, which changed chunk or layer since the last tick.

#ifndef WICK_LAYERS_ENTITIES_H
#define WICK_LAYERS_ENTITIES_H

#include "layers/audience.h"

// Finds an entity, or adds one that has no placement in either epoch. NULL without memory.
entity *entity_obtain(audience *a, uint64_t id);
void entities_free(audience *a);

wick_status entities_place(audience *a, const wick_entity *entities, uint32_t count,
                           uint32_t stride, wick_error *error);
void entities_drop_lost_layers(audience *a);

// Fills `mover_grid`, with a bucket for each layer and epoch. Returns the array that its runs
// index, or NULL when memory is refused.
entity **entities_index(audience *a);
// Copies NOW to PREV, and frees the removed entities. It must follow entities_index.
void entities_commit(audience *a);

#endif
