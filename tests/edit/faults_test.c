// Every allocation and every callback fails in turn. A call that fails is made again, and the
// outcome must be that of a run in which nothing failed.

#include "edit/editor.h"

typedef enum fault { ONE_ALLOCATION, ALLOCATIONS_FROM, ONE_CALLBACK } fault;

static void heal(editor *e, wick_status status, const wick_error *error) {
    require((status == WICK_NO_MEMORY || status == WICK_HOST_FAILED) && error->status == status,
            "status %d: %s", status, error->message);
    require(e->r.book.fail_at || e->fail_at, "it failed again: %s", error->message);
    ledger_fail(&e->r.book, 0, false);
    e->fail_at = 0;
    *(bool *)e->context = true;
}

#define PERSIST(e, call)                                                                           \
    do {                                                                                           \
        wick_error error = {0};                                                                    \
        for (wick_status status_; (status_ = (call)) != WICK_OK;)                                  \
            heal(e, status_, &error);                                                              \
    } while (0)

static void settle(editor *e) {
    const wick_tick limits = {.size = sizeof limits, .flags = WICK_TICK_WAIT};
    PERSIST(e, WORLDS(e, tick, &limits, NULL));
    wick_event events[64];
    for (uint32_t count = 1; count > 0;)
        PERSIST(e, WORLDS(e, poll_events, events, COUNT_OF(events), sizeof *events, &count));
}

// A world with no light, so that the faults are those of edits. Only chunk 0, 0 is loaded.
static editor *make_unlit(editor *e) {
    e->supplier.heightmaps = WICK_BLOCK_HEIGHTMAP(0);
    const wick_world_options options = {.size = sizeof options,
                                        .flags = WICK_WORLD_UNLIT,
                                        .min_y = LOW,
                                        .height = SIDE,
                                        .supplier = &e->supplier};
    assert_ok(e->host.api.destroy_world(e->r.wick.engine, e->host.world, &error));
    assert_ok(e->host.api.create_world(e->r.wick.engine, &options, &e->host.world, &error));
    assert_ok(WORLDS(e, load_chunk, 0, 0, 0, 0));
    return e;
}

static const wick_box slab = {2, -3, 2, 12, 4, 12}, spot = {17, 1, 1, 17, 1, 1};

static void prepare_world(editor *e, sheet *before, sheet *after) {
    e->world->payloads[cell_at(3, 1, 3)] = 1;
    e->world->payloads[cell_at(4, 1, 3)] = 2;
    *before = *after = *e->world;
    sheet_fill(after, slab, TOY_GLASS);
    sheet_fill(after, spot, TOY_LAMP);
    sheet_fill_biome(after, slab, 7);
    after->payloads[cell_at(4, 1, 3)] = after->payloads[cell_at(5, 1, 3)] = 3;
}

static wick_handle build(editor *e) {
    wick_handle contents;
    uint8_t bytes[LONGEST_PAYLOAD];
    PERSIST(e, EDITS(e, create_buffer, NULL, &contents));
    PERSIST(e, EDITS(e, copy, contents, e->host.world, &slab, 0));
    PERSIST(e, EDITS(e, fill, contents, &slab, TOY_GLASS));
    PERSIST(e, EDITS(e, fill_biome, contents, &slab, 7));
    PERSIST(e, EDITS(e, set_block, contents, spot.min_x, 1, 1, TOY_LAMP));
    for (int32_t x = 4; x <= 5; x++)
        PERSIST(e, EDITS(e, set_payload, contents, x, 1, 3, bytes, payload_bytes(3, bytes)));
    saved_bytes saved = {0};
    PERSIST(e, EDITS(e, save_buffer, contents, keep_bytes, &saved));
    PERSIST(e, EDITS(e, load_buffer, saved.bytes, saved.length, &contents));
    free(saved.bytes);
    return contents;
}

static void edit_and_undo(editor *e, sheet *before, const sheet *after) {
    wick_handle edit;
    const wick_handle contents = build(e);
    PERSIST(e, EDITS(e, flush, e->host.world, contents, 0, &edit));
    settle(e);
    PERSIST(e, WORLDS(e, load_chunk, 1, 0, 0, 0));
    PERSIST(e, EDITS(e, sync, edit));
    settle(e);
    assert_same_sheets(e->world, after);
    assert_int_equal(TOLD(e, WICK_EVENT_PAYLOAD_DROPPED), 2);

    saved_bytes saved = {0};
    PERSIST(e, EDITS(e, save_edit, edit, keep_bytes, &saved));
    PERSIST(e, EDITS(e, load_edit, e->host.world, saved.bytes, saved.length, &edit));
    free(saved.bytes);
    e->world->states[cell_at(9, 1, 9)] = before->states[cell_at(9, 1, 9)] = TOY_ORE;
    e->world->biomes[cell_at(8, 0, 8)] = before->biomes[cell_at(8, 0, 8)] = 9;
    PERSIST(e, EDITS(e, undo, edit, 0));
    settle(e);
    assert_same_sheets(e->world, before);
    assert_int_equal(info_of(e, edit).skipped_cells, 2);
    static const int expected[EDIT_EVENT_KINDS] = {4, 2, 0, 0, 2, 1, 2, 4, 4};
    assert_memory_equal(e->told, expected, sizeof expected);
}

