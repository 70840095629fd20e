// Examines what has changed in a chunk, and mends the light around it or marks that light dirty.

#ifndef WICK_LIGHT_LIVE_UPDATE_H
#define WICK_LIGHT_LIVE_UPDATE_H

#include "light/live/live.h"
#include "light/survey.h"

// Does nothing for a record without a change, or NULL. After a failure no change is lost.
wick_status update_chunk(world *w, chunk *at, surveyor *work, wick_error *error);

#endif
