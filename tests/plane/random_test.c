// Seeded maps and edits, compared cell for cell with the model, on both builds of the kernels.

#include <xxhash.h>

#include "plane/twin.h"
#include "support/dice.h"

enum { LIGHTS = 5, AMBIENTS = 4, VIEWERS = 3, UNLIMITED = 10000, GUARD = 0xA5 };

typedef struct game {
    twin t;
    dice d;
    twin_light lights[LIGHTS];
    wick_handle ambients[AMBIENTS];
    wick_ambient_options emitters[AMBIENTS];
    // What a host that reads only after an event would have, as hashes: lights, then ambients.
    uint64_t known[LIGHTS + AMBIENTS];
    bool set_by_host[LIGHTS];
} game;

static int any_x(game *g) {
    return dice_below(&g->d, g->t.model.cells_wide);
}

static int any_y(game *g) {
    return dice_below(&g->d, g->t.model.cells_high);
}

static uint32_t any_colour(game *g) {
    return dice_next(&g->d) >> 8;
}

static wick_plane_area any_area(game *g) {
    const flat_model *m = &g->t.model;
    if (dice_chance(&g->d, 40))
        return (wick_plane_area){sizeof(wick_plane_area), 0, 0, m->cells_wide, m->cells_high};
    wick_plane_area area = {.size = sizeof area, .x = any_x(g)};
    area.y = any_y(g);
    area.width = dice_between(&g->d, 1, m->cells_wide - area.x);
    area.height = dice_between(&g->d, 1, m->cells_high - area.y);
    return area;
}

static void edit_door(game *g) {
    const flat_model *m = &g->t.model;
    const int x = dice_below(&g->d, m->width), y = dice_below(&g->d, m->height);
    const bool inner[4] = {x + 1 < m->width, y + 1 < m->height, x > 0, y > 0};
    const int side = dice_below(&g->d, 4);
    if (inner[side])
        twin_set_door(&g->t, x, y, side, dice_below(&g->d, 3));
}

static void edit_tiles(game *g) {
    flat_model *m = &g->t.model;
    wick_tile_edit edits[4];
    const int count = dice_between(&g->d, 1, COUNT_OF(edits));
    for (wick_tile_edit *e = edits; e < edits + count; e++) {
        e->x = dice_below(&g->d, m->width);
        e->y = dice_below(&g->d, m->height);
        e->tile_type = m->types[e->y * m->width + e->x] = dice_chance(&g->d, 35);
    }
    assert_ok(PLANE_CALL(&g->t, set_tiles, edits, count, sizeof *edits));
}

static void edit_objects(game *g, int count, int percent) {
    flat_model *m = &g->t.model;
    wick_object_edit *edits = must_allocate(count, sizeof *edits);
    for (wick_object_edit *e = edits; e < edits + count; e++) {
        e->x = any_x(g);
        e->y = any_y(g);
        e->present = m->objects[e->y * m->cells_wide + e->x] = dice_chance(&g->d, percent);
    }
    assert_ok(PLANE_CALL(&g->t, set_objects, edits, count, sizeof *edits));
    free(edits);
}

static void clear_objects(game *g) {
    const wick_plane_area area = any_area(g);
    assert_ok(PLANE_CALL(&g->t, clear_objects, &area));
    for (uint32_t row = 0; row < area.height; row++)
        memset(&g->t.model.objects[(area.y + row) * g->t.model.cells_wide + area.x], 0, area.width);
}

static void edit_light(game *g, int index) {
    twin_light *light = &g->lights[index];
    const int change = dice_below(&g->d, 4);
    g->set_by_host[index] = true;
    if (change == 0)
        light->options.radius = dice_below(&g->d, 36);
    if (change == 1)
        light->options.colour = any_colour(g);
    if (change < 2) {
        assert_ok(CALL(&g->t, set_light, light->handle, &light->options));
        return;
    }
    light->options.x = any_x(g);
    light->options.y = any_y(g);
    assert_ok(CALL(&g->t, move_light, light->handle, light->options.x, light->options.y));
}

