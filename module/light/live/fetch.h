// Cache misses: fills a loaded chunk's entry from the host's supplier, a section at a time or
// whole.

#ifndef WICK_LIGHT_LIVE_FETCH_H
#define WICK_LIGHT_LIVE_FETCH_H

#include "light/build_masks.h"
#include "light/live/live.h"

// Builds the masks that an entry lacks, and adds their size to `*bytes`, after a failure too. It
// touches nothing else of the world's, so a worker may do it for a claimed chunk.
wick_status read_missing_masks(world *w, int32_t x, int32_t z, cache_entry *cache,
                               mask_builder *builder, uint32_t *bytes, wick_error *error);

// Caches all of a chunk's masks, and says whether any had to be read.
wick_status fetch_all_masks(world *w, chunk *at, mask_builder *builder, bool *read,
                            wick_error *error);

// One section's. If they must be read, they may hold changes that the light lacks, and are marked
// as unverified.
wick_status fetch_masks(world *w, chunk *at, int section, mask_builder *builder,
                        const block_masks **out, wick_error *error);

// These two are for a chunk that has light. They give WICK_NOT_READY, and leave `error` alone, if
// the module does not hold it and the host does not lend it. Lent light must match its digest, as
// the host's copy may lag.

// A slot's planes, which last until the cache is next trimmed.
wick_status fetch_light(world *w, chunk *at, int slot, const light_planes **out, wick_error *error);
// Gives every slot that is not uniform its planes, or only those with `packet_changes`.
wick_status fetch_all_light(world *w, chunk *at, bool only_changes, wick_error *error);

#endif
