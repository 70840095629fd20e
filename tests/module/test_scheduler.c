// The scheduler's guarantees, one at a time.

#include "support/check.h"
#include "support/late_executor.h"
#include "support/live_host.h"

static live_rig *settled_rig(int width, int depth, rig_options options) {
    live_rig *t = live_rig_open(width, depth, 32, options);
    live_load_all(&t->host);
    live_settle(&t->host);
    t->host.light_events = t->host.repeats = 0;
    return t;
}

static void reload_all(live_host *host) {
    for (int i = 0; i < host->blocks.width * host->blocks.depth; i++)
        live_unload(host, i % host->blocks.width, i / host->blocks.width);
    live_load_all(host);
}

static void trusted_light_costs_nothing_until_a_change_comes(void **state) {
    (void)state;
    live_rig *t = settled_rig(7, 3, (rig_options){0});
    live_set(&t->host, 20, 9, 20, TOY_TORCH);
    live_settle(&t->host);
    const wick_light_stats before = live_stats(&t->host);
    t->host.blocks.acquires = 0;
    t->host.light_events = 0;
    reload_all(&t->host);
    assert_int_equal(live_tick(&t->host, 0).units, 0);
    live_settle(&t->host);
    assert_int_equal(t->host.blocks.acquires + t->host.light_events, 0);
    assert_int_equal(live_stats(&t->host).kept_bytes, 0);
    assert_true(live_flags(&t->host, 1, 1) & WICK_CHUNK_STORABLE);

    // The change is mended on borrowed light, in nine chunks.
    live_set(&t->host, 20, 9, 20, TOY_AIR);
    live_settle(&t->host);
    const wick_light_stats after = live_stats(&t->host);
    assert_int_equal(after.computed_chunks, before.computed_chunks);
    assert_int_equal(after.borrowed_chunks, 9);
    assert_int_equal(after.kept_chunks, 9);
    assert_int_equal(t->host.repeats, 0);
    live_check(&t->host);
    live_rig_close(t);
}

static void unchanged_light_is_not_sent_again(void **state) {
    (void)state;
    for (int lends = 0; lends < 2; lends++) {
        live_rig *t = live_rig_open(3, 3, 32, (rig_options){.kept_bytes = WICK_NO_CACHE});
        wick_supplier mute = model_supplier(&t->host.blocks);
        if (!lends)
            assert_ok(t->host.api.set_supplier(ON_WORLD(t), &mute, &error));
        live_load_all(&t->host);
        live_settle(&t->host);
        assert_int_equal(t->host.light_events, 9 * 4 * 2);
        assert_ok(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), &error));
        assert_ok(t->host.api.chunk_changed(ON_WORLD(t), 1, 1, &error));
        live_settle(&t->host);
        // Nor is light that changes and changes back between two polls.
        for (int i = 0; i < 2; i++) {
            live_set(&t->host, 20, 9, 20, i == 0 ? TOY_LAMP : TOY_AIR);
            live_tick(&t->host, 0);
        }
        live_settle(&t->host);
        assert_true(live_stats(&t->host).computed_chunks >= 27);
        assert_int_equal(t->host.light_events, 9 * 4 * 2);
        assert_int_equal(live_stats(&t->host).kept_bytes, 0);
        live_rig_close(t);
    }
}

static void a_change_that_light_cannot_see_costs_nothing(void **state) {
    (void)state;
    live_rig *t = settled_rig(3, 3, (rig_options){0});
    live_unload(&t->host, 0, 0);
    const wick_block_change change = {20, 3, 20, WICK_CHANGE_STATES, TOY_STONE, TOY_ORE};
    assert_ok(t->host.api.blocks_changed(ON_WORLD(t), &change, 1, sizeof change, &error));
    assert_int_equal(live_tick(&t->host, 0).units, 0);
    assert_int_equal(live_poll(&t->host, 8, NULL), 0);
    live_rig_close(t);
}

