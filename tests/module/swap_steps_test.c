// A swap in steps: prepare, commit and retire.

#include <pthread.h>

#include "support/deferred_executor.h"
#include "support/world.h"

static test_world *open_lit_world(host_options options) {
    test_world *w = world_open(4, 3, 32, options);
    world_load_all(w);
    world_set(w, 17, 9, 15, TOY_LAMP);
    world_settle(w);
    return w;
}

static void finish(test_world *w) {
    world_set(w, 30, 20, 17, TOY_LAMP);
    world_load_all(w);
    world_settle(w);
    world_check_light(w);
    world_close(w);
}

static wick_standby prepare(test_world *w, const char *variable) {
    wick_standby standby;
    assert_ok(wick_swap_prepare(&w->host->loader, required_env(variable), &standby, &error));
    return standby;
}

static void commit(test_world *w, wick_standby *standby) {
    assert_ok(wick_swap_commit(&w->host->loader, standby, &error));
}

static void retire(wick_standby *standby) {
    assert_int_equal(wick_swap_retire(standby), WICK_OK);
}

static void what_happens_between_the_steps_is_carried(void **state) {
    (void)state;
    test_world *w = open_lit_world((host_options){.light_only = true});
    wick_standby standby = prepare(w, "WICK_OTHER_BUILD");
    world_set(w, 3, 9, 3, TOY_LAMP);
    world_tick(w, 1);
    world_set(w, 40, 9, 40, TOY_LAMP);
    commit(w, &standby);
    wick_engine_info info = {.size = sizeof info};
    assert_ok(CALL(w->host, loader.core.engine_info, &info));
    assert_string_equal(info.version, "other");
    world_tick(w, 1);
    retire(&standby);
    finish(w);
}

static void a_swap_may_be_abandoned(void **state) {
    (void)state;
    test_world *w = open_lit_world((host_options){0});
    const long long before = w->host->live_bytes;
    wick_standby standby = prepare(w, "WICK_MODULE");
    assert_true(w->host->live_bytes > before);
    retire(&standby);
    retire(&standby);
    assert_int_equal(w->host->live_bytes, before);
    finish(w);
}

static void steps_out_of_order_are_refused(void **state) {
    (void)state;
    test_world *w = open_lit_world((host_options){0});
    wick_loader *loader = &w->host->loader, other = {0};
    wick_standby standby;
    assert_refused(wick_swap_prepare(&other, required_env("WICK_MODULE"), &standby, &error),
                   WICK_INVALID, "not open");
    assert_refused(wick_swap_prepare(loader, "/no/such.so", &standby, &error), WICK_SYSTEM,
                   NO_SUCH_FILE);
    assert_refused(wick_swap_prepare(loader, required_env("WICK_OTHER_BUILD"), &standby, &error),
                   WICK_UNSUPPORTED, "lacks this table");
    assert_refused(wick_swap_commit(loader, &standby, &error), WICK_INVALID, "prepared for it");
    retire(&standby);

    standby = prepare(w, "WICK_MODULE");
    assert_ok(wick_open(&other, required_env("WICK_MODULE"), NULL, &error));
    assert_refused(wick_swap_commit(&other, &standby, &error), WICK_INVALID, "prepared for it");
    wick_engine *unprepared = other.engine;
    assert_refused(
        other.core.take_over(&loader->options, &loader->core, loader->engine, &unprepared, &error),
        WICK_INVALID, "from prepare_engine");
    wick_close(&other);
    commit(w, &standby);
    assert_refused(wick_swap_commit(loader, &standby, &error), WICK_INVALID, "prepared for it");
    retire(&standby);
    finish(w);
}

static void swaps_may_overlap(void **state) {
    (void)state;
    test_world *w = open_lit_world((host_options){.workers = 2});
    wick_standby first = prepare(w, "WICK_MODULE"), second = prepare(w, "WICK_MODULE");
    commit(w, &second);
    world_set(w, 3, 9, 3, TOY_LAMP);
    commit(w, &first);
    retire(&first);
    retire(&second);
    finish(w);
}

static void a_failed_commit_changes_nothing_and_may_be_repeated(void **state) {
    (void)state;
    test_world *w = open_lit_world((host_options){0});
    world_set(w, 3, 9, 3, TOY_LAMP);
    const byte_buffer before = host_export(w->host);
    wick_standby standby = prepare(w, "WICK_MODULE");
    long nth = 1;
    for (;; nth++) {
        fail_allocation(nth, true);
        const wick_status status = wick_swap_commit(&w->host->loader, &standby, NULL);
        stop_faults();
        assert_same_bytes(before, host_export(w->host));
        if (status == WICK_OK)
            break;
        assert_int_equal(status, WICK_NO_MEMORY);
    }
    assert_true(nth > 10);
    retire(&standby);
    free(before.bytes);
    finish(w);
}

static void the_commit_does_not_wait_for_the_executor(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    test_world *w = world_open(
        4, 3, 32, (host_options){.workers = 2, .submit = deferred_submit, .executor = &executor});
    world_load_all(w);
    world_tick(w, 0);
    assert_refused(wick_swap(&w->host->loader, required_env("WICK_MODULE"), &error), WICK_BUSY,
                   "holds tasks");
    wick_standby standby = prepare(w, "WICK_MODULE");
    commit(w, &standby);
    world_settle(w);
    world_check_light(w);
    deferred_drain(&executor);
    retire(&standby);
    world_close(w);
}

typedef struct background_step {
    const wick_loader *loader; // NULL to retire
    wick_standby standby;
    wick_status status;
    atomic_bool done;
} background_step;

static void *take_step(void *context) {
    background_step *step = context;
    step->status =
        step->loader ? wick_swap_prepare(step->loader, getenv("WICK_MODULE"), &step->standby, NULL)
                     : wick_swap_retire(&step->standby);
    step->done = true;
    return NULL;
}

static void play_during(test_world *w, background_step *step) {
    pthread_t thread;
    step->done = false;
    assert_int_equal(pthread_create(&thread, NULL, take_step, step), 0);
    for (int32_t i = 0; i < 8 || !step->done; i++) {
        wick_handle extra;
        const wick_world_options options = {
            .size = sizeof options, .height = 16, .supplier = &w->supplier};
        assert_ok(CALL(w->host, worlds.create_world, &options, &extra));
        world_unload(w, i % 4, 2);
        world_set(w, 5 + i % 50, 9, 14, i % 3 ? TOY_LAMP : TOY_AIR);
        world_tick(w, 2);
        world_poll_all(w);
        world_load(w, i % 4, 2, 0);
        assert_ok(CALL(w->host, worlds.destroy_world, extra));
    }
    pthread_join(thread, NULL);
    assert_int_equal(step->status, WICK_OK);
}

static void the_server_runs_while_other_threads_prepare_and_retire(void **state) {
    (void)state;
    test_world *w = open_lit_world((host_options){.workers = 2});
    for (int round = 0; round < 10; round++) {
        background_step step = {.loader = &w->host->loader};
        play_during(w, &step);
        commit(w, &step.standby);
        step.loader = NULL;
        play_during(w, &step);
    }
    finish(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_happens_between_the_steps_is_carried),
        cmocka_unit_test(a_swap_may_be_abandoned),
        cmocka_unit_test(steps_out_of_order_are_refused),
        cmocka_unit_test(swaps_may_overlap),
        cmocka_unit_test(a_failed_commit_changes_nothing_and_may_be_repeated),
        cmocka_unit_test(the_commit_does_not_wait_for_the_executor),
        cmocka_unit_test(the_server_runs_while_other_threads_prepare_and_retire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
