// Buffers, against plain arrays.

#include "edit/fixture.h"

// Within each section, a linked buffer lists its cells in the order in which they were first set.
static void assert_in_order(test_world *w, wick_handle contents, const block_array *array) {
    wick_cell *cells = must_allocate(CELLS, sizeof *cells);
    uint64_t cursor = 0;
    uint32_t count = 0;
    assert_ok(EDITS(w, list_cells, contents, WICK_LIST_BLOCKS, &cursor, cells, CELLS, sizeof *cells,
                    &count));
    for (const wick_cell *at = cells + 1; at < cells + count; at++)
        if (((at->x ^ at[-1].x) | (at->y ^ at[-1].y) | (at->z ^ at[-1].z)) >> 4 == 0)
            assert_true(array->first_set[cell_at(at[-1].x, at[-1].y, at[-1].z)] <
                        array->first_set[cell_at(at->x, at->y, at->z)]);
    free(cells);
}

static void assert_gets_agree(test_world *w, wick_handle contents, const block_array *array,
                              prng *rng) {
    for (int i = 0; i < 50; i++) {
        const int32_t x = rng_between(rng, LOW, HIGH), y = rng_between(rng, LOW, HIGH),
                      z = rng_between(rng, LOW, HIGH);
        uint32_t state = UNSET, biome = UNSET;
        wick_error error;
        assert_int_equal(EDITS(w, get_block, contents, x, y, z, &state) == WICK_ABSENT,
                         array->states[cell_at(x, y, z)] == UNSET);
        EDITS(w, get_biome, contents, x, y, z, &biome);
        assert_int_equal(state, array->states[cell_at(x, y, z)]);
        assert_int_equal(biome, array->biomes[cube_at(x, y, z)]);
    }
}

// One change in four meets a failing allocation, and must then have changed nothing.
static void random_changes_agree_with_arrays(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(12); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = open_editable((host_options){.baseline_cpu = seed % 2});
        w->blocks.view_seed = (uint64_t)seed * 100;
        randomise_world(w, &rng);
        const uint32_t tracking = (uint32_t)seed % 3;
        const wick_handle contents = make_buffer(w, tracking);
        block_array *array = array_new();
        for (int step = 0; step < 40; step++) {
            fail_allocation(rng_chance(&rng, 25) ? 1 + rng_below(&rng, 1 << step % 7) : 0, false);
            const wick_status status = change_at_random(w, contents, array, &rng, NULL);
            assert_int_equal(status, faults.injected ? WICK_NO_MEMORY : WICK_OK);
            stop_faults();
            if (rng_chance(&rng, 5))
                host_swap(w->host);
            assert_buffer_is(w, contents, array);
            assert_gets_agree(w, contents, array, &rng);
        }
        if (tracking == WICK_TRACK_LINKED)
            assert_in_order(w, contents, array);
        free(array);
        world_close(w);
    }
}

static wick_buffer_info describe(test_world *w, wick_handle contents) {
    wick_buffer_info info = {.size = sizeof info};
    assert_ok(EDITS(w, buffer_info, contents, &info));
    return info;
}

static void tracking_follows_density(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    const wick_handle chosen = make_buffer(w, WICK_TRACK_AUTO);
    const wick_handle bitmap = make_buffer(w, WICK_TRACK_BITMAP);
    block_array *array = array_new();
    // From the last cell back, with states that outgrow every palette, and then 16 bits.
    for (int32_t i = 0; i < 4096; i++) {
        const int32_t x = 15 - i % 16, y = 15 - i / 256, z = 15 - i / 16 % 16;
        assert_ok(EDITS(w, set_block, chosen, x, y, z, (uint32_t)i * 20));
        assert_ok(EDITS(w, set_block, bitmap, x, y, z, (uint32_t)i * 20));
        array_set(array, cell_at(x, y, z), (uint32_t)i * 20, 0);
        assert_int_equal(describe(w, chosen).linked_sections, i < 256);
        assert_int_equal(describe(w, chosen).whole_sections, i == 4095);
        assert_int_equal(describe(w, bitmap).bitmap_sections, i < 4095);
        if (i == 200)
            assert_in_order(w, chosen, array);
    }
    assert_buffer_is(w, chosen, array);
    assert_buffer_is(w, bitmap, array);
    free(array);
    world_close(w);
}

