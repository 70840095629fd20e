// LRU eviction across worlds. The engine lists worlds by their last use, and each world its
// entries. Half of the budget is reserved, in equal shares: no world can evict another below its
// share.

#include "light/live/eviction.h"

#include "light/live/cache.h"

// How many worlds that have nothing to give are passed over, before a world evicts its own.
enum { MAX_PASSED_OVER = 8 };

static bool over_budget(const wick_engine *engine) {
    return atomic_load_explicit(&live_engine_of(engine)->cache_bytes, memory_order_relaxed) >
           engine->cache_budget;
}

static void count_bytes(live_engine *engine_light, live_world *world_light) {
    if (world_light->counted_bytes == world_light->cache_bytes)
        return;
    atomic_fetch_add_explicit(&engine_light->cache_bytes,
                              world_light->cache_bytes - world_light->counted_bytes,
                              memory_order_relaxed);
    world_light->counted_bytes = world_light->cache_bytes;
}

static cache_entry *oldest_entry(const live_world *world_light) {
    return list_empty(&world_light->lru)
               ? NULL
               : CONTAINER_OF(world_light->lru.next, cache_entry, lru_link);
}

// Evicts what was last used no later than `tick`, until the budget holds or `floor` bytes are left.
static void evict(live_world *world_light, uint64_t tick, uint64_t floor) {
    world *w = world_light->owner;
    while (over_budget(w->engine) && world_light->cache_bytes > floor &&
           oldest_entry(world_light) && oldest_entry(world_light)->last_used_tick <= tick) {
        cache_evict_entry(w, oldest_entry(world_light)->owner);
        world_light->counters.evictions++;
        count_bytes(live_engine_of(w->engine), world_light);
    }
}

// A world that is in use is passed over, and trims itself when its call ends.
static void evict_from_others(live_world *own) {
    wick_engine *engine = own->owner->engine;
    live_engine *engine_light = live_engine_of(engine);
    const uint64_t share = engine->cache_budget / 2 / engine_light->world_count;
    const uint64_t tick = own->cache_bytes > share && oldest_entry(own)
                              ? oldest_entry(own)->last_used_tick
                              : UINT64_MAX;
    mutex_lock(&engine_light->lock);
    for (int passed = 0; passed < MAX_PASSED_OVER && !list_empty(&engine_light->worlds);) {
        live_world *other = CONTAINER_OF(engine_light->worlds.next, live_world, engine_link);
        bool gave = false;
        if (other != own && world_try_borrow(other->owner)) {
            const uint64_t before = other->counters.evictions;
            evict(other, tick, share);
            gave = other->counters.evictions > before;
            world_give_back(other->owner);
        }
        if (!over_budget(engine))
            break;
        passed += !gave;
        list_append(&engine_light->worlds, list_pop(&engine_light->worlds));
    }
    mutex_unlock(&engine_light->lock);
}

void cache_trim(world *w) {
    live_world *world_light = live_world_of(w);
    if (!world_light->cache_changed)
        return;
    live_engine *engine_light = live_engine_of(w->engine);
    count_bytes(engine_light, world_light);
    const uint64_t now = 1 + atomic_load_explicit(&engine_light->tick_count, memory_order_relaxed);
    if (world_light->listed_tick == 0 ||
        (world_light->listed_tick != now && engine_light->world_count > 1)) {
        world_light->listed_tick = now;
        mutex_lock(&engine_light->lock);
        list_remove(&world_light->engine_link);
        list_append(&engine_light->worlds, &world_light->engine_link);
        mutex_unlock(&engine_light->lock);
    }
    if (over_budget(w->engine) && engine_light->world_count > 1)
        evict_from_others(world_light);
    evict(world_light, UINT64_MAX, 0);
    world_light->cache_changed = false;
}

void eviction_forget(world *w) {
    live_engine *engine_light = live_engine_of(w->engine);
    live_world *world_light = live_world_of(w);
    mutex_lock(&engine_light->lock);
    list_remove(&world_light->engine_link);
    mutex_unlock(&engine_light->lock);
    engine_light->cache_bytes -= world_light->counted_bytes;
}
