// Cache misses: fills a loaded chunk's entry from the host's supplier.

#ifndef WICK_LIGHT_LIVE_FETCH_H
#define WICK_LIGHT_LIVE_FETCH_H

#include "light/build_masks.h"
#include "light/live/live.h"

// Makes sure that the chunk's masks are cached. If they must be built while a change is pending,
// there are no old masks to compare with, so the 3x3 chunks around are marked dirty.
wick_status fetch_masks(world *w, chunk *at, mask_builder *builder, wick_error *error);

// Makes sure that the chunk's light is cached, or returns WICK_NOT_READY and leaves `error` alone.
// Light borrowed from the host is taken only if it matches the digests, as the host's copy may lag.
wick_status fetch_light(world *w, chunk *at, wick_error *error);

#endif
