// Memory that a prepared engine holds ready for the state that it will take over. Fresh pages
// would otherwise be most of a swap's pause. One thread at a time.
//
// While `services->spares` is set, mem_free keeps each block there, and mem_alloc takes one of the
// same size if it can. So making and destroying something leaves the memory to make it again.

#ifndef WICK_BASE_SPARES_H
#define WICK_BASE_SPARES_H

#include "base/services.h"

// False when memory is refused.
bool spares_begin(host_services *services);
// Gives all spare blocks back to the host. Harmless without spares_begin.
void spares_end(host_services *services);

// For mem_alloc and mem_free: a zeroed block or NULL, and whether the block was kept. `to_fill`
// says that the caller writes all of its block, so the next of that size is worth fetching whole.
void *spares_take(struct spare_pool *pool, size_t bytes, bool to_fill);
bool spares_keep(struct spare_pool *pool, void *memory, size_t bytes);

#endif
