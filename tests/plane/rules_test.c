// The promises of wick/plane.h, each in a scene small enough to check by eye.

#include <pthread.h>

#include "plane/fixture.h"

enum { SIDE = 180, WHITE = 0xFFFFFF };

static int open_plane(void **state) {
    test_plane *t = *state = must_allocate(1, sizeof *t);
    *t = (test_plane){.host = host_open((host_options){0}), .model = plane_model_create(30, 30, 6)};
    assert_ok(CALL(t->host, planes.create_plane, NULL, &t->plane));
    return 0;
}

// The plane is left for the engine to free.
static int close_plane(void **state) {
    test_plane *t = *state;
    host_close(t->host);
    plane_model_free(&t->model);
    free(t);
    return 0;
}

#define plane_test(test) cmocka_unit_test_setup_teardown(test, open_plane, close_plane)

static uint32_t light_at(test_plane *t, const test_light *light, int x, int y) {
    const wick_plane_canvas canvas = plane_canvas(t, light->handle);
    return pixel_in(canvas.pixels, (y - canvas.y) * canvas.side + x - canvas.x);
}

static uint32_t composed_at(test_plane *t, int x, int y) {
    uint8_t pixel[4];
    const wick_plane_area area = {sizeof area, x, y, 1, 1};
    assert_ok(PLANE_CALL(t, compose, &area, pixel, sizeof pixel));
    return (uint32_t)pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

static bool sees(test_plane *t, int x, int y, int to_x, int to_y) {
    uint32_t reached;
    assert_ok(PLANE_CALL(t, line_of_sight, x, y, to_x, to_y, &reached));
    return reached;
}

// Gives the tiles from column 15 on another type, so that a wall stands west of cell 90.
static void wall_off_the_east(test_plane *t) {
    for (int i = 0; i < 15 * 30; i++)
        plane_set_tile(t, 15 + i % 15, i / 15, 1);
}

static uint32_t drain(test_plane *t) {
    wick_event events[8];
    return plane_poll(t, events, COUNT_OF(events));
}

static void assert_only_event(test_plane *t, uint32_t kind, wick_handle subject) {
    wick_event events[8];
    assert_int_equal(plane_poll(t, events, COUNT_OF(events)), 1);
    assert_int_equal(events[0].kind, kind);
    assert_int_equal(events[0].subject, subject);
}

static void all_in_clear_sight_is_lit_and_nothing_outside(void **state) {
    test_plane *t = *state;
    const wick_plane_info info = plane_info(t);
    assert_true(info.width == 30 && info.height == 30 && info.cells_per_tile == 6);
    static const int places[][3] = {{90, 90, 128}, {0, 0, 255}, {179, 3, 60}, {5, 179, 1}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const int x = places[i][0], y = places[i][1], radius = places[i][2];
        const wick_plane_canvas c = plane_canvas(t, plane_add_light(t, x, y, radius, WHITE).handle);
        for (int at = 0, side = (int)c.side; at < side * side; at++) {
            const int dx = at % side - radius, dy = at / side - radius;
            const bool inside = x + dx >= 0 && x + dx < SIDE && y + dy >= 0 && y + dy < SIDE;
            assert_int_equal(c.pixels[4 * at + 3] > 0,
                             inside && dx * dx + dy * dy <= radius * radius);
        }
    }
}

static void light_falls_off_in_a_line_and_stops_at_an_object(void **state) {
    test_plane *t = *state;
    const test_light light = plane_add_light(t, 50, 50, 4, 0x112233);
    for (uint32_t d = 0; d <= 4; d++)
        assert_int_equal(light_at(t, &light, 50 + d, 50), (255 - 51 * d) << 24 | 0x332211);
    plane_set_object(t, 50, 50, true);
    plane_set_object(t, 52, 50, true);
    assert_true(light_at(t, &light, 52, 50));
    assert_false(light_at(t, &light, 53, 50));
}

static void no_light_passes_a_diagonal_line_of_objects(void **state) {
    test_plane *t = *state;
    for (int x = 0; x <= 100; x++)
        plane_set_object(t, x, 100 - x, true);
    const test_light light = plane_add_light(t, 45, 44, 40, WHITE);
    for (int y = 4; y <= 84; y++)
        for (int x = 5; x <= 85; x++)
            assert_false(x + y > 100 && (light_at(t, &light, x, y) || sees(t, 45, 44, x, y)));
    plane_set_object(t, 50, 50, false);
    assert_true(light_at(t, &light, 60, 59));
}

static void clearing_objects_keeps_walls_and_doors(void **state) {
    test_plane *t = *state;
    wall_off_the_east(t);
    plane_set_door(t, 14, 14, WICK_SIDE_SOUTH, WICK_DOOR_CLOSED);
    const test_light light = plane_add_light(t, 86, 86, 20, WHITE);
    plane_set_object(t, 89, 86, true);
    plane_set_object(t, 85, 86, true);
    assert_false(light_at(t, &light, 80, 86));
    assert_ok(PLANE_CALL(t, clear_objects, NULL));
    assert_true(light_at(t, &light, 80, 86) && light_at(t, &light, 89, 86));
    assert_false(light_at(t, &light, 90, 86) || light_at(t, &light, 86, 90));
}

static void a_place_past_the_edge_is_refused_and_does_not_wrap(void **state) {
    test_plane *t = *state;
    const test_light light = plane_add_light(t, 2, 1, 9, WHITE);
    static const int outside[][2] = {
        {SIDE, 0}, {-1, 1}, {0, SIDE}, {0, -1}, {INT32_MIN, INT32_MAX}};
    uint32_t answer;
    uint8_t pixel[4];
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        const int x = outside[i][0], y = outside[i][1];
        const wick_object_edit edits[] = {{1, 1, 1}, {x, y, 1}};
        const wick_plane_area area = {sizeof area, x, y, 1, 1};
        const wick_plane_viewer viewer = {x, y, 5};
        assert_refused(PLANE_CALL(t, set_object, x, y, 1), WICK_INVALID, "180 by 180 cells");
        assert_refused(PLANE_CALL(t, set_objects, edits, 2, sizeof *edits), WICK_INVALID, "edit 1");
        assert_refused(PLANE_CALL(t, get_object, x, y, &answer), WICK_INVALID, "outside");
        assert_refused(CALL(t->host, planes.move_light, light.handle, x, y), WICK_INVALID,
                       "outside");
        assert_refused(PLANE_CALL(t, line_of_sight, x, y, 0, 0, &answer), WICK_INVALID, "outside");
        assert_refused(PLANE_CALL(t, line_of_sight, 0, 0, x, y, &answer), WICK_INVALID, "outside");
        assert_refused(PLANE_CALL(t, compose, &area, pixel, 4), WICK_INVALID, "outside");
        assert_refused(PLANE_CALL(t, view_mask, &viewer, 1, sizeof viewer,
                                  (&(wick_plane_area){sizeof area, 0, 0, 1, 1}), pixel, 4),
                       WICK_INVALID, "viewer 0");
    }
    const wick_tile_edit tiles[] = {{0, 0, 1}, {30, 0, 1}};
    assert_refused(PLANE_CALL(t, set_tile, 30, 0, 1), WICK_INVALID, "tile (30, 0) is outside");
    assert_refused(PLANE_CALL(t, set_tiles, tiles, 2, sizeof *tiles), WICK_INVALID, "edit 1");
    assert_refused(PLANE_CALL(t, set_door, 29, 0, WICK_SIDE_EAST, WICK_DOOR_OPEN), WICK_INVALID,
                   "lead outside");
    plane_check_light(t, &light);
    plane_set_object(t, 0, 1, true);
    assert_ok(PLANE_CALL(t, get_object, 0, 1, &answer));
    assert_int_equal(answer, 1);
}

