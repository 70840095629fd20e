// Seeded maps and edits, compared cell for cell with the model, on both builds of the kernels.

#include <xxhash.h>

#include "plane/fixture.h"

enum { LIGHTS = 5, AMBIENTS = 4, VIEWERS = 3, UNLIMITED = 10000, GUARD = 0xA5 };

typedef struct simulation {
    test_plane t;
    prng rng;
    test_light lights[LIGHTS];
    wick_handle ambients[AMBIENTS];
    wick_ambient_options emitters[AMBIENTS];
    // What a host that reads only after an event would have, as hashes: lights, then ambients.
    uint64_t known[LIGHTS + AMBIENTS];
    bool set_by_host[LIGHTS];
} simulation;

static int any_x(simulation *s) {
    return rng_below(&s->rng, s->t.model.cells_wide);
}

static int any_y(simulation *s) {
    return rng_below(&s->rng, s->t.model.cells_high);
}

static uint32_t any_colour(simulation *s) {
    return rng_next(&s->rng) >> 8;
}

static wick_plane_area any_area(simulation *s) {
    const plane_model *m = &s->t.model;
    if (rng_chance(&s->rng, 40))
        return (wick_plane_area){sizeof(wick_plane_area), 0, 0, m->cells_wide, m->cells_high};
    wick_plane_area area = {.size = sizeof area, .x = any_x(s)};
    area.y = any_y(s);
    area.width = rng_between(&s->rng, 1, m->cells_wide - area.x);
    area.height = rng_between(&s->rng, 1, m->cells_high - area.y);
    return area;
}

static void edit_door(simulation *s) {
    const plane_model *m = &s->t.model;
    const int x = rng_below(&s->rng, m->width), y = rng_below(&s->rng, m->height);
    const bool inner[4] = {x + 1 < m->width, y + 1 < m->height, x > 0, y > 0};
    const int side = rng_below(&s->rng, 4);
    if (inner[side])
        plane_set_door(&s->t, x, y, side, rng_below(&s->rng, 3));
}

static void edit_tiles(simulation *s) {
    plane_model *m = &s->t.model;
    wick_tile_edit edits[4];
    const int count = rng_between(&s->rng, 1, COUNT_OF(edits));
    for (wick_tile_edit *e = edits; e < edits + count; e++) {
        e->x = rng_below(&s->rng, m->width);
        e->y = rng_below(&s->rng, m->height);
        e->tile_type = m->types[e->y * m->width + e->x] = rng_chance(&s->rng, 35);
    }
    assert_ok(PLANE_CALL(&s->t, set_tiles, edits, count, sizeof *edits));
}

static void edit_objects(simulation *s, int count, int percent) {
    plane_model *m = &s->t.model;
    wick_object_edit *edits = must_allocate(count, sizeof *edits);
    for (wick_object_edit *e = edits; e < edits + count; e++) {
        e->x = any_x(s);
        e->y = any_y(s);
        e->present = m->objects[e->y * m->cells_wide + e->x] = rng_chance(&s->rng, percent);
    }
    assert_ok(PLANE_CALL(&s->t, set_objects, edits, count, sizeof *edits));
    free(edits);
}

static void clear_objects(simulation *s) {
    const wick_plane_area area = any_area(s);
    assert_ok(PLANE_CALL(&s->t, clear_objects, &area));
    for (uint32_t row = 0; row < area.height; row++)
        memset(&s->t.model.objects[(area.y + row) * s->t.model.cells_wide + area.x], 0, area.width);
}

static void edit_light(simulation *s, int index) {
    test_light *light = &s->lights[index];
    const int change = rng_below(&s->rng, 4);
    s->set_by_host[index] = true;
    if (change == 0)
        light->options.radius = rng_below(&s->rng, 36);
    if (change == 1)
        light->options.colour = any_colour(s);
    if (change < 2) {
        assert_ok(CALL(s->t.host, planes.set_light, light->handle, &light->options));
        return;
    }
    light->options.x = any_x(s);
    light->options.y = any_y(s);
    assert_ok(
        CALL(s->t.host, planes.move_light, light->handle, light->options.x, light->options.y));
}

