// Edits under load: long queues, hosts that do not poll or that report their own writes, and the
// cap on cells. These count work and bytes.

#include "edit/fixture.h"

#define FLOOR ((wick_box){LOW, 3, LOW, HIGH, 3, HIGH})

static wick_handle flush_cell(test_world *w, int32_t x, int32_t z, uint32_t state) {
    return flush_fill(w, (wick_box){x, 3, z, x, 3, z}, state, 0);
}

// An edit that is scanned asks for its chunk, so the requests for chunks count the scans.
static void a_sync_scans_only_what_comes_before_it(void **state) {
    test_world *w = *state;
    enum { QUEUED = 5000 };
    world_unload(w, 1, 1);
    world_unload(w, 1, 0);
    for (int i = 0; i < QUEUED; i++)
        flush_fill(w, (wick_box){16, 3, i % 2 ? 0 : 16, 16, 3, 16}, TOY_ORE, 0);
    flush_fill(w, (wick_box){-1, 3, -1, 1, 3, 1}, TOY_WATER, 0);
    const wick_handle edit = flush_cell(w, 0, 0, TOY_GLASS);
    flush_fill(w, FLOOR, TOY_STONE, 0);
    const long allocations = faults.calls[AT_ALLOCATE];
    assert_ok(EDITS(w, sync, edit));
    assert_in_range(faults.calls[AT_ALLOCATE] - allocations, 1, 50);
    world_poll_all(w);
    assert_int_equal(TALLY(w, WICK_EVENT_EDIT_WANTS_CHUNK).count, 0);
    // Nor does a tick take more requests than its budget allows.
    assert_in_range(world_tick(w, 1).waiting, 1, QUEUED / 4);
    assert_int_equal(model_get(&w->blocks, 0, 3, 0), TOY_GLASS);
    assert_int_equal(model_get(&w->blocks, 1, 3, 1), TOY_WATER);
    world_settle(w);
    assert_int_equal(TALLY(w, WICK_EVENT_EDIT_WANTS_CHUNK).count, QUEUED * 3 / 2 + 2);
}

// Syncs take requests out of turn. Each cell must still end as the last edit over it left it.
static void syncs_keep_the_order_of_the_calls(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = world_new((model){.width = 9, .depth = 9, .height = 16}, true, true);
        world_attach(w, host_open((host_options){0}));
        world_load_all(w);
        uint32_t expected[9][9] = {0};
        wick_handle edits[150];
        for (uint32_t i = 0; i < COUNT_OF(edits); i++) {
            const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
            const int reach = rng_chance(&rng, 20) ? 9 : rng_between(&rng, 1, 3);
            const int first_x = rng_below(&rng, 10 - reach), first_z = rng_below(&rng, 10 - reach);
            for (int left = rng_between(&rng, 1, 4); left > 0; left--) {
                const int x = first_x + rng_below(&rng, reach),
                          z = first_z + rng_below(&rng, reach);
                assert_ok(
                    EDITS(w, set_block, contents, x * 16, 12, z * 16, expected[z][x] = i + 1));
            }
            edits[i] = flush_buffer(w, contents, 0);
            if (rng_chance(&rng, 15))
                assert_ok(EDITS(w, sync, edits[rng_below(&rng, (int)i + 1)]));
            if (rng_chance(&rng, 2))
                host_swap(w->host);
        }
        world_settle(w);
        for (int i = 0; i < 81; i++)
            assert_int_equal(model_get(&w->blocks, i % 9 * 16, 12, i / 9 * 16),
                             expected[i / 9][i % 9]);
        world_close(w);
    }
}

