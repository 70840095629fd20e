// The scheduler's guarantees, one at a time.

#include "support/deferred_executor.h"
#include "support/world.h"

static test_world *open_settled(int width, int depth, host_options options) {
    test_world *w = world_open(width, depth, 32, options);
    world_load_all(w);
    world_settle(w);
    TALLY(w, WICK_EVENT_LIGHT).count = w->repeats = 0;
    return w;
}

static void trusted_light_costs_nothing_until_a_change_comes(void **state) {
    (void)state;
    test_world *w = open_settled(7, 3, (host_options){0});
    world_set(w, 20, 9, 20, TOY_TORCH);
    world_settle(w);
    const wick_light_stats before = world_light_stats(w);
    w->blocks.acquires = 0;
    TALLY(w, WICK_EVENT_LIGHT).count = 0;
    world_unload_all(w);
    world_load_all(w);
    assert_int_equal(world_tick(w, 0).units, 0);
    world_settle(w);
    assert_int_equal(w->blocks.acquires + TALLY(w, WICK_EVENT_LIGHT).count, 0);
    assert_int_equal(world_light_stats(w).kept_bytes, 0);
    assert_true(world_chunk_flags(w, 1, 1) & WICK_CHUNK_STORABLE);

    // The change is propagated incrementally on light that is borrowed within its reach.
    world_set(w, 20, 9, 20, TOY_AIR);
    world_settle(w);
    const wick_light_stats after = world_light_stats(w);
    assert_int_equal(after.computed_chunks, before.computed_chunks);
    assert_in_range(after.borrowed_chunks, 4, 9);
    assert_in_range(after.kept_chunks, 4, 9);
    assert_int_equal(w->repeats, 0);
    world_check_light(w);
    world_close(w);
}

static void unchanged_light_is_not_sent_again(void **state) {
    (void)state;
    for (int lends = 0; lends < 2; lends++) {
        test_world *w = world_open(3, 3, 32, (host_options){.kept_bytes = WICK_NO_CACHE});
        if (!lends)
            w->supplier.view_light = NULL;
        world_update_supplier(w);
        world_load_all(w);
        world_settle(w);
        assert_int_equal(TALLY(w, WICK_EVENT_LIGHT).count, 9 * 4 * 2);
        host_swap(w->host);
        assert_ok(WORLD_CALL(w, worlds.chunk_changed, 1, 1));
        world_settle(w);
        // Nor is light that changes and changes back between two polls.
        for (int i = 0; i < 2; i++) {
            world_set(w, 20, 9, 20, i == 0 ? TOY_LAMP : TOY_AIR);
            world_tick(w, 0);
        }
        world_settle(w);
        assert_true(world_light_stats(w).computed_chunks >= 18 ||
                    world_light_stats(w).updates >= 3);
        assert_int_equal(TALLY(w, WICK_EVENT_LIGHT).count, 9 * 4 * 2);
        assert_int_equal(world_light_stats(w).kept_bytes, 0);
        world_close(w);
    }
}

static void a_change_that_light_cannot_see_costs_nothing(void **state) {
    (void)state;
    test_world *w = open_settled(3, 3, (host_options){0});
    world_unload(w, 0, 0);
    const wick_block_change change = {20, 3, 20, WICK_CHANGE_STATES, TOY_STONE, TOY_ORE};
    assert_ok(WORLD_CALL(w, worlds.blocks_changed, &change, 1, sizeof change));
    assert_int_equal(world_tick(w, 0).units, 0);
    assert_int_equal(world_poll(w, 8), 0);
    world_close(w);
}

static void unloading_says_whether_light_may_be_stored(void **state) {
    (void)state;
    test_world *w = open_settled(9, 1, (host_options){0});
    wick_handle dynamic;
    assert_ok(WORLD_CALL(w, light.add_light, 7 * 16 + 2, 9, 8, 5, &dynamic));
    world_settle(w);
    world_unload(w, 8, 0);
    world_unload(w, 6, 0);
    assert_true(w->chunks[8].trusted);  // beyond the dynamic light's reach
    assert_false(w->chunks[6].trusted); // within it

    world_unload(w, 0, 0);
    assert_true(w->chunks[0].trusted);
    world_set(w, 17, 9, 8, TOY_LAMP);
    world_unload(w, 2, 0);
    assert_false(w->chunks[2].trusted); // a change is pending
    // The host has not heard yet that chunk 0 is stale, and its trust is overruled.
    world_load(w, 0, 0, 0);
    assert_false(world_chunk_flags(w, 0, 0) & WICK_CHUNK_LIT);
    world_tick(w, 0);
    assert_false(world_chunk_flags(w, 0, 0) & WICK_CHUNK_STORABLE); // its events wait
    world_poll_all(w);
    assert_int_equal(TALLY(w, WICK_EVENT_LIGHT_STALE).count,
                     2); // it, and chunk 2, which left with a change pending
    assert_true(world_chunk_flags(w, 0, 0) & WICK_CHUNK_STORABLE);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 15, 9, 8), 13);
    assert_false(world_chunk_flags(w, 1, 0) & WICK_CHUNK_COMPLETE);
    world_close(w);
}

