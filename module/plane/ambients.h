// Ambient emitters. Each knows only its tile, so it follows its room through splits and merges.

#ifndef WICK_PLANE_AMBIENTS_H
#define WICK_PLANE_AMBIENTS_H

#include "plane/tile_plane.h"

typedef struct ambient {
    emitter base;
    int x, y;
    uint32_t colour;
} ambient;

// `*handle` is as for plane_assign_handle.
wick_status ambient_add(tile_plane *p, const wick_ambient_options *options, wick_handle *handle,
                        wick_error *error);
wick_status ambient_set(ambient *a, const wick_ambient_options *options, wick_error *error);
void ambient_remove(ambient *a);

static inline uint32_t ambient_room(const ambient *a) {
    return a->base.plane->rooms.label_of[tile_at(a->base.plane, a->x, a->y)];
}

// Whether its room has changed since the last poll.
static inline bool ambient_room_changed(const ambient *a) {
    return a->base.plane->room_changed_in[ambient_room(a)] == a->base.plane->epoch;
}

// Notes that the room of `tile` has gained or lost tiles.
void ambients_room_changed(tile_plane *p, uint32_t tile);

// Queues the ambients of the rooms that have changed.
void ambients_queue_events(tile_plane *p);

// Takes the ambient off the queue, and adds its event.
void ambient_emit(ambient *a, event_batch *batch);

#endif
