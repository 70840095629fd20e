// The free lists, by size.

#include "light/live/free_lists.h"

// Enough for a row of a wide view. With AddressSanitizer none is kept, so that it sees every use.
#ifdef __SANITIZE_ADDRESS__
enum { MAX_IDLE_BYTES = 0 };
#else
enum { MAX_IDLE_BYTES = 2 << 20 };
#endif

typedef struct free_block {
    struct free_block *next;
} free_block;

void free_lists_init(free_lists *lists, const host_services *services) {
    *lists = (free_lists){.services = services};
    mutex_init(&lists->lock);
}

void free_lists_destroy(free_lists *lists) {
    free_lists_trim(lists);
    mutex_destroy(&lists->lock);
}

void free_lists_trim(free_lists *lists) {
    mutex_lock(&lists->lock);
    for (size_t i = 0; i < FREE_LIST_CLASSES; i++) {
        while (lists->first[i]) {
            free_block *block = lists->first[i];
            lists->first[i] = block->next;
            mem_free(lists->services, block, i * FREE_LIST_STEP + FREE_LIST_HEADER);
        }
    }
    lists->idle_bytes = 0;
    mutex_unlock(&lists->lock);
}

void *free_lists_take(free_lists *lists, size_t bytes) {
    const size_t size = free_list_size(bytes), index = size / FREE_LIST_STEP;
    free_block *block = NULL;
    if (index < FREE_LIST_CLASSES) {
        mutex_lock(&lists->lock);
        block = lists->first[index];
        if (block) {
            lists->first[index] = block->next;
            lists->idle_bytes -= size;
            __builtin_prefetch(block->next);
        }
        mutex_unlock(&lists->lock);
    }
    return block ? block : mem_alloc(lists->services, size);
}

void free_lists_give(free_lists *lists, void *block, size_t bytes) {
    const size_t size = free_list_size(bytes), index = size / FREE_LIST_STEP;
    if (atomic_load_explicit(&lists->closed, memory_order_relaxed)) {
        mem_free(lists->services, block, size);
        return;
    }
    mutex_lock(&lists->lock);
    const bool kept = index < FREE_LIST_CLASSES && lists->idle_bytes + size <= MAX_IDLE_BYTES;
    if (kept) {
        *(free_block *)block = (free_block){lists->first[index]};
        lists->first[index] = block;
        lists->idle_bytes += size;
    }
    mutex_unlock(&lists->lock);
    if (!kept)
        mem_free(lists->services, block, size);
}
