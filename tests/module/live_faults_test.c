// A live world under failing allocations, failing callbacks and bad arguments.

#include "support/world.h"

// Between them, these calls allocate in every part of a live world.
static void exercise(test_world *w) {
    wick_handle dynamic;
    wick_light_packet packet = {.size = sizeof packet};
    model_set(&w->blocks, 15, 9, 8, TOY_LOW_SLAB);
    assert_recovers(WORLD_CALL(w, worlds.block_changed, 15, 9, 8));
    for (int32_t x = 0; x < 2; x++) {
        w->blocks.present[x] = true;
        assert_recovers(WORLD_CALL(w, worlds.load_chunk, x, 0, 0, 0));
    }
    assert_recovers(world_try_settle(w, &error));
    model_set(&w->blocks, 16, 14, 8, TOY_LAMP);
    assert_recovers(WORLD_CALL(w, worlds.block_changed, 16, 14, 8));
    assert_recovers(WORLD_CALL(w, light.add_light, 2, 9, 2, 9, &dynamic));
    w->blocks.dynamic_light[model_index(&w->blocks, 2, 9, 2)] = 9;
    assert_recovers(WORLD_CALL(w, worlds.tick, NULL, NULL));
    model_set(&w->blocks, 3, 7, 3, toy_plain(3, 4));
    assert_recovers(WORLD_CALL(w, worlds.block_changed, 3, 7, 3));
    assert_recovers(host_try_swap(w->host, &error));
    assert_recovers(world_try_settle(w, &error));
    assert_recovers(WORLD_CALL(w, light.get_packet, 0, 0, 0, &packet));
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    for (int lasting = 0; lasting < 2; lasting++) {
        int nth = 1;
        for (bool refused = true; refused; nth++) {
            test_world *w = world_open(2, 1, 16, (host_options){0});
            fail_allocation(nth, lasting);
            exercise(w);
            refused = faults.injected > 0;
            stop_faults();
            world_check_light(w);
            world_close(w);
        }
        assert_true(nth > 40);
    }
}

static wick_status first_chunk_status;

static wick_status acquire_but_the_first(void *context, int32_t x, int32_t z, uint32_t access,
                                         void **chunk) {
    return x == 0 && first_chunk_status
               ? first_chunk_status
               : model_supplier(context).acquire(context, x, z, access, chunk);
}

static test_world *open_with_acquire(__typeof__(acquire_but_the_first) *acquire) {
    test_world *w = world_open(6, 1, 16, (host_options){0});
    w->supplier.view_light = NULL;
    w->supplier.acquire = acquire;
    world_update_supplier(w);
    world_load_all(w);
    return w;
}

static void a_chunk_that_cannot_be_read_holds_up_no_other(void **state) {
    (void)state;
    test_world *w = open_with_acquire(acquire_but_the_first);
    for (int32_t x = 0; x < 2; x++)
        assert_ok(WORLD_CALL(w, worlds.set_priority, x, 0, WICK_MAX_PRIORITY));
    first_chunk_status = WICK_ABSENT;
    assert_refused(WORLD_CALL(w, worlds.tick, NULL, NULL), WICK_HOST_FAILED,
                   "chunk 0, 0 is loaded, but the supplier lacks it");
    for (int32_t x = 1; x < 6; x++)
        assert_true(world_chunk_flags(w, x, 0) & WICK_CHUNK_LIT);
    first_chunk_status = WICK_SYSTEM;
    wick_tick_report report = {.size = sizeof report};
    const wick_tick numbered = {.size = sizeof numbered, .number = 7};
    for (int i = 0; i < 4; i++)
        assert_refused(WORLD_CALL(w, worlds.tick, &numbered, &report), WICK_HOST_FAILED,
                       "acquire failed");
    assert_int_equal(report.pending, 1);
    assert_int_equal(world_chunk_flags(w, 1, 0), WICK_CHUNK_LOADED | WICK_CHUNK_LIT);

    // A tick that has failed can be tried again with its number.
    first_chunk_status = WICK_OK;
    assert_ok(WORLD_CALL(w, worlds.tick, &numbered, &report));
    assert_true(!report.repeated && report.pending == 0);
    world_settle(w);
    world_check_light(w);
    world_close(w);
}