static void unloading_says_whether_light_may_be_stored(void **state) {
    (void)state;
    live_rig *t = settled_rig(9, 1, (rig_options){0});
    live_host *host = &t->host;
    wick_handle lamp;
    assert_ok(t->r.light.add_light(ON_WORLD(t), 7 * 16 + 2, 9, 8, 5, &lamp, &error));
    live_settle(host);
    live_unload(host, 8, 0);
    live_unload(host, 6, 0);
    assert_true(host->chunks[8].trusted);  // beyond the lamp's reach
    assert_false(host->chunks[6].trusted); // within it

    live_unload(host, 0, 0);
    assert_true(host->chunks[0].trusted);
    live_set(host, 17, 9, 8, TOY_LAMP);
    live_unload(host, 2, 0);
    assert_false(host->chunks[2].trusted); // a change is pending
    // The host has not heard yet that chunk 0 is stale, and its trust is overruled.
    live_load(host, 0, 0, 0);
    assert_false(live_flags(host, 0, 0) & WICK_CHUNK_LIT);
    live_tick(host, 0);
    assert_false(live_flags(host, 0, 0) & WICK_CHUNK_STORABLE); // its events wait
    live_poll_all(host);
    assert_int_equal(host->stale_events, 2); // it, and chunk 2, which left with a change pending
    assert_true(live_flags(host, 0, 0) & WICK_CHUNK_STORABLE);
    assert_int_equal(live_level(host, WICK_BLOCK_LIGHT, 15, 9, 8), 13);
    assert_false(live_flags(host, 1, 0) & WICK_CHUNK_COMPLETE);
    live_rig_close(t);
}

static void loading_an_excluded_chunk_is_a_change(void **state) {
    (void)state;
    live_rig *t = live_rig_open(2, 1, 16, (rig_options){0});
    assert_ok(t->host.api.exclude_chunk(ON_WORLD(t), 1, 0, &error));
    live_load(&t->host, 0, 0, 0);
    live_settle(&t->host);
    assert_true(live_flags(&t->host, 0, 0) & WICK_CHUNK_COMPLETE);
    assert_ok(t->host.api.unload_chunk(ON_WORLD(t), 1, 0, NULL, &error));
    model_set(&t->host.blocks, 16, 9, 8, TOY_LAMP);
    live_load(&t->host, 1, 0, 0);
    live_settle(&t->host);
    assert_int_equal(live_level(&t->host, WICK_BLOCK_LIGHT, 15, 9, 8), 14);
    live_rig_close(t);
}

// The terrain is read with the change in it, for one neighbour's sake, before the change is told.
static void a_late_notice_reaches_every_neighbour(void **state) {
    (void)state;
    live_rig *t = settled_rig(5, 1, (rig_options){0});
    reload_all(&t->host);
    model_set(&t->host.blocks, 47, 9, 8, TOY_LAMP);
    live_set(&t->host, 17, 20, 8, TOY_TORCH);
    live_settle(&t->host);
    assert_ok(t->host.api.block_changed(ON_WORLD(t), 47, 9, 8, &error));
    live_settle(&t->host);
    assert_int_equal(live_level(&t->host, WICK_BLOCK_LIGHT, 48, 9, 8), 14);
    live_check(&t->host);
    live_rig_close(t);
}

static void a_flood_keeps_memory_level_and_starves_nobody(void **state) {
    (void)state;
    live_rig *t = live_rig_open(12, 4, 16, (rig_options){0});
    live_host *host = &t->host;
    for (int i = 0; i < 8 * 4; i++)
        live_load(host, i % 8, i / 8, WICK_MAX_PRIORITY);
    live_settle(host);
    long long most[2] = {0, 0};
    int far_lit_at = -1;
    for (int tick = 0; tick < 400; tick++) {
        for (int i = 0; i < 1000; i++)
            live_set(host, i % 40 * 3, 9, i / 40 * 2, (tick + i) % 3 ? TOY_LAMP : TOY_AIR);
        if (tick == 100)
            live_load(host, 11, 3, 0);
        assert_true(live_tick(host, 2).pending > 0);
        live_poll_all(host);
        if (far_lit_at < 0 && live_flags(host, 11, 3) & WICK_CHUNK_LIT)
            far_lit_at = tick;
        if (tick % 50 == 49) {
            assert_true(host->light_events > host->repeats + 20);
            host->light_events = host->repeats = 0;
        }
        most[tick / 200] = t->r.book.bytes > most[tick / 200] ? t->r.book.bytes : most[tick / 200];
    }
    assert_in_range(far_lit_at, 100, 100 + 4 * 33);
    assert_true(most[1] < most[0] + most[0] / 50);
    live_settle(host);
    live_check(host);
    live_rig_close(t);
}

