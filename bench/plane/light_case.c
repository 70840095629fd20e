// Case `plane-light`: one light is put in one place after another, and gives its canvas at each.

#include "plane/shadowcast.h"

enum { TILES = 60, PLACES = 16 };

// The two rules differ at the edges of shadows, and libtcod's walls take up a cell.
#define LEAST_AGREEMENT 0.85

typedef struct light_bench {
    bench_map map;
    wick_handle light;
    int radius;
    wick_plane_light_options places[PLACES];
    void *cropped[PLACES];
    wick_plane_canvas canvas;
} light_bench;

static bool move_light(light_bench *self, int place, mc_error *why) {
    return MAP_CALL(&self->map, why, set_light, self->light, &self->places[place]) &&
           MAP_CALL(&self->map, why, light_canvas, self->light, &self->canvas);
}

static bool run_wick(void *context, mc_error *why) {
    for (int i = 0; i < PLACES; i++)
        if (!move_light(context, i, why))
            return false;
    return true;
}

static bool run_shadowcast(void *context, mc_error *why) {
    light_bench *self = context;
    for (int i = 0; i < PLACES; i++)
        if (!shadowcast->cast(self->cropped[i], self->radius))
            return mc_fail(why, "libtcod failed");
    return true;
}

typedef struct agreement {
    long either, both; // cells that are lit
} agreement;

// Each pixel must be as the walk of its own ray says.
static bool check_place(light_bench *self, int place, agreement *tally, mc_error *why) {
    const wick_plane_light_options *at = &self->places[place];
    const int radius = self->radius, side = 2 * radius + 1;
    for (int i = 0; i < side * side; i++) {
        const int dx = i % side - radius, dy = i / side - radius;
        uint32_t lit = 0;
        if (dx * dx + dy * dy <= radius * radius &&
            !MAP_CALL(&self->map, why, line_of_sight, self->map.plane, at->x, at->y, at->x + dx,
                      at->y + dy, &lit))
            return false;
        const uint8_t *pixel = self->canvas.pixels + 4 * i;
        if ((pixel[3] > 0) != lit || pixel[2] != (lit ? at->colour & 255 : 0))
            return mc_fail(why, "the light at (%d, %d) is wrong at (%d, %d)", at->x, at->y,
                           at->x + dx, at->y + dy);
        const bool seen =
            shadowcast ? shadowcast->is_seen(self->cropped[place], i % side, i / side) : lit;
        tally->either += lit || seen;
        tally->both += lit && seen;
    }
    return true;
}

static bool check(void *context, mc_error *why) {
    agreement tally = {0};
    for (int i = 0; i < PLACES; i++)
        if (!move_light(context, i, why) || !check_place(context, i, &tally, why))
            return false;
    return (double)tally.both >= LEAST_AGREEMENT * (double)tally.either ||
           mc_fail(why, "libtcod and Wick agree on only %ld of %ld lit cells", tally.both,
                   tally.either);
}

// Each place has another colour, so that no pixel can be kept from the last.
static void choose_places(light_bench *self, map_kind kind) {
    const int radius = self->radius, span = self->map.side - 2 * radius;
    for (uint32_t i = 0, tries = 0; i < PLACES; tries++) {
        const int x = radius + (int)(map_noise(tries, 1000) % span);
        const int y = radius + (int)(map_noise(tries, 1001) % span);
        self->places[i] =
            (wick_plane_light_options){sizeof *self->places, x, y, radius, 0xFFC080 + i};
        i += !map_is_opaque(kind, x, y);
    }
}

static bool time_radius(bench *run, light_bench *self, map_kind kind, mc_error *why) {
    choose_places(self, kind);
    bool done = MAP_CALL(&self->map, why, add_light, self->map.plane, self->places, &self->light);
    for (int i = 0; shadowcast && i < PLACES; i++) {
        self->cropped[i] =
            shadowcast->crop(kind, self->places[i].x, self->places[i].y, self->radius);
        done = done && (self->cropped[i] || mc_fail(why, "no memory for libtcod's maps"));
    }
    char label[32];
    snprintf(label, sizeof label, "%s-%d", map_name(kind), self->radius);
    const bench_row row = {.label = label,
                           .unit = "us/light",
                           .items = PLACES,
                           .seconds = 0.3,
                           .context = self,
                           .wick.run = run_wick,
                           .baseline.run = shadowcast ? run_shadowcast : NULL,
                           .check = check};
    done = done && bench_time(run, &row, NULL, why);
    for (int i = 0; shadowcast && i < PLACES; i++)
        shadowcast->free(self->cropped[i]);
    return done;
}

static bool run_case(bench *run, mc_error *why) {
    if (!shadowcast)
        bench_note(run, "baseline", "none: install libtcod-dev and remove the build folder");
    bool done = true;
    for (map_kind kind = 0; done && kind < MAP_KINDS; kind++) {
        light_bench self = {.canvas.size = sizeof self.canvas};
        if (!map_open(&self.map, run, kind, TILES, why))
            return false;
        for (self.radius = 30; done && self.radius <= 60; self.radius += 30)
            done = time_radius(run, &self, kind, why);
        map_close(&self.map);
    }
    return done;
}

const bench_case plane_light_case = {
    "plane-light", "a light on a plane with its canvas, against libtcod", run_case};
