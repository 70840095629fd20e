// Buffers as clipboards: turns and mirrors, origins, extents and entities.

#include <math.h>

#include "edit/fixture.h"

// The layouts of 1.1.
#define POINTER sizeof(void *)
_Static_assert(offsetof(wick_edit_api, set_section) == 29 * POINTER &&
                   offsetof(wick_edit_api, queue_replace) == 41 * POINTER,
               "the table");
_Static_assert(offsetof(wick_buffer_info, entities) == 56 && offsetof(wick_tick, edit_cells) == 40,
               "new fields");
_Static_assert(offsetof(wick_dense_box, palette_count) == 8 + 2 * POINTER &&
                   offsetof(wick_dense_box, skipped) == 32 + 2 * POINTER &&
                   offsetof(wick_transform, map_entity) == 16 + 3 * POINTER &&
                   offsetof(wick_region, to_z) == 36 && offsetof(wick_mask_term, states) == 8 &&
                   offsetof(wick_weighted_state, weight) == 4 &&
                   offsetof(wick_brush, mask_count) == 32 + POINTER,
               "new structs");

// Takes a point to where the header says that it goes.
static void move_point(const wick_transform *how, double *x, double *z) {
    *x = how->mirror == WICK_MIRROR_X ? -*x : *x;
    *z = how->mirror == WICK_MIRROR_Z ? -*z : *z;
    for (uint32_t turn = 0; turn < how->turns; turn++) {
        const double old_x = *x;
        *x = -*z;
        *z = old_x;
    }
}

// The cell of the model that a cell comes to, when the whole model is put back in its place.
static size_t move_in_model(const wick_transform *how, int32_t x, int32_t y, int32_t z) {
    const double middle = LOW + SIDE / 2.0;
    double at_x = x + 0.5 - middle, at_z = z + 0.5 - middle;
    move_point(how, &at_x, &at_z);
    return cell_at((int32_t)(at_x + middle - 0.5), y, (int32_t)(at_z + middle - 0.5));
}

// Some states become one.
static uint32_t turned_state(uint32_t state, uint32_t mirror, uint32_t turns) {
    return state % 7 == 3 ? 3 : state + 1000 * turns + 10000 * mirror;
}

static wick_status map_state(void *context, uint32_t mirror, uint32_t turns, uint32_t *state) {
    ((int *)context)[*state]++;
    *state = turned_state(*state, mirror, turns);
    return WICK_OK;
}

// Payload 1 becomes payload 2, a byte at a time.
static wick_status map_payload(void *context, uint32_t mirror, uint32_t turns, const void *bytes,
                               uint32_t length, wick_write_fn write, void *sink) {
    (void)context, (void)mirror, (void)turns;
    uint8_t fresh[MAX_PAYLOAD_BYTES];
    const uint32_t count = payload_number(bytes, length) == 1 ? payload_bytes(2, fresh) : 0;
    wick_status status = WICK_OK;
    for (uint32_t i = 0; i < count && status == WICK_OK; i++)
        status = write(sink, &fresh[i], 1);
    return status;
}

static void check_transform(test_world *w, wick_handle source, const block_array *array,
                            uint32_t mirror, uint32_t turns) {
    int asked[TOY_STATES] = {0}, present[TOY_STATES] = {0};
    const wick_transform how = {
        sizeof how, mirror, turns, 0, asked, map_state, .map_payload = map_payload};
    block_array *expected = array_new();
    EACH_CELL(EVERYWHERE) {
        const size_t from = cell_at(x, y, z), to = move_in_model(&how, x, y, z);
        if (array->states[from] != UNSET) {
            present[array->states[from]] = 1;
            array_set(expected, to, turned_state(array->states[from], mirror, turns),
                      array->payloads[from] == 1 ? 2 : array->payloads[from]);
        }
        if (to % 4 == 0 && to / SIDE % 4 == 0 && y % 4 == 0)
            expected->biomes[to] = array->biomes[cube_at(x, y, z)];
    }
    wick_handle turned;
    wick_box extent;
    assert_ok(EDITS(w, transform, source, &how, &turned));
    assert_memory_equal(asked, present, sizeof asked);
    assert_ok(EDITS(w, get_extent, turned, &extent));
    const wick_handle placed = make_buffer(w, WICK_TRACK_AUTO);
    assert_ok(EDITS(w, paste, placed, turned, LOW - extent.min_x, 0, LOW - extent.min_z, 0));
    assert_buffer_is(w, placed, expected);
    free(expected);
}

