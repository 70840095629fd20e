// Memory that never moves and is freed all at once, so that readers need no lock to follow it.

#ifndef MC_BASE_ARENA_H
#define MC_BASE_ARENA_H

#include "minecraft/base/error.h"
#include "minecraft/base/memory.h"

// Empty when zeroed. Threads: one at a time.
typedef struct mc_arena {
    const mc_allocator *allocator;
    struct arena_page *newest;
    size_t used; // of the newest page
} mc_arena;

// Returns zeroed memory, aligned for any type, or NULL.
void *mc_arena_allocate(mc_arena *arena, size_t bytes, mc_error *why);
void mc_arena_free(mc_arena *arena);

#endif
