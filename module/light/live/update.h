// Updates: the pieces of work that change existing light. Each goes cell by cell, section by
// section, or leaves the 3x3 chunks to be relit, whichever should cost least.

#ifndef WICK_LIGHT_LIVE_UPDATE_H
#define WICK_LIGHT_LIVE_UPDATE_H

#include "light/build_masks.h"
#include "light/live/live.h"

// Does a piece of a chunk's WORK_CHECKS or, if it has none, its WORK_CHANGES. None of the nine may
// be claimed by a job, or wait to be relit. After a failure no change is lost.
wick_status update_chunk(world *w, chunk *at, mask_builder *builder, wick_error *error);

// Takes the changes to a chunk's blocks only if they call for a relight, so that an area which is
// being planned need not be lit twice. The chunk must have light, and no job.
wick_status take_large_change(world *w, chunk *at, mask_builder *builder, wick_error *error);

#endif