static void transforms_agree_with_arrays(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(12); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = open_editable((host_options){.baseline_cpu = seed % 2});
        randomise_world(w, &rng);
        const wick_handle source = make_buffer(w, (uint32_t)rng_below(&rng, 3));
        block_array *array = array_new();
        for (int i = 0; i < 12; i++)
            assert_ok(change_at_random(w, source, array, &rng, &error));
        assert_ok(EDITS(w, set_extent, source, &EVERYWHERE));
        for (uint32_t mirror = 0; mirror <= WICK_MIRROR_Z; mirror++)
            check_transform(w, source, array, mirror, ((uint32_t)seed + mirror) % 4);
        assert_buffer_is(w, source, array);
        free(array);
        world_close(w);
    }
}

static void assert_entity(test_world *w, wick_handle contents, uint32_t index, const double at[3],
                          const char *text) {
    double position[3];
    char bytes[16] = {0};
    uint32_t length;
    assert_ok(EDITS(w, get_entity, contents, index, position, bytes, sizeof bytes - 1, &length));
    assert_memory_equal(position, at, sizeof position);
    assert_string_equal(bytes, text);
    assert_int_equal(length, strlen(text));
}

static void assert_extent(test_world *w, wick_handle contents, wick_box expected) {
    wick_box extent;
    assert_ok(EDITS(w, get_extent, contents, &extent));
    assert_memory_equal(&extent, &expected, sizeof extent);
}

// A lamp two cells north of the origin, with a cow on it.
static wick_handle make_clipboard(test_world *w) {
    wick_handle made;
    assert_recovers(EDITS(w, create_buffer, NULL, &made));
    assert_recovers(EDITS(w, set_block, made, 101, 5, -42, TOY_LAMP));
    assert_recovers(EDITS(w, set_payload, made, 101, 5, -42, "\1", 1));
    assert_recovers(EDITS(w, fill_biome, made, &((wick_box){101, 5, -42, 101, 5, -42}), 2));
    assert_recovers(EDITS(w, set_origin, made, 101, 4, -40));
    assert_recovers(EDITS(w, set_extent, made, &((wick_box){100, 4, -41, 103, 4, -40})));
    assert_recovers(EDITS(w, add_entity, made, 101.25, 6, -41.5, "cow", 3));
    return made;
}

static void assert_is_clipboard(test_world *w, wick_handle contents) {
    int32_t x, y, z;
    assert_ok(EDITS(w, get_origin, contents, &x, &y, &z));
    assert_true(x == 101 && y == 4 && z == -40);
    assert_extent(w, contents, (wick_box){100, 4, -42, 103, 5, -40});
    assert_entity(w, contents, 0, (double[]){101.25, 6, -41.5}, "cow");
}

static wick_status lift_entity(void *context, uint32_t mirror, uint32_t turns, double *position,
                               const void *bytes, uint32_t length, wick_write_fn write,
                               void *sink) {
    (void)context, (void)mirror, (void)turns;
    position[1] += 0.5;
    const wick_status status = write(sink, "turned ", 7);
    return status == WICK_OK ? write(sink, bytes, length) : status;
}

