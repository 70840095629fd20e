// The two searches. Each empties its lists for one kind of light.

#ifndef BENCH_QUEUE_SEARCH_H
#define BENCH_QUEUE_SEARCH_H

#include "queue/grid.h"

// Raises the neighbours of the cells in `to_spread`, and theirs in turn.
void search_spread(queue_world *world, uint32_t kind);

// Clears all light that may have come from the cells in `to_retract`, each listed under the level
// that it had. The lit cells around what was cleared go to `to_spread`.
void search_retract(queue_world *world, uint32_t kind);

// Has a cell spread the level that it holds. Level 1 reaches nothing.
static inline void search_from(queue_world *world, uint32_t kind, uint32_t place, int level) {
    if (level > 1)
        place_list_add(&world->to_spread[kind][level], place);
}

#endif
