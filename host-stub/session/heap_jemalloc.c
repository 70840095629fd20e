#include "session/heap.h"

#include <stdio.h>
#include <string.h>

#include <jemalloc/jemalloc.h>

// jemalloc reads this at start-up. By default it will not cut a small block from a freed run that
// is over 64 times as large, so each band of chunks would take new pages: three times the memory.
const char *malloc_conf = "lg_extent_max_active_fit:64";

// A thread's own cache mixes arenas: it would blur the figures, and an arena whose memory sits in
// one cannot be destroyed. So the arena has a cache of its own, and a thread that finds it in use
// goes without.
static int take_cache(heap *own) {
    return atomic_flag_test_and_set_explicit(&own->cache_in_use, memory_order_acquire)
               ? MALLOCX_TCACHE_NONE
               : MALLOCX_TCACHE(own->cache);
}

static void leave_cache(heap *own, int taken) {
    if (taken != MALLOCX_TCACHE_NONE)
        atomic_flag_clear_explicit(&own->cache_in_use, memory_order_release);
}

bool heap_create(heap *own, mc_error *why) {
    atomic_flag_clear(&own->cache_in_use);
    size_t size = sizeof own->arena;
    int failure = mallctl("arenas.create", &own->arena, &size, NULL, 0);
    if (!failure)
        failure = mallctl("tcache.create", &own->cache, &size, NULL, 0);
    return !failure || mc_fail(why, "jemalloc cannot make an arena: %s", strerror(failure));
}

void heap_destroy(heap *own) {
    mallctl("tcache.destroy", NULL, NULL, &own->cache, sizeof own->cache);
    char name[48];
    snprintf(name, sizeof name, "arena.%u.destroy", own->arena);
    mallctl(name, NULL, NULL, NULL, 0);
}

void *heap_allocate(heap *own, size_t bytes, size_t alignment) {
    const int cache = take_cache(own);
    void *block = mallocx(bytes, MALLOCX_LG_ALIGN(__builtin_ctzll(alignment)) |
                                     MALLOCX_ARENA(own->arena) | cache);
    leave_cache(own, cache);
    return block;
}

void heap_free(heap *own, void *block, size_t bytes, size_t alignment) {
    const int cache = take_cache(own);
    sdallocx(block, bytes, MALLOCX_LG_ALIGN(__builtin_ctzll(alignment)) | cache);
    leave_cache(own, cache);
}

static uint64_t read_statistic(const heap *own, const char *statistic) {
    char name[80];
    snprintf(name, sizeof name, "stats.arenas.%u.%s", own->arena, statistic);
    size_t value = 0;
    size_t size = sizeof value;
    return mallctl(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

void heap_measure(heap *own, arena_statistics *statistics) {
    const int cache = take_cache(own);
    if (cache != MALLOCX_TCACHE_NONE)
        mallctl("tcache.flush", NULL, NULL, &own->cache, sizeof own->cache);
    leave_cache(own, cache);
    // jemalloc answers from a snapshot, which writing the epoch renews.
    uint64_t epoch = 1;
    mallctl("epoch", NULL, NULL, &epoch, sizeof epoch);
    statistics->allocator = "jemalloc";
    statistics->allocated_bytes =
        read_statistic(own, "small.allocated") + read_statistic(own, "large.allocated");
    statistics->resident_bytes = read_statistic(own, "resident");
    statistics->mapped_bytes = read_statistic(own, "mapped");
}
