// Viewers and what they see.

#ifndef WICK_LAYERS_VIEWERS_H
#define WICK_LAYERS_VIEWERS_H

#include "layers/audience.h"

// It has no handle yet, and sees nothing.
wick_status viewer_create(audience *crowd, uint64_t tag, viewer **out, wick_error *error);
void viewer_destroy(viewer *gone);
void viewers_free(audience *crowd);

static inline wick_status viewer_find(audience *crowd, wick_handle handle, viewer **out,
                                      wick_error *error) {
    *out = handle_peek(&crowd->engine->handles, handle, HANDLE_VIEWER);
    if (!*out || (*out)->owner != crowd)
        return fail_stale_handle(handle, "viewer of this audience", error);
    return WICK_OK;
}

// Makes room for `count` layers in both sights.
bool viewer_reserve(viewer *who, size_t count);
wick_status viewer_set_sight(viewer *who, const wick_sight *theirs, wick_error *error);
wick_status viewers_move(audience *crowd, const wick_viewer_move *moves, uint32_t count,
                         uint32_t stride, wick_error *error);
void viewers_lose_layer(audience *crowd, const layer *lost);
// Makes `route` hold every viewer. False when memory is refused.
bool viewers_plan_route(audience *crowd);
// The present becomes the past.
void viewers_settle(audience *crowd);

bool sight_has_layer(const sight *seen, const layer *wanted);

static inline bool sight_holds(const sight *seen, placement at) {
    return at.layer && view_holds(&seen->view, at.spot) && sight_has_layer(seen, at.layer);
}

static inline layer *sight_chunk_layer(const sight *seen) {
    return seen->layer_count && seen->layers[0]->kind == WICK_LAYER_CHUNKS ? seen->layers[0] : NULL;
}

#endif
