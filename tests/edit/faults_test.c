// Every allocation and every callback fails in turn. A call that fails is made again, and the
// outcome must be that of a run in which nothing failed.

#include "edit/fixture.h"

enum {
    EDIT_CALLBACKS = (SUPPLIER_CALLBACKS & ~ONLY(AT_RELEASE)) | ONLY(AT_NAME_OF) | ONLY(AT_ID_OF)
};

static void settle(test_world *w) {
    assert_recovers(world_try_settle(w, &error));
}

// A world with no light, so that the faults are those of edits. Only chunk 0, 0 is loaded.
static test_world *make_unlit(test_world *w) {
    w->supplier.heightmaps = WICK_BLOCK_HEIGHTMAP(0);
    const wick_world_options options = {.size = sizeof options,
                                        .flags = WICK_WORLD_UNLIT,
                                        .min_y = LOW,
                                        .height = SIDE,
                                        .supplier = &w->supplier};
    assert_ok(WORLD_CALL(w, worlds.destroy_world));
    assert_ok(CALL(w->host, worlds.create_world, &options, &w->handle));
    assert_ok(WORLD_CALL(w, worlds.load_chunk, 0, 0, 0, 0));
    return w;
}

static const wick_box slab = {2, -3, 2, 12, 4, 12}, one_cell = {17, 1, 1, 17, 1, 1};

static void prepare_world(test_world *w, block_array *before, block_array *after) {
    w->blocks.payloads[model_index(&w->blocks, 3, 1, 3)] = 1;
    w->blocks.payloads[model_index(&w->blocks, 4, 1, 3)] = 2;
    *before = *after = *world_contents(w);
    array_fill(after, slab, TOY_GLASS);
    array_fill(after, one_cell, TOY_LAMP);
    array_fill_biome(after, slab, 7);
    after->payloads[cell_at(4, 1, 3)] = after->payloads[cell_at(5, 1, 3)] = 3;
}

static wick_handle build(test_world *w) {
    wick_handle contents;
    uint8_t bytes[MAX_PAYLOAD_BYTES];
    assert_recovers(EDITS(w, create_buffer, NULL, &contents));
    assert_recovers(EDITS(w, copy, contents, w->handle, &slab, 0));
    assert_recovers(EDITS(w, fill, contents, &slab, TOY_GLASS));
    assert_recovers(EDITS(w, fill_biome, contents, &slab, 7));
    assert_recovers(EDITS(w, set_block, contents, one_cell.min_x, 1, 1, TOY_LAMP));
    for (int32_t x = 4; x <= 5; x++)
        assert_recovers(EDITS(w, set_payload, contents, x, 1, 3, bytes, payload_bytes(3, bytes)));
    byte_buffer saved = {0};
    assert_recovers(EDITS(w, save_buffer, contents, append_bytes, &saved));
    assert_recovers(EDITS(w, load_buffer, saved.bytes, saved.length, &contents));
    free(saved.bytes);
    return contents;
}

static void edit_and_undo(test_world *w, block_array *before, const block_array *after) {
    wick_handle edit;
    const wick_handle contents = build(w);
    assert_recovers(EDITS(w, flush, w->handle, contents, 0, &edit));
    settle(w);
    assert_recovers(WORLD_CALL(w, worlds.load_chunk, 1, 0, 0, 0));
    assert_recovers(EDITS(w, sync, edit));
    settle(w);
    assert_same_arrays(world_contents(w), after);
    assert_int_equal(TALLY(w, WICK_EVENT_PAYLOAD_DROPPED).count, 2);

    byte_buffer saved = {0};
    assert_recovers(EDITS(w, save_edit, edit, append_bytes, &saved));
    assert_recovers(EDITS(w, load_edit, w->handle, saved.bytes, saved.length, &edit));
    free(saved.bytes);
    model_set(&w->blocks, 9, 1, 9, before->states[cell_at(9, 1, 9)] = TOY_ORE);
    *model_biome(&w->blocks, 8, 0, 8) = before->biomes[cell_at(8, 0, 8)] = 9;
    assert_recovers(EDITS(w, undo, edit, 0));
    settle(w);
    assert_same_arrays(world_contents(w), before);
    assert_int_equal(info_of(w, edit).skipped_cells, 2);
    static const int expected[] = {4, 2, 0, 0, 2, 1, 2, 4, 4};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(TALLY(w, WICK_EVENT_EDIT_PROGRESS + i).count, expected[i]);
}