static void without_tracking_sections_stay_whole(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    const wick_handle whole = make_buffer(w, WICK_TRACK_NONE);
    const wick_box section = {0, 0, 0, 15, 15, 15}, part = {0, 0, 0, 16, 15, 15};
    assert_refused(EDITS(w, set_block, whole, 1, 1, 1, TOY_ORE), WICK_INVALID, "partly set");
    assert_refused(EDITS(w, fill, whole, &part, TOY_ORE), WICK_INVALID, "section 1, 0, 0");
    assert_int_equal(describe(w, whole).chunks, 0);
    assert_ok(EDITS(w, fill, whole, &section, TOY_ORE));
    assert_ok(EDITS(w, set_block, whole, 1, 1, 1, TOY_LAMP));
    assert_refused(EDITS(w, unset, whole, &((wick_box){1, 1, 1, 1, 1, 1})), WICK_INVALID, "partly");
    assert_int_equal(describe(w, whole).whole_sections, 1);
    assert_ok(EDITS(w, unset, whole, &section));
    assert_int_equal(describe(w, whole).chunks, 0);
    world_close(w);
}

static void memory_follows_sections(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    wick_handle contents;
    const long long before = w->host->live_bytes;
    assert_ok(EDITS(w, create_buffer, NULL, &contents));
    assert_ok(EDITS(w, fill, contents, &((wick_box){5, 11, 9, 1284, 53, 1288}), TOY_STONE));
    assert_int_equal(describe(w, contents).blocks, 1280 * 43 * 1280);
    assert_in_range(w->host->live_bytes - before, 0, 2 << 20);
    host_swap(w->host);
    assert_in_range(w->host->live_bytes - before, 0, 2 << 20);

    // Sixteen states in whole sections take little more than 4 bits a block.
    assert_ok(EDITS(w, clear_buffer, contents));
    const long long cleared = w->host->live_bytes;
    EACH_CELL(EVERYWHERE) {
        assert_ok(EDITS(w, set_block, contents, x, y, z, (uint32_t)(x + y + z) % 16));
    }
    assert_in_range(w->host->live_bytes - cleared, CELLS / 2, CELLS * 6 / 10);
    world_close(w);
}

static void a_buffer_pastes_onto_itself(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    block_array *array = array_new();
    assert_ok(EDITS(w, set_block, contents, 14, 0, 0, TOY_ORE));
    assert_ok(EDITS(w, set_block, contents, 15, 0, 0, TOY_LAMP));
    assert_ok(EDITS(w, paste, contents, contents, 1, 0, 0, 0));
    array_fill(array, (wick_box){14, 0, 0, 15, 0, 0}, TOY_ORE);
    array_set(array, cell_at(16, 0, 0), TOY_LAMP, 0);
    assert_buffer_is(w, contents, array);
    free(array);
    world_close(w);
}

