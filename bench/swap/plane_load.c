// A plane of 40,000 lights among objects, of which some have moved since the last poll.

#include <stdlib.h>

#include <xxhash.h>

#include "harness/memory.h"
#include "plane/maps.h"
#include "swap/load.h"

enum { TILES = 300, LIGHTS = 40000, CHECK_TILES = 20, CHECK_LIGHTS = 100, RADIUS = 20 };
enum { LIGHTS_PER_MOVE = 100, EVENTS_PER_POLL = 256 };

typedef struct lit_plane {
    bench_map map;
    wick_handle lights[LIGHTS];
    uint32_t count, moves;
    uint64_t events; // a sum of hashes of those that were polled
} lit_plane;

static int32_t place(const lit_plane *self, uint32_t number, uint32_t axis) {
    return (int32_t)(map_noise(number, axis) % (uint32_t)self->map.side);
}

static bool open_plane(void *context, const bench *run, const terrain *land, session **wick,
                       mc_error *why) {
    (void)land;
    lit_plane *self = context;
    *wick = &self->map.wick;
    bool open = map_open(&self->map, run, MAP_OBJECTS, run->check_only ? CHECK_TILES : TILES, why);
    while (open && self->count < (run->check_only ? CHECK_LIGHTS : LIGHTS)) {
        const uint32_t i = self->count++;
        const wick_plane_light_options light = {sizeof light, place(self, i, 0), place(self, i, 1),
                                                RADIUS, map_noise(i, 2) & 0x1F1F1F};
        open = MAP_CALL(&self->map, why, add_light, self->map.plane, &light, &self->lights[i]);
    }
    return open;
}

static void close_plane(void *context) {
    lit_plane *self = context;
    if (self->count > 0)
        map_close(&self->map);
}

static bool poll_all(lit_plane *self, mc_error *why) {
    wick_event events[EVENTS_PER_POLL];
    for (uint32_t count = 1; count > 0;) {
        if (!MAP_CALL(&self->map, why, poll_events, self->map.plane, events, EVENTS_PER_POLL,
                      sizeof *events, &count))
            return false;
        for (uint32_t i = 0; i < count; i++)
            self->events += XXH3_64bits(&events[i], offsetof(wick_event, data));
    }
    return true;
}

// The host has looked at every canvas.
static bool play(void *context, mc_error *why) {
    lit_plane *self = context;
    bool played = poll_all(self, why);
    wick_plane_canvas canvas = {.size = sizeof canvas};
    for (uint32_t i = 0; played && i < self->count; i++)
        played = MAP_CALL(&self->map, why, light_canvas, self->lights[i], &canvas);
    for (uint32_t i = 0; played && i < self->count; i += LIGHTS_PER_MOVE) {
        const uint32_t move = self->moves++;
        played = MAP_CALL(&self->map, why, move_light, self->lights[move % self->count],
                          place(self, move, 3), place(self, move, 4));
    }
    return played;
}

static bool check(void *context, uint64_t *digest, mc_error *why) {
    lit_plane *self = context;
    const size_t bytes = (size_t)self->map.side * (size_t)self->map.side * 4;
    uint8_t *pixels = bench_allocate(1, bytes);
    const bool drawn = poll_all(self, why) &&
                       MAP_CALL(&self->map, why, compose, self->map.plane, NULL, pixels, bytes);
    *digest = XXH3_64bits_withSeed(pixels, bytes, self->events);
    free(pixels);
    return drawn;
}

const swap_load plane_load = {"plane", sizeof(lit_plane), open_plane, close_plane,
                              play,    .check = check};