// Only the first acquire calls back.
static wick_status acquire_and_call_back(void *context, int32_t x, int32_t z, uint32_t access,
                                         void **chunk) {
    test_world *w = context;
    if (w->blocks.acquires == 0) {
        assert_refused(WORLD_CALL(w, worlds.tick, NULL, NULL), WICK_BUSY, "a supplier");
        assert_refused(WORLD_CALL(w, worlds.destroy_world), WICK_BUSY, "a supplier");
        assert_refused(host_try_swap(w->host, &error), WICK_BUSY, "a supplier");
        assert_ok(WORLD_CALL(w, worlds.block_changed, 0, 0, 0));
    }
    return model_supplier(context).acquire(context, x, z, access, chunk);
}

static void a_callback_may_report_changes_but_not_use_the_world(void **state) {
    (void)state;
    test_world *w = open_with_acquire(acquire_and_call_back);
    assert_int_equal(world_tick(w, 0).pending, 1);
    assert_true(w->blocks.acquires > 0);
    world_close(w);
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    test_world *w = world_open(2, 1, 16, (host_options){0});
    const wick_block_change changes[] = {{.x = 1}, {.x = 17}, {.x = 2, .y = 16}};
    assert_refused(WORLD_CALL(w, worlds.blocks_changed, changes, 3, sizeof *changes), WICK_INVALID,
                   "the block at 2, 16, 0: section 1 lies outside the world, whose y is 0 to 15");
    assert_refused(WORLD_CALL(w, worlds.blocks_changed, changes, 1, 8), WICK_INVALID, "stride");
    assert_refused(WORLD_CALL(w, worlds.section_changed, 0, -1, 0), WICK_INVALID, "section -1");
    assert_refused(WORLD_CALL(w, worlds.chunk_changed, 0, INT32_MAX), WICK_INVALID, "outside");
    assert_refused(WORLD_CALL(w, worlds.load_chunk, 2, 0, 0, 0), WICK_INVALID, "outside");
    assert_refused(WORLD_CALL(w, worlds.load_chunk, 0, 0, 2, 0), WICK_UNSUPPORTED, "flags");
    assert_refused(WORLD_CALL(w, worlds.load_chunk, 0, 0, 0, 8), WICK_INVALID, "priority is 8");
    assert_refused(WORLD_CALL(w, worlds.set_priority, 0, 0, 1), WICK_ABSENT, "not loaded");
    assert_refused(WORLD_CALL(w, worlds.tick, NULL, &(wick_tick_report){0}), WICK_INVALID,
                   "size 0");
    assert_refused(CALL(w->host, worlds.tick, 0, NULL, NULL), WICK_STALE_HANDLE, "world");
    uint32_t count;
    assert_refused(WORLD_CALL(w, worlds.poll_events, NULL, 4, sizeof(wick_event), &count),
                   WICK_INVALID, "NULL");
    assert_int_equal(world_tick(w, 0).units + world_poll(w, 8), 0);
    world_load(w, 0, 0, 0);
    assert_refused(WORLD_CALL(w, worlds.exclude_chunk, 0, 0), WICK_INVALID, "is loaded");

    const wick_supplier supplier = model_supplier(&w->blocks);
    wick_world_options options = {.size = sizeof options,
                                  .flags = WICK_WORLD_BOUNDED | WICK_WORLD_UNLIT,
                                  .height = 16,
                                  .supplier = &supplier,
                                  .min_chunk_x = 1};
    wick_handle unlit;
    assert_refused(CALL(w->host, worlds.create_world, &options, &unlit), WICK_INVALID,
                   "hold no chunk");
    options.min_chunk_x = 0;
    options.area_chunks = WICK_MAX_AREA_CHUNKS + 1;
    assert_refused(CALL(w->host, worlds.create_world, &options, &unlit), WICK_LIMIT, "1025");
    options.area_chunks = 0;
    assert_ok(CALL(w->host, worlds.create_world, &options, &unlit));
    assert_ok(CALL(w->host, worlds.load_chunk, unlit, 0, 0, 0, 0));
    assert_ok(CALL(w->host, worlds.block_changed, unlit, 0, 0, 0));
    assert_refused(CALL(w->host, light.get_level, unlit, 0, 0, 0, 0, &count), WICK_INVALID,
                   "UNLIT");
    host_swap(w->host);
    assert_ok(CALL(w->host, worlds.tick, unlit, NULL, NULL));
    assert_int_equal(w->blocks.acquires, 0);
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_chunk_that_cannot_be_read_holds_up_no_other),
        cmocka_unit_test(a_callback_may_report_changes_but_not_use_the_world),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
