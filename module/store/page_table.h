// A store's page table: pages of 8x8 chunks, which clones share until one of them writes. Every
// call needs the clone group's lock.

#ifndef WICK_STORE_PAGE_TABLE_H
#define WICK_STORE_PAGE_TABLE_H

#include "store/clone_group.h"

enum { PAGE_SIDE = 8, PAGE_CHUNKS = PAGE_SIDE * PAGE_SIDE };

typedef struct page {
    uint32_t owners;
    int32_t x, z; // in pages
    // A bit for each chunk whose light is right for the store's blocks. It lives here so that a
    // change can end its neighbours' trust without copying or decoding them.
    uint64_t trusted;
    chunk_part *parts[PAGE_CHUNKS][PARTS];
} page;

// Pages, by map_key. All zeros is empty.
typedef map page_table;

static inline uint32_t page_index(int32_t x, int32_t z) {
    return (uint32_t)(z & 7) * PAGE_SIDE + (x & 7);
}

// These three take chunk coordinates, and give NULL or false where there is nothing.
static inline page *pages_find(const page_table *pages, int32_t x, int32_t z) {
    return map_get(pages, map_key(x >> 3, z >> 3));
}

static inline chunk_part *pages_part(const page_table *pages, int32_t x, int32_t z,
                                     part_kind which) {
    const page *found = pages_find(pages, x, z);
    return found ? found->parts[page_index(x, z)][which] : NULL;
}

static inline bool pages_trusts(const page_table *pages, int32_t x, int32_t z) {
    const page *found = pages_find(pages, x, z);
    return found && found->trusted >> page_index(x, z) & 1;
}

// A chunk's WICK_STORED_* flags.
uint32_t pages_flags(const page_table *pages, int32_t x, int32_t z);

// Fills an empty page table. False without memory.
bool pages_copy(clone_group *group, page_table *to, const page_table *from);
void pages_free(clone_group *group, page_table *pages);

// The chunk's page, created or copied if shared, so that it can be changed. NULL without memory.
page *pages_unshare(clone_group *group, page_table *pages, int32_t x, int32_t z);

// False without memory.
bool pages_set_trust(clone_group *group, page_table *pages, int32_t x, int32_t z, bool trusted);

// Ends the trust in a chunk and the eight around it, in two steps of which only the first can fail.
bool pages_prepare_distrust(clone_group *group, page_table *pages, int32_t x, int32_t z);
void pages_distrust(page_table *pages, int32_t x, int32_t z);

// A growing array, which starts as all zeros.
typedef struct chunk_list {
    wick_stored_chunk *items;
    size_t count, capacity;
} chunk_list;

// These two fail only without memory.
bool chunk_list_add(chunk_list *all, const host_services *services, wick_stored_chunk item);
// Adds each chunk that has content or light, and sorts the list.
bool pages_list(const page_table *pages, const host_services *services, chunk_list *all);
void chunk_list_free(chunk_list *all, const host_services *services);

// By z and then x, for qsort and bsearch. Each points to an x that is followed by a z.
int compare_positions(const void *left, const void *right);

#endif