static void fail_each_in_turn(uint32_t callbacks, bool lasting) {
    block_array *start = array_new(), *before = array_new(), *after = array_new();
    test_world *w = open_editable((host_options){0});
    prepare_world(w, start, after);
    int nth = 0;
    // A failure that is reported stops the faults.
    while (!faults.nth) {
        set_world_contents(make_unlit(w), start);
        *before = *start;
        memset(w->events, 0, sizeof w->events);
        inject_fault(callbacks, ++nth, lasting);
        edit_and_undo(w, before, after);
    }
    // No failure went unreported, which would have ended the loop too.
    assert_true(nth > 50 && faults.injected == 0);
    world_close(w);
    free(start);
    free(before);
    free(after);
}

static void each_allocation_fails(void **state) {
    (void)state;
    fail_each_in_turn(ONLY(AT_ALLOCATE), false);
}

static void allocations_go_on_failing(void **state) {
    (void)state;
    fail_each_in_turn(ONLY(AT_ALLOCATE), true);
}

static void each_callback_fails(void **state) {
    (void)state;
    fail_each_in_turn(EDIT_CALLBACKS, false);
}

// A chunk that a failure has left half written is lit as it is, and undone, even after a swap.
static void tear_each_in_turn(test_world *w, const block_array *before, uint32_t callbacks,
                              bool lasting) {
    const wick_handle contents = build(w);
    wick_status status = WICK_NO_MEMORY;
    for (int nth = 1; status != WICK_OK; nth++) {
        world_settle(w);
        const wick_handle edit = flush_buffer(w, contents, 0);
        inject_fault(callbacks, nth, lasting);
        status = w->host->edits.sync(w->host->loader.engine, edit, NULL);
        stop_faults();
        if (nth % 2)
            host_swap(w->host);
        assert_ok(EDITS(w, cancel, edit));
        world_settle(w);
        world_check_light(w);
        assert_ok(EDITS(w, undo, edit, 0));
        assert_ok(EDITS(w, sync, edit));
        assert_ok(EDITS(w, release_edit, edit));
        assert_same_arrays(world_contents(w), before);
    }
}

static void a_torn_chunk_is_lit_and_undone(void **state) {
    (void)state;
    block_array *before = array_new(), *after = array_new();
    test_world *w = open_editable((host_options){0});
    prepare_world(w, before, after);
    tear_each_in_turn(w, before, ONLY(AT_ALLOCATE), true);
    tear_each_in_turn(w, before, EDIT_CALLBACKS, false);
    world_close(w);
    free(before);
    free(after);
}

static void a_failed_swap_loses_nothing(void **state) {
    (void)state;
    test_world *w = make_unlit(open_editable((host_options){0}));
    block_array *before = array_new(), *after = array_new();
    prepare_world(w, before, after);
    const wick_handle edit = flush_buffer(w, build(w), 0);
    settle(w);
    wick_status status = WICK_NO_MEMORY;
    for (int nth = 1; status == WICK_NO_MEMORY; nth++) {
        fail_allocation(nth, false);
        status = host_try_swap(w->host, NULL);
        assert_int_equal(status, faults.injected ? WICK_NO_MEMORY : WICK_OK);
    }
    stop_faults();
    assert_ok(WORLD_CALL(w, worlds.load_chunk, 1, 0, 0, 0));
    assert_ok(EDITS(w, sync, edit));
    assert_same_arrays(world_contents(w), after);
    free(before);
    free(after);
    world_close(w);
}

static wick_status view_past_palette(void *context, void *chunk, int32_t y, wick_view *view) {
    (void)context, (void)chunk, (void)y;
    static const uint32_t palette[2] = {TOY_AIR, TOY_STONE};
    static uint8_t nibbles[WICK_SECTION_CELLS / 2];
    *view = (wick_view){.bits = 4,
                        .data = memset(nibbles, 0x22, sizeof nibbles),
                        .palette = palette,
                        .palette_count = 2};
    return WICK_OK;
}

static void an_index_past_the_palette_is_named(void **state) {
    (void)state;
    test_world *w = make_unlit(open_editable((host_options){0}));
    w->supplier.view_blocks = view_past_palette;
    world_update_supplier(w);
    const wick_box boxes[] = {slab, slab, {1, 1, 1, 1, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        const wick_handle edit = flush_fill(w, boxes[i], TOY_ORE, i ? 0 : WICK_EDIT_NO_UNDO);
        assert_refused(EDITS(w, sync, edit), WICK_BAD_VIEW, "has index 2 in a palette of 2");
        assert_ok(EDITS(w, cancel, edit));
    }
    assert_int_equal(callback_count(BLOCK_WRITES), 0);
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_fails),
        cmocka_unit_test(allocations_go_on_failing),
        cmocka_unit_test(each_callback_fails),
        cmocka_unit_test(a_torn_chunk_is_lit_and_undone),
        cmocka_unit_test(a_failed_swap_loses_nothing),
        cmocka_unit_test(an_index_past_the_palette_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