static void rooms_that_no_open_door_joins_walk_no_ray(void **state) {
    test_plane *t = *state;
    wall_off_the_east(t);
    plane_set_door(t, 15, 10, WICK_SIDE_WEST, WICK_DOOR_CLOSED);
    assert_false(sees(t, 80, 62, 100, 62));
    assert_int_equal(plane_info(t).lines_walked, 0);
    plane_set_door(t, 14, 10, WICK_SIDE_EAST, WICK_DOOR_OPEN);
    assert_true(sees(t, 80, 62, 100, 62));
    assert_false(sees(t, 80, 70, 100, 70));
    assert_int_equal(plane_info(t).lines_walked, 2);
}

static void only_lights_that_an_edit_can_affect_are_recomputed(void **state) {
    test_plane *t = *state;
    wall_off_the_east(t);
    const test_light west = plane_add_light(t, 85, 62, 20, WHITE);
    const test_light east = plane_add_light(t, 95, 62, 20, WHITE);
    const test_light far = plane_add_light(t, 20, 20, 20, WHITE);
    assert_int_equal(drain(t), 3);
    const uint64_t before = plane_info(t).lights_computed;
    plane_set_object(t, 89, 60, false);
    plane_set_object(t, 38, 38, true); // in the square of a light, but not within its radius
    plane_set_object(t, 89, 60, true); // against the wall, where it casts no shadow
    assert_ok(CALL(t->host, planes.move_light, far.handle, 20, 20));
    assert_int_equal(drain(t), 0);
    assert_int_equal(plane_info(t).lights_computed, before + 1);
    plane_set_object(t, 80, 62, true);
    plane_set_object(t, 80, 63, true);
    assert_only_event(t, WICK_EVENT_PLANE_LIGHT, west.handle);
    assert_int_equal(plane_info(t).lights_computed, before + 2);
    plane_set_door(t, 14, 10, WICK_SIDE_EAST, WICK_DOOR_OPEN);
    assert_ok(CALL(t->host, planes.remove_light, west.handle));
    assert_only_event(t, WICK_EVENT_PLANE_LIGHT, east.handle);
}

