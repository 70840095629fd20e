// Scratch memory for one piece of work: taken by bumping a pointer, and given back all at once.

#ifndef WICK_BASE_ARENA_H
#define WICK_BASE_ARENA_H

#include "base/services.h"

typedef struct arena_block arena_block;

typedef struct arena {
    char *cursor, *end;
    arena_block *first, *current;
    const host_services *services;
    size_t block_bytes; // the least that it takes from the allocator at a time
    struct arena *next_idle;
} arena;

bool arena_advance(arena *scratch, size_t bytes);

// Returns room for `bytes` without taking it, or NULL. Taking no more than that cannot fail, and
// returns the same address. Addresses are aligned to a cache line, and memory is not cleared.
static inline void *arena_peek(arena *scratch, size_t bytes) {
    if (bytes >= (size_t)(scratch->end - scratch->cursor) && !arena_advance(scratch, bytes))
        return NULL;
    return scratch->cursor;
}

static inline void *arena_alloc(arena *scratch, size_t bytes) {
    void *memory = arena_peek(scratch, bytes);
    if (memory)
        scratch->cursor += (bytes + 63) & ~(size_t)63;
    return memory;
}

// A place to go back to, forgetting all that was taken since. Something must have been taken
// before.
typedef struct arena_mark {
    char *cursor, *end;
    arena_block *current;
} arena_mark;

static inline arena_mark arena_position(const arena *scratch) {
    return (arena_mark){scratch->cursor, scratch->end, scratch->current};
}

static inline void arena_rewind(arena *scratch, arena_mark mark) {
    scratch->cursor = mark.cursor;
    scratch->end = mark.end;
    scratch->current = mark.current;
}

// Forgets all that was taken, and keeps the memory.
void arena_reset(arena *scratch);
// Forgets all that was taken, and keeps at most so many bytes.
void arena_shrink(arena *scratch, size_t keep);

// Idle arenas, so that work does not pay for fresh pages each time. Any thread may use it.
typedef struct arena_pool {
    mutex lock;
    const host_services *services;
    arena *idle;
} arena_pool;

void arena_pool_init(arena_pool *pool, const host_services *services);
void arena_pool_free(arena_pool *pool);
// Frees the idle arenas.
void arena_pool_trim(arena_pool *pool);
// NULL when memory is refused.
arena *arena_borrow(arena_pool *pool);
// NULL is ignored.
void arena_return(arena_pool *pool, arena *scratch);

#endif
