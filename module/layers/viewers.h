// Viewers and what they see.

#ifndef WICK_LAYERS_VIEWERS_H
#define WICK_LAYERS_VIEWERS_H

#include "layers/audience.h"

// It has no handle yet, and sees nothing.
wick_status viewer_create(audience *a, uint64_t tag, viewer **out, wick_error *error);
void viewer_destroy(viewer *gone);
void viewers_free(audience *a);

static inline wick_status viewer_find(audience *a, wick_handle handle, viewer **out,
                                      wick_error *error) {
    *out = handle_peek(&a->engine->handles, handle, HANDLE_VIEWER);
    if (!*out || (*out)->owner != a)
        return fail_stale_handle(handle, "viewer of this audience", error);
    return WICK_OK;
}

// Makes room for `count` layers in both sights.
bool viewer_reserve(viewer *who, size_t count);
wick_status viewer_set_sight(viewer *who, const wick_sight *theirs, wick_error *error);
wick_status viewers_move(audience *a, const wick_viewer_move *moves, uint32_t count,
                         uint32_t stride, wick_error *error);
// Closes the gaps that destroyed viewers have left.
void viewers_compact(audience *a);
void viewers_drop_lost_layers(audience *a);
// Brings the audience's `order` up to date. False when memory is refused.
bool viewers_sort(audience *a);
// Copies NOW to PREV.
void viewers_commit(audience *a);

bool sight_has_layer(const viewer_sight *seen, const layer *wanted);

static inline bool sight_holds(const viewer_sight *seen, placement at) {
    return at.layer && view_holds(&seen->view, at.pos) && sight_has_layer(seen, at.layer);
}

static inline layer *sight_chunk_layer(const viewer_sight *seen) {
    return seen->layer_count && seen->layers[0]->kind == WICK_LAYER_CHUNKS ? seen->layers[0] : NULL;
}

#endif
