// Fills a loaded chunk's cache from the supplier.

#ifndef WICK_LIGHT_LIVE_FETCH_H
#define WICK_LIGHT_LIVE_FETCH_H

#include "light/live/live.h"
#include "light/survey.h"

// Makes sure that the chunk has terrain. If it must be read while a change waits to be examined,
// there is nothing to compare that change with, so the light around is marked dirty.
wick_status fetch_terrain(world *w, chunk *at, surveyor *work, wick_error *error);

// Makes sure that the chunk has its light at hand, or returns WICK_NOT_READY and leaves `error`
// alone. Borrowed light is taken only if it matches the digests, as the host's copy may lag.
wick_status fetch_light(world *w, chunk *at, wick_error *error);

#endif