static wick_ambient_options any_ambient(simulation *s) {
    wick_ambient_options options = {.size = sizeof options, .colour = any_colour(s) & 0x9F9F9F};
    options.x = rng_below(&s->rng, s->t.model.width);
    options.y = rng_below(&s->rng, s->t.model.height);
    return options;
}

static void edit_ambient(simulation *s, int index) {
    s->emitters[index] = any_ambient(s);
    assert_ok(CALL(s->t.host, planes.set_ambient, s->ambients[index], &s->emitters[index]));
}

static void edit_anything(simulation *s) {
    const int roll = rng_below(&s->rng, 100);
    if (roll < 25)
        edit_tiles(s);
    else if (roll < 50)
        edit_door(s);
    else if (roll < 85)
        edit_objects(s, rng_between(&s->rng, 1, 3), 70);
    else if (roll < 87)
        clear_objects(s);
    else if (roll < 97)
        edit_light(s, rng_below(&s->rng, LIGHTS));
    else
        edit_ambient(s, rng_below(&s->rng, AMBIENTS));
}

// Walls on `wall_percent` of the tiles, and objects on about `object_permille` of the cells.
static void make_map(simulation *s, test_host *host, plane_model m, int wall_percent,
                     int object_permille) {
    for (int i = 0; i < m.width * m.height; i++)
        m.types[i] = rng_chance(&s->rng, wall_percent) ? rng_between(&s->rng, 1, 2) : 0;
    s->t = plane_create(host, m);
    for (int i = m.width * m.height * wall_percent / 100; i > 0; i--)
        edit_door(s);
    edit_objects(s, m.cells_wide * m.cells_high * object_permille / 1000, 100);
}

static void start_simulation(simulation *s, test_host *host, int seed) {
    *s = (simulation){.rng = {seed}};
    const int cells_per_tile = rng_between(&s->rng, 1, 7), most = 12 + 50 / cells_per_tile / 2;
    const int width = rng_between(&s->rng, 1, most), height = rng_between(&s->rng, 1, most);
    make_map(s, host, plane_model_create(width, height, cells_per_tile),
             (int[]){0, 5, 15, 45}[seed % 4], (int[]){0, 20, 60, 250, 5}[seed % 5]);
    for (int i = 0; i < LIGHTS; i++) {
        const int x = any_x(s), y = any_y(s);
        s->lights[i] = plane_add_light(&s->t, x, y, rng_below(&s->rng, 36), 0xFFC080);
    }
    for (int i = 0; i < AMBIENTS; i++) {
        s->emitters[i] = any_ambient(s);
        assert_ok(PLANE_CALL(&s->t, add_ambient, &s->emitters[i], &s->ambients[i]));
    }
}

// At an odd address, with a byte after it that must stay as it is.
static uint8_t *new_picture(size_t bytes) {
    return (uint8_t *)memset(must_allocate(bytes + 2, 1), GUARD, bytes + 2) + 1;
}

static void free_picture(uint8_t *picture, size_t bytes) {
    assert_true(picture[-1] == GUARD && picture[bytes] == GUARD);
    free(picture - 1);
}

static uint64_t hash_light(simulation *s, int index) {
    const wick_plane_canvas canvas = plane_canvas(&s->t, s->lights[index].handle);
    return XXH3_64bits(canvas.pixels, 4 * canvas.side * canvas.side);
}

static uint64_t hash_ambient(simulation *s, int index) {
    const size_t bytes = 4 * s->t.model.cells_wide * s->t.model.cells_high;
    uint8_t *pixels = new_picture(bytes);
    assert_ok(CALL(s->t.host, planes.ambient_canvas, s->ambients[index], NULL, pixels, bytes));
    const uint64_t hash = XXH3_64bits(pixels, bytes);
    free_picture(pixels, bytes);
    return hash;
}

static void check_events(simulation *s) {
    wick_event events[LIGHTS + AMBIENTS + 1];
    const uint32_t count = plane_poll(&s->t, events, COUNT_OF(events));
    for (int i = 0; i < LIGHTS + AMBIENTS; i++) {
        const bool is_light = i < LIGHTS;
        bool reported = false;
        for (const wick_event *e = events; e < events + count; e++)
            reported |= e->kind == (is_light ? WICK_EVENT_PLANE_LIGHT : WICK_EVENT_PLANE_AMBIENT) &&
                        e->subject == (is_light ? s->lights[i].handle : s->ambients[i - LIGHTS]);
        const uint64_t now = is_light ? hash_light(s, i) : hash_ambient(s, i - LIGHTS);
        require(reported || now == s->known[i], "emitter %d changed without an event", i);
        require(!reported || now != s->known[i] || !is_light || s->set_by_host[i],
                "light %d has an event without a change", i);
        s->known[i] = now;
    }
    memset(s->set_by_host, 0, sizeof s->set_by_host);
}

