// Arenas, and the pool that keeps their memory from one piece of work to the next.

#include "base/arena.h"

enum { BLOCK_BYTES = 256 << 10, IDLE_BYTES = 16 << 20 };

struct arena_block {
    _Alignas(64) arena_block *next;
    size_t bytes; // with this header
};

static void enter(arena *scratch, arena_block *block) {
    scratch->current = block;
    scratch->cursor = (char *)(block + 1);
    scratch->end = (char *)block + block->bytes;
}

bool arena_advance(arena *scratch, size_t bytes) {
    if (bytes > SIZE_MAX / 2)
        return false;
    size_t needed = ((bytes + 64) & ~(size_t)63) + sizeof(arena_block);
    arena_block **link = scratch->current ? &scratch->current->next : &scratch->first;
    if (!*link || (*link)->bytes < needed) {
        size_t size = needed > scratch->block_bytes ? needed : scratch->block_bytes;
        arena_block *block = mem_alloc(scratch->services, size);
        if (!block)
            return false;
        *block = (arena_block){.next = *link, .bytes = size};
        *link = block;
    }
    enter(scratch, *link);
    return true;
}

void arena_reset(arena *scratch) {
    if (scratch->first)
        enter(scratch, scratch->first);
}

static void free_blocks(arena *scratch, arena_block **link) {
    while (*link) {
        arena_block *block = *link;
        *link = block->next;
        mem_free(scratch->services, block, block->bytes);
    }
}

void arena_shrink(arena *scratch, size_t keep) {
    arena_block **link = &scratch->first;
    while (*link && (*link)->bytes <= keep) {
        keep -= (*link)->bytes;
        link = &(*link)->next;
    }
    free_blocks(scratch, link);
    scratch->current = NULL;
    scratch->cursor = scratch->end = NULL;
    arena_reset(scratch);
}

void arena_pool_init(arena_pool *pool, const host_services *services) {
    *pool = (arena_pool){.services = services};
    mutex_init(&pool->lock);
}

void arena_pool_trim(arena_pool *pool) {
    mutex_lock(&pool->lock);
    arena *idle = pool->idle;
    pool->idle = NULL;
    mutex_unlock(&pool->lock);
    for (arena *scratch; (scratch = idle);) {
        idle = scratch->next_idle;
        arena_shrink(scratch, 0);
        mem_free(pool->services, scratch, sizeof *scratch);
    }
}

void arena_pool_free(arena_pool *pool) {
    arena_pool_trim(pool);
    mutex_destroy(&pool->lock);
}

arena *arena_borrow(arena_pool *pool) {
    mutex_lock(&pool->lock);
    arena *scratch = pool->idle;
    if (scratch)
        pool->idle = scratch->next_idle;
    mutex_unlock(&pool->lock);
    if (scratch)
        return scratch;
    scratch = mem_alloc(pool->services, sizeof *scratch);
    if (scratch)
        *scratch = (arena){.services = pool->services, .block_bytes = BLOCK_BYTES};
    return scratch;
}

void arena_return(arena_pool *pool, arena *scratch) {
    if (!scratch)
        return;
    // Blocks are added only when the first overflows, so small work skips the walk.
    if (scratch->current != scratch->first ||
        (size_t)(scratch->end - (char *)scratch->first) > IDLE_BYTES)
        arena_shrink(scratch, IDLE_BYTES);
    else
        arena_reset(scratch);
    mutex_lock(&pool->lock);
    scratch->next_idle = pool->idle;
    pool->idle = scratch;
    mutex_unlock(&pool->lock);
}
