// Memory that is refused, and swap state that is damaged.

#include "plane/fixture.h"

enum { TILES = 4, CELLS = 3 * TILES, PICTURE_BYTES = 4 * CELLS * CELLS };

typedef struct outcome {
    uint8_t composed[PICTURE_BYTES], view[PICTURE_BYTES];
    uint32_t lights, ambients, events;
} outcome;

static void populate(test_plane *t) {
    const wick_plane_options options = {sizeof options, TILES, TILES, 3, NULL};
    wick_plane_light_options light = {sizeof light, 2, 2, 4, 0x804020};
    const wick_ambient_options ambient = {sizeof ambient, 1, 1, 0x102030};
    wick_handle handle;
    assert_recovers(CALL(t->host, planes.create_plane, &options, &t->plane));
    assert_recovers(PLANE_CALL(t, add_ambient, &ambient, &handle));
    assert_recovers(PLANE_CALL(t, add_light, &light, &handle));
    assert_ok(PLANE_CALL(t, set_tile, 1, 1, 1));
    assert_ok(PLANE_CALL(t, set_door, 1, 1, WICK_SIDE_NORTH, WICK_DOOR_OPEN));
    assert_ok(PLANE_CALL(t, set_object, 1, 4, 1));
    light.radius = 20;
    assert_recovers(CALL(t->host, planes.set_light, handle, &light));
}

static void exercise(test_plane *t, outcome *out) {
    const wick_plane_viewer viewer = {10, 10, 70};
    wick_event events[4];
    populate(t);
    assert_recovers(host_try_swap(t->host, &error));
    assert_recovers(
        PLANE_CALL(t, view_canvas, &viewer, 1, sizeof viewer, NULL, out->view, PICTURE_BYTES));
    assert_ok(PLANE_CALL(t, compose, NULL, out->composed, PICTURE_BYTES));
    out->events = plane_poll(t, events, COUNT_OF(events));
    out->lights = plane_info(t).lights;
    out->ambients = plane_info(t).ambients;
}

// Says whether any memory was refused.
static bool exercise_failing(long nth, bool lasting, outcome *out) {
    test_host *host = host_open((host_options){0});
    fail_allocation(nth, lasting);
    exercise(&(test_plane){.host = host}, out);
    host_close(host);
    return faults.injected > 0;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    outcome expected, found;
    exercise_failing(0, false, &expected);
    assert_int_equal(expected.events, 2);
    for (int lasting = 0; lasting < 2; lasting++) {
        long nth = 1;
        for (; exercise_failing(nth, lasting, &found); nth++)
            assert_memory_equal(&found, &expected, sizeof found);
        assert_true(nth > 30);
    }
}

// Each byte of the plane's part in turn, with the checksum fixed so that the reader sees it.
static void damaged_state_is_refused_or_harmless(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    test_plane t = {.host = host};
    populate(&t);
    const byte_buffer saved = host_export(host);
    const size_t body = saved.length - sizeof(uint64_t);
    uint8_t *part = memmem(saved.bytes, body, WICK_PLANE_API, strlen(WICK_PLANE_API));
    require(part, "the state has no part for planes");
    part += strlen(WICK_PLANE_API) + sizeof(uint32_t) + sizeof(uint64_t);
    int refused = 0;
    for (uint8_t *byte = part; byte < saved.bytes + body; byte++)
        for (int flip = 1; flip < 256; flip <<= 7) {
            *byte ^= flip;
            fix_checksum(saved);
            wick_engine *engine;
            const wick_status status = host_import(host, saved, &engine, NULL);
            refused += status == WICK_DAMAGED;
            uint8_t pixels[PICTURE_BYTES];
            if (status != WICK_DAMAGED)
                assert_ok(
                    host->planes.compose(engine, t.plane, NULL, pixels, sizeof pixels, &error));
            host->loader.core.destroy_engine(engine, NULL);
            *byte ^= flip;
        }
    assert_true(refused > 150);
    free(saved.bytes);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(damaged_state_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
