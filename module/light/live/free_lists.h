// Free lists for the section-sized blocks that every load and change takes and gives back. Each
// block is one of mem_alloc's, of free_list_size. Any thread may use them.

#ifndef WICK_LIGHT_LIVE_FREE_LISTS_H
#define WICK_LIGHT_LIVE_FREE_LISTS_H

#include <stdatomic.h>

#include "base/services.h"

// A block is a header and a whole number of bit planes.
enum { FREE_LIST_HEADER = 64, FREE_LIST_STEP = 512, FREE_LIST_CLASSES = 17 };

// Starts as {.services = services}, and ends with free_lists_trim.
typedef struct free_lists {
    _Atomic uintptr_t holder; // a thread_id, or 0
    const host_services *services;
    size_t idle_bytes;
    atomic_bool closed; // the engine is ending, so no more blocks are kept
    struct free_block *first[FREE_LIST_CLASSES];
} free_lists;

static inline size_t free_list_size(size_t bytes) {
    return (bytes + FREE_LIST_STEP - FREE_LIST_HEADER - 1) / FREE_LIST_STEP * FREE_LIST_STEP +
           FREE_LIST_HEADER;
}

// One thread at a time has the lists. Any other goes to the allocator, so none ever waits. Holding
// them through a piece of work is optional, and saves an atomic operation for each block. Pass what
// the first call returns to the second.
static inline bool free_lists_hold(free_lists *lists) {
    uintptr_t none = 0;
    return atomic_load_explicit(&lists->holder, memory_order_relaxed) == 0 &&
           atomic_compare_exchange_strong(&lists->holder, &none, thread_id());
}

static inline void free_lists_release(free_lists *lists, bool held) {
    if (held)
        atomic_store_explicit(&lists->holder, 0, memory_order_release);
}

// Gives all idle blocks back to the host.
void free_lists_trim(free_lists *lists);

// NULL when memory is refused.
void *free_lists_take(free_lists *lists, size_t bytes);
void free_lists_give(free_lists *lists, void *block, size_t bytes);

#endif
