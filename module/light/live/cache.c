#include "light/live/cache.h"

static size_t kept_size(const live_world *live) {
    return sizeof(kept) + (size_t)live->section_count * (3 * sizeof(void *) + 2 * sizeof(uint64_t));
}

void cache_account(world *w, int64_t bytes) {
    if (bytes == 0)
        return;
    live_of(w)->kept_bytes += (uint64_t)bytes;
    atomic_fetch_add_explicit(&live_of_engine(w->engine)->kept_bytes, (uint64_t)bytes,
                              memory_order_relaxed);
}

static kept *make_cache(world *w, chunk *at) {
    live_world *live = live_of(w);
    kept *cache = mem_alloc(&w->engine->services, kept_size(live));
    if (!cache)
        return NULL;
    const int count = live->section_count;
    glow **light = (glow **)(cache + 1);
    *cache = (kept){.owner = at,
                    .light = {light, light + count},
                    .terrain = (const terrain **)(light + 2 * count)};
    cache->told = (uint64_t *)(cache->terrain + count);
    for (int i = 0; i < count; i++) {
        cache->terrain[i] = &air_terrain;
        light[i] = light[count + i] = &live_of_engine(w->engine)->shared.of[0];
    }
    live->kept_chunks++;
    cache_account(w, (int64_t)kept_size(live));
    list_append(&live->by_recency, &cache->recency);
    return record_of(at)->cache = cache;
}

kept *cache_use(world *w, chunk *at) {
    kept *cache = record_of(at)->cache ? record_of(at)->cache : make_cache(w, at);
    if (cache)
        cache_refresh(w, cache);
    return cache;
}

void cache_review(world *w, chunk *at) {
    record *r = record_of(at);
    if (!r->cache)
        return;
    if (r->chunk_untold) {
        list_remove(&r->cache->recency);
    } else if (!list_linked(&r->cache->recency)) {
        list_append(&live_of(w)->by_recency, &r->cache->recency);
        r->cache->used =
            atomic_load_explicit(&live_of_engine(w->engine)->clock, memory_order_relaxed);
    }
}

void terrain_release(const host_services *services, const terrain *section) {
    terrain *owned = (terrain *)section;
    if (section->bytes && --owned->owners == 0)
        mem_free(services, owned, section->bytes);
}

bool cache_put_terrain(world *w, kept *cache, int index, const terrain *section) {
    const host_services *services = &w->engine->services;
    terrain *old = (terrain *)cache->terrain[index];
    if (section->bytes && section->bytes == old->bytes && old->owners == 1) {
        terrain_copy(old, section);
        old->owners = 1;
        return true;
    }
    if (section->bytes) {
        terrain *copy = mem_alloc(services, section->bytes);
        if (!copy)
            return false;
        terrain_copy(copy, section);
        copy->owners = 1;
        section = copy;
    }
    cache_account(w, (int64_t)section->bytes - old->bytes);
    terrain_release(services, old);
    cache->terrain[index] = section;
    return true;
}

void cache_put_light(world *w, kept *cache, uint32_t kind, int index, glow *light) {
    const uniform_glows *shared = &live_of_engine(w->engine)->shared;
    glow *old = cache->light[kind][index];
    cache_account(w, (glow_is_shared(shared, old) - glow_is_shared(shared, light)) *
                         (int64_t)sizeof(glow));
    if (!glow_is_shared(shared, old))
        mem_free(&w->engine->services, old, sizeof *old);
    cache->light[kind][index] = light;
}

bool cache_resize_sparks(world *w, kept *cache, uint32_t count) {
    if (count == cache->spark_count)
        return true;
    spark *sparks = count ? mem_alloc(&w->engine->services, count * sizeof *sparks) : NULL;
    if (count && !sparks)
        return false;
    mem_free(&w->engine->services, cache->sparks, cache->spark_count * sizeof *sparks);
    cache_account(w, ((int64_t)count - cache->spark_count) * (int64_t)sizeof *sparks);
    cache->sparks = sparks;
    cache->spark_count = count;
    return true;
}

void cache_drop_terrain(world *w, chunk *at) {
    kept *cache = record_of(at)->cache;
    if (!cache)
        return;
    // What is dropped is cold, so all the counts of owners are fetched at once.
    for (int i = 0; i < live_of(w)->section_count; i++)
        __builtin_prefetch(cache->terrain[i]);
    int64_t bytes = 0;
    for (int i = 0; i < live_of(w)->section_count; i++) {
        bytes += cache->terrain[i]->bytes;
        terrain_release(&w->engine->services, cache->terrain[i]);
        cache->terrain[i] = &air_terrain;
    }
    cache_account(w, -bytes);
    cache_resize_sparks(w, cache, 0);
    cache->has_terrain = cache->proven = false;
}

void cache_drop_light(world *w, chunk *at) {
    kept *cache = record_of(at)->cache;
    if (!cache)
        return;
    uniform_glows *shared = &live_of_engine(w->engine)->shared;
    for (uint32_t kind = 0; kind < 2; kind++)
        for (int i = 0; i < live_of(w)->section_count; i++)
            if (!glow_is_shared(shared, cache->light[kind][i]))
                cache_put_light(w, cache, kind, i, &shared->of[0]);
    cache->has_light = false;
}

void cache_drop(world *w, chunk *at) {
    kept *cache = record_of(at)->cache;
    if (!cache)
        return;
    live_world *live = live_of(w);
    cache_drop_terrain(w, at);
    cache_drop_light(w, at);
    list_remove(&cache->recency);
    live->kept_chunks--;
    cache_account(w, -(int64_t)kept_size(live));
    mem_free(&w->engine->services, cache, kept_size(live));
    record_of(at)->cache = NULL;
}

void cache_prefetch(const world *w, const kept *cache) {
    if (cache)
        prefetch_bytes(cache, (unsigned)kept_size(live_of(w)));
}

static bool over_budget(const wick_engine *engine) {
    return atomic_load_explicit(&live_of_engine(engine)->kept_bytes, memory_order_relaxed) >
           engine->cache_budget;
}

static uint64_t publish_oldest(live_world *live) {
    const uint64_t oldest = list_empty(&live->by_recency)
                                ? UINT64_MAX
                                : CONTAINER_OF(live->by_recency.next, kept, recency)->used;
    atomic_store_explicit(&live->oldest, oldest, memory_order_relaxed);
    return oldest;
}

// Evicts what was last used no later than `used`, and says whether there was any.
static bool evict_up_to(world *w, uint64_t used) {
    live_world *live = live_of(w);
    const uint64_t before = live->counters.evictions;
    while (publish_oldest(live) <= used && !list_empty(&live->by_recency) &&
           over_budget(w->engine)) {
        cache_drop(w, CONTAINER_OF(live->by_recency.next, kept, recency)->owner);
        live->counters.evictions++;
    }
    return live->counters.evictions > before;
}

// Evicts from the world whose cache is oldest, for as long as it is. A world that is in use is
// passed over, and trims itself when its call ends.
static bool evict_from_oldest(world *own) {
    world *best = NULL;
    uint64_t oldest = UINT64_MAX, runner_up = UINT64_MAX;
    LIST_EACH (link, &engine_worlds(own->engine)->all) {
        world *w = CONTAINER_OF(link, world, link);
        if (!live_of(w) || (w != own && w->entered))
            continue;
        const uint64_t used = atomic_load_explicit(&live_of(w)->oldest, memory_order_relaxed);
        if (used < oldest) {
            runner_up = oldest;
            oldest = used;
            best = w;
        } else if (used < runner_up) {
            runner_up = used;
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
