// tick_worlds and worlds_with_events.

#include <pthread.h>
#include <sched.h>

#include "fleet.h"
#include "support/deferred_executor.h"

_Static_assert(offsetof(wick_world_api, tick_worlds) == 15 * sizeof(void *) &&
                   offsetof(wick_world_api, worlds_with_events) == 16 * sizeof(void *) &&
                   offsetof(wick_world_api, include_chunk) == 17 * sizeof(void *),
               "the calls of 1.1");
_Static_assert(offsetof(wick_worlds_report, nanoseconds) == 8 &&
                   offsetof(wick_worlds_report, units) == 16 &&
                   offsetof(wick_worlds_report, ticked_worlds) == 24 &&
                   offsetof(wick_worlds_report, pending_worlds) == 28 &&
                   offsetof(wick_worlds_report, failed_world) == 32,
               "the report of 1.1");

static wick_worlds_report tick_all(const fleet *all, const wick_tick *limits) {
    wick_worlds_report report = {.size = sizeof report};
    assert_ok(CALL(all->host, worlds.tick_worlds, limits, &report));
    return report;
}

static void settle_all(const fleet *all) {
    assert_int_equal(tick_all(all, SIZED(wick_tick, .flags = WICK_TICK_WAIT)).pending_worlds, 0);
}

// Polls the worlds that the engine names, and returns how many there were.
static int poll_named(const fleet *all) {
    int polled = 0;
    wick_handle handles[3];
    for (uint32_t count = 1; count > 0; polled += (int)count) {
        assert_ok(CALL(all->host, worlds.worlds_with_events, handles, COUNT_OF(handles), &count));
        for (uint32_t k = 0; k < count; k++)
            for (int i = 0; i < all->count; i++)
                if (all->worlds[i]->handle == handles[k])
                    world_poll_all(all->worlds[i]);
    }
    return polled;
}

static void check_all(const fleet *all) {
    poll_named(all);
    for (int i = 0; i < all->count; i++)
        world_check_light(all->worlds[i]);
}

static void idle_worlds_cost_nothing(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, 60, 1, 0);
    settle_all(&all);
    const uint64_t ticks = stats_of(all.worlds[0]).ticks;
    world_chunk_flags(all.worlds[1], 0, 0);
    assert_int_equal(tick_all(&all, NULL).ticked_worlds, 0);
    assert_int_equal(poll_named(&all), 0);
    toggle_torch(all.worlds[7]);
    toggle_torch(all.worlds[41]);
    const wick_worlds_report report = tick_all(&all, NULL);
    assert_int_equal(report.ticked_worlds, 2);
    assert_int_equal(report.pending_worlds, 0);
    assert_int_equal(poll_named(&all), 2);
    assert_int_equal(world_level(all.worlds[41], WICK_BLOCK_LIGHT, 8, 2, 8), 14);
    assert_int_equal(stats_of(all.worlds[0]).ticks, ticks);
    assert_int_equal(stats_of(all.worlds[7]).ticks, ticks + 1);
    fleet_close(&all);
}

static void worlds_take_turns_within_the_budget(void **state) {
    (void)state;
    enum { WORLDS = 60, FIT = 10 };
    const wick_tick budgets[] = {
        {sizeof *budgets, .units = FIT},
        {sizeof *budgets, .nanoseconds = (uint64_t)FIT * READ_NANOSECONDS}};
    for (size_t kind = 0; kind < COUNT_OF(budgets); kind++) {
        fleet all = fleet_open((host_options){0});
        fleet_add(&all, WORLDS / 2, 1, 0);
        fleet_add(&all, WORLDS / 2, 1, WICK_SUPPLIER_CONCURRENT);
        settle_all(&all);
        const uint64_t before = stats_of(all.worlds[0]).ticks;
        for (int tick = 0; tick < 3 * WORLDS / FIT; tick++) {
            for (int i = 0; i < WORLDS; i++)
                toggle_torch(all.worlds[i]);
            const wick_worlds_report report = tick_all(&all, &budgets[kind]);
            assert_in_range(report.nanoseconds, 1, (FIT + 2) * READ_NANOSECONDS);
            assert_in_range(report.pending_worlds, WORLDS - report.ticked_worlds, WORLDS);
        }
        for (int i = 0; i < WORLDS; i++)
            assert_in_range(stats_of(all.worlds[i]).ticks - before, 2, 3);
        fleet_close(&all);
    }
}