static void ambients_follow_their_room_and_pass_no_door(void **state) {
    test_plane *t = *state;
    const wick_handle west = plane_add_ambient(t, 0, 0, 0x0010F0);
    assert_int_equal(composed_at(t, 179, 179), 0x0010F0);
    wall_off_the_east(t);
    plane_set_door(t, 14, 10, WICK_SIDE_EAST, WICK_DOOR_OPEN);
    assert_int_equal(composed_at(t, 89, 62), 0x0010F0);
    assert_int_equal(composed_at(t, 90, 62), 0);
    const wick_handle east = plane_add_ambient(t, 29, 0, 0x402020);
    assert_int_equal(drain(t), 2);
    plane_set_tile(t, 20, 20, 7);
    assert_only_event(t, WICK_EVENT_PLANE_AMBIENT, east);
    for (int x = 15; x < 30; x++)
        plane_set_tile(t, x, 0, 0);
    assert_int_equal(composed_at(t, 0, 179), 0x4030FF);
    assert_ok(CALL(t->host, planes.remove_ambient, west));
    assert_only_event(t, WICK_EVENT_PLANE_AMBIENT, east);
    assert_int_equal(composed_at(t, 0, 179), 0x402020);
}

static void a_swap_keeps_handles_and_the_order_of_events(void **state) {
    test_plane *t = *state;
    const test_light quiet = plane_add_light(t, 170, 170, 5, WHITE);
    assert_int_equal(drain(t), 1);
    const test_light first = plane_add_light(t, 100, 100, 9, WHITE);
    const wick_handle second = plane_add_ambient(t, 3, 4, WHITE);
    const test_light third = plane_add_light(t, 1, 2, 3, WHITE);
    host_swap(t->host);
    wick_event events[5];
    assert_int_equal(plane_poll(t, events, COUNT_OF(events)), 3);
    assert_true(events[0].subject == first.handle && events[0].detail == 9);
    assert_true(events[1].subject == second && events[1].x == 3 && events[1].y == 4);
    assert_true(events[2].subject == third.handle && events[2].x == 1 && events[2].y == 2);
    plane_check_light(t, &quiet);
}

