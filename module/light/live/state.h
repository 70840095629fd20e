// Light's part of a swap's state: every chunk's state and dynamic lights, and of the cache only the
// light that the host cannot lend back.

#ifndef WICK_LIGHT_LIVE_STATE_H
#define WICK_LIGHT_LIVE_STATE_H

#include "light/live/live.h"

enum { LIVE_STATE_VERSION = 2 };

wick_status live_save(wick_engine *engine, writer *out, wick_error *error);
wick_status live_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);
// As `rehearse` in light_hooks.
bool live_rehearse(world *w, chunk *at);

// Version 1, which Wick 1.0 writes: one chunk's light, and what is left to do once a world has all
// its chunks and dynamic lights.
wick_status restore_chunk_v1(world *w, chunk *at, reader *in, wick_error *error);
wick_status finish_world_v1(world *w, wick_error *error);

#endif