static void a_busy_world_gets_all_that_the_others_leave(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, 1, 6, 0);
    fleet_add(&all, 4, 1, 0);
    for (int i = 0; i < all.count; i++)
        toggle_torches(all.worlds[i]);
    const wick_worlds_report report = tick_all(&all, SIZED(wick_tick, .units = 20));
    assert_int_equal(report.units, 20);
    assert_int_equal(report.pending_worlds, 1);
    assert_true(stats_of(all.worlds[0]).pending > 0);
    fleet_close(&all);
}

static void one_failure_holds_up_no_other_world(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, 5, 1, 0);
    settle_all(&all);
    for (int i = 0; i < all.count; i++)
        toggle_torch(all.worlds[i]);
    all.worlds[1]->blocks.present[0] = false;
    wick_worlds_report report = {.size = sizeof report};
    assert_refused(CALL(all.host, worlds.tick_worlds, NULL, &report), WICK_HOST_FAILED,
                   "the supplier lacks it");
    assert_int_equal(report.failed_world, all.worlds[1]->handle);
    assert_int_equal(report.pending_worlds, 1);
    all.worlds[1]->blocks.present[0] = true;
    settle_all(&all);
    check_all(&all);
    fleet_close(&all);
}

static void every_source_of_work_is_seen_and_survives_a_swap(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, 4, 1, 0);
    test_world *edited = all.worlds[0];
    edited->supplier = world_supplier(edited, true, true);
    world_update_supplier(edited);
    for (int swap = 0; swap < 2; swap++) {
        tick_all(&all, SIZED(wick_tick, .number = 7));
        settle_all(&all);
        wick_handle buffer, lamp;
        assert_ok(CALL(all.host, edits.create_buffer, NULL, &buffer));
        assert_ok(CALL(all.host, edits.set_block, buffer, 3, 3 + swap, 3, TOY_LAMP));
        assert_ok(WORLD_CALL(edited, edits.flush, buffer, 0, NULL));
        assert_ok(WORLD_CALL(all.worlds[1], light.add_light, 5, 5 + swap, 5, 9, &lamp));
        world_unload(all.worlds[2], 0, 0);
        all.worlds[2]->chunks[0].trusted = false;
        world_load(all.worlds[2], 0, 0, 0);
        toggle_torch(all.worlds[3]);
        tick_all(&all, SIZED(wick_tick, .number = 8, .units = 1));
        if (swap)
            host_swap(all.host);
        assert_true(tick_all(&all, SIZED(wick_tick, .number = 8)).repeated);
        settle_all(&all);
        if (swap)
            host_swap(all.host);
        assert_int_equal(poll_named(&all), 4);
        assert_int_equal(world_level(edited, WICK_BLOCK_LIGHT, 3, 3 + swap, 3), 15);
        assert_int_equal(world_level(all.worlds[1], WICK_BLOCK_LIGHT, 5, 5 + swap, 5), 9);
    }
    assert_ok(all.host->loader.core.registry_changed(all.host->loader.engine, &error));
    assert_int_equal(tick_all(&all, NULL).ticked_worlds, 4);
    fleet_close(&all);
}

static void a_world_is_named_until_it_is_polled_or_destroyed(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, 2, 1, 0);
    toggle_torch(all.worlds[0]);
    toggle_torch(all.worlds[1]);
    settle_all(&all);
    wick_handle named[2];
    uint32_t count;
    for (int i = 0; i < 4; i++) {
        assert_ok(CALL(all.host, worlds.worlds_with_events, named, 1, &count));
        assert_int_equal(named[0], all.worlds[i % 2]->handle);
    }
    world_poll(all.worlds[0], 1);
    toggle_torch(all.worlds[1]);
    assert_ok(WORLD_CALL(all.worlds[1], worlds.destroy_world));
    assert_ok(CALL(all.host, worlds.worlds_with_events, named, 2, &count));
    assert_int_equal(count, 1);
    assert_int_equal(tick_all(&all, NULL).ticked_worlds, 0);
    assert_refused(CALL(all.host, worlds.worlds_with_events, NULL, 1, &count), WICK_INVALID,
                   "somewhere to put");
    fleet_close(&all);
}

static void a_world_with_its_own_tick_is_left_out(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    const wick_handle store = store_of(all.host, (wick_store_options){.height = 16});
    wick_handle world;
    assert_ok(CALL(all.host, worlds.create_world,
                   SIZED(wick_world_options, .flags = WICK_WORLD_OWN_TICK, .store = store),
                   &world));
    assert_ok(CALL(all.host, worlds.load_chunk, world, 0, 0, 0, 0));
    host_swap(all.host);
    assert_int_equal(tick_all(&all, NULL).ticked_worlds, 0);
    wick_tick_report report = {.size = sizeof report};
    assert_ok(CALL(all.host, worlds.tick, world, NULL, &report));
    assert_true(report.units > 0);
    uint32_t count;
    assert_ok(CALL(all.host, worlds.worlds_with_events, &world, 1, &count));
    assert_int_equal(count, 0);
    fleet_close(&all);
}

