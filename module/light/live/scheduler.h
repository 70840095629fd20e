// Keeps a world lit: what follows from each load, unload and change, and the work of a tick.

#ifndef WICK_LIGHT_LIVE_SCHEDULER_H
#define WICK_LIGHT_LIVE_SCHEDULER_H

#include "light/live/live.h"

extern const world_hooks light_world_hooks;

// Does, on this thread, all pending work that can reach a loaded chunk. If `recompute`, it also
// makes sure that the chunk's light is cached.
wick_status settle_chunk(world *w, chunk *at, bool recompute, wick_error *error);

#endif
