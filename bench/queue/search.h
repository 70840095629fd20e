// The two breadth-first searches. Each empties its queues for one kind of light.

#ifndef BENCH_QUEUE_SEARCH_H
#define BENCH_QUEUE_SEARCH_H

#include "queue/grid.h"

// Raises the neighbours of the cells in `to_increase`, and theirs in turn.
void search_increase(queue_world *world, uint32_t kind);

// Clears all light that may have come from the cells in `to_decrease`, each listed under the level
// that it had. The lit cells around what was cleared go to `to_increase`.
void search_decrease(queue_world *world, uint32_t kind);

// Has a cell propagate the level that it holds. Level 1 reaches nothing.
static inline void search_from(queue_world *world, uint32_t kind, uint32_t node, int level) {
    if (level > 1)
        node_queue_add(&world->to_increase[kind][level], node);
}

#endif
