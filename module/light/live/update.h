// Applies a chunk's reported changes, by incremental propagation or by marking chunks dirty.

#ifndef WICK_LIGHT_LIVE_UPDATE_H
#define WICK_LIGHT_LIVE_UPDATE_H

#include "light/build_masks.h"
#include "light/live/live.h"

// Does nothing for a chunk without a change, or NULL. After a failure no change is lost.
wick_status update_chunk(world *w, chunk *at, mask_builder *builder, wick_error *error);

#endif