static void bad_boxes_are_named_and_change_nothing(void **state) {
    (void)state;
    static const struct {
        wick_box box;
        wick_status status;
        const char *cause;
    } cases[] = {
        {{0, 5, 0, 0, 4, 0}, WICK_INVALID, "has a min above its max"},
        {{0, 0, 0, INT32_MAX, 0, 0}, WICK_INVALID, "2147483647, 0, 0 lies outside the world"},
        {{0, 0, 0, 4095, 256, 4095}, WICK_LIMIT, "4096 by 257 by 4096 is larger than the limit"},
        {{-32000000, INT32_MIN, -32000000, 32000000, INT32_MAX, 32000000}, WICK_LIMIT, "cells"},
        {{0, 0, 0, 8192, 0, 8191}, WICK_LIMIT, "262656 chunks"},
        {{0, 0, 0, 0, 8192, 0}, WICK_LIMIT, "512 sections"},
        {{0, 0, 0, 8191, 0, 8191}, WICK_LIMIT, "at most 262144 chunks"},
        {{-16, 16, 0, -16, 8207, 0}, WICK_LIMIT, "at most 512 sections"},
    };
    test_world *w = open_editable((host_options){0});
    wick_handle contents;
    block_array *array = array_new();
    assert_ok(EDITS(w, create_buffer, NULL, &contents));
    assert_ok(EDITS(w, set_block, contents, -1, 2, 3, TOY_ORE));
    array_set(array, cell_at(-1, 2, 3), TOY_ORE, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(EDITS(w, fill, contents, &cases[i].box, 1), cases[i].status, cases[i].cause);
    assert_refused(EDITS(w, fill, contents, NULL, 1), WICK_INVALID, "the box is NULL");
    assert_refused(EDITS(w, paste, contents, contents, INT32_MIN, 0, 0, 0), WICK_INVALID,
                   "outside");
    assert_refused(EDITS(w, copy, contents, w->handle, &((wick_box){0, 0, 0, 32, 0, 0}), 0),
                   WICK_INVALID, "32, 0, 0 lies outside the world");
    world_unload(w, 1, 1);
    assert_refused(EDITS(w, copy, contents, w->handle, &EVERYWHERE, 0), WICK_ABSENT,
                   "chunk 1, 1 is not loaded");
    assert_buffer_is(w, contents, array);
    free(array);
    world_close(w);
}

static void bad_calls_are_named(void **state) {
    (void)state;
    test_world *w = open_editable((host_options){0});
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    const wick_cell cells[] = {{0, 0, 0, 1}, {0, HIGH + 1, 0, 1}};
    wick_handle other;
    uint32_t value;
    assert_refused(EDITS(w, set_blocks, contents, cells, 2, sizeof *cells), WICK_INVALID,
                   "0, 32, 0 lies outside the world, which is -16, -16, -16 to 31, 31, 31");
    assert_refused(EDITS(w, get_block, contents, 0, 0, 0, &value), WICK_ABSENT, "no block at 0, 0");
    assert_refused(EDITS(w, set_blocks, contents, cells, 2, 12), WICK_INVALID, "stride");
    assert_refused(EDITS(w, set_payload, contents, 0, 0, 0, "a", 1), WICK_ABSENT, "no block");
    assert_refused(EDITS(w, set_payload, contents, 0, 0, 0, "a", UINT32_MAX), WICK_LIMIT, "limit");
    assert_refused(EDITS(w, get_block, contents, 0, 0, 0, NULL), WICK_INVALID, "somewhere");
    assert_refused(EDITS(w, paste, contents, contents, 0, 0, 0, 16), WICK_UNSUPPORTED,
                   "flags 0x10");
    assert_refused(EDITS(w, create_buffer, &((wick_buffer_options){16, 4, 0}), &other),
                   WICK_UNSUPPORTED, "tracking 4");
    assert_refused(EDITS(w, create_buffer, &((wick_buffer_options){16, 0, contents}), &other),
                   WICK_STALE_HANDLE, "living world");
    assert_refused(EDITS(w, undo, contents, 0), WICK_STALE_HANDLE, "living edit");
    assert_refused(EDITS(w, clear_buffer, flush_buffer(w, contents, 0)), WICK_STALE_HANDLE,
                   "living buffer");
    assert_ok(EDITS(w, destroy_buffer, contents));
    assert_refused(EDITS(w, set_block, contents, 0, 0, 0, 1), WICK_STALE_HANDLE, "living buffer");
    assert_refused(EDITS(w, flush, w->handle, contents, 0, &other), WICK_STALE_HANDLE, "buffer");
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes_agree_with_arrays),
        cmocka_unit_test(tracking_follows_density),
        cmocka_unit_test(without_tracking_sections_stay_whole),
        cmocka_unit_test(memory_follows_sections),
        cmocka_unit_test(a_buffer_pastes_onto_itself),
        cmocka_unit_test(bad_boxes_are_named_and_change_nothing),
        cmocka_unit_test(bad_calls_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
