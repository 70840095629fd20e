// The LRU cache of chunks' block masks and light planes, under one byte budget for all worlds.
//
// Only cache_trim evicts, so whatever a piece of work has fetched stays until that work ends.

#ifndef WICK_LIGHT_LIVE_CACHE_H
#define WICK_LIGHT_LIVE_CACHE_H

#include "light/live/live.h"

// Marks an entry as just used.
static inline void cache_touch(const world *w, cache_entry *cache) {
    cache->last_used =
        atomic_load_explicit(&live_of_engine(w->engine)->tick_count, memory_order_relaxed);
    if (list_linked(&cache->lru_link)) {
        list_remove(&cache->lru_link);
        list_append(&live_of(w)->lru, &cache->lru_link);
    }
}

// The chunk's entry, made if need be and marked as just used. NULL without memory.
cache_entry *cache_get(world *w, chunk *at);
// Counts bytes that the caller has added to the world's entries, or taken out.
void cache_account(world *w, int64_t bytes);

// Background jobs share masks with the cache by counting references. Both take the constants too.
static inline const block_masks *masks_retain(const block_masks *masks) {
    if (masks->bytes)
        ((block_masks *)masks)->refs++;
    return masks;
}
void masks_release(const host_services *services, const block_masks *masks);

// Replaces a section's masks by a copy of `masks`. False without memory.
bool cache_put_masks(world *w, cache_entry *cache, int index, const block_masks *masks);
// Replaces a section's light: by shared planes, or by ones from mem_alloc that the entry then owns.
void cache_put_light(world *w, cache_entry *cache, uint32_t kind, int index, light_planes *light);
// Replaces the entry's dynamic sources by room for `count`. False without memory.
bool cache_resize_dynamic(world *w, cache_entry *cache, uint32_t count);

// Copies out the entry's dynamic sources, placed in `column`, and returns how many there are.
static inline uint32_t copy_dynamic_sources(const cache_entry *cache, int column,
                                            dynamic_source *to) {
    for (uint32_t i = 0; i < cache->dynamic_count; i++) {
        to[i] = cache->dynamic[i];
        to[i].column = (uint16_t)column;
    }
    return cache->dynamic_count;
}

// All three ignore a chunk without an entry.
void cache_drop_masks(world *w, chunk *at);
void cache_drop_light(world *w, chunk *at);
void cache_drop(world *w, chunk *at);

// Prefetches an entry, which may be NULL.
void cache_prefetch(const world *w, const cache_entry *cache);

// Keeps a chunk out of the LRU list while it has light events to be polled, and puts it back after.
void cache_update_lru(world *w, chunk *at);

// Evicts, from this world and from others that are not in use, until the budget holds.
void cache_trim(world *w);

#endif