// Every allocation fails in turn, which also shows that a paste that fails adds no entity.
static void a_build_turns_about_its_origin(void **state) {
    test_world *w = *state;
    int asked[TOY_STATES];
    const wick_transform east = {sizeof east, 0, 1, 0, asked, map_state, .map_entity = lift_entity};
    for (long nth = 1; nth == 1 || faults.injected; nth++) {
        const wick_handle target = make_buffer(w, WICK_TRACK_AUTO);
        memset(asked, 0, sizeof asked);
        fail_allocation(nth, false);
        wick_handle source = make_clipboard(w), turned;
        byte_buffer saved = {0};
        assert_recovers(EDITS(w, save_buffer, source, append_bytes, &saved));
        assert_recovers(EDITS(w, load_buffer, saved.bytes, saved.length, &source));
        free(saved.bytes);
        assert_recovers(EDITS(w, transform, source, &east, &turned));
        assert_recovers(EDITS(w, paste, target, turned, 7, 0, 7, WICK_PASTE_AT_ORIGIN));
        stop_faults();
        uint32_t found;
        assert_ok(EDITS(w, get_block, target, 9, 1, 7, &found));
        assert_int_equal(found, TOY_LAMP + 1000);
        assert_entity(w, target, 0, (double[]){9.5, 2.5, 7.25}, "turned cow");
        assert_refused(EDITS(w, get_entity, target, 1, (double[3]){0}, NULL, 0, &found),
                       WICK_ABSENT, "has 1 entities");
        assert_extent(w, turned, (wick_box){39, 4, 100, 41, 5, 103});
        assert_is_clipboard(w, source);
    }
}

static byte_buffer save(test_world *w, wick_handle contents) {
    byte_buffer saved = {0};
    assert_ok(EDITS(w, save_buffer, contents, append_bytes, &saved));
    return saved;
}

static void four_turns_or_two_mirrors_change_nothing(void **state) {
    test_world *w = *state;
    wick_handle contents = make_clipboard(w);
    assert_ok(EDITS(w, add_entity, contents, 0, 0, 0, "on the axis", 11));
    const byte_buffer before = save(w, contents);
    for (uint32_t mirror = 0; mirror <= WICK_MIRROR_Z; mirror++) {
        for (int i = 0; i < (mirror ? 2 : 4); i++)
            assert_ok(
                EDITS(w, transform, contents, SIZED(wick_transform, mirror, !mirror), &contents));
        assert_same_bytes(before, save(w, contents));
    }
    free(before.bytes);
}

static void a_large_fill_stays_small_when_turned(void **state) {
    test_world *w = *state;
    wick_handle contents;
    assert_ok(EDITS(w, create_buffer, NULL, &contents));
    assert_ok(EDITS(w, fill, contents, &((wick_box){3, 3, 3, 800, 200, 800}), TOY_ORE));
    const long allocations = faults.calls[AT_ALLOCATE];
    assert_ok(EDITS(w, transform, contents, SIZED(wick_transform, .turns = 3), &contents));
    assert_in_range(faults.calls[AT_ALLOCATE] - allocations, 1, 400);
    assert_extent(w, contents, (wick_box){3, 3, -801, 800, 200, -4});
}

static void a_clipboard_is_kept_until_it_is_cleared(void **state) {
    test_world *w = *state;
    const wick_handle contents = make_clipboard(w);
    host_swap(w->host);
    assert_is_clipboard(w, contents);
    assert_ok(EDITS(w, paste, contents, contents, 0, 1, 0, WICK_WITHOUT_ENTITIES));
    assert_ok(EDITS(w, paste, contents, contents, 0, 1, 0, 0));
    wick_buffer_info info = {.size = sizeof info};
    assert_ok(EDITS(w, buffer_info, contents, &info));
    assert_int_equal(info.entities, 2);
    assert_ok(EDITS(w, unset, contents, &((wick_box){101, 6, -42, 101, 6, -42})));
    assert_entity(w, contents, 0, (double[]){101.25, 7, -41.5}, "cow");
    assert_ok(EDITS(w, set_extent, contents, NULL));
    assert_extent(w, contents, (wick_box){101, 5, -42, 101, 7, -42});
    assert_ok(EDITS(w, clear_buffer, contents));
    assert_refused(EDITS(w, get_extent, contents, &(wick_box){0}), WICK_ABSENT, "no extent");
    const byte_buffer saved = save(w, contents);
    assert_int_equal(saved.bytes[8], 1);
    free(saved.bytes);
}

