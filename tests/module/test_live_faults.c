// A live world under failing allocations, failing callbacks and bad arguments.

#include "support/check.h"
#include "support/live_host.h"

// What a host does about WICK_NO_MEMORY: it tries again once there is some.
#define PERSIST(call)                                                                              \
    for (wick_status status_; (status_ = (call)) != WICK_OK; ledger_fail(&t->r.book, 0, false)) {  \
        assert_int_equal(status_, WICK_NO_MEMORY);                                                 \
        refused = true;                                                                            \
    }

static wick_status settle(live_rig *t) {
    const wick_tick tick = {.size = sizeof tick, .flags = WICK_TICK_WAIT};
    wick_status status = t->host.api.tick(ON_WORLD(t), &tick, NULL, NULL);
    while (status == WICK_OK && live_poll(&t->host, 16, &status) > 0)
        continue;
    return status;
}

static wick_status set(live_rig *t, int32_t x, int32_t y, int32_t z, uint32_t state) {
    model_set(&t->host.blocks, x, y, z, state);
    return t->host.api.block_changed(ON_WORLD(t), x, y, z, NULL);
}

// Returns whether an allocation was refused on the way.
static bool play(live_rig *t) {
    bool refused = false;
    wick_handle lamp;
    wick_light_packet packet = {.size = sizeof packet};
    PERSIST(set(t, 15, 9, 8, TOY_LOW_SLAB))
    for (int32_t x = 0; x < 2; x++) {
        t->host.blocks.present[x] = true;
        PERSIST(t->host.api.load_chunk(ON_WORLD(t), x, 0, 0, 0, NULL))
    }
    PERSIST(settle(t))
    PERSIST(set(t, 16, 14, 8, TOY_LAMP))
    PERSIST(t->r.light.add_light(ON_WORLD(t), 2, 9, 2, 9, &lamp, NULL))
    t->host.blocks.extra[model_index(&t->host.blocks, 2, 9, 2)] = 9;
    PERSIST(t->host.api.tick(ON_WORLD(t), NULL, NULL, NULL))
    PERSIST(set(t, 3, 7, 3, toy_plain(3, 4)))
    PERSIST(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), NULL))
    PERSIST(settle(t))
    PERSIST(t->r.light.get_packet(ON_WORLD(t), 0, 0, 0, &packet, NULL))
    return refused || t->r.book.refusals > 0;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    for (int lasting = 0; lasting < 2; lasting++) {
        int nth = 1;
        for (bool refused = true; refused; nth++) {
            live_rig *t = live_rig_open(2, 1, 16, (rig_options){0});
            ledger_fail(&t->r.book, nth, lasting);
            refused = play(t);
            ledger_fail(&t->r.book, 0, false);
            live_check(&t->host);
            live_rig_close(t);
        }
        assert_true(nth > 40);
    }
}

static struct {
    wick_supplier honest;
    wick_status status; // for chunk 0, 0
    live_rig *call_back;
} trouble;

static wick_status troubled_acquire(void *context, int32_t x, int32_t z, uint32_t access,
                                    void **chunk) {
    live_rig *t = trouble.call_back;
    if (t) {
        assert_refused(t->host.api.tick(ON_WORLD(t), NULL, NULL, &error), WICK_BUSY, "a supplier");
        assert_refused(t->host.api.destroy_world(ON_WORLD(t), &error), WICK_BUSY, "a supplier");
        assert_refused(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), &error), WICK_BUSY,
                       "a supplier");
        assert_ok(t->host.api.block_changed(ON_WORLD(t), 0, 0, 0, &error));
        trouble.call_back = NULL;
    }
    return x == 0 && trouble.status ? trouble.status
                                    : trouble.honest.acquire(context, x, z, access, chunk);
}

static live_rig *troubled_rig(void) {
    live_rig *t = live_rig_open(6, 1, 16, (rig_options){0});
    wick_supplier supplier = trouble.honest = model_supplier(&t->host.blocks);
    supplier.acquire = troubled_acquire;
    assert_ok(t->host.api.set_supplier(ON_WORLD(t), &supplier, &error));
    live_load_all(&t->host);
    return t;
}

