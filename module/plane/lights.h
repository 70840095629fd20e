// Lights, each with its canvas. An edit only marks the lights that it can affect; they are traced
// again when the host polls or asks for their pixels.

#ifndef WICK_PLANE_LIGHTS_H
#define WICK_PLANE_LIGHTS_H

#include "plane/tile_plane.h"

typedef struct plane_light {
    emitter base; // linked in its bin, and pending while it is stale or unreported
    int x, y;
    uint32_t colour;
    light_canvas canvas;
    box seen;        // the bounds of its last sweep, relative to the light
    bool stale;      // the canvas may be out of date
    bool unreported; // it has changed since its last event
    bool unpainted;  // the canvas's memory has never been written, and `seen` is all of it
} plane_light;

// `*handle` is as for plane_assign_handle.
wick_status plane_light_add(tile_plane *p, const wick_plane_light_options *options,
                            wick_handle *handle, wick_error *error);
wick_status plane_light_set(plane_light *light, const wick_plane_light_options *options,
                            wick_error *error);
void plane_light_remove(plane_light *light);

// Brings the canvas up to date.
void plane_light_refresh(plane_light *light);

// Whether a poll would now give an event for the light. It changes nothing.
bool plane_light_has_event(const plane_light *light);

// Takes the light off the queue, and adds its event if it has changed.
void plane_light_emit(plane_light *light, event_batch *batch);

// Marks the lights that can be affected by a change to `cells`, which lie in these zones. The
// change must not have been made to the grid yet.
void plane_lights_invalidate(tile_plane *p, box cells, uint32_t zone, uint32_t other_zone);

typedef void light_visitor(plane_light *light, void *context);

// Visits each light whose radius takes in any of `cells`.
void plane_lights_near(tile_plane *p, box cells, light_visitor *visit, void *context);

#endif
