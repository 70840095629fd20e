// Changes to a store's chunks, for the host's calls and the supplier's alike. Each needs the store
// entered and the lock held, takes a checked position, and changes nothing if it fails.

#ifndef WICK_STORE_CHANGES_H
#define WICK_STORE_CHANGES_H

#include "store/store.h"

// A section, by its chunk and its index in the chunk part.
typedef struct section_ref {
    int32_t x, z;
    int index;
} section_ref;

wick_status change_block(store *s, section_ref at, uint32_t cell, uint32_t state,
                         wick_error *error);
// `blocks` is a checked view. A world's own edits need not be reported to it.
wick_status change_blocks(store *s, section_ref at, const wick_view *blocks, bool report,
                          wick_error *error);
wick_status change_biomes(store *s, section_ref at, const uint32_t *biomes, wick_error *error);
wick_status change_payload(store *s, section_ref at, uint32_t cell, const void *bytes,
                           uint32_t length, wick_error *error);

// With a `*spare`, it cannot fail once store_unshare has given the chunk's light.
wick_status change_light(store *s, section_ref at, const uint8_t *array, uint32_t level,
                         interned_section **spare, wick_error *error);

// `which` is a kind of heightmap, or this for the host's data for the chunk.
enum { CHUNK_DATA = WICK_HEIGHTMAP_KINDS };
wick_status change_chunk_bytes(store *s, int32_t x, int32_t z, uint32_t which, const void *bytes,
                               uint32_t length, wick_error *error);

// Removes the chunk's light, and its content too unless `fresh` replaces that. After WICK_OK the
// store has taken `fresh` over.
wick_status change_whole(store *s, int32_t x, int32_t z, chunk_part *fresh, wick_error *error);

#endif