static void fail_each_in_turn(fault kind) {
    sheet *start = sheet_make(), *before = sheet_make(), *after = sheet_make();
    editor *e = editor_open((rig_options){0});
    prepare_world(e, start, after);
    bool struck = true;
    e->context = &struck;
    int nth = 0;
    while (struck) {
        *make_unlit(e)->world = *before = *start;
        memset(e->told, 0, sizeof e->told);
        struck = false;
        nth++;
        ledger_fail(&e->r.book, kind == ONE_CALLBACK ? 0 : nth, kind == ALLOCATIONS_FROM);
        e->fail_at = kind == ONE_CALLBACK ? e->callbacks + nth : 0;
        edit_and_undo(e, before, after);
    }
    // No failure went unreported, which would have ended the loop too.
    assert_true(nth > 50 && e->r.book.refusals == 0 && (!e->fail_at || e->callbacks < e->fail_at));
    editor_close(e);
    free(start);
    free(before);
    free(after);
}

static void each_allocation_fails(void **state) {
    (void)state;
    fail_each_in_turn(ONE_ALLOCATION);
}

static void allocations_go_on_failing(void **state) {
    (void)state;
    fail_each_in_turn(ALLOCATIONS_FROM);
}

static void each_callback_fails(void **state) {
    (void)state;
    fail_each_in_turn(ONE_CALLBACK);
}

// A chunk that a failure has left half written is lit as it is, and undone, even after a swap.
static void tear_each_in_turn(editor *e, const sheet *before, fault kind) {
    const wick_handle contents = build(e);
    wick_status status = WICK_NO_MEMORY;
    for (int nth = 1; status != WICK_OK; nth++) {
        live_settle(&e->host);
        const wick_handle edit = flush_buffer(e, contents, 0);
        ledger_fail(&e->r.book, kind == ONE_CALLBACK ? 0 : nth, true);
        e->fail_at = kind == ONE_CALLBACK ? e->callbacks + nth : 0;
        status = e->edits.sync(e->r.wick.engine, edit, NULL);
        ledger_fail(&e->r.book, 0, false);
        e->fail_at = 0;
        if (nth % 2)
            editor_swap(e);
        assert_ok(EDITS(e, cancel, edit));
        live_settle(&e->host);
        live_check(&e->host);
        assert_ok(EDITS(e, undo, edit, 0));
        assert_ok(EDITS(e, sync, edit));
        assert_ok(EDITS(e, release_edit, edit));
        assert_same_sheets(e->world, before);
    }
}

static void a_torn_chunk_is_lit_and_undone(void **state) {
    (void)state;
    sheet *before = sheet_make(), *after = sheet_make();
    editor *e = editor_open((rig_options){0});
    prepare_world(e, before, after);
    tear_each_in_turn(e, before, ALLOCATIONS_FROM);
    tear_each_in_turn(e, before, ONE_CALLBACK);
    editor_close(e);
    free(before);
    free(after);
}

static void a_failed_swap_loses_nothing(void **state) {
    (void)state;
    editor *e = make_unlit(editor_open((rig_options){0}));
    sheet *before = sheet_make(), *after = sheet_make();
    prepare_world(e, before, after);
    const wick_handle edit = flush_buffer(e, build(e), 0);
    settle(e);
    wick_status status = WICK_NO_MEMORY;
    for (int nth = 1; status == WICK_NO_MEMORY; nth++) {
        ledger_fail(&e->r.book, nth, false);
        status = wick_swap(&e->r.wick, rig_path("WICK_MODULE"), NULL);
        assert_int_equal(status, e->r.book.refusals ? WICK_NO_MEMORY : WICK_OK);
    }
    ledger_fail(&e->r.book, 0, false);
    assert_ok(WORLDS(e, load_chunk, 1, 0, 0, 0));
    assert_ok(EDITS(e, sync, edit));
    assert_same_sheets(e->world, after);
    free(before);
    free(after);
    editor_close(e);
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
    editor *e = make_unlit(editor_open((rig_options){0}));
    e->supplier.view_blocks = view_past_palette;
    editor_resupply(e);
    const wick_box boxes[] = {slab, slab, {1, 1, 1, 1, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        const wick_handle edit = flush_fill(e, boxes[i], TOY_ORE, i ? 0 : WICK_EDIT_NO_UNDO);
        assert_refused(EDITS(e, sync, edit), WICK_BAD_VIEW, "has index 2 in a palette of 2");
        assert_ok(EDITS(e, cancel, edit));
    }
    assert_int_equal(e->section_writes + e->cell_writes, 0);
    editor_close(e);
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