static void a_sync_heeds_requests_that_no_tick_has_taken(void **state) {
    test_world *w = *state;
    const wick_handle cancelled = flush_fill(w, FLOOR, TOY_ORE, 0);
    const wick_handle undone = flush_fill(w, (wick_box){LOW, 4, LOW, HIGH, 4, HIGH}, TOY_ORE, 0);
    const wick_handle edit = flush_cell(w, HIGH, HIGH, TOY_GLASS);
    world_tick(w, 1);
    assert_ok(EDITS(w, cancel, cancelled));
    assert_ok(EDITS(w, undo, undone, 0));
    assert_ok(EDITS(w, sync, edit));
    assert_int_equal(model_get(&w->blocks, HIGH - 1, 3, HIGH), TOY_AIR);
    assert_int_equal(model_get(&w->blocks, HIGH, 4, HIGH), TOY_AIR);
}

static void keep_heights(test_world *w, const wick_event *event) {
    if (event->kind == WICK_EVENT_HEIGHTMAP)
        ((int32_t *)w->context)[event->detail] = *(const int32_t *)event->data;
}

static void unpolled_heightmaps_do_not_pile_up(void **state) {
    test_world *w = *state;
    enum { FIRST = 1000, MORE = 3000 };
    w->supplier.heightmaps = WICK_BLOCK_HEIGHTMAP(0) | WICK_BLOCK_HEIGHTMAP(1);
    world_update_supplier(w);
    const wick_handle contents = make_buffer(w, WICK_TRACK_AUTO);
    long long before = 0;
    for (int i = 0; i < FIRST + MORE; i++) {
        assert_ok(EDITS(w, set_block, contents, 0, 3, 0, i % 2 ? TOY_GLASS : TOY_ORE));
        if (i == FIRST + MORE - 1)
            assert_ok(EDITS(w, set_block, contents, 0, 9, 0, TOY_GLASS));
        assert_ok(EDITS(w, flush, w->handle, contents, 0, NULL));
        if (i % 100 == 99)
            world_tick(w, 0);
        before = i == FIRST - 1 ? w->host->live_bytes : before;
    }
    // What is left is the three small events that each edit promises.
    assert_in_range((w->host->live_bytes - before) / MORE, 0, 300);
    int32_t heights[2] = {0};
    w->listen = keep_heights;
    w->context = heights;
    world_settle(w);
    assert_true(heights[0] == 10 && heights[1] == 0);
    assert_int_equal(TALLY(w, WICK_EVENT_EDIT_LIT).count, FIRST + MORE);
    // A host that has caught up gets every one again.
    const int count = TALLY(w, WICK_EVENT_HEIGHTMAP).count;
    flush_cell(w, 0, 0, TOY_ORE);
    flush_cell(w, 0, 0, TOY_AIR);
    world_settle(w);
    assert_int_equal(TALLY(w, WICK_EVENT_HEIGHTMAP).count, count + 4);
}

// The supplier as it was, and how the host's usual code reports a write to chunk 0, 0.
static struct {
    wick_supplier plain;
    enum { SILENT, BY_CELL, BY_BATCH, WITH_SIDE_EFFECT } style;
} usual;

static wick_status write_and_report(void *context, void *chunk, int32_t section_y,
                                    const uint16_t *cells, const uint32_t *states, uint32_t count) {
    test_world *w = context;
    wick_error error;
    wick_status status = usual.plain.write_cells(context, chunk, section_y, cells, states, count);
    for (uint32_t i = 0; i < count && status == WICK_OK && usual.style != SILENT; i++) {
        const wick_block_change at = {cells[i] & 15, section_y * 16 + (cells[i] >> 8),
                                      .z = cells[i] >> 4 & 15};
        status = usual.style == BY_BATCH ? WORLD_CALL(w, worlds.blocks_changed, &at, 1, sizeof at)
                                         : WORLD_CALL(w, worlds.block_changed, at.x, at.y, at.z);
    }
    if (usual.style == WITH_SIDE_EFFECT) {
        model_set(&w->blocks, 8, 20, 8, TOY_LAMP);
        status = WORLD_CALL(w, worlds.block_changed, 8, 20, 8);
    }
    return status;
}