static void a_chunk_that_changes_in_flight_gets_its_result_and_stays_dirty(void **state) {
    (void)state;
    late_executor executor = {.hold_all = true};
    live_rig *t = live_rig_open(
        1, 1, 32, (rig_options){.workers = 2, .submit = late_submit, .executor = &executor});
    live_host *host = &t->host;
    live_load_all(host);
    assert_int_equal(live_tick(host, 0).running, 1);
    live_set(host, 8, 9, 8, TOY_LAMP);
    assert_int_equal(live_tick(host, 0).running, 1);
    assert_int_equal(executor.held_count, 1);
    late_drain(&executor);
    assert_int_equal(live_tick(host, 0).running, 1);
    live_poll_all(host);
    assert_int_equal(live_level(host, WICK_SKY_LIGHT, 8, 9, 8), 15);
    assert_false(live_flags(host, 0, 0) & WICK_CHUNK_SETTLED);

    // The result for a chunk that was replaced is dropped, and waiting needs no executor.
    live_unload(host, 0, 0);
    live_set(host, 8, 9, 8, TOY_WATER);
    live_load_all(host);
    live_settle(host);
    assert_int_equal(live_stats(host).computed_chunks, 2);
    live_check(host);
    late_drain(&executor);
    live_rig_close(t);
}

// Lays 64 blocks, which are too many to mend.
static void lay_slab(live_rig *t, int32_t y, uint32_t state) {
    for (int i = 0; i < 64; i++)
        live_set(&t->host, 16 + i % 8, y, 16 + i / 8, state);
}

static live_rig *lamplit_rig(uint32_t flags, rig_options options) {
    live_rig *t = must_allocate(1, sizeof *t);
    t->host.blocks = (model){.width = 3, .depth = 3, .height = 80, .flags = flags};
    model_init(&t->host.blocks);
    model_set(&t->host.blocks, 18, 3, 18, TOY_LAMP);
    rig_open(&t->r, options);
    live_host_init(&t->host, &t->r);
    live_load_all(&t->host);
    live_settle(&t->host);
    return t;
}

static void a_large_change_in_the_dark_leaves_block_light_alone(void **state) {
    (void)state;
    for (uint32_t flags = 0; flags <= WICK_WORLD_NO_SKY; flags++) {
        live_rig *t = lamplit_rig(flags, (rig_options){0});
        const struct {
            int32_t y;
            uint32_t state;
            bool dark;
        } slabs[] = {{70, TOY_STONE, true},
                     {5, TOY_STONE, false},
                     {70, TOY_LAMP, false},
                     {70, TOY_AIR, false},
                     {60, TOY_WATER, true}};
        for (size_t i = 0; i < COUNT_OF(slabs); i++) {
            const uint64_t before = live_stats(&t->host).computed_chunks;
            lay_slab(t, slabs[i].y, slabs[i].state);
            live_settle(&t->host);
            live_check(&t->host);
            assert_int_equal(live_stats(&t->host).computed_chunks - before,
                             flags && slabs[i].dark ? 0 : 9);
        }
        live_rig_close(t);
    }
}

static void block_light_that_is_evicted_while_the_sky_is_lit_comes_back(void **state) {
    (void)state;
    late_executor executor = {.hold_all = true};
    live_rig *t = lamplit_rig(
        0, (rig_options){
               .workers = 2, .submit = late_submit, .executor = &executor, .kept_bytes = 60000});
    late_drain(&executor);
    lay_slab(t, 70, TOY_STONE);
    assert_int_equal(live_tick(&t->host, 0).running, 9);
    assert_int_equal(live_stats(&t->host).evictions, 0);

    live_host rival = {.blocks = {.width = 20, .depth = 20, .height = 16}};
    model_init(&rival.blocks);
    live_host_init(&rival, &t->r);
    live_load_all(&rival);
    live_settle(&rival);
    assert_int_equal(live_stats(&t->host).kept_chunks, 0);

    live_settle(&t->host);
    live_check(&t->host);
    uint32_t level;
    assert_ok(t->r.light.get_level(ON_WORLD(t), WICK_BLOCK_LIGHT, 18, 4, 18, &level, &error));
    assert_int_equal(level, 14);
    late_drain(&executor);
    live_rig_close(t);
    live_host_free(&rival);
}

static void a_light_in_a_tall_void_is_not_repeated(void **state) {
    (void)state;
    live_rig *t = live_rig_open(2, 1, 192, (rig_options){0});
    wick_handle lamp;
    assert_ok(t->r.light.add_light(ON_WORLD(t), 15, 100, 8, 15, &lamp, &error));
    t->host.blocks.extra[model_index(&t->host.blocks, 15, 100, 8)] = 15;
    model_set(&t->host.blocks, 15, 191, 8, TOY_STONE);
    live_load_all(&t->host);
    live_settle(&t->host);
    live_check(&t->host);
    live_rig_close(t);
}

