// A plane in the module and the model of it, edited together.

#ifndef TESTS_PLANE_TWIN_H
#define TESTS_PLANE_TWIN_H

#include "plane/flat_model.h"
#include "support/check.h"
#include "support/rig.h"

typedef struct plane_rig {
    rig base;
    wick_plane_api api;
} plane_rig;

void plane_rig_open(plane_rig *r, bool baseline_cpu);
void plane_rig_swap(plane_rig *r);

typedef struct twin {
    plane_rig *rig;
    wick_handle plane;
    flat_model model;
} twin;

// For assert_ok and assert_refused: a call about any handle, and one about the twin's plane.
#define CALL(t, name, ...) (t)->rig->api.name((t)->rig->base.wick.engine, __VA_ARGS__, &error)
#define PLANE_CALL(t, name, ...) CALL(t, name, (t)->plane, __VA_ARGS__)

// Takes over the model, which has no doors or objects yet.
twin twin_create(plane_rig *r, flat_model model);
void twin_free(twin *t);

void twin_set_tile(twin *t, int x, int y, uint32_t type);
void twin_set_door(twin *t, int x, int y, uint32_t side, uint32_t door);
void twin_set_object(twin *t, int x, int y, bool present);

typedef struct twin_light {
    wick_handle handle;
    wick_plane_light_options options;
} twin_light;

twin_light twin_add_light(twin *t, int x, int y, uint32_t radius, uint32_t colour);
wick_handle twin_add_ambient(twin *t, int x, int y, uint32_t colour);

wick_plane_info twin_info(twin *t);
wick_plane_canvas twin_canvas(twin *t, wick_handle light);

// Drains the queue into `events`, which must have room, and returns how many there were.
uint32_t twin_poll(twin *t, wick_event *events, uint32_t capacity);

static inline uint32_t pixel_in(const uint8_t *pixels, size_t index) {
    uint32_t pixel;
    memcpy(&pixel, pixels + 4 * index, sizeof pixel);
    return pixel;
}

// Fails unless every pixel of the light's canvas is the model's.
void twin_check_light(twin *t, const twin_light *light);

#endif