static wick_ambient_options any_ambient(game *g) {
    wick_ambient_options options = {.size = sizeof options, .colour = any_colour(g) & 0x9F9F9F};
    options.x = dice_below(&g->d, g->t.model.width);
    options.y = dice_below(&g->d, g->t.model.height);
    return options;
}

static void edit_ambient(game *g, int index) {
    g->emitters[index] = any_ambient(g);
    assert_ok(CALL(&g->t, set_ambient, g->ambients[index], &g->emitters[index]));
}

static void edit_anything(game *g) {
    const int roll = dice_below(&g->d, 100);
    if (roll < 25)
        edit_tiles(g);
    else if (roll < 50)
        edit_door(g);
    else if (roll < 85)
        edit_objects(g, dice_between(&g->d, 1, 3), 70);
    else if (roll < 87)
        clear_objects(g);
    else if (roll < 97)
        edit_light(g, dice_below(&g->d, LIGHTS));
    else
        edit_ambient(g, dice_below(&g->d, AMBIENTS));
}

// Walls on `wall_percent` of the tiles, and objects on about `object_permille` of the cells.
static void make_map(game *g, plane_rig *r, flat_model m, int wall_percent, int object_permille) {
    for (int i = 0; i < m.width * m.height; i++)
        m.types[i] = dice_chance(&g->d, wall_percent) ? dice_between(&g->d, 1, 2) : 0;
    g->t = twin_create(r, m);
    for (int i = m.width * m.height * wall_percent / 100; i > 0; i--)
        edit_door(g);
    edit_objects(g, m.cells_wide * m.cells_high * object_permille / 1000, 100);
}

