// Entities, and the two ways to find them by place: those that stood still through their layer's
// residents, and the movers through a grid.

#ifndef WICK_LAYERS_ENTITIES_H
#define WICK_LAYERS_ENTITIES_H

#include "layers/audience.h"

// The entity with this id, made if need be as a mover that exists at neither moment. NULL when
// memory is refused.
entity *entity_obtain(audience *crowd, uint64_t id);
void entities_free(audience *crowd);

wick_status entities_place(audience *crowd, const wick_entity *entities, uint32_t count,
                           uint32_t stride, wick_error *error);
void entities_lose_layer(audience *crowd, const layer *lost);

// Fills `mover_grid`, with a sheet for each layer and moment. Returns the array that its runs
// index, or NULL when memory is refused.
entity **entities_index(audience *crowd);
// The present becomes the past. It must follow entities_index.
void entities_settle(audience *crowd);

#endif
