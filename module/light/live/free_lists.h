// Free lists for the section-sized blocks that every load and change takes and gives back. Each
// block is one of mem_alloc's, of free_list_size. Any thread may use them.

#ifndef WICK_LIGHT_LIVE_FREE_LISTS_H
#define WICK_LIGHT_LIVE_FREE_LISTS_H

#include <stdatomic.h>

#include "base/services.h"

// A block is a header and a whole number of bit planes.
enum { FREE_LIST_HEADER = 64, FREE_LIST_STEP = 512, FREE_LIST_CLASSES = 17 };

typedef struct free_lists {
    mutex lock;
    const host_services *services;
    size_t idle_bytes;
    atomic_bool closed; // the engine is ending, so no more blocks are kept
    struct free_block *first[FREE_LIST_CLASSES];
} free_lists;

static inline size_t free_list_size(size_t bytes) {
    return (bytes + FREE_LIST_STEP - FREE_LIST_HEADER - 1) / FREE_LIST_STEP * FREE_LIST_STEP +
           FREE_LIST_HEADER;
}

void free_lists_init(free_lists *lists, const host_services *services);
void free_lists_destroy(free_lists *lists);
// Gives all idle blocks back to the host.
void free_lists_trim(free_lists *lists);

// NULL when memory is refused.
void *free_lists_take(free_lists *lists, size_t bytes);
void free_lists_give(free_lists *lists, void *block, size_t bytes);

#endif