static void wrong_arguments_are_named(void **state) {
    test_plane *t = *state;
    wick_handle made;
    uint8_t pixel[4];
    const wick_plane_options huge = {sizeof huge, 1U << 31, 1U << 31, 4, NULL};
    const wick_plane_light_options wide = {sizeof wide, 1, 1, 256, 0}, unsized = {0};
    const wick_ambient_options garish = {sizeof garish, 1, 1, 0xFF000000};
    const wick_plane_area empty = {.size = sizeof empty};
    assert_refused(CALL(t->host, planes.create_plane, &huge, &made), WICK_LIMIT,
                   "limit of 1073741824 cells");
    assert_refused(CALL(t->host, planes.create_plane, NULL, NULL), WICK_INVALID, "nowhere to put");
    assert_refused(PLANE_CALL(t, add_light, &wide, &made), WICK_LIMIT, "radius of 256");
    assert_refused(PLANE_CALL(t, add_light, &unsized, &made), WICK_INVALID, "size 0");
    assert_refused(PLANE_CALL(t, add_ambient, &garish, &made), WICK_INVALID, "0xRRGGBB");
    assert_refused(PLANE_CALL(t, set_door, 1, 1, 4, 0), WICK_UNSUPPORTED, "side 4");
    assert_refused(PLANE_CALL(t, set_door, 1, 1, 0, 3), WICK_UNSUPPORTED, "door 3");
    assert_refused(PLANE_CALL(t, set_objects, NULL, 1, 12), WICK_INVALID, "NULL");
    assert_refused(PLANE_CALL(t, set_tiles, &(wick_tile_edit){0}, 1, 8), WICK_INVALID, "stride");
    assert_refused(PLANE_CALL(t, compose, NULL, pixel, 4), WICK_INVALID, "takes 129600 bytes");
    assert_refused(PLANE_CALL(t, clear_objects, &empty), WICK_INVALID, "empty");
    assert_refused(CALL(t->host, planes.remove_light, t->plane), WICK_STALE_HANDLE, "light");
    assert_refused(t->host->planes.destroy_plane(NULL, t->plane, &error), WICK_INVALID, "engine");
    const test_light light = plane_add_light(t, 1, 1, 1, 0);
    const wick_handle ambient = plane_add_ambient(t, 1, 1, 0);
    assert_ok(CALL(t->host, planes.destroy_plane, t->plane));
    assert_refused(CALL(t->host, planes.remove_light, light.handle), WICK_STALE_HANDLE, "light");
    assert_refused(CALL(t->host, planes.remove_ambient, ambient), WICK_STALE_HANDLE, "ambient");
    assert_refused(PLANE_CALL(t, set_tile, 0, 0, 0), WICK_STALE_HANDLE, "plane");
}

typedef struct worker {
    test_plane *t;
    int shadow_x;
    int right; // rounds with the expected canvas
} worker;

enum { ROUNDS = 20 };

// cmocka's assertions are for the main thread only.
static void *use_own_planes(void *context) {
    worker *self = context;
    for (uint32_t radius = 10; radius < 10 + ROUNDS; radius++) {
        const wick_plane_light_options options = {sizeof options, 0, 0, radius, WHITE};
        wick_plane_canvas canvas = {.size = sizeof canvas};
        wick_handle plane, light;
        wick_error error;
        if (CALL(self->t->host, planes.create_plane, NULL, &plane) ||
            CALL(self->t->host, planes.set_object, plane, self->shadow_x - 1, 0, 1) ||
            CALL(self->t->host, planes.add_light, plane, &options, &light) ||
            CALL(self->t->host, planes.light_canvas, light, &canvas))
            break;
        const size_t shadow = radius * canvas.side + radius + self->shadow_x;
        self->right += pixel_in(canvas.pixels, shadow - 1) && !pixel_in(canvas.pixels, shadow);
        self->right -= CALL(self->t->host, planes.destroy_plane, plane) != WICK_OK;
    }
    return NULL;
}

static void planes_are_independent_and_work_at_once(void **state) {
    worker workers[3];
    pthread_t threads[COUNT_OF(workers)];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (worker){.t = *state, .shadow_x = 3 + (int)i};
        assert_int_equal(pthread_create(&threads[i], NULL, use_own_planes, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        assert_int_equal(workers[i].right, ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        plane_test(all_in_clear_sight_is_lit_and_nothing_outside),
        plane_test(light_falls_off_in_a_line_and_stops_at_an_object),
        plane_test(no_light_passes_a_diagonal_line_of_objects),
        plane_test(clearing_objects_keeps_walls_and_doors),
        plane_test(a_place_past_the_edge_is_refused_and_does_not_wrap),
        plane_test(rooms_that_no_open_door_joins_walk_no_ray),
        plane_test(only_lights_that_an_edit_can_affect_are_recomputed),
        plane_test(ambients_follow_their_room_and_pass_no_door),
        plane_test(a_swap_keeps_handles_and_the_order_of_events),
        plane_test(wrong_arguments_are_named),
        plane_test(planes_are_independent_and_work_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
