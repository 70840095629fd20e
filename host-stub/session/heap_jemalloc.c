#include "session/heap.h"

#include <stdio.h>
#include <string.h>

#include <jemalloc/jemalloc.h>

// jemalloc reads this at start-up. By default it will not cut a small block from a freed run that
// is over 64 times as large, so each band of chunks would take new pages: three times the memory.
const char *malloc_conf = "lg_extent_max_active_fit:64";

// Thread caches mix arenas: they would blur the figures, and an arena whose memory sits in one
// cannot be destroyed.
static int flags_for(size_t alignment) {
    return MALLOCX_LG_ALIGN(__builtin_ctzll(alignment)) | MALLOCX_TCACHE_NONE;
}

bool heap_create(unsigned *heap, problem *why) {
    size_t size = sizeof *heap;
    int failure = mallctl("arenas.create", heap, &size, NULL, 0);
    return !failure || problem_set(why, "jemalloc cannot make an arena: %s", strerror(failure));
}

void heap_destroy(unsigned heap) {
    char name[48];
    snprintf(name, sizeof name, "arena.%u.destroy", heap);
    mallctl(name, NULL, NULL, NULL, 0);
}

void *heap_allocate(unsigned heap, size_t bytes, size_t alignment) {
    return mallocx(bytes, flags_for(alignment) | MALLOCX_ARENA(heap));
}

void heap_free(void *block, size_t bytes, size_t alignment) {
    sdallocx(block, bytes, flags_for(alignment));
}

static uint64_t read_statistic(unsigned heap, const char *statistic) {
    char name[80];
    snprintf(name, sizeof name, "stats.arenas.%u.%s", heap, statistic);
    size_t value = 0;
    size_t size = sizeof value;
    return mallctl(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

void heap_measure(unsigned heap, arena_statistics *statistics) {
    // jemalloc answers from a snapshot, which writing the epoch renews.
    uint64_t epoch = 1;
    mallctl("epoch", NULL, NULL, &epoch, sizeof epoch);
    statistics->allocator = "jemalloc";
    statistics->allocated_bytes =
        read_statistic(heap, "small.allocated") + read_statistic(heap, "large.allocated");
    statistics->resident_bytes = read_statistic(heap, "resident");
    statistics->mapped_bytes = read_statistic(heap, "mapped");
}
