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

static void count_bytes(live_engine *common, live_world *live) {
    if (live->counted_bytes == live->cache_bytes)
        return;
    atomic_fetch_add_explicit(&common->cache_bytes, live->cache_bytes - live->counted_bytes,
                              memory_order_relaxed);
    live->counted_bytes = live->cache_bytes;
}

static cache_entry *oldest_entry(const live_world *live) {
    return list_empty(&live->lru) ? NULL : CONTAINER_OF(live->lru.next, cache_entry, lru_link);
}

// Evicts what was last used no later than `tick`, until the budget holds or `floor` bytes are left.
static void evict(live_world *live, uint64_t tick, uint64_t floor) {
    world *w = live->owner;
    while (over_budget(w->engine) && live->cache_bytes > floor && oldest_entry(live) &&
           oldest_entry(live)->last_used_tick <= tick) {
        cache_evict_entry(w, oldest_entry(live)->owner);
        live->counters.evictions++;
        count_bytes(live_engine_of(w->engine), live);
    }
}

// A world that is in use is passed over, and trims itself when its call ends.
static void evict_from_others(live_world *own) {
    wick_engine *engine = own->owner->engine;
    live_engine *common = live_engine_of(engine);
    const uint64_t share = engine->cache_budget / 2 / common->world_count;
    const uint64_t tick = own->cache_bytes > share && oldest_entry(own)
                              ? oldest_entry(own)->last_used_tick
                              : UINT64_MAX;
    mutex_lock(&common->lock);
    for (int passed = 0; passed < MAX_PASSED_OVER && !list_empty(&common->worlds);) {
        live_world *other = CONTAINER_OF(common->worlds.next, live_world, engine_link);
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
        list_append(&common->worlds, list_pop(&common->worlds));
    }
    mutex_unlock(&common->lock);
}

void cache_trim(world *w) {
    live_world *live = live_world_of(w);
    if (!live->cache_changed)
        return;
    live_engine *common = live_engine_of(w->engine);
    count_bytes(common, live);
    const uint64_t now = 1 + atomic_load_explicit(&common->tick_count, memory_order_relaxed);
    if (live->listed_tick == 0 || (live->listed_tick != now && common->world_count > 1)) {
        live->listed_tick = now;
        mutex_lock(&common->lock);
        list_remove(&live->engine_link);
        list_append(&common->worlds, &live->engine_link);
        mutex_unlock(&common->lock);
    }
    if (over_budget(w->engine) && common->world_count > 1)
        evict_from_others(live);
    evict(live, UINT64_MAX, 0);
    live->cache_changed = false;
}

void eviction_forget(world *w) {
    live_engine *common = live_engine_of(w->engine);
    live_world *live = live_world_of(w);
    mutex_lock(&common->lock);
    list_remove(&live->engine_link);
    mutex_unlock(&common->lock);
    common->cache_bytes -= live->counted_bytes;
}