static void a_chunk_that_cannot_be_read_holds_up_only_its_neighbours(void **state) {
    (void)state;
    live_rig *t = troubled_rig();
    for (int32_t x = 0; x < 2; x++)
        assert_ok(t->host.api.set_priority(ON_WORLD(t), x, 0, WICK_MAX_PRIORITY, &error));
    trouble.status = WICK_ABSENT;
    assert_refused(t->host.api.tick(ON_WORLD(t), NULL, NULL, &error), WICK_HOST_FAILED,
                   "chunk 0, 0 is loaded, but the supplier lacks it");
    for (int32_t x = 2; x < 6; x++)
        assert_true(live_flags(&t->host, x, 0) & WICK_CHUNK_LIT);
    trouble.status = WICK_SYSTEM;
    wick_tick_report report = {.size = sizeof report};
    for (int i = 0; i < 4; i++)
        assert_refused(t->host.api.tick(ON_WORLD(t), NULL, &report, &error), WICK_HOST_FAILED,
                       "acquire failed");
    assert_int_equal(report.pending, 2);
    trouble.status = WICK_OK;
    live_settle(&t->host);
    live_check(&t->host);
    live_rig_close(t);
}

static void a_callback_may_report_changes_but_not_use_the_world(void **state) {
    (void)state;
    live_rig *t = trouble.call_back = troubled_rig();
    assert_int_equal(live_tick(&t->host, 0).pending, 1);
    assert_null(trouble.call_back);
    live_rig_close(t);
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    live_rig *t = live_rig_open(2, 1, 16, (rig_options){0});
    const wick_world_api *api = &t->host.api;
    const wick_block_change changes[] = {{.x = 1}, {.x = 17}, {.x = 2, .y = 16}};
    assert_refused(api->blocks_changed(ON_WORLD(t), changes, 3, sizeof *changes, &error),
                   WICK_INVALID,
                   "the block at 2, 16, 0: section 1 lies outside the world, whose y is 0 to 15");
    assert_refused(api->blocks_changed(ON_WORLD(t), changes, 1, 8, &error), WICK_INVALID, "stride");
    assert_refused(api->section_changed(ON_WORLD(t), 0, -1, 0, &error), WICK_INVALID, "section -1");
    assert_refused(api->chunk_changed(ON_WORLD(t), 0, INT32_MAX, &error), WICK_INVALID, "outside");
    assert_refused(api->load_chunk(ON_WORLD(t), 2, 0, 0, 0, &error), WICK_INVALID, "outside");
    assert_refused(api->load_chunk(ON_WORLD(t), 0, 0, 2, 0, &error), WICK_UNSUPPORTED, "flags");
    assert_refused(api->load_chunk(ON_WORLD(t), 0, 0, 0, 8, &error), WICK_INVALID, "priority is 8");
    assert_refused(api->set_priority(ON_WORLD(t), 0, 0, 1, &error), WICK_ABSENT, "not loaded");
    assert_refused(api->tick(ON_WORLD(t), NULL, &(wick_tick_report){0}, &error), WICK_INVALID,
                   "size 0");
    assert_refused(api->tick(t->r.wick.engine, 0, NULL, NULL, &error), WICK_STALE_HANDLE, "world");
    uint32_t count;
    assert_refused(api->poll_events(ON_WORLD(t), NULL, 4, sizeof(wick_event), &count, &error),
                   WICK_INVALID, "NULL");
    assert_int_equal(live_tick(&t->host, 0).units + live_poll(&t->host, 8, NULL), 0);
    live_load(&t->host, 0, 0, 0);
    assert_refused(api->exclude_chunk(ON_WORLD(t), 0, 0, &error), WICK_INVALID, "is loaded");

    const wick_supplier supplier = model_supplier(&t->host.blocks);
    wick_world_options options = {.size = sizeof options,
                                  .flags = WICK_WORLD_BOUNDED | WICK_WORLD_UNLIT,
                                  .height = 16,
                                  .supplier = &supplier,
                                  .min_chunk_x = 1};
    wick_engine *engine = t->r.wick.engine;
    wick_handle unlit;
    assert_refused(api->create_world(engine, &options, &unlit, &error), WICK_INVALID,
                   "hold no chunk");
    options.min_chunk_x = 0;
    options.area_chunks = WICK_MAX_AREA_CHUNKS + 1;
    assert_refused(api->create_world(engine, &options, &unlit, &error), WICK_LIMIT, "1025");
    options.area_chunks = 0;
    assert_ok(api->create_world(engine, &options, &unlit, &error));
    assert_ok(api->load_chunk(engine, unlit, 0, 0, 0, 0, &error));
    assert_ok(api->block_changed(engine, unlit, 0, 0, 0, &error));
    assert_refused(t->r.light.get_level(engine, unlit, 0, 0, 0, 0, &count, &error), WICK_INVALID,
                   "UNLIT");
    assert_ok(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), &error));
    assert_ok(api->tick(t->r.wick.engine, unlit, NULL, NULL, &error));
    assert_int_equal(t->host.blocks.acquires, 0);
    live_rig_close(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_chunk_that_cannot_be_read_holds_up_only_its_neighbours),
        cmocka_unit_test(a_callback_may_report_changes_but_not_use_the_world),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
