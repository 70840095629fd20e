// Making, changing, evicting and freeing cache entries.

#include "light/live/cache.h"

#include "light/live/chunk_state.h"
#include "light/live/publication.h"

static size_t entry_bytes(const live_world *world_light) {
    const size_t slot =
        sizeof(section_light *) + (world_light->published ? 2 : 1) * sizeof(uint64_t);
    return sizeof(cache_entry) +
           (size_t)world_light->section_count * (sizeof(block_masks *) + 2 * slot);
}

static void set_evicted(live_world *world_light, cache_entry *cache, bool evicted) {
    if (cache->evicted == evicted)
        return;
    const uint64_t moved = evicted ? cache->bytes : -(uint64_t)cache->bytes;
    world_light->cache_bytes -= moved;
    world_light->retained_bytes += moved;
    world_light->cached_chunks += evicted ? -1U : 1U;
    world_light->cache_changed = true;
    cache->evicted = evicted;
}

void cache_mark_evicted(world *w, cache_entry *cache) {
    list_remove(&cache->lru_link);
    set_evicted(live_world_of(w), cache, true);
}

void cache_move_to_end(world *w, cache_entry *cache) {
    live_world *world_light = live_world_of(w);
    cache->last_used_tick =
        atomic_load_explicit(&live_engine_of(w->engine)->tick_count, memory_order_relaxed);
    world_light->cache_changed = true;
    set_evicted(world_light, cache, false);
    list_remove(&cache->lru_link);
    if (!live_of(cache->owner)->job)
        list_append(&world_light->lru, &cache->lru_link);
}

static cache_entry *make_entry(world *w, chunk *at) {
    live_world *world_light = live_world_of(w);
    const size_t bytes = entry_bytes(world_light);
    cache_entry *cache = mem_alloc(&w->engine->services, bytes);
    if (!cache)
        return NULL;
    const int count = world_light->section_count;
    *cache = (cache_entry){.owner = at, .host_digests = (uint64_t *)(cache + 1)};
    cache->versions = cache->host_digests + 2 * count;
    cache->light = (section_light **)(cache->versions + (world_light->published ? 2 * count : 0));
    cache->masks = (const block_masks **)(cache->light + 2 * count);
    memset(cache->light, 0, 3 * (size_t)count * sizeof(void *));
    cache->masks[0] = cache->masks[count - 1] = &air_masks;
    if (!publication_add(w, cache)) {
        mem_free(&w->engine->services, cache, bytes);
        return NULL;
    }
    world_light->cached_chunks++;
    cache_add_bytes(w, cache, (int64_t)bytes);
    return live_of(at)->cache = cache;
}

cache_entry *cache_get(world *w, chunk *at) {
    cache_entry *cache = live_of(at)->cache ? live_of(at)->cache : make_entry(w, at);
    if (cache)
        cache_touch(w, cache);
    return cache;
}

bool cache_put_masks(world *w, cache_entry *cache, int section, const block_masks *masks) {
    live_engine *engine_light = live_engine_of(w->engine);
    const block_masks *old = cache->masks[section];
    if (masks->bytes && masks_own_bytes(old) == masks_own_bytes(masks)) {
        masks_copy((block_masks *)old, masks);
        return true;
    }
    const block_masks *copy = masks_own_copy(&engine_light->memory, masks);
    if (!copy)
        return false;
    cache_add_bytes(w, cache, (int64_t)masks_own_bytes(copy) - masks_own_bytes(old));
    masks_release(&engine_light->masks, old);
    cache->masks[section] = copy;
    return true;
}

void cache_put_light(world *w, cache_entry *cache, int slot, section_light *cached) {
    section_light *old = cache->light[slot];
    if (old == cached)
        return;
    cache_add_bytes(w, cache, (int64_t)(cached ? cached->bytes : 0) - (old ? old->bytes : 0));
    section_light_release(&live_engine_of(w->engine)->memory, old);
    cache->light[slot] = cached;
    if (cached && is_compressed(cached)) {
        cache->has_compressed = true;
        cache->holds_all = false;
    }
}

