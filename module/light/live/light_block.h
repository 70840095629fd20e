// Light blocks: one section's light of one kind, as planes or compressed. A block never changes
// while it is shared or published, holds no address, and counts its owners, so any thread may keep
// and read it.

#ifndef WICK_LIGHT_LIVE_LIGHT_BLOCK_H
#define WICK_LIGHT_LIVE_LIGHT_BLOCK_H

#include "base/bytes.h"
#include "base/refcount.h"
#include "light/kernel/light_planes.h"
#include "light/live/free_lists.h"

// One allocation of `bytes`. Compressed, each 64-bit word of the planes is XORed with the same word
// of the layer below, and `words` holds a bitmap of those that are not 0, and then those.
typedef struct light_block {
    refcount owners;
    uint32_t bytes;
    uint64_t words[];
} light_block;

enum { LIGHT_BLOCK_BYTES = FREE_LIST_HEADER + sizeof(light_planes) };

static inline bool block_is_compressed(const light_block *block) {
    return block->bytes < LIGHT_BLOCK_BYTES;
}

// Of a block that is not compressed.
static inline light_planes *block_planes(const light_block *block) {
    return (light_planes *)((char *)block + FREE_LIST_HEADER);
}

static inline light_block *block_of_planes(light_planes *planes) {
    return (light_block *)((char *)planes - FREE_LIST_HEADER);
}

// These two give NULL without memory. The first leaves the planes for the caller to fill.
light_block *block_create(free_lists *memory);
// A smaller block with the same light; also NULL if there is none.
light_block *block_compress(free_lists *memory, const light_block *block);
// NULL is ignored.
void block_release(free_lists *memory, const light_block *block);

// The planes of any block: its own, or `buffer`.
const light_planes *block_read(const light_block *block, light_planes *buffer);

// In a swap's state: shared if that passes memory, and otherwise compressed. `*out` is left alone
// if the reader fails.
uint64_t block_layout(void);
void block_save(const light_block *block, writer *out);
wick_status block_restore(free_lists *memory, reader *in, light_block **out, wick_error *error);

#endif