static void a_change_is_not_in_the_dark_while_light_is_on_its_way(void **state) {
    (void)state;
    late_executor executor = {.hold_all = true};
    live_rig *t =
        lamplit_rig(0, (rig_options){.workers = 2, .submit = late_submit, .executor = &executor});
    lay_slab(t, 64, TOY_LAMP);
    assert_int_equal(live_tick(&t->host, 0).running, 9);
    lay_slab(t, 63, TOY_STONE);
    live_tick(&t->host, 0);
    live_settle(&t->host);
    live_check(&t->host);
    late_drain(&executor);
    live_rig_close(t);
}

static void work_for_unloaded_chunks_does_not_pile_up(void **state) {
    (void)state;
    late_executor executor = {.hold_all = true};
    live_rig *t = live_rig_open(
        1, 1, 16, (rig_options){.workers = 1, .submit = late_submit, .executor = &executor});
    long long bytes = 0;
    for (int round = 0; round < 50; round++) {
        live_load_all(&t->host);
        assert_int_equal(live_tick(&t->host, 0).running, 1);
        live_unload(&t->host, 0, 0);
        bytes = round == 0 ? t->r.book.bytes : bytes;
    }
    assert_int_equal(t->r.book.bytes, bytes);
    late_drain(&executor);
    live_rig_close(t);
}

static const model *slow_world;

// Each chunk that is lent takes 200 microseconds, and nothing else takes any time.
static uint64_t supplier_clock(void *context) {
    (void)context;
    return slow_world ? (uint64_t)slow_world->acquires * 200000 : 0;
}

static void a_slow_supplier_ends_an_area_in_time(void **state) {
    (void)state;
    live_rig *t = live_rig_open(10, 10, 16, (rig_options){.now = supplier_clock});
    slow_world = &t->host.blocks;
    live_load_all(&t->host);
    const wick_tick tick = {.size = sizeof tick, .nanoseconds = 5000000};
    wick_tick_report report = {.size = sizeof report};
    assert_ok(t->host.api.tick(ON_WORLD(t), &tick, &report, &error));
    assert_in_range(t->host.blocks.acquires, 25, 25 + 8);
    live_settle(&t->host);
    live_check(&t->host);
    slow_world = NULL;
    live_rig_close(t);
}

static void higher_priorities_come_first_in_capped_areas(void **state) {
    (void)state;
    live_rig *t = live_rig_open(9, 1, 16, (rig_options){0});
    live_host *host = &t->host;
    live_load_all(host);
    assert_ok(host->api.set_priority(ON_WORLD(t), 6, 0, 3, &error));
    assert_ok(host->api.set_priority(ON_WORLD(t), 8, 0, 7, &error));
    const int order[] = {8, 6, 0};
    for (int i = 0; i < 3; i++) {
        assert_false(live_flags(host, order[i], 0) & WICK_CHUNK_LIT);
        assert_int_equal(live_tick(host, 1).pending, 8 - i);
        assert_true(live_flags(host, order[i], 0) & WICK_CHUNK_LIT);
    }
    assert_int_equal(live_tick(host, 4).units, 4);
    live_rig_close(t);

    // With every task held, each area shows as one ticket.
    late_executor executor = {.hold_all = true};
    t = live_rig_open(9, 1, 16,
                      (rig_options){.workers = 9, .submit = late_submit, .executor = &executor});
    assert_ok(t->host.api.destroy_world(ON_WORLD(t), &error));
    t->host.area_chunks = 3;
    live_host_attach(&t->host, &t->r);
    live_load_all(&t->host);
    assert_int_equal(live_tick(&t->host, 0).running, 9);
    assert_int_equal(executor.held_count, 3);
    late_drain(&executor);
    live_rig_close(t);
}

static uint64_t step_clock(void *context) {
    (void)context;
    static uint64_t now;
    return now += 1000;
}

