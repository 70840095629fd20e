#include "minecraft/base/arena.h"

#include <stdalign.h>

#define PAGE_BYTES 65536U

typedef struct arena_page {
    struct arena_page *older;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
} arena_page;

void *mc_arena_allocate(mc_arena *arena, size_t bytes, mc_error *why) {
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || bytes > arena->newest->capacity - arena->used) {
        size_t capacity = bytes > PAGE_BYTES ? bytes : PAGE_BYTES;
        arena_page *page = mc_alloc_zeroed(arena->allocator, sizeof *page + capacity);
        if (!page) {
            mc_fail_memory(why, "no memory for the block table");
            return NULL;
        }
        page->older = arena->newest;
        page->capacity = capacity;
        *arena = (mc_arena){arena->allocator, page, 0};
    }
    void *memory = arena->newest->bytes + arena->used;
    arena->used += bytes;
    return memory;
}

void mc_arena_free(mc_arena *arena) {
    while (arena->newest) {
        arena_page *page = arena->newest;
        arena->newest = page->older;
        mc_free(arena->allocator, page, sizeof *page + page->capacity);
    }
}