packed_arrays *cache_swap_packed(world *w, cache_entry *cache, packed_arrays *packed) {
    packed_arrays *old = cache->packed;
    cache_add_bytes(w, cache,
                    (int64_t)(packed ? packed->event.data_bytes : 0) -
                        (old ? old->event.data_bytes : 0));
    cache->packed = packed;
    return old;
}

// Returns the bytes that they counted for.
static int64_t release_masks(world *w, cache_entry *cache) {
    const int last = live_world_of(w)->section_count - 1;
    // What is dropped is cold, so all the headers are prefetched at once.
    for (int i = 1; i < last; i++)
        __builtin_prefetch(cache->masks[i]);
    int64_t bytes = 0;
    for (int i = 1; i < last; i++) {
        if (cache->masks[i] && cache->masks[i]->bytes) {
            bytes += masks_own_bytes(cache->masks[i]);
            masks_release(&live_engine_of(w->engine)->masks, cache->masks[i]);
        }
        cache->masks[i] = NULL;
    }
    return bytes;
}

void cache_drop_masks(world *w, chunk *at) {
    cache_entry *cache = live_of(at)->cache;
    if (!cache)
        return;
    cache_add_bytes(w, cache, -release_masks(w, cache));
    cache->unverified = (section_set){0};
    cache->has_all_masks = false;
}

bool slot_is_lendable(const world *w, const chunk *at, int slot) {
    const live_chunk *live = live_of(at);
    return w->supplier.view_light &&
           !(w->flags & (WICK_WORLD_PUBLISHED | WICK_WORLD_NO_LIGHT_EVENTS)) &&
           live->state >= STATE_PARTIAL && !live->unlendable &&
           !section_set_has(&live->unpolled[slot % 2], slot / 2);
}

// Returns whether the entry must stay for the light that is left.
static bool drop_lendable_light(world *w, chunk *at) {
    const live_chunk *live = live_of(at);
    bool needed = live->state == STATE_WITHHELD || live_world_of(w)->published ||
                  !section_set_empty(&live->unpolled[0]) || !section_set_empty(&live->unpolled[1]);
    for (int slot = 0; slot < slot_count(w); slot++) {
        if (live->cache->light[slot] && slot_is_lendable(w, at, slot)) {
            cache_put_light(w, live->cache, slot, NULL);
            live->cache->holds_all = false;
        }
        needed |= live->cache->light[slot] != NULL;
    }
    return needed;
}

// Light that cannot be compressed for want of memory stays as it is.
static void compress_light(world *w, cache_entry *cache) {
    for (int slot = 0; slot < slot_count(w); slot++) {
        section_light *smaller =
            cache->light[slot]
                ? section_light_compress(&live_engine_of(w->engine)->memory, cache->light[slot])
                : NULL;
        if (!smaller)
            continue;
        publication_lock(w);
        cache_put_light(w, cache, slot, smaller);
        publication_unlock(w);
    }
}

// Light that the host cannot lend is never dropped. It could be computed again only while the chunk
// has all its neighbours, and one of those may be unloaded at any time.
void cache_evict_entry(world *w, chunk *at) {
    cache_entry *cache = live_of(at)->cache;
    if (!cache)
        return;
    if (!drop_lendable_light(w, at)) {
        cache_entry_free(w, cache_detach(w, at));
        return;
    }
    cache_drop_masks(w, at);
    events_discard(&w->events, cache_swap_packed(w, cache, NULL));
    compress_light(w, cache);
    cache_mark_evicted(w, cache);
}

void cache_leave_to_store(world *w, chunk *at) {
    const live_chunk *live = live_of(at);
    if (!w->store || !live->cache || live->cache->updates > 1 || live->job ||
        missing_neighbours(w, at))
        return;
    if (!drop_lendable_light(w, at) && (live->cache->updates == 0 || live_world_of(w)->cold) &&
        !live->work)
        cache_entry_free(w, cache_detach(w, at));
}