// On a clock that moves a microsecond each time that it is read.
static void a_tick_keeps_to_its_time_and_number(void **state) {
    (void)state;
    live_rig *t = live_rig_open(20, 2, 16, (rig_options){.now = step_clock});
    live_load_all(&t->host);
    wick_tick_report report = {.size = sizeof report};
    wick_tick tick = {.size = sizeof tick, .number = 5, .nanoseconds = 15000};
    assert_ok(t->host.api.tick(ON_WORLD(t), &tick, &report, &error));
    assert_in_range(report.units, 2, 39);
    assert_in_range(report.nanoseconds, 15000, 22000);
    const uint64_t pending = report.pending;
    assert_ok(t->host.api.tick(ON_WORLD(t), &tick, &report, &error));
    assert_true(report.repeated && report.units == 0 && report.pending == pending);

    // A deadline that has passed still allows one unit.
    tick = (wick_tick){.size = sizeof tick, .number = 6, .deadline = 1};
    assert_ok(t->host.api.tick(ON_WORLD(t), &tick, &report, &error));
    assert_int_equal(report.pending, pending - 1);
    wick_world_stats stats = {.size = sizeof stats};
    assert_ok(t->host.api.world_stats(ON_WORLD(t), &stats, &error));
    assert_true(stats.ticks == 2 && stats.loaded_chunks == 40 && stats.pending == report.pending);
    assert_int_equal(stats.last_tick_nanoseconds, report.nanoseconds);
    assert_int_equal(stats.total_tick_nanoseconds,
                     stats.longest_tick_nanoseconds + report.nanoseconds);
    live_rig_close(t);
}

static void add_world(live_host *host, rig *r) {
    *host = (live_host){.blocks = {.width = 4, .depth = 4, .height = 16}, .lends_light = true};
    model_init(&host->blocks);
    dice d = {5};
    model_randomise(&host->blocks, &d);
    live_host_init(host, r);
    live_load_all(host);
    live_settle(host);
}

static void worlds_share_one_budget_and_the_least_recent_goes(void **state) {
    (void)state;
    rig r;
    live_host hosts[3];
    rig_open(&r, (rig_options){0});
    add_world(&hosts[0], &r);
    const uint64_t one_world = live_stats(&hosts[0]).kept_bytes;
    rig_close(&r);
    live_host_free(&hosts[0]);

    rig_open(&r, (rig_options){.kept_bytes = one_world * 5 / 2});
    for (int i = 0; i < 3; i++)
        add_world(&hosts[i], &r);
    assert_in_range(live_stats(&hosts[2]).engine_kept_bytes, one_world * 2, one_world * 5 / 2);
    assert_true(live_stats(&hosts[0]).evictions > 0);
    assert_int_equal(live_stats(&hosts[1]).evictions + live_stats(&hosts[2]).evictions, 0);
    rig_close(&r);
    for (int i = 0; i < 3; i++)
        live_host_free(&hosts[i]);
}

static void *work_a_world(void *context) {
    live_host *host = context;
    dice d = {host->world};
    for (int i = 0; i < 60; i++) {
        live_set(host, dice_below(&d, 64), dice_below(&d, 16), dice_below(&d, 64), toy_random(&d));
        live_tick(host, 3);
        live_poll_all(host);
    }
    return NULL;
}

static void *report_changes(void *context) {
    live_host *host = context;
    for (int i = 0; i < 300; i++)
        assert_ok(
            host->api.block_changed(host->r->wick.engine, host->world, i % 64, 3, i / 5, &error));
    return NULL;
}

static void worlds_tick_at_once_while_notices_arrive(void **state) {
    (void)state;
    rig r;
    live_host hosts[2];
    rig_open(&r, (rig_options){.workers = 2, .kept_bytes = 100000});
    pthread_t threads[4];
    for (int i = 0; i < 2; i++)
        add_world(&hosts[i], &r);
    for (int i = 0; i < 4; i++)
        assert_int_equal(
            pthread_create(&threads[i], NULL, i < 2 ? work_a_world : report_changes, &hosts[i % 2]),
            0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        live_settle(&hosts[i]);
        live_check(&hosts[i]);
    }
    rig_close(&r);
    for (int i = 0; i < 2; i++)
        live_host_free(&hosts[i]);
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
    live_rig *t = settled_rig(2, 1, (rig_options){.registry = &registry});
    live_set(&t->host, 15, 9, 8, TOY_GLASS);
    live_settle(&t->host);
    emission = 9;
    assert_ok(t->r.wick.core.registry_changed(t->r.wick.engine, &error));
    live_settle(&t->host);
    assert_int_equal(live_level(&t->host, WICK_BLOCK_LIGHT, 16, 9, 8), 8);
    live_rig_close(t);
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
        cmocka_unit_test(a_chunk_that_changes_in_flight_gets_its_result_and_stays_dirty),
        cmocka_unit_test(a_large_change_in_the_dark_leaves_block_light_alone),
        cmocka_unit_test(block_light_that_is_evicted_while_the_sky_is_lit_comes_back),
        cmocka_unit_test(a_light_in_a_tall_void_is_not_repeated),
        cmocka_unit_test(a_change_is_not_in_the_dark_while_light_is_on_its_way),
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
