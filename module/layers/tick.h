// The tick, and copying what it delivered.

#ifndef WICK_LAYERS_TICK_H
#define WICK_LAYERS_TICK_H

#include "layers/audience.h"

wick_status tick_run(audience *a, wick_deliveries *theirs, wick_error *error);
// Gives back what the last tick left.
void tick_free(audience *a);

wick_status deliveries_copy(audience *a, uint32_t first, const wick_destination *buffers,
                            uint32_t count, uint32_t stride, wick_error *error);

// How many shards to divide `work` into, where `per_shard` of it is worth waking a worker for.
// There are several for each thread, as some take longer than others.
static inline size_t count_shards(const audience *a, uint64_t work, uint64_t per_shard) {
    const uint32_t workers = a->engine->tasks.workers;
    const uint64_t wanted = workers ? 4 * (workers + 1) : 1, worthwhile = work / per_shard + 1;
    const uint64_t shards = wanted < worthwhile ? wanted : worthwhile;
    return shards < MAX_SHARDS ? shards : MAX_SHARDS;
}

#endif