cache_entry *cache_detach(world *w, chunk *at) {
    cache_entry *cache = live_of(at)->cache;
    if (!cache)
        return NULL;
    publication_remove(w, cache);
    list_remove(&cache->lru_link);
    live_world_of(w)->cached_chunks -= !cache->evicted;
    cache_add_bytes(w, cache, -(int64_t)cache->bytes);
    live_of(at)->cache = NULL;
    return cache;
}

void cache_entry_free(world *w, cache_entry *cache) {
    if (!cache)
        return;
    free_lists *memory = &live_engine_of(w->engine)->memory;
    const int slots = slot_count(w);
    for (int slot = 0; slot < slots; slot++)
        __builtin_prefetch(cache->light[slot]);
    const bool held = free_lists_hold(memory);
    release_masks(w, cache);
    events_discard(&w->events, cache->packed);
    for (int slot = 0; slot < slots; slot++)
        if (cache->light[slot])
            section_light_release(memory, cache->light[slot]);
    free_lists_release(memory, held);
    mem_free(&w->engine->services, cache, entry_bytes(live_world_of(w)));
}

void cache_prefetch_tables(const world *w, const chunk *at) {
    const unsigned sections = (unsigned)live_world_of(w)->section_count;
    prefetch_bytes(live_of(at)->digests, 2 * sections * (unsigned)sizeof(uint64_t));
    prefetch_bytes(live_of(at)->cache->light, 3 * sections * (unsigned)sizeof(void *));
}

void cache_prefetch_change(const world *w, const chunk *at, int section) {
    (void)w;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (!at->neighbours[i])
            continue;
        const live_chunk *live = live_of(at->neighbours[i]);
        prefetch_bytes(&live->stale, offsetof(live_chunk, digests) - offsetof(live_chunk, stale));
        __builtin_prefetch(&live->digests[slot_of(section - 1, 0)]);
        __builtin_prefetch(&live->digests[slot_of(section + 1, 0)]);
    }
    prefetch_bytes(live_of(at), sizeof(live_chunk));
}

void cache_prefetch_events(const world *w, const chunk *at) {
    const live_chunk *waiting[NEIGHBOURHOOD];
    int count = 0;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const chunk *next = at->neighbours[i];
        if (!next || !list_linked(&next->pending_events.link) || !live_of(next)->cache ||
            live_of(next)->job)
            continue;
        waiting[count++] = live_of(next);
        prefetch_bytes(next, (unsigned)w->chunk_bytes);
        prefetch_bytes(live_of(next)->cache, (unsigned)entry_bytes(live_world_of(w)));
    }
    // Block light is what a small change alters. Much more than that would not stay in the cache.
    for (int i = 0, left = 2 * NEIGHBOURHOOD; i < count; i++) {
        const cache_entry *cache = waiting[i]->cache;
        SECTIONS_EACH (section, &waiting[i]->unpolled[WICK_BLOCK_LIGHT]) {
            const section_light *cached = cache->light[slot_of(section, WICK_BLOCK_LIGHT)];
            if (cached && left-- > 0)
                prefetch_bytes(cached, SECTION_LIGHT_BYTES);
            __builtin_prefetch(cache->masks[section]);
        }
    }
}

static const chunk *record_after(const world *w, const chunk *at) {
    return at && at->link.next != &w->all_chunks ? CONTAINER_OF(at->link.next, chunk, link) : NULL;
}

void cache_prefetch_after(const world *w, const chunk *at) {
    const chunk *first = record_after(w, at), *second = record_after(w, first);
    const chunk *third = record_after(w, second);
    if (third)
        prefetch_bytes(third, sizeof *third + offsetof(live_chunk, changed));
    if (second && live_of(second)->cache)
        prefetch_bytes(live_of(second)->cache, (unsigned)entry_bytes(live_world_of(w)));
    const cache_entry *next = first ? live_of(first)->cache : NULL;
    for (int slot = 0, end = next ? slot_count(w) : 0; slot < end; slot++)
        __builtin_prefetch(next->light[slot]);
    for (int i = 0, end = next ? live_world_of(w)->section_count : 0; i < end; i++)
        __builtin_prefetch(next->masks[i]);
}