static void loading_an_excluded_chunk_is_a_change(void **state) {
    (void)state;
    test_world *w = world_open(2, 1, 16, (host_options){0});
    assert_ok(WORLD_CALL(w, worlds.exclude_chunk, 1, 0));
    world_load(w, 0, 0, 0);
    world_settle(w);
    assert_true(world_chunk_flags(w, 0, 0) & WICK_CHUNK_COMPLETE);
    assert_ok(WORLD_CALL(w, worlds.unload_chunk, 1, 0, NULL));
    model_set(&w->blocks, 16, 9, 8, TOY_LAMP);
    world_load(w, 1, 0, 0);
    world_settle(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 15, 9, 8), 14);
    world_close(w);
}

// The module reads the changed blocks, to light one neighbour, before the change is reported.
static void a_late_notice_reaches_every_neighbour(void **state) {
    (void)state;
    test_world *w = open_settled(5, 1, (host_options){0});
    world_unload_all(w);
    world_load_all(w);
    model_set(&w->blocks, 47, 9, 8, TOY_LAMP);
    world_set(w, 17, 20, 8, TOY_TORCH);
    world_settle(w);
    assert_ok(WORLD_CALL(w, worlds.block_changed, 47, 9, 8));
    world_settle(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 48, 9, 8), 14);
    world_check_light(w);
    world_close(w);
}

static void a_flood_keeps_memory_level_and_starves_nobody(void **state) {
    (void)state;
    test_world *w = world_open(12, 4, 16, (host_options){0});
    for (int i = 0; i < 8 * 4; i++)
        world_load(w, i % 8, i / 8, WICK_MAX_PRIORITY);
    world_settle(w);
    long long most[2] = {0, 0};
    int far_lit_at = -1;
    for (int tick = 0; tick < 400; tick++) {
        for (int i = 0; i < 1000; i++)
            world_set(w, i % 40 * 3, 9, i / 40 * 2, (tick + i) % 3 ? TOY_LAMP : TOY_AIR);
        if (tick == 100)
            world_load(w, 11, 3, 0);
        assert_true(world_tick(w, 2).pending > 0);
        world_poll_all(w);
        if (far_lit_at < 0 && world_chunk_flags(w, 11, 3) & WICK_CHUNK_LIT)
            far_lit_at = tick;
        if (tick % 50 == 49) {
            assert_true(TALLY(w, WICK_EVENT_LIGHT).count > w->repeats + 20);
            TALLY(w, WICK_EVENT_LIGHT).count = w->repeats = 0;
        }
        most[tick / 200] =
            w->host->live_bytes > most[tick / 200] ? w->host->live_bytes : most[tick / 200];
    }
    assert_in_range(far_lit_at, 100, 100 + 4 * 33);
    assert_true(most[1] < most[0] + most[0] / 50);
    world_settle(w);
    world_check_light(w);
    world_close(w);
}

static void a_chunk_that_changes_in_flight_gets_its_result_and_stays_queued(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    test_world *w = world_open(
        1, 1, 32, (host_options){.workers = 2, .submit = deferred_submit, .executor = &executor});
    world_load_all(w);
    assert_int_equal(world_tick(w, 0).running, 1);
    world_set(w, 8, 9, 8, TOY_LAMP);
    assert_int_equal(world_tick(w, 0).running, 1);
    assert_int_equal(executor.held_count, 1);
    deferred_drain(&executor);
    assert_int_equal(world_tick(w, 1).pending, 1);
    world_poll_all(w);
    assert_int_equal(world_level(w, WICK_SKY_LIGHT, 8, 9, 8), 15);
    assert_false(world_chunk_flags(w, 0, 0) & WICK_CHUNK_SETTLED);

    // The result for a chunk that was replaced is dropped, and waiting needs no executor.
    world_unload(w, 0, 0);
    world_load_all(w);
    assert_int_equal(world_tick(w, 0).running, 1);
    world_unload(w, 0, 0);
    world_set(w, 8, 9, 8, TOY_WATER);
    world_load_all(w);
    world_settle(w);
    assert_int_equal(world_light_stats(w).computed_chunks, 2);
    world_check_light(w);
    deferred_drain(&executor);
    world_close(w);
}