static void check_rooms(simulation *s) {
    const plane_model *m = &s->t.model;
    const int tiles = m->width * m->height;
    int *rooms = plane_model_rooms(m, false), *sizes = must_allocate(tiles, sizeof *sizes),
        count = 0;
    uint32_t *numbers = must_allocate(tiles, sizeof *numbers);
    for (int i = 0; i < tiles; i++)
        count += sizes[rooms[i]]++ == 0;
    for (int i = 0; i < tiles; i++) {
        wick_tile_info info = {.size = sizeof info};
        assert_ok(PLANE_CALL(&s->t, get_tile, i % m->width, i / m->width, &info));
        numbers[i] = info.room;
        assert_int_equal(info.room, numbers[rooms[i]]);
        assert_int_equal(info.room_tiles, sizes[rooms[i]]);
        assert_int_equal(info.tile_type, m->types[i]);
        assert_int_equal(info.doors[WICK_SIDE_SOUTH], m->doors[i][1]);
    }
    assert_int_equal(plane_info(&s->t).rooms, count);
    free(rooms);
    free(sizes);
    free(numbers);
}

static int tile_of(const plane_model *m, int x, int y) {
    return y / m->cells_per_tile * m->width + x / m->cells_per_tile;
}

static uint32_t ambient_pixel(const simulation *s, const int *rooms, int index, int x, int y) {
    const wick_ambient_options *a = &s->emitters[index];
    const bool inside = rooms[tile_of(&s->t.model, x, y)] == rooms[a->y * s->t.model.width + a->x];
    return inside ? __builtin_bswap32(a->colour << 8 | 255) : 0;
}

static uint32_t composed_pixel(const simulation *s, const int *rooms, int x, int y) {
    uint32_t sums[3] = {0}, result = 0xFF000000;
    for (int i = 0; i < LIGHTS + AMBIENTS; i++) {
        const uint32_t pixel =
            i < LIGHTS ? plane_model_light_pixel(&s->t.model, &s->lights[i].options, x, y)
                       : ambient_pixel(s, rooms, i - LIGHTS, x, y);
        for (int c = 0; c < 3; c++)
            sums[c] += (2 * (pixel >> 8 * c & 255) * (pixel >> 24) + 255) / 510;
    }
    for (int c = 0; c < 3; c++)
        result |= (sums[c] > 255 ? 255 : sums[c]) << 8 * c;
    return result;
}

static void check_pictures(simulation *s) {
    const wick_plane_area area = any_area(s);
    const int cells = (int)(area.width * area.height), index = rng_below(&s->rng, AMBIENTS);
    uint8_t *composed = new_picture(4 * cells), *ambient = new_picture(4 * cells);
    assert_ok(PLANE_CALL(&s->t, compose, &area, composed, 4 * cells));
    assert_ok(
        CALL(s->t.host, planes.ambient_canvas, s->ambients[index], &area, ambient, 4 * cells));
    int *rooms = plane_model_rooms(&s->t.model, false);
    for (int i = 0; i < cells; i++) {
        const int x = area.x + i % (int)area.width, y = area.y + i / (int)area.width;
        assert_int_equal(pixel_in(composed, i), composed_pixel(s, rooms, x, y));
        assert_int_equal(pixel_in(ambient, i), ambient_pixel(s, rooms, index, x, y));
    }
    free(rooms);
    free_picture(composed, 4 * cells);
    free_picture(ambient, 4 * cells);
}

