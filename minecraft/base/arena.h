// Memory that never moves and is freed all at once, so that readers need no lock to follow it.

#ifndef MC_BASE_ARENA_H
#define MC_BASE_ARENA_H

#include "minecraft/base/error.h"
#include "minecraft/base/memory.h"

// Empty when zeroed. Threads: one at a time.
typedef struct block_arena {
    const mc_allocator *allocator;
    struct arena_page *newest;
    size_t used; // of the newest page
} block_arena;

// Returns zeroed memory, aligned for any type, or NULL.
void *block_arena_allocate(block_arena *arena, size_t bytes, problem *why);
void block_arena_free(block_arena *arena);

#endif
