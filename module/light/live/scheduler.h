// Keeps a world lit: light's hooks, and the work of a tick.

#ifndef WICK_LIGHT_LIVE_SCHEDULER_H
#define WICK_LIGHT_LIVE_SCHEDULER_H

#include "light/live/live.h"

extern const world_hooks light_world_hooks;

// Does, on this thread, all pending work that can reach a loaded chunk.
wick_status settle_chunk(world *w, chunk *at, wick_error *error);

#endif