static pthread_t test_thread;
static atomic_int reads_elsewhere;
static atomic_bool must_meet_a_worker;

static void note_thread(callback at) {
    if (at != AT_ACQUIRE)
        return;
    if (!pthread_equal(pthread_self(), test_thread))
        reads_elsewhere++;
    while (must_meet_a_worker && reads_elsewhere == 0)
        sched_yield();
}

static void only_concurrent_suppliers_are_called_by_workers(void **state) {
    (void)state;
    for (uint32_t flags = 0; flags <= WICK_SUPPLIER_CONCURRENT; flags++) {
        fleet all = fleet_open((host_options){.workers = 3});
        fleet_add(&all, 20, 1, flags);
        for (int i = 0; i < all.count; i++)
            toggle_torch(all.worlds[i]);
        test_thread = pthread_self();
        reads_elsewhere = 0;
        must_meet_a_worker = flags != 0;
        faults.hook = note_thread;
        settle_all(&all);
        faults.hook = NULL;
        assert_int_equal(reads_elsewhere > 0, flags != 0);
        check_all(&all);
        fleet_close(&all);
    }
}

static void a_late_executor_holds_up_nothing(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    fleet all =
        fleet_open((host_options){.workers = 2, .submit = deferred_submit, .executor = &executor});
    fleet_add(&all, 6, 2, WICK_SUPPLIER_CONCURRENT);
    assert_ok(all.host->loader.core.registry_changed(all.host->loader.engine, &error));
    settle_all(&all);
    check_all(&all);
    deferred_drain(&executor);
    fleet_close(&all);
}

typedef struct meddler {
    const fleet *all;
    atomic_bool done;
} meddler;

// Reports changes that are none, queries, and makes and destroys worlds that have work.
static void *meddle(void *context) {
    meddler *self = context;
    test_host *host = self->all->host;
    for (int i = 0; i < 300; i++) {
        wick_error error;
        wick_handle store, world = self->all->worlds[i % self->all->count]->handle;
        require_in_callback(CALL(host, worlds.block_changed, world, 8, 2, 8) == WICK_OK);
        uint32_t flags;
        wick_status status = CALL(host, light.get_chunk_flags, world, 0, 0, &flags);
        require_in_callback(status == WICK_OK || status == WICK_BUSY);
        status =
            CALL(host, stores.create_store, SIZED(wick_store_options, .height = 16), &store) |
            CALL(host, worlds.create_world, SIZED(wick_world_options, .store = store), &world) |
            CALL(host, worlds.load_chunk, world, 0, 0, 0, 0);
        while (CALL(host, worlds.destroy_world, world) == WICK_BUSY)
            sched_yield();
        require_in_callback(status == WICK_OK &&
                            CALL(host, stores.destroy_store, store) == WICK_OK);
    }
    self->done = true;
    return NULL;
}

static void other_threads_go_on_during_the_tick(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){.workers = 2});
    fleet_add(&all, 8, 1, WICK_SUPPLIER_CONCURRENT);
    meddler other = {.all = &all};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, meddle, &other), 0);
    while (!other.done)
        tick_all(&all, SIZED(wick_tick, .units = 5));
    pthread_join(thread, NULL);
    settle_all(&all);
    for (int i = 0; i < all.count; i++)
        assert_int_equal(stats_of(all.worlds[i]).pending, 0);
    check_all(&all);
    fleet_close(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_worlds_cost_nothing),
        cmocka_unit_test(worlds_take_turns_within_the_budget),
        cmocka_unit_test(a_busy_world_gets_all_that_the_others_leave),
        cmocka_unit_test(one_failure_holds_up_no_other_world),
        cmocka_unit_test(every_source_of_work_is_seen_and_survives_a_swap),
        cmocka_unit_test(a_world_is_named_until_it_is_polled_or_destroyed),
        cmocka_unit_test(a_world_with_its_own_tick_is_left_out),
        cmocka_unit_test(only_concurrent_suppliers_are_called_by_workers),
        cmocka_unit_test(a_late_executor_holds_up_nothing),
        cmocka_unit_test(other_threads_go_on_during_the_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
