// Memory that is refused, and swap state that is damaged.

#include <xxhash.h>

#include "plane/twin.h"
#include "support/gathered.h"

enum { TILES = 4, CELLS = 3 * TILES, PICTURE_BYTES = 4 * CELLS * CELLS };

typedef struct outcome {
    uint8_t composed[PICTURE_BYTES], view[PICTURE_BYTES];
    uint32_t lights, ambients, events;
} outcome;

// A call may be refused for memory once, and must then work.
#define assert_recovers(t, call)                                                                   \
    do {                                                                                           \
        wick_error error = {0};                                                                    \
        for (int tries = 0; (call) != WICK_OK; tries++) {                                          \
            require(tries == 0 && error.status == WICK_NO_MEMORY, "%s", error.message);            \
            (t)->rig->base.book.fail_at = 0;                                                       \
        }                                                                                          \
    } while (0)

static void furnish(twin *t) {
    const wick_plane_options options = {sizeof options, TILES, TILES, 3, NULL};
    wick_plane_light_options light = {sizeof light, 2, 2, 4, 0x804020};
    const wick_ambient_options ambient = {sizeof ambient, 1, 1, 0x102030};
    wick_handle handle;
    assert_recovers(t, CALL(t, create_plane, &options, &t->plane));
    assert_recovers(t, PLANE_CALL(t, add_ambient, &ambient, &handle));
    assert_recovers(t, PLANE_CALL(t, add_light, &light, &handle));
    assert_ok(PLANE_CALL(t, set_tile, 1, 1, 1));
    assert_ok(PLANE_CALL(t, set_door, 1, 1, WICK_SIDE_NORTH, WICK_DOOR_OPEN));
    assert_ok(PLANE_CALL(t, set_object, 1, 4, 1));
    light.radius = 20;
    assert_recovers(t, CALL(t, set_light, handle, &light));
}

static void play(twin *t, outcome *out) {
    const wick_plane_viewer viewer = {10, 10, 70};
    wick_event events[4];
    furnish(t);
    assert_recovers(t, wick_swap(&t->rig->base.wick, rig_path("WICK_MODULE"), &error));
    assert_recovers(
        t, PLANE_CALL(t, view_canvas, &viewer, 1, sizeof viewer, NULL, out->view, PICTURE_BYTES));
    assert_ok(PLANE_CALL(t, compose, NULL, out->composed, PICTURE_BYTES));
    out->events = twin_poll(t, events, COUNT_OF(events));
    out->lights = twin_info(t).lights;
    out->ambients = twin_info(t).ambients;
}

// Says whether any memory was refused.
static bool play_failing(long long nth, bool lasting, outcome *out) {
    plane_rig r;
    plane_rig_open(&r, false);
    ledger_fail(&r.base.book, nth, lasting);
    play(&(twin){.rig = &r}, out);
    rig_close(&r.base);
    return r.base.book.refusals > 0;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    outcome expected, found;
    play_failing(0, false, &expected);
    assert_int_equal(expected.events, 2);
    for (int lasting = 0; lasting < 2; lasting++) {
        long long nth = 1;
        for (; play_failing(nth, lasting, &found); nth++)
            assert_memory_equal(&found, &expected, sizeof found);
        assert_true(nth > 30);
    }
}

// Each byte of the plane's part in turn, with the checksum mended so that the reader sees it.
static void damaged_state_is_refused_or_harmless(void **state) {
    (void)state;
    plane_rig r;
    plane_rig_open(&r, false);
    twin t = {.rig = &r};
    furnish(&t);
    wick_loader *wick = &r.base.wick;
    gathered saved = {0};
    assert_ok(wick->core.export_engine(wick->engine, gather_bytes, &saved, &error));
    const size_t body = saved.length - sizeof(uint64_t);
    uint8_t *part = memmem(saved.bytes, body, WICK_PLANE_API, strlen(WICK_PLANE_API));
    require(part, "the state has no part for planes");
    part += strlen(WICK_PLANE_API) + sizeof(uint32_t) + sizeof(uint64_t);
    int refused = 0;
    for (uint8_t *byte = part; byte < saved.bytes + body; byte++)
        for (int flip = 1; flip < 256; flip <<= 7) {
            *byte ^= flip;
            memcpy(saved.bytes + body, &(uint64_t){XXH3_64bits(saved.bytes, body)}, 8);
            wick_engine *engine = NULL;
            wick_status status =
                wick->core.import_engine(&wick->options, saved.bytes, saved.length, &engine, NULL);
            refused += status == WICK_DAMAGED;
            uint8_t pixels[PICTURE_BYTES];
            if (status != WICK_DAMAGED)
                assert_ok(r.api.compose(engine, t.plane, NULL, pixels, sizeof pixels, &error));
            wick->core.destroy_engine(engine, NULL);
            *byte ^= flip;
        }
    assert_true(refused > 150);
    free(saved.bytes);
    rig_close(&r.base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(damaged_state_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
