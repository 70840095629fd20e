// Where a store's leaves are: pages of 8x8 chunks, which clones share until one of them writes.
// Every call needs the family's lock.

#ifndef WICK_STORE_ATLAS_H
#define WICK_STORE_ATLAS_H

#include "store/family.h"

enum { PAGE_SIDE = 8, PAGE_CHUNKS = PAGE_SIDE * PAGE_SIDE };

typedef struct page {
    uint32_t owners;
    int32_t x, z; // in pages
    // A bit for each chunk whose light is right for the store's blocks. It lives here so that a
    // change can end its neighbours' trust without copying or decoding them.
    uint64_t trusted;
    leaf *leaves[PAGE_CHUNKS][PARTS];
} page;

// Pages, by map_key. All zeros is empty.
typedef map atlas;

#define ATLAS_EACH(slot, pages)                                                                    \
    for (size_t slot = 0; (slot) < (pages)->capacity; (slot)++)                                    \
        if ((pages)->slots[slot].value)

static inline uint32_t page_place(int32_t x, int32_t z) {
    return (uint32_t)(z & 7) * PAGE_SIDE + (x & 7);
}

// These three take chunk coordinates, and give NULL or false where there is nothing.
static inline page *atlas_page(const atlas *pages, int32_t x, int32_t z) {
    return map_get(pages, map_key(x >> 3, z >> 3));
}

static inline leaf *atlas_leaf(const atlas *pages, int32_t x, int32_t z, part holds) {
    const page *found = atlas_page(pages, x, z);
    return found ? found->leaves[page_place(x, z)][holds] : NULL;
}

static inline bool atlas_trusts(const atlas *pages, int32_t x, int32_t z) {
    const page *found = atlas_page(pages, x, z);
    return found && found->trusted >> page_place(x, z) & 1;
}

// A chunk's WICK_STORED_* flags.
uint32_t atlas_flags(const atlas *pages, int32_t x, int32_t z);

// Fills an empty atlas. False without memory.
bool atlas_copy(family *kin, atlas *to, const atlas *from);
void atlas_free(family *kin, atlas *pages);
void page_drop(family *kin, page *held);

// The chunk's page, made or copied so that it can be changed. NULL without memory.
page *atlas_own_page(family *kin, atlas *pages, int32_t x, int32_t z);

// False without memory.
bool atlas_set_trust(family *kin, atlas *pages, int32_t x, int32_t z, bool trusted);

// Ends the trust in a chunk and the eight around it, in two steps of which only the first can fail.
bool atlas_prepare_distrust(family *kin, atlas *pages, int32_t x, int32_t z);
void atlas_distrust(atlas *pages, int32_t x, int32_t z);

// A growing array, which starts as all zeros.
typedef struct chunk_list {
    wick_stored_chunk *items;
    size_t count, capacity;
} chunk_list;

// These two fail only without memory.
bool chunk_list_add(chunk_list *all, const host_services *services, wick_stored_chunk item);
// Adds each chunk that has content or light, and sorts the list.
bool atlas_list(const atlas *pages, const host_services *services, chunk_list *all);
void chunk_list_free(chunk_list *all, const host_services *services);

// By z and then x, for qsort and bsearch. Each points to an x that is followed by a z.
int compare_positions(const void *left, const void *right);

#endif
