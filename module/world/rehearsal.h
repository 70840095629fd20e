// Taking the memory for a swap's worlds ahead of its pause.

#ifndef WICK_WORLD_REHEARSAL_H
#define WICK_WORLD_REHEARSAL_H

#include "world/world.h"

// Writes the flags, height and number of loaded chunks of each world, as 32 bits each. One
// whose supplier lends no light has WICK_WORLD_NO_LIGHT_EVENTS, which has the same effect. Later
// modules read this, so it never changes. Any thread, during other calls too.
void worlds_forecast(wick_engine *engine, writer *out);

// Reads that into an engine that has no world and keeps spares. Sets `*state_bytes` to a size that
// the state of those worlds is unlikely to pass.
wick_status worlds_rehearse(wick_engine *engine, reader *in, size_t *state_bytes,
                            wick_error *error);

#endif