// Lays 64 blocks in each of 3x3 chunks, at three heights, which calls for a relight.
static void lay_slabs(test_world *w, int32_t y, uint32_t state) {
    for (int i = 0; i < 9 * 3 * 64; i++)
        world_set(w, i / 64 % 3 * 16 + i % 8, y - i / 576 * 16, i / 192 % 3 * 16 + i / 8 % 8,
                  state);
}

static test_world *open_lamplit(host_options options) {
    test_world *w = world_new((model){.width = 3, .depth = 3, .height = 80}, false, false);
    model_set(&w->blocks, 18, 3, 18, TOY_LAMP);
    world_attach(w, host_open(options));
    world_load_all(w);
    world_settle(w);
    return w;
}

static void large_changes_in_and_out_of_the_dark_match_the_reference(void **state) {
    (void)state;
    test_world *w = open_lamplit((host_options){0});
    const struct {
        int32_t y;
        uint32_t state;
    } slabs[] = {{70, TOY_STONE}, {37, TOY_STONE}, {70, TOY_LAMP}, {70, TOY_AIR}, {78, TOY_WATER}};
    for (size_t i = 0; i < COUNT_OF(slabs); i++) {
        const uint64_t before = world_light_stats(w).computed_chunks;
        lay_slabs(w, slabs[i].y, slabs[i].state);
        world_settle(w);
        world_check_light(w);
        assert_int_equal(world_light_stats(w).computed_chunks - before, 9);
    }
    world_close(w);
}

static void chunks_that_a_job_reads_are_not_evicted(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    test_world *w = open_lamplit((host_options){
        .workers = 2, .submit = deferred_submit, .executor = &executor, .kept_bytes = 100000});
    deferred_drain(&executor);
    lay_slabs(w, 70, TOY_STONE);
    assert_int_equal(world_tick(w, 0).running, 9);

    test_world *rival = world_new((model){.width = 20, .depth = 20, .height = 16}, false, false);
    world_attach(rival, w->host);
    world_load_all(rival);
    world_settle(rival);
    assert_true(world_light_stats(rival).evictions > 0);
    assert_int_equal(world_light_stats(w).kept_chunks, 9);

    world_settle(w);
    world_check_light(w);
    deferred_drain(&executor);
    world_close(w);
    world_free(rival);
}

static void a_light_in_a_tall_void_is_not_repeated(void **state) {
    (void)state;
    test_world *w = world_open(2, 1, 192, (host_options){0});
    wick_handle dynamic;
    assert_ok(WORLD_CALL(w, light.add_light, 15, 100, 8, 15, &dynamic));
    w->blocks.dynamic_light[model_index(&w->blocks, 15, 100, 8)] = 15;
    model_set(&w->blocks, 15, 191, 8, TOY_STONE);
    world_load_all(w);
    world_settle(w);
    world_check_light(w);
    world_close(w);
}

static void a_small_change_waits_for_a_job_and_stays_small(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    test_world *w = open_lamplit(
        (host_options){.workers = 2, .submit = deferred_submit, .executor = &executor});
    lay_slabs(w, 64, TOY_LAMP);
    assert_int_equal(world_tick(w, 0).running, 9);
    world_set(w, 20, 63, 20, TOY_STONE);
    assert_int_equal(world_tick(w, 0).pending, 9 + 1);
    world_settle(w);
    assert_int_equal(world_light_stats(w).computed_chunks, 9 + 9);
    world_check_light(w);
    deferred_drain(&executor);
    world_close(w);
}

static void work_for_unloaded_chunks_does_not_pile_up(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    test_world *w = world_open(
        1, 1, 16, (host_options){.workers = 1, .submit = deferred_submit, .executor = &executor});
    long long bytes = 0;
    for (int round = 0; round < 50; round++) {
        world_load_all(w);
        assert_int_equal(world_tick(w, 0).running, 1);
        world_unload(w, 0, 0);
        bytes = round == 0 ? w->host->live_bytes : bytes;
    }
    assert_int_equal(w->host->live_bytes, bytes);
    deferred_drain(&executor);
    world_close(w);
}

