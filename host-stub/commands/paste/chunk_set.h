// A set of chunks, in an order that keeps those of a region together.

#ifndef HOST_COMMANDS_PASTE_CHUNK_SET_H
#define HOST_COMMANDS_PASTE_CHUNK_SET_H

#include "anvil/region.h"

// Empty when zeroed. Add to it, sort it, and only then read it.
typedef struct chunk_set {
    mc_buffer items;
} chunk_set;

void chunk_set_add(chunk_set *set, wick_chunk_pos chunk);
// Fails if memory ran out while it was added to.
bool chunk_set_sort(chunk_set *set, mc_error *why);
// Fills and sorts `wider` with the chunks at most `steps` from those of `set` on each axis.
bool chunk_set_widen(const chunk_set *set, int32_t steps, chunk_set *wider, mc_error *why);

static inline size_t chunk_set_count(const chunk_set *set) {
    return set->items.size / sizeof(wick_chunk_pos);
}

static inline wick_chunk_pos chunk_set_at(const chunk_set *set, size_t index) {
    return ((const wick_chunk_pos *)set->items.bytes)[index];
}

// `index` may be NULL.
bool chunk_set_find(const chunk_set *set, wick_chunk_pos chunk, size_t *index);

#endif
