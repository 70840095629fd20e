// Cache entries, their byte counts, and LRU eviction across worlds.

#include "light/live/cache.h"

static size_t entry_bytes(const live_world *live) {
    return sizeof(cache_entry) +
           (size_t)live->section_count * (3 * sizeof(void *) + 2 * sizeof(uint64_t));
}

void cache_account(world *w, int64_t bytes) {
    if (bytes == 0)
        return;
    live_of(w)->cache_bytes += (uint64_t)bytes;
    atomic_fetch_add_explicit(&live_of_engine(w->engine)->cache_bytes, (uint64_t)bytes,
                              memory_order_relaxed);
}

static cache_entry *make_entry(world *w, chunk *at) {
    live_world *live = live_of(w);
    cache_entry *cache = mem_alloc(&w->engine->services, entry_bytes(live));
    if (!cache)
        return NULL;
    const int count = live->section_count;
    light_planes **light = (light_planes **)(cache + 1);
    *cache = (cache_entry){.owner = at,
                           .light = {light, light + count},
                           .masks = (const block_masks **)(light + 2 * count)};
    cache->host_digests = (uint64_t *)(cache->masks + count);
    for (int i = 0; i < count; i++) {
        cache->masks[i] = &air_masks;
        light[i] = light[count + i] = &live_of_engine(w->engine)->shared.of[0];
    }
    live->cached_chunks++;
    cache_account(w, (int64_t)entry_bytes(live));
    list_append(&live->lru, &cache->lru_link);
    return light_of(at)->cache = cache;
}

cache_entry *cache_get(world *w, chunk *at) {
    cache_entry *cache = light_of(at)->cache ? light_of(at)->cache : make_entry(w, at);
    if (cache)
        cache_touch(w, cache);
    return cache;
}

void cache_update_lru(world *w, chunk *at) {
    chunk_light *state = light_of(at);
    if (!state->cache)
        return;
    if (state->lit_pending) {
        list_remove(&state->cache->lru_link);
    } else if (!list_linked(&state->cache->lru_link)) {
        cache_touch(w, state->cache);
        list_append(&live_of(w)->lru, &state->cache->lru_link);
    }
}

void masks_release(const host_services *services, const block_masks *masks) {
    block_masks *owned = (block_masks *)masks;
    if (masks->bytes && --owned->refs == 0)
        mem_free(services, owned, masks->bytes);
}

bool cache_put_masks(world *w, cache_entry *cache, int index, const block_masks *masks) {
    const host_services *services = &w->engine->services;
    block_masks *old = (block_masks *)cache->masks[index];
    if (masks->bytes && masks->bytes == old->bytes && old->refs == 1) {
        masks_copy(old, masks);
        old->refs = 1;
        return true;
    }
    if (masks->bytes) {
        block_masks *copy = mem_alloc(services, masks->bytes);
        if (!copy)
            return false;
        masks_copy(copy, masks);
        copy->refs = 1;
        masks = copy;
    }
    cache_account(w, (int64_t)masks->bytes - old->bytes);
    masks_release(services, old);
    cache->masks[index] = masks;
    return true;
}

void cache_put_light(world *w, cache_entry *cache, uint32_t kind, int index, light_planes *light) {
    const uniform_planes *shared = &live_of_engine(w->engine)->shared;
    light_planes *old = cache->light[kind][index];
    cache_account(w, (planes_are_shared(shared, old) - planes_are_shared(shared, light)) *
                         (int64_t)sizeof(light_planes));
    if (!planes_are_shared(shared, old))
        mem_free(&w->engine->services, old, sizeof *old);
    cache->light[kind][index] = light;
}

bool cache_resize_dynamic(world *w, cache_entry *cache, uint32_t count) {
    if (count == cache->dynamic_count)
        return true;
    dynamic_source *dynamic =
        count ? mem_alloc(&w->engine->services, count * sizeof *dynamic) : NULL;
    if (count && !dynamic)
        return false;
    mem_free(&w->engine->services, cache->dynamic, cache->dynamic_count * sizeof *dynamic);
    cache_account(w, ((int64_t)count - cache->dynamic_count) * (int64_t)sizeof *dynamic);
    cache->dynamic = dynamic;
    cache->dynamic_count = count;
    return true;
}