static const model *slow_world;

// Each chunk that is lent takes 200 microseconds, and nothing else takes any time.
static uint64_t supplier_clock(void *context) {
    (void)context;
    return slow_world ? (uint64_t)slow_world->acquires * 200000 : 0;
}

static void a_slow_supplier_ends_an_area_in_time(void **state) {
    (void)state;
    test_world *w = world_open(10, 10, 16, (host_options){.now = supplier_clock});
    slow_world = &w->blocks;
    world_load_all(w);
    const wick_tick tick = {.size = sizeof tick, .nanoseconds = 5000000};
    wick_tick_report report = {.size = sizeof report};
    assert_ok(WORLD_CALL(w, worlds.tick, &tick, &report));
    assert_in_range(w->blocks.acquires, 25, 25 + 8);
    world_settle(w);
    world_check_light(w);
    slow_world = NULL;
    world_close(w);
}

static void higher_priorities_come_first_in_capped_areas(void **state) {
    (void)state;
    test_world *w = world_open(9, 1, 16, (host_options){0});
    world_load_all(w);
    assert_ok(WORLD_CALL(w, worlds.set_priority, 6, 0, 3));
    assert_ok(WORLD_CALL(w, worlds.set_priority, 8, 0, 7));
    const int order[] = {8, 6, 0};
    for (int i = 0; i < 3; i++) {
        assert_false(world_chunk_flags(w, order[i], 0) & WICK_CHUNK_LIT);
        assert_int_equal(world_tick(w, 1).pending, 8 - i);
        assert_true(world_chunk_flags(w, order[i], 0) & WICK_CHUNK_LIT);
    }
    assert_int_equal(world_tick(w, 4).units, 4);
    world_close(w);

    // With every task held, the executor has one for each area.
    deferred_executor executor = {.hold_all = true};
    w = world_open(9, 1, 16,
                   (host_options){.workers = 9, .submit = deferred_submit, .executor = &executor});
    assert_ok(WORLD_CALL(w, worlds.destroy_world));
    w->area_chunks = 3;
    world_attach(w, w->host);
    world_load_all(w);
    assert_int_equal(world_tick(w, 0).running, 3 + 3 + 1); // a chunk between two areas waits
    assert_int_equal(executor.held_count, 3);
    deferred_drain(&executor);
    world_close(w);
}

static uint64_t step_clock(void *context) {
    (void)context;
    static uint64_t now;
    return now += 1000;
}

// On a clock that moves a microsecond each time that it is read.
static void a_tick_keeps_to_its_time_and_number(void **state) {
    (void)state;
    test_world *w = world_open(20, 2, 16, (host_options){.now = step_clock});
    world_load_all(w);
    wick_tick_report report = {.size = sizeof report};
    wick_tick tick = {.size = sizeof tick, .number = 5, .nanoseconds = 15000};
    assert_ok(WORLD_CALL(w, worlds.tick, &tick, &report));
    assert_in_range(report.units, 2, 39);
    assert_in_range(report.nanoseconds, 15000, 22000);
    const uint64_t pending = report.pending;
    assert_ok(WORLD_CALL(w, worlds.tick, &tick, &report));
    assert_true(report.repeated && report.units == 0 && report.pending == pending);

    // A deadline that has passed still allows one unit.
    tick = (wick_tick){.size = sizeof tick, .number = 6, .deadline = 1};
    assert_ok(WORLD_CALL(w, worlds.tick, &tick, &report));
    assert_int_equal(report.pending, pending - 1);
    wick_world_stats stats = {.size = sizeof stats};
    assert_ok(WORLD_CALL(w, worlds.world_stats, &stats));
    assert_true(stats.ticks == 2 && stats.loaded_chunks == 40 && stats.pending == report.pending);
    assert_int_equal(stats.last_tick_nanoseconds, report.nanoseconds);
    assert_int_equal(stats.total_tick_nanoseconds,
                     stats.longest_tick_nanoseconds + report.nanoseconds);
    world_close(w);
}

static test_world *add_world(test_host *host) {
    test_world *w = world_new((model){.width = 4, .depth = 4, .height = 16}, true, false);
    model_randomise(&w->blocks, &(prng){5});
    world_attach(w, host);
    world_load_all(w);
    world_settle(w);
    return w;
}

