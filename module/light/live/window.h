// Runs incremental propagation in the 3x3 chunks around one, on light and masks that are fetched as
// it needs them, and takes the result.

#ifndef WICK_LIGHT_LIVE_WINDOW_H
#define WICK_LIGHT_LIVE_WINDOW_H

#include "light/build_masks.h"
#include "light/live/live.h"

// Where the light of the centre chunk may be wrong.
typedef struct window_request {
    const changed_cells *changes;
    uint32_t count;
    bool blocking_changed; // if not, sky light is right
    bool only_borders;     // with other chunks
    uint64_t since;        // the change_number of the cause
} window_request;

// None of the nine may be claimed by a job, or wait to be relit. After a failure, the request must
// be repeated. WICK_NOT_READY, with `error` left alone, means that light which it needs is neither
// held nor lent.
wick_status window_propagate(world *w, chunk *centre, const window_request *request,
                             mask_builder *builder, wick_error *error);

#endif
