// Changes to a store's chunks, for the host's calls and the supplier's alike. Each needs the store
// entered and the lock held, takes a checked position, and changes nothing if it fails.

#ifndef WICK_STORE_CHANGES_H
#define WICK_STORE_CHANGES_H

#include "store/store.h"

// A section, by its chunk and its index in the leaf.
typedef struct site {
    int32_t x, z;
    int index;
} site;

wick_status change_block(store *s, site at, uint32_t cell, uint32_t state, wick_error *error);
// `blocks` is a checked view. A world's own edits need not be reported to it.
wick_status change_blocks(store *s, site at, const wick_view *blocks, bool report,
                          wick_error *error);
wick_status change_biomes(store *s, site at, const uint32_t *biomes, wick_error *error);
wick_status change_payload(store *s, site at, uint32_t cell, const void *bytes, uint32_t length,
                           wick_error *error);

// With a `*spare`, it cannot fail once store_own has given the chunk's light.
wick_status change_light(store *s, site at, const uint8_t *array, uint32_t level, piece **spare,
                         wick_error *error);

// In place of a kind of heightmap: the chunk's data.
enum { CARRIED_DATA = WICK_HEIGHTMAP_KINDS };
wick_status change_carried(store *s, int32_t x, int32_t z, uint32_t which, const void *bytes,
                           uint32_t length, wick_error *error);

wick_status change_remove(store *s, int32_t x, int32_t z, wick_error *error);

#endif