static void check_view(simulation *s) {
    wick_plane_viewer viewers[VIEWERS];
    const int count = rng_between(&s->rng, 0, VIEWERS);
    for (wick_plane_viewer *v = viewers; v < viewers + count; v++) {
        v->x = any_x(s);
        v->y = any_y(s);
        v->radius = rng_below(&s->rng, 90);
    }
    const wick_plane_area area = any_area(s);
    const size_t row_bytes = (area.width + 7) / 8, mask_bytes = row_bytes * area.height;
    const size_t bytes = 4 * area.width * area.height;
    uint8_t *pixels = new_picture(bytes), *mask = new_picture(mask_bytes);
    assert_ok(
        PLANE_CALL(&s->t, view_canvas, viewers, count, sizeof *viewers, &area, pixels, bytes));
    assert_ok(
        PLANE_CALL(&s->t, view_mask, viewers, count, sizeof *viewers, &area, mask, mask_bytes));
    for (size_t bit = 0; bit < 8 * mask_bytes; bit++) {
        const uint32_t column = bit % (8 * row_bytes), row = bit / (8 * row_bytes);
        bool seen = false;
        for (const wick_plane_viewer *v = viewers; v < viewers + count && column < area.width; v++)
            seen |=
                plane_model_sees(&s->t.model, v->x, v->y, v->radius, area.x + column, area.y + row);
        assert_int_equal(mask[bit / 8] >> bit % 8 & 1, seen);
        if (column < area.width)
            assert_int_equal(pixel_in(pixels, row * area.width + column), seen ? UINT32_MAX : 0);
    }
    free_picture(pixels, bytes);
    free_picture(mask, mask_bytes);
}

static void check_lines(simulation *s) {
    const plane_model *m = &s->t.model;
    const int x = any_x(s), y = any_y(s);
    int *zones = plane_model_rooms(m, true);
    uint64_t walked = plane_info(&s->t).lines_walked;
    for (int i = 0; i < m->cells_wide * m->cells_high; i++) {
        const int to_x = i % m->cells_wide, to_y = i / m->cells_wide;
        uint32_t reached;
        wick_error error;
        assert_int_equal(PLANE_CALL(&s->t, line_of_sight, x, y, to_x, to_y, &reached), WICK_OK);
        assert_int_equal(reached, plane_model_sees(m, x, y, UNLIMITED, to_x, to_y));
        walked += zones[tile_of(m, x, y)] == zones[tile_of(m, to_x, to_y)];
    }
    assert_int_equal(plane_info(&s->t).lines_walked, walked);
    free(zones);
}

static void simulate(simulation *s) {
    for (int turn = 0; turn < 30; turn++) {
        for (int edits = rng_between(&s->rng, 1, 3); edits > 0; edits--)
            edit_anything(s);
        if (rng_chance(&s->rng, 3))
            host_swap(s->t.host);
        check_events(s);
        for (int i = 0; i < LIGHTS; i++)
            plane_check_light(&s->t, &s->lights[i]);
        check_rooms(s);
        if (turn % 10 == 9) {
            edit_anything(s);
            check_view(s);
            check_lines(s);
            check_pictures(s);
            check_events(s);
        }
    }
}

static void edited_planes_agree_with_the_model(void **state) {
    (void)state;
    for (int baseline = 0; baseline < 2; baseline++) {
        test_host *host = host_open((host_options){.baseline_cpu = baseline});
        for (int seed = 0; seed < seed_count(30); seed++) {
            simulation s;
            start_simulation(&s, host, 1001 * baseline + seed);
            simulate(&s);
            plane_free(&s.t);
        }
        host_close(host);
    }
}

// The radii lie on each side of the ends of a mask's words, and go up to the limit.
static void wide_lights_agree_with_the_model(void **state) {
    (void)state;
    static const uint32_t radii[] = {31, 32, 63, 64, 95, 96, 128, WICK_MAX_PLANE_RADIUS};
    for (int seed = 0; seed < (int)COUNT_OF(radii) * seed_count(2); seed++) {
        test_host *host = host_open((host_options){.baseline_cpu = seed % 3 == 0});
        simulation s = {.rng = {seed}};
        const uint32_t radius = radii[seed / 2 % COUNT_OF(radii)];
        make_map(&s, host, plane_model_create(55, 60, 5), seed % 2, seed % 2 ? 0 : 5);
        const int x = any_x(&s), y = any_y(&s);
        const test_light light = plane_add_light(&s.t, x, y, radius, 0x102030);
        plane_check_light(&s.t, &light);
        plane_free(&s.t);
        host_close(host);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_planes_agree_with_the_model),
        cmocka_unit_test(wide_lights_agree_with_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