static void start_game(game *g, plane_rig *r, int seed) {
    *g = (game){.d = {seed}};
    const int cells_per_tile = dice_between(&g->d, 1, 7), most = 12 + 50 / cells_per_tile / 2;
    const int width = dice_between(&g->d, 1, most), height = dice_between(&g->d, 1, most);
    make_map(g, r, flat_create(width, height, cells_per_tile), (int[]){0, 5, 15, 45}[seed % 4],
             (int[]){0, 20, 60, 250, 5}[seed % 5]);
    for (int i = 0; i < LIGHTS; i++) {
        const int x = any_x(g), y = any_y(g);
        g->lights[i] = twin_add_light(&g->t, x, y, dice_below(&g->d, 36), 0xFFC080);
    }
    for (int i = 0; i < AMBIENTS; i++) {
        g->emitters[i] = any_ambient(g);
        assert_ok(PLANE_CALL(&g->t, add_ambient, &g->emitters[i], &g->ambients[i]));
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

static uint64_t hash_light(game *g, int index) {
    const wick_plane_canvas canvas = twin_canvas(&g->t, g->lights[index].handle);
    return XXH3_64bits(canvas.pixels, 4 * canvas.side * canvas.side);
}

static uint64_t hash_ambient(game *g, int index) {
    const size_t bytes = 4 * g->t.model.cells_wide * g->t.model.cells_high;
    uint8_t *pixels = new_picture(bytes);
    assert_ok(CALL(&g->t, ambient_canvas, g->ambients[index], NULL, pixels, bytes));
    const uint64_t hash = XXH3_64bits(pixels, bytes);
    free_picture(pixels, bytes);
    return hash;
}

static void check_events(game *g) {
    wick_event events[LIGHTS + AMBIENTS + 1];
    const uint32_t count = twin_poll(&g->t, events, COUNT_OF(events));
    for (int i = 0; i < LIGHTS + AMBIENTS; i++) {
        const bool is_light = i < LIGHTS;
        bool told = false;
        for (const wick_event *e = events; e < events + count; e++)
            told |= e->kind == (is_light ? WICK_EVENT_PLANE_LIGHT : WICK_EVENT_PLANE_AMBIENT) &&
                    e->subject == (is_light ? g->lights[i].handle : g->ambients[i - LIGHTS]);
        const uint64_t now = is_light ? hash_light(g, i) : hash_ambient(g, i - LIGHTS);
        require(told || now == g->known[i], "emitter %d changed without an event", i);
        require(!told || now != g->known[i] || !is_light || g->set_by_host[i],
                "light %d has an event without a change", i);
        g->known[i] = now;
    }
    memset(g->set_by_host, 0, sizeof g->set_by_host);
}

static void check_rooms(game *g) {
    const flat_model *m = &g->t.model;
    const int tiles = m->width * m->height;
    int *rooms = flat_rooms(m, false), *sizes = must_allocate(tiles, sizeof *sizes), count = 0;
    uint32_t *numbers = must_allocate(tiles, sizeof *numbers);
    for (int i = 0; i < tiles; i++)
        count += sizes[rooms[i]]++ == 0;
    for (int i = 0; i < tiles; i++) {
        wick_tile_info info = {.size = sizeof info};
        assert_ok(PLANE_CALL(&g->t, get_tile, i % m->width, i / m->width, &info));
        numbers[i] = info.room;
        assert_int_equal(info.room, numbers[rooms[i]]);
        assert_int_equal(info.room_tiles, sizes[rooms[i]]);
        assert_int_equal(info.tile_type, m->types[i]);
        assert_int_equal(info.doors[WICK_SIDE_SOUTH], m->doors[i][1]);
    }
    assert_int_equal(twin_info(&g->t).rooms, count);
    free(rooms);
    free(sizes);
    free(numbers);
}

static int tile_of(const flat_model *m, int x, int y) {
    return y / m->cells_per_tile * m->width + x / m->cells_per_tile;
}

static uint32_t ambient_pixel(const game *g, const int *rooms, int index, int x, int y) {
    const wick_ambient_options *a = &g->emitters[index];
    const bool inside = rooms[tile_of(&g->t.model, x, y)] == rooms[a->y * g->t.model.width + a->x];
    return inside ? __builtin_bswap32(a->colour << 8 | 255) : 0;
}

static uint32_t composed_pixel(const game *g, const int *rooms, int x, int y) {
    uint32_t sums[3] = {0}, result = 0xFF000000;
    for (int i = 0; i < LIGHTS + AMBIENTS; i++) {
        const uint32_t pixel = i < LIGHTS
                                   ? flat_light_pixel(&g->t.model, &g->lights[i].options, x, y)
                                   : ambient_pixel(g, rooms, i - LIGHTS, x, y);
        for (int c = 0; c < 3; c++)
            sums[c] += (2 * (pixel >> 8 * c & 255) * (pixel >> 24) + 255) / 510;
    }
    for (int c = 0; c < 3; c++)
        result |= (sums[c] > 255 ? 255 : sums[c]) << 8 * c;
    return result;
}

static void check_pictures(game *g) {
    const wick_plane_area area = any_area(g);
    const int cells = (int)(area.width * area.height), index = dice_below(&g->d, AMBIENTS);
    uint8_t *composed = new_picture(4 * cells), *ambient = new_picture(4 * cells);
    assert_ok(PLANE_CALL(&g->t, compose, &area, composed, 4 * cells));
    assert_ok(CALL(&g->t, ambient_canvas, g->ambients[index], &area, ambient, 4 * cells));
    int *rooms = flat_rooms(&g->t.model, false);
    for (int i = 0; i < cells; i++) {
        const int x = area.x + i % (int)area.width, y = area.y + i / (int)area.width;
        assert_int_equal(pixel_in(composed, i), composed_pixel(g, rooms, x, y));
        assert_int_equal(pixel_in(ambient, i), ambient_pixel(g, rooms, index, x, y));
    }
    free(rooms);
    free_picture(composed, 4 * cells);
    free_picture(ambient, 4 * cells);
}

static void check_view(game *g) {
    wick_plane_viewer viewers[VIEWERS];
    const int count = dice_between(&g->d, 0, VIEWERS);
    for (wick_plane_viewer *v = viewers; v < viewers + count; v++) {
        v->x = any_x(g);
        v->y = any_y(g);
        v->radius = dice_below(&g->d, 90);
    }
    const wick_plane_area area = any_area(g);
    const size_t row_bytes = (area.width + 7) / 8, mask_bytes = row_bytes * area.height;
    const size_t bytes = 4 * area.width * area.height;
    uint8_t *pixels = new_picture(bytes), *mask = new_picture(mask_bytes);
    assert_ok(
        PLANE_CALL(&g->t, view_canvas, viewers, count, sizeof *viewers, &area, pixels, bytes));
    assert_ok(
        PLANE_CALL(&g->t, view_mask, viewers, count, sizeof *viewers, &area, mask, mask_bytes));
    for (size_t bit = 0; bit < 8 * mask_bytes; bit++) {
        const uint32_t column = bit % (8 * row_bytes), row = bit / (8 * row_bytes);
        bool seen = false;
        for (const wick_plane_viewer *v = viewers; v < viewers + count && column < area.width; v++)
            seen |= flat_sees(&g->t.model, v->x, v->y, v->radius, area.x + column, area.y + row);
        assert_int_equal(mask[bit / 8] >> bit % 8 & 1, seen);
        if (column < area.width)
            assert_int_equal(pixel_in(pixels, row * area.width + column), seen ? UINT32_MAX : 0);
    }
    free_picture(pixels, bytes);
    free_picture(mask, mask_bytes);
}

static void check_lines(game *g) {
    const flat_model *m = &g->t.model;
    const int x = any_x(g), y = any_y(g);
    int *zones = flat_rooms(m, true);
    uint64_t walked = twin_info(&g->t).lines_walked;
    for (int i = 0; i < m->cells_wide * m->cells_high; i++) {
        const int to_x = i % m->cells_wide, to_y = i / m->cells_wide;
        uint32_t reached;
        wick_error error;
        assert_int_equal(PLANE_CALL(&g->t, line_of_sight, x, y, to_x, to_y, &reached), WICK_OK);
        assert_int_equal(reached, flat_sees(m, x, y, UNLIMITED, to_x, to_y));
        walked += zones[tile_of(m, x, y)] == zones[tile_of(m, to_x, to_y)];
    }
    assert_int_equal(twin_info(&g->t).lines_walked, walked);
    free(zones);
}

static void play(game *g) {
    for (int turn = 0; turn < 30; turn++) {
        for (int edits = dice_between(&g->d, 1, 3); edits > 0; edits--)
            edit_anything(g);
        if (dice_chance(&g->d, 3))
            plane_rig_swap(g->t.rig);
        check_events(g);
        for (int i = 0; i < LIGHTS; i++)
            twin_check_light(&g->t, &g->lights[i]);
        check_rooms(g);
        if (turn % 10 == 9) {
            edit_anything(g);
            check_view(g);
            check_lines(g);
            check_pictures(g);
            check_events(g);
        }
    }
}

static void edited_planes_agree_with_the_model(void **state) {
    (void)state;
    for (int baseline = 0; baseline < 2; baseline++) {
        plane_rig r;
        plane_rig_open(&r, baseline);
        for (int seed = 0; seed < seed_count(30); seed++) {
            game g;
            start_game(&g, &r, 1001 * baseline + seed);
            play(&g);
            twin_free(&g.t);
        }
        rig_close(&r.base);
    }
}

// The radii lie on each side of the ends of a mask's words, and go up to the limit.
static void wide_lights_agree_with_the_model(void **state) {
    (void)state;
    static const uint32_t radii[] = {31, 32, 63, 64, 95, 96, 128, WICK_MAX_PLANE_RADIUS};
    for (int seed = 0; seed < seed_count(2 * COUNT_OF(radii)); seed++) {
        plane_rig r;
        plane_rig_open(&r, seed % 3 == 0);
        game g = {.d = {seed}};
        const uint32_t radius = radii[seed / 2 % COUNT_OF(radii)];
        make_map(&g, &r, flat_create(55, 60, 5), seed % 2, seed % 2 ? 0 : 5);
        const int x = any_x(&g), y = any_y(&g);
        const twin_light light = twin_add_light(&g.t, x, y, radius, 0x102030);
        twin_check_light(&g.t, &light);
        twin_free(&g.t);
        rig_close(&r.base);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_planes_agree_with_the_model),
        cmocka_unit_test(wide_lights_agree_with_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
