// Cache entries: a chunk's block masks and light, and their byte counts.
//
// Only cache_trim evicts, so whatever a piece of work has fetched stays until that work ends.

#ifndef WICK_LIGHT_LIVE_CACHE_H
#define WICK_LIGHT_LIVE_CACHE_H

#include "light/live/packed_arrays.h"

void cache_move_to_end(world *w, cache_entry *cache);

// Marks an entry as just used. The order within one tick does not matter.
static inline void cache_touch(world *w, cache_entry *cache) {
    if (!list_linked(&cache->lru_link) ||
        cache->last_used_tick !=
            atomic_load_explicit(&live_engine_of(w->engine)->tick_count, memory_order_relaxed))
        cache_move_to_end(w, cache);
}

// The chunk's entry, made if need be and marked as just used. NULL without memory.
cache_entry *cache_get(world *w, chunk *at);

static inline void cache_add_bytes(world *w, cache_entry *cache, int64_t bytes) {
    live_world *world_light = live_world_of(w);
    cache->bytes += (uint32_t)bytes;
    *(cache->evicted ? &world_light->retained_bytes : &world_light->cache_bytes) += (uint64_t)bytes;
    world_light->cache_changed = true;
}

// Replaces a section's masks by a copy of `masks`. False without memory.
bool cache_put_masks(world *w, cache_entry *cache, int section, const block_masks *masks);
// Replaces a slot's light, and takes the caller's share of the new one, which may be NULL or the
// same. In a published world the caller holds the publication's lock.
void cache_put_light(world *w, cache_entry *cache, int slot, section_light *cached);

// Replaces its packed arrays, and returns the old ones. Either may be NULL.
packed_arrays *cache_swap_packed(world *w, cache_entry *cache, packed_arrays *packed);

// The rest ignore a chunk without an entry.

void cache_drop_masks(world *w, chunk *at);
// Takes an entry out of the LRU list and out of the budget.
void cache_mark_evicted(world *w, cache_entry *cache);
// Drops all that can be made again. The rest is compressed, and no longer counts as cached.
void cache_evict_entry(world *w, chunk *at);
// A store holds its world's light already. So there, light that no more than one update has used is
// not worth a second copy, and this drops it. In a cold world it drops the masks too, as fresh
// memory for them costs more than reading the blocks again.
void cache_leave_to_store(world *w, chunk *at);
// Takes the entry from its chunk and from the world's counts. The caller must free it.
cache_entry *cache_detach(world *w, chunk *at);
// NULL is ignored.
void cache_entry_free(world *w, cache_entry *cache);
// For a loop that frees the entries of all records in order. That can be most of a swap's pause,
// and each step would otherwise wait for a record, its entry and its light in turn.
void cache_prefetch_after(const world *w, const chunk *at);

// The digests, and the addresses of the light and masks, of a chunk that has an entry.
void cache_prefetch_tables(const world *w, const chunk *at);
// As in light_hooks.
void cache_prefetch_change(const world *w, const chunk *at, int section);
void cache_prefetch_events(const world *w, const chunk *at);

// Whether the host can be asked for a slot's light.
bool slot_is_lendable(const world *w, const chunk *at, int slot);

#endif
