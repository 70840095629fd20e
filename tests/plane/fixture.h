// A plane in the module and the model of it, edited together.

#ifndef TESTS_PLANE_FIXTURE_H
#define TESTS_PLANE_FIXTURE_H

#include "plane/plane_model.h"
#include "support/host.h"

typedef struct test_plane {
    test_host *host;
    wick_handle plane;
    plane_model model;
} test_plane;

// As CALL, for a call whose first argument is the plane.
#define PLANE_CALL(t, name, ...) CALL((t)->host, planes.name, (t)->plane, __VA_ARGS__)

// Takes over the model, which has no doors or objects yet.
test_plane plane_create(test_host *host, plane_model model);
void plane_free(test_plane *t);

void plane_set_tile(test_plane *t, int x, int y, uint32_t type);
void plane_set_door(test_plane *t, int x, int y, uint32_t side, uint32_t door);
void plane_set_object(test_plane *t, int x, int y, bool present);

typedef struct test_light {
    wick_handle handle;
    wick_plane_light_options options;
} test_light;

test_light plane_add_light(test_plane *t, int x, int y, uint32_t radius, uint32_t colour);
wick_handle plane_add_ambient(test_plane *t, int x, int y, uint32_t colour);

wick_plane_info plane_info(test_plane *t);
wick_plane_canvas plane_canvas(test_plane *t, wick_handle light);

// Drains the queue into `events`, which must have room, and returns how many there were.
uint32_t plane_poll(test_plane *t, wick_event *events, uint32_t capacity);

static inline uint32_t pixel_in(const uint8_t *pixels, size_t index) {
    uint32_t pixel;
    memcpy(&pixel, pixels + 4 * index, sizeof pixel);
    return pixel;
}

// Fails unless every pixel of the light's canvas is the model's.
void plane_check_light(test_plane *t, const test_light *light);

#endif
