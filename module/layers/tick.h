// The tick, and copying what it delivered.

#ifndef WICK_LAYERS_TICK_H
#define WICK_LAYERS_TICK_H

#include "layers/audience.h"

wick_status tick_run(audience *crowd, wick_deliveries *theirs, wick_error *error);
// Gives back what the last tick left.
void tick_free(audience *crowd);

wick_status deliveries_copy(audience *crowd, uint32_t first, const wick_destination *buffers,
                            uint32_t count, uint32_t stride, wick_error *error);

// Into how many shares to divide work of which `worth_a_share` repays waking a worker. There are
// several for each thread, as some take longer than others.
static inline size_t share_count(const audience *crowd, uint64_t work, uint64_t worth_a_share) {
    const uint32_t workers = crowd->engine->tasks.workers;
    const uint64_t wanted = workers ? 4 * (workers + 1) : 1, worthwhile = work / worth_a_share + 1;
    const uint64_t shares = wanted < worthwhile ? wanted : worthwhile;
    return shares < MAX_LANES ? shares : MAX_LANES;
}

#endif
