// The free lists, by size.

#include "light/live/free_lists.h"

#include "base/cpu.h"

// Enough for a row of a wide view. With AddressSanitizer none is kept, so that it sees every use.
enum { MAX_IDLE_BYTES = ADDRESS_SANITIZER ? 0 : 2 << 20 };

typedef struct free_block {
    struct free_block *next;
} free_block;

static bool is_ours(const free_lists *lists) {
    return atomic_load_explicit(&lists->holder, memory_order_relaxed) == thread_id();
}

void free_lists_trim(free_lists *lists) {
    const bool held = free_lists_hold(lists);
    if (!is_ours(lists))
        return;
    for (size_t i = 0; i < FREE_LIST_CLASSES; i++) {
        while (lists->first[i]) {
            free_block *block = lists->first[i];
            lists->first[i] = block->next;
            mem_free(lists->services, block, i * FREE_LIST_STEP + FREE_LIST_HEADER);
        }
    }
    lists->idle_bytes = 0;
    free_lists_release(lists, held);
}

// Most idle blocks come from chunks that left long ago, so the next one is prefetched.
void *free_lists_take(free_lists *lists, size_t bytes) {
    const size_t size = free_list_size(bytes), index = size / FREE_LIST_STEP;
    const bool held = free_lists_hold(lists);
    free_block *block = index < FREE_LIST_CLASSES && is_ours(lists) ? lists->first[index] : NULL;
    if (block) {
        lists->first[index] = block->next;
        lists->idle_bytes -= size;
        __builtin_prefetch(block->next);
    }
    free_lists_release(lists, held);
    return block ? block : mem_alloc(lists->services, size);
}

void free_lists_give(free_lists *lists, void *block, size_t bytes) {
    const size_t size = free_list_size(bytes), index = size / FREE_LIST_STEP;
    if (atomic_load_explicit(&lists->closed, memory_order_relaxed)) {
        mem_free(lists->services, block, size);
        return;
    }
    const bool held = free_lists_hold(lists);
    const bool kept =
        index < FREE_LIST_CLASSES && is_ours(lists) && lists->idle_bytes + size <= MAX_IDLE_BYTES;
    if (kept) {
        *(free_block *)block = (free_block){lists->first[index]};
        lists->first[index] = block;
        lists->idle_bytes += size;
    }
    free_lists_release(lists, held);
    if (!kept)
        mem_free(lists->services, block, size);
}
