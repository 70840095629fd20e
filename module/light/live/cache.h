// Kept terrain and light, under one budget for all worlds.
//
// Nothing is evicted but by cache_trim, so what a piece of work has fetched stays until it ends.

#ifndef WICK_LIGHT_LIVE_CACHE_H
#define WICK_LIGHT_LIVE_CACHE_H

#include "light/live/live.h"

// Marks a cache as just used.
static inline void cache_refresh(const world *w, kept *cache) {
    cache->used = atomic_load_explicit(&live_of_engine(w->engine)->clock, memory_order_relaxed);
    if (list_linked(&cache->recency)) {
        list_remove(&cache->recency);
        list_append(&live_of(w)->by_recency, &cache->recency);
    }
}

// The chunk's cache, made if need be and marked as just used. NULL when memory is refused.
kept *cache_use(world *w, chunk *at);
// Counts bytes that the caller has added to the world's caches, or taken out.
void cache_account(world *w, int64_t bytes);

// Jobs share terrains with the cache. Both take the constants too.
static inline const terrain *terrain_share(const terrain *section) {
    if (section->bytes)
        ((terrain *)section)->owners++;
    return section;
}
void terrain_release(const host_services *services, const terrain *section);

// Puts a copy of `section` in the place of a kept terrain. False when memory is refused.
bool cache_put_terrain(world *w, kept *cache, int index, const terrain *section);
// Gives the cache a glow: a shared one, or one from mem_alloc that it then owns.
void cache_put_light(world *w, kept *cache, uint32_t kind, int index, glow *light);
// Replaces the sparks by room for `count`. False when memory is refused.
bool cache_resize_sparks(world *w, kept *cache, uint32_t count);

// Writes the sparks as those of `column`, and returns how many there are.
static inline uint32_t copy_sparks(const kept *cache, int column, spark *to) {
    for (uint32_t i = 0; i < cache->spark_count; i++) {
        to[i] = cache->sparks[i];
        to[i].column = (uint16_t)column;
    }
    return cache->spark_count;
}

// All three take a chunk without a cache.
void cache_drop_terrain(world *w, chunk *at);
void cache_drop_light(world *w, chunk *at);
void cache_drop(world *w, chunk *at);

// Starts bringing a cache, or NULL, into the CPU's.
void cache_prefetch(const world *w, const kept *cache);

// Lets a chunk be evicted or not, by whether it has light that waits to be polled.
void cache_review(world *w, chunk *at);

// Evicts, from this world and from others that are not in use, until the budget holds.
void cache_trim(world *w);

#endif
