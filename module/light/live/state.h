// Light's part of a swap's state: every chunk's light state and dynamic lights, and of the cache
// only the light that waits to be polled.

#ifndef WICK_LIGHT_LIVE_STATE_H
#define WICK_LIGHT_LIVE_STATE_H

#include "light/live/live.h"

wick_status live_save(wick_engine *engine, writer *out, wick_error *error);
wick_status live_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
