// What the world itself prefetches, and the order of its features' steps.

#include "world/world.h"

// Each feature keeps what every turn reads at the start of its state, in a world or a chunk.
enum { WORLD_LIGHT_BYTES = 320, WORLD_STATE_BYTES = 128, CHUNK_LIGHT_BYTES = 96 };

void world_prefetch(const world *w) {
    if (!world_is_one_of_many(w))
        return;
    prefetch_bytes(w, sizeof *w);
    for (int id = 0; id < FEATURE_COUNT; id++)
        if (w->state[id])
            prefetch_bytes(w->state[id],
                           id == FEATURE_LIGHT ? WORLD_LIGHT_BYTES : WORLD_STATE_BYTES);
}

static void prefetch_records(const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (at->neighbours[i])
            prefetch_bytes(at->neighbours[i], sizeof *at + CHUNK_LIGHT_BYTES);
}

void world_prefetch_change(const world *w, const chunk *at, int section) {
    if (!world_is_one_of_many(w))
        return;
    prefetch_records(at);
    w->light->prefetch_change(w, at, section);
    if (w->store)
        w->store->prefetch_change(w, at, section);
}

// Those of the first chunk that has any, and of its neighbours.
void world_prefetch_events(const world *w) {
    if (!world_is_one_of_many(w) || list_empty(&w->events.waiting))
        return;
    const event_node *first = CONTAINER_OF(w->events.waiting.next, event_node, link);
    if (first->posted || first == &w->stale_events)
        return;
    const chunk *at = CONTAINER_OF(first, chunk, pending_events);
    prefetch_records(at);
    w->light->prefetch_events(w, at);
    if (w->store)
        w->store->prefetch_events(w, at);
}