void cache_drop_masks(world *w, chunk *at) {
    cache_entry *cache = light_of(at)->cache;
    if (!cache)
        return;
    // What is dropped is cold, so all the reference counts are prefetched at once.
    for (int i = 0; i < live_of(w)->section_count; i++)
        __builtin_prefetch(cache->masks[i]);
    int64_t bytes = 0;
    for (int i = 0; i < live_of(w)->section_count; i++) {
        bytes += cache->masks[i]->bytes;
        masks_release(&w->engine->services, cache->masks[i]);
        cache->masks[i] = &air_masks;
    }
    cache_account(w, -bytes);
    cache_resize_dynamic(w, cache, 0);
    cache->has_masks = cache->verified = false;
}

void cache_drop_light(world *w, chunk *at) {
    cache_entry *cache = light_of(at)->cache;
    if (!cache)
        return;
    uniform_planes *shared = &live_of_engine(w->engine)->shared;
    for (uint32_t kind = 0; kind < 2; kind++)
        for (int i = 0; i < live_of(w)->section_count; i++)
            if (!planes_are_shared(shared, cache->light[kind][i]))
                cache_put_light(w, cache, kind, i, &shared->of[0]);
    cache->has_light = false;
}

void cache_drop(world *w, chunk *at) {
    cache_entry *cache = light_of(at)->cache;
    if (!cache)
        return;
    live_world *live = live_of(w);
    cache_drop_masks(w, at);
    cache_drop_light(w, at);
    list_remove(&cache->lru_link);
    live->cached_chunks--;
    cache_account(w, -(int64_t)entry_bytes(live));
    mem_free(&w->engine->services, cache, entry_bytes(live));
    light_of(at)->cache = NULL;
}

void cache_prefetch(const world *w, const cache_entry *cache) {
    if (cache)
        prefetch_bytes(cache, (unsigned)entry_bytes(live_of(w)));
}

static bool over_budget(const wick_engine *engine) {
    return atomic_load_explicit(&live_of_engine(engine)->cache_bytes, memory_order_relaxed) >
           engine->cache_budget;
}

static uint64_t publish_oldest(live_world *live) {
    const uint64_t oldest = list_empty(&live->lru)
                                ? UINT64_MAX
                                : CONTAINER_OF(live->lru.next, cache_entry, lru_link)->last_used;
    atomic_store_explicit(&live->oldest, oldest, memory_order_relaxed);
    return oldest;
}

// Evicts what was last used no later than `last_used`, and says whether there was any.
static bool evict_up_to(world *w, uint64_t last_used) {
    live_world *live = live_of(w);
    const uint64_t before = live->counters.evictions;
    while (publish_oldest(live) <= last_used && !list_empty(&live->lru) && over_budget(w->engine)) {
        cache_drop(w, CONTAINER_OF(live->lru.next, cache_entry, lru_link)->owner);
        live->counters.evictions++;
    }
    return live->counters.evictions > before;
}

// Evicts from the world with the least recently used entry, until another world has an older one. A
// world that is in use is passed over, and trims itself when its call ends.
static bool evict_from_oldest(world *own) {
    world *best = NULL;
    uint64_t oldest = UINT64_MAX, runner_up = UINT64_MAX;
    LIST_EACH (link, &engine_worlds(own->engine)->all) {
        world *w = CONTAINER_OF(link, world, link);
        if (!live_of(w) || (w != own && w->entered))
            continue;
        const uint64_t last_used = atomic_load_explicit(&live_of(w)->oldest, memory_order_relaxed);
        if (last_used < oldest) {
            runner_up = oldest;
            oldest = last_used;
            best = w;
        } else if (last_used < runner_up) {
            runner_up = last_used;
        }
    }
    if (!best || best == own || !mutex_try_lock(&best->lock))
        return evict_up_to(own, best == own ? runner_up : UINT64_MAX);
    const bool evicted = evict_up_to(best, runner_up);
    mutex_unlock(&best->lock);
    return evicted;
}

void cache_trim(world *w) {
    publish_oldest(live_of(w));
    if (!over_budget(w->engine))
        return;
    world_list *worlds = engine_worlds(w->engine);
    mutex_lock(&worlds->lock);
    while (over_budget(w->engine) && evict_from_oldest(w))
        continue;
    mutex_unlock(&worlds->lock);
}