// The bytes are spelled out from docs/edits.md.
static void a_clipboard_is_saved_as_documented(void **state) {
    test_world *w = *state;
    // clang-format off
    uint8_t bytes[] = {
        'W', 'I', 'C', 'K', 'E', 'D', 'I', 'T', 2, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0, 0, 0, 0, WICK_TRACK_AUTO, 0, 0, 0, 0, // no names and no chunks
        1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0,                  // the origin
        1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,               // an extent, from 0, 0, 0
        4, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0,
        1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40,               // one entity, at x 2
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 'o', 'x',
        0, 0, 0, 0, 0, 0, 0, 0};
    // clang-format on
    fix_checksum((byte_buffer){bytes, sizeof bytes});
    wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    assert_ok(EDITS(w, set_origin, contents, 1, 2, 3));
    assert_ok(EDITS(w, set_extent, contents, &((wick_box){0, 0, 0, 4, 5, 6})));
    assert_ok(EDITS(w, add_entity, contents, 2, 0, 0, "ox", 2));
    const byte_buffer saved = save(w, contents);
    assert_int_equal(saved.length, sizeof bytes);
    assert_memory_equal(saved.bytes, bytes, sizeof bytes);
    free(saved.bytes);
    bytes[77] = 0x7F; // x is now far too large
    fix_checksum((byte_buffer){bytes, sizeof bytes});
    assert_refused(EDITS(w, load_buffer, bytes, sizeof bytes, &contents), WICK_DAMAGED, "damaged");
}

static wick_status call_back(void *context, uint32_t mirror, uint32_t turns, uint32_t *state) {
    (void)mirror, (void)turns, (void)state;
    test_world *w = context;
    wick_error error;
    const wick_status status = EDITS(w, create_buffer, NULL, &(wick_handle){0});
    require_in_callback(status == WICK_BUSY && strstr(error.message, "a transform called back"));
    return status;
}

static wick_status write_too_much(void *context, uint32_t mirror, uint32_t turns, const void *bytes,
                                  uint32_t length, wick_write_fn write, void *sink) {
    (void)context, (void)mirror, (void)turns, (void)length;
    write(sink, bytes, WICK_MAX_PAYLOAD_BYTES + 1);
    return WICK_OK;
}

static void bad_calls_are_named(void **state) {
    test_world *w = *state;
    const wick_handle contents = make_clipboard(w);
    wick_handle made;
    assert_refused(
        EDITS(w, transform, contents, SIZED(wick_transform, .context = w, call_back), &made),
        WICK_HOST_FAILED, "state 5: the transform's map_state failed (status 9)");
    assert_refused(
        EDITS(w, transform, contents, SIZED(wick_transform, .map_payload = write_too_much), &made),
        WICK_LIMIT, "map_payload wrote more than");
    assert_refused(EDITS(w, transform, contents, SIZED(wick_transform, 3), &made), WICK_UNSUPPORTED,
                   "mirror 3");
    assert_refused(EDITS(w, transform, contents, SIZED(wick_transform, 0, 4), &made), WICK_INVALID,
                   "4 quarter turns");
    assert_refused(EDITS(w, add_entity, contents, NAN, 0, 0, "x", 1), WICK_INVALID,
                   "lies in no cell");
    assert_refused(EDITS(w, add_entity, contents, 0, 0, 0, "", 0), WICK_INVALID, "no bytes");
    assert_refused(EDITS(w, paste, contents, contents, 0, INT32_MAX, 0, WICK_PASTE_AT_ORIGIN),
                   WICK_INVALID, "outside");
    assert_ok(EDITS(w, set_block, contents, WICK_MAX_CHUNK_COORDINATE * 16, 0, 0, 1));
    assert_refused(EDITS(w, transform, contents, SIZED(wick_transform, WICK_MIRROR_X), &made),
                   WICK_INVALID, "outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_agree_with_arrays),
        WITH_WORLD(a_build_turns_about_its_origin),
        WITH_WORLD(four_turns_or_two_mirrors_change_nothing),
        WITH_WORLD(a_large_fill_stays_small_when_turned),
        WITH_WORLD(a_clipboard_is_kept_until_it_is_cleared),
        WITH_WORLD(a_clipboard_is_saved_as_documented),
        WITH_WORLD(bad_calls_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
