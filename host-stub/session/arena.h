// One engine's allocator, with statistics of its use.

#ifndef HOST_SESSION_ARENA_H
#define HOST_SESSION_ARENA_H

#include <stdatomic.h>
#include <stdint.h>

#include "minecraft/base/error.h"

// jemalloc's numbers for an arena and for its one cache, which one thread at a time may use.
typedef struct heap {
    unsigned arena, cache;
    atomic_flag cache_in_use;
} heap;

typedef struct arena {
    heap heap;
    atomic_uint_least64_t allocations, live_bytes, peak_bytes;
} arena;

typedef struct arena_statistics {
    const char *allocator;
    // What the engine asked for.
    uint64_t allocations, live_bytes, peak_bytes;
    // What the allocator holds for it, or 0 if it does not tell.
    uint64_t allocated_bytes, resident_bytes, mapped_bytes;
} arena_statistics;

bool arena_open(arena *memory, mc_error *why);

// Gives all of the arena's memory back to the system. Its engine must be gone.
void arena_close(arena *memory);

// For wick_services, with the arena as their context.
void *arena_allocate(void *context, uint64_t bytes, uint64_t alignment);
void arena_deallocate(void *context, void *block, uint64_t bytes, uint64_t alignment);

arena_statistics arena_measure(const arena *memory);

#endif