// Writes the edit in a second engine, made from `start`, and returns that engine's state.
static byte_buffer state_after_sync(test_world *w, byte_buffer start, wick_handle edit) {
    wick_engine *first = w->host->loader.engine, *second;
    block_array *before = memcpy(array_new(), world_contents(w), sizeof *before);
    assert_ok(host_import(w->host, start, &second, &error));
    w->host->loader.engine = second;
    assert_ok(EDITS(w, sync, edit));
    const byte_buffer after = host_export(w->host);
    w->host->loader.engine = first;
    assert_ok(w->host->loader.core.destroy_engine(second, &error));
    set_world_contents(w, before);
    free(before);
    return after;
}

// An engine's state has the count of changed cells that light is still to look into.
static void reports_of_an_edits_own_writes_are_not_counted(void **state) {
    test_world *w = *state;
    usual.plain = w->supplier;
    w->supplier.write_cells = write_and_report;
    world_update_supplier(w);
    const wick_handle edit = flush_fill(w, (wick_box){4, 3, 4, 6, 3, 6}, TOY_STONE, 0);
    const byte_buffer start = host_export(w->host);
    usual.style = SILENT;
    const byte_buffer silent = state_after_sync(w, start, edit);
    for (usual.style = BY_CELL; usual.style <= WITH_SIDE_EFFECT; usual.style++) {
        const byte_buffer after = state_after_sync(w, start, edit);
        assert_int_equal(after.length == silent.length &&
                             !memcmp(after.bytes, silent.bytes, after.length),
                         usual.style != WITH_SIDE_EFFECT);
        free(after.bytes);
    }
    usual.style = WITH_SIDE_EFFECT;
    world_settle(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 8, 21, 8), 14);
    world_check_light(w);
    free(start.bytes);
    free(silent.bytes);
}

static void ticks_keep_to_the_cap_on_cells(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers < 2; workers++) {
        test_world *w = open_editable((host_options){.workers = workers});
        w->supplier.flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
        world_update_supplier(w);
        world_settle(w);
        const wick_tick limits = {sizeof limits, WICK_TICK_WAIT, .edit_cells = 3 * 256 + 255};
        const wick_handle edit = flush_fill(w, FLOOR, TOY_LAMP, 0);
        for (uint32_t done = 3; done <= CHUNKS; done += 3) {
            assert_ok(WORLD_CALL(w, worlds.tick, &limits, NULL));
            assert_int_equal(info_of(w, edit).chunks_done, done);
            // Light is not held back.
            world_poll_all(w);
            world_check_light(w);
        }
        world_close(w);
    }
}

static void a_chunk_above_the_cap_gets_a_tick_to_itself(void **state) {
    test_world *w = *state;
    const wick_tick limits = {.size = sizeof limits, .edit_cells = 100};
    const wick_handle small = flush_cell(w, HIGH, HIGH, TOY_GLASS);
    const wick_handle large = flush_fill(w, (wick_box){0, 0, 0, 15, 20, 15}, TOY_ORE, 0);
    assert_ok(WORLD_CALL(w, worlds.tick, &limits, NULL));
    assert_true(info_of(w, small).chunks_done == 1 && info_of(w, large).chunks_done == 0);
    const wick_handle next = flush_cell(w, HIGH, HIGH, TOY_ORE);
    assert_ok(WORLD_CALL(w, worlds.tick, &limits, NULL));
    assert_true(info_of(w, next).chunks_done == 0 && info_of(w, large).chunks_done == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_WORLD(a_sync_scans_only_what_comes_before_it),
        cmocka_unit_test(syncs_keep_the_order_of_the_calls),
        WITH_WORLD(a_sync_heeds_requests_that_no_tick_has_taken),
        WITH_WORLD(unpolled_heightmaps_do_not_pile_up),
        WITH_WORLD(reports_of_an_edits_own_writes_are_not_counted),
        cmocka_unit_test(ticks_keep_to_the_cap_on_cells),
        WITH_WORLD(a_chunk_above_the_cap_gets_a_tick_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
