// Prefetching for a world that is one of many. Its data is then far from the processor and several
// pointers deep, so each step is fetched for all the chunks around a change at once.

#ifndef WICK_WORLD_PREFETCH_H
#define WICK_WORLD_PREFETCH_H

struct world;
struct chunk;

// The world must be entered. With few worlds they do nothing.
void world_prefetch(const struct world *w);
void world_prefetch_change(const struct world *w, const struct chunk *at, int section);
void world_prefetch_events(const struct world *w);

#endif