static void worlds_share_one_budget_and_the_least_recent_goes(void **state) {
    (void)state;
    test_world *alone = add_world(host_open((host_options){0})), *worlds[3];
    const uint64_t one_world = world_light_stats(alone).kept_bytes;
    world_close(alone);

    test_host *host = host_open((host_options){.kept_bytes = one_world * 5 / 2});
    for (int i = 0; i < 3; i++)
        worlds[i] = add_world(host);
    assert_in_range(world_light_stats(worlds[2]).engine_kept_bytes, one_world * 2,
                    one_world * 5 / 2);
    assert_true(world_light_stats(worlds[0]).evictions > 0);
    assert_int_equal(
        world_light_stats(worlds[1]).evictions + world_light_stats(worlds[2]).evictions, 0);
    host_close(host);
    for (int i = 0; i < 3; i++)
        world_free(worlds[i]);
}

static void *change_and_tick(void *context) {
    test_world *w = context;
    prng rng = {w->handle};
    for (int i = 0; i < 60; i++) {
        world_set(w, rng_below(&rng, 64), rng_below(&rng, 16), rng_below(&rng, 64),
                  toy_random(&rng));
        world_tick(w, 3);
        world_poll_all(w);
    }
    return NULL;
}

static void *report_changes(void *context) {
    test_world *w = context;
    for (int i = 0; i < 300; i++)
        assert_ok(WORLD_CALL(w, worlds.block_changed, i % 64, 3, i / 5));
    return NULL;
}

static void worlds_tick_at_once_while_notices_arrive(void **state) {
    (void)state;
    test_host *host = host_open((host_options){.workers = 2, .kept_bytes = 100000});
    pthread_t threads[4];
    test_world *worlds[2];
    for (int i = 0; i < 2; i++)
        worlds[i] = add_world(host);
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, i < 2 ? change_and_tick : report_changes,
                                        worlds[i % 2]),
                         0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        world_settle(worlds[i]);
        world_check_light(worlds[i]);
    }
    host_close(host);
    for (int i = 0; i < 2; i++)
        world_free(worlds[i]);
}

static wick_status describe_glass(void *context, uint32_t state, wick_block_info *info) {
    toy_registry.describe(NULL, state, info);
    info->emission = state % TOY_STATES == TOY_GLASS ? *(uint32_t *)context : info->emission;
    return WICK_OK;
}

static void a_changed_registry_lights_everything_again(void **state) {
    (void)state;
    uint32_t emission = 0;
    const wick_registry registry = {
        .size = sizeof registry, .context = &emission, .describe = describe_glass};
    test_world *w = open_settled(2, 1, (host_options){.registry = &registry});
    world_set(w, 15, 9, 8, TOY_GLASS);
    world_settle(w);
    emission = 9;
    assert_ok(CALL(w->host, loader.core.registry_changed));
    world_settle(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 16, 9, 8), 8);
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trusted_light_costs_nothing_until_a_change_comes),
        cmocka_unit_test(unchanged_light_is_not_sent_again),
        cmocka_unit_test(a_change_that_light_cannot_see_costs_nothing),
        cmocka_unit_test(unloading_says_whether_light_may_be_stored),
        cmocka_unit_test(loading_an_excluded_chunk_is_a_change),
        cmocka_unit_test(a_late_notice_reaches_every_neighbour),
        cmocka_unit_test(a_flood_keeps_memory_level_and_starves_nobody),
        cmocka_unit_test(a_chunk_that_changes_in_flight_gets_its_result_and_stays_queued),
        cmocka_unit_test(large_changes_in_and_out_of_the_dark_match_the_reference),
        cmocka_unit_test(chunks_that_a_job_reads_are_not_evicted),
        cmocka_unit_test(a_light_in_a_tall_void_is_not_repeated),
        cmocka_unit_test(a_small_change_waits_for_a_job_and_stays_small),
        cmocka_unit_test(work_for_unloaded_chunks_does_not_pile_up),
        cmocka_unit_test(a_slow_supplier_ends_an_area_in_time),
        cmocka_unit_test(higher_priorities_come_first_in_capped_areas),
        cmocka_unit_test(a_tick_keeps_to_its_time_and_number),
        cmocka_unit_test(worlds_share_one_budget_and_the_least_recent_goes),
        cmocka_unit_test(worlds_tick_at_once_while_notices_arrive),
        cmocka_unit_test(a_changed_registry_lights_everything_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
