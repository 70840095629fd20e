// Floods of notices, exclusions and events: the work that they take in one call, and their bytes.

#include "fleet.h"

enum { FLOOD = 40000, ROW = 200, FAR = -1000 };

// A world without bounds whose chunks repeat those of the fleet's first world.
static wick_handle open_endless(fleet *all) {
    *all = fleet_open((host_options){0});
    fleet_add(all, 1, 1, 0);
    model *blocks = &all->worlds[0]->blocks;
    blocks->repeats = true;
    const wick_supplier supplier = model_supplier(blocks);
    wick_handle world;
    assert_ok(CALL(all->host, worlds.create_world,
                   SIZED(wick_world_options, .height = 16, .supplier = &supplier), &world));
    return world;
}

static wick_chunk_pos flood_chunk(int index, int step) {
    return (wick_chunk_pos){FAR + index % ROW * step, FAR + index / ROW * step};
}

static void notify_flood(test_host *host, wick_handle world, int step) {
    for (int i = 0; i < FLOOD; i++)
        assert_ok(CALL(host, worlds.chunk_changed, world, flood_chunk(i, step).x,
                       flood_chunk(i, step).z));
}

static uint64_t tick(test_host *host, wick_handle world, uint64_t units) {
    wick_tick_report report = {.size = sizeof report};
    assert_ok(CALL(host, worlds.tick, world, SIZED(wick_tick, .units = units), &report));
    return report.pending;
}

static uint64_t pending(test_host *host, wick_handle world) {
    wick_world_stats stats = {.size = sizeof stats};
    assert_ok(CALL(host, worlds.world_stats, world, &stats));
    return stats.pending;
}

// Polls to the end, and counts the stale events of each chunk of a square that starts before FAR.
static int count_stale(test_host *host, wick_handle world, int side, uint8_t *counts) {
    wick_event events[100];
    int total = 0;
    for (uint32_t count = 1; count > 0;) {
        assert_ok(CALL(host, worlds.poll_events, world, events, COUNT_OF(events), sizeof *events,
                       &count));
        for (const wick_event *next = events; next < events + count; next++) {
            const int x = next->x - FAR + 1, z = next->z - FAR + 1;
            total += next->kind == WICK_EVENT_LIGHT_STALE;
            if (next->kind == WICK_EVENT_LIGHT_STALE && counts) {
                require(x >= 0 && x < side && z >= 0 && z < side, "%d, %d is not stale", x, z);
                counts[z * side + x]++;
            }
        }
    }
    return total;
}

static void no_call_drains_a_whole_flood(void **state) {
    (void)state;
    fleet all;
    const wick_handle world = open_endless(&all);
    test_host *host = all.host;
    notify_flood(host, world, 1);
    uint32_t flags, count;
    wick_event event;
    assert_ok(CALL(host, worlds.load_chunk, world, 0, 0, 0, 0));
    assert_ok(CALL(host, worlds.load_chunk, world, 1, 0, 0, 0));
    assert_ok(CALL(host, worlds.exclude_chunk, world, 5, 5));
    assert_ok(CALL(host, worlds.poll_events, world, &event, 1, sizeof event, &count));
    assert_ok(CALL(host, light.wait_for_chunk, world, 1, 0, NULL));
    assert_ok(CALL(host, worlds.unload_chunk, world, 1, 0, NULL));
    assert_in_range(tick(host, world, 10), FLOOD - 1000, FLOOD - 100);
    // The flood has not kept the chunk from its light, and a notice behind it still counts.
    assert_ok(CALL(host, light.get_chunk_flags, world, 0, 0, &flags));
    assert_true(flags & WICK_CHUNK_SETTLED);
    assert_ok(CALL(host, worlds.chunk_changed, world, 0, 0));
    assert_ok(CALL(host, light.get_chunk_flags, world, 0, 0, &flags));
    assert_false(flags & WICK_CHUNK_SETTLED);
    assert_true(pending(host, world) > FLOOD - 1000);
    assert_int_equal(tick(host, world, 0), 0);
    fleet_close(&all);
}

static void far_notices_take_little_and_every_stale_chunk_is_told(void **state) {
    (void)state;
    enum { STEP = 4, SIDE = ROW * STEP };
    fleet all;
    const wick_handle world = open_endless(&all);
    test_host *host = all.host;
    for (int ticked = 0; ticked < 2; ticked++) {
        const long long before = host->live_bytes;
        notify_flood(host, world, STEP);
        assert_in_range(host->live_bytes - before, 1, FLOOD * 200);
        if (ticked) {
            tick(host, world, 0);
            assert_in_range(host->live_bytes - before, 1, FLOOD * 64);
            host_swap(host);
        }
        uint8_t *counts = must_allocate((size_t)SIDE * SIDE, 1);
        assert_int_equal(count_stale(host, world, SIDE, counts), FLOOD * 9);
        for (int i = 0; i < SIDE * SIDE; i++)
            assert_int_equal(counts[i], i % SIDE % STEP < 3 && i / SIDE % STEP < 3);
        free(counts);
        assert_true(host->live_bytes - before < 4096);
    }
    fleet_close(&all);
}

static void a_far_notice_ends_the_trust_in_stored_light(void **state) {
    (void)state;
    fleet all;
    const wick_handle world = open_endless(&all);
    test_host *host = all.host;
    notify_flood(host, world, 4);
    tick(host, world, 100);
    // The first notice has been drained by now, and the last has not.
    for (int index = 0; index < FLOOD; index += FLOOD - 1) {
        for (int away = 1; away <= 2; away++) {
            const int32_t x = flood_chunk(index, 4).x, z = flood_chunk(index, 4).z - away;
            uint32_t flags;
            assert_ok(CALL(host, worlds.load_chunk, world, x, z, WICK_LOAD_TRUSTED, 0));
            assert_ok(CALL(host, light.get_chunk_flags, world, x, z, &flags));
            assert_int_equal((flags & WICK_CHUNK_LIT) != 0, away == 2);
        }
    }
    fleet_close(&all);
}

static void an_exclusion_takes_under_16_bytes_until_it_is_taken_back(void **state) {
    (void)state;
    fleet all;
    const wick_handle world = open_endless(&all);
    test_host *host = all.host;
    const long long before = host->live_bytes;
    for (int step = 1; step <= 9; step += 8) {
        for (int i = 0; i < FLOOD / 2; i++) {
            const wick_chunk_pos at = flood_chunk(i, step);
            assert_ok(CALL(host, worlds.exclude_chunk, world, at.x, at.z));
            assert_true(i < 1000 || host->live_bytes - before < (step == 1 ? 2LL : 16LL) * i);
        }
        for (int i = 0; i < FLOOD / 2; i++) {
            const wick_chunk_pos at = flood_chunk(i, step);
            assert_ok(CALL(host, worlds.include_chunk, world, at.x, at.z));
            assert_true(count_stale(host, world, 0, NULL) > 0);
        }
        assert_true(host->live_bytes - before < 4096);
    }
    fleet_close(&all);
}

// An excluded chunk shows by getting no stale event.
static void exclusions_follow_a_plain_array_through_failures_and_swaps(void **state) {
    (void)state;
    enum { SIDE = 42 };
    fleet all;
    const wick_handle world = open_endless(&all);
    test_host *host = all.host;
    bool excluded[SIDE * SIDE] = {0};
    prng rng = {17};
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < 3000; i++) {
            const int x = rng_between(&rng, 1, SIDE - 2), z = rng_between(&rng, 1, SIDE - 2);
            const bool exclude = excluded[z * SIDE + x] = rng_chance(&rng, round % 2 ? 1 : 20);
            fail_allocation(rng_below(&rng, 4), false);
            assert_recovers((exclude ? host->worlds.exclude_chunk : host->worlds.include_chunk)(
                host->loader.engine, world, FAR - 1 + x, FAR - 1 + z, &error));
            stop_faults();
        }
        count_stale(host, world, 0, NULL);
        if (round % 3 == 0)
            host_swap(host);
        for (int i = 0; i < SIDE * SIDE / 9; i++)
            assert_ok(CALL(host, worlds.chunk_changed, world, FAR + i % (SIDE / 3) * 3,
                           FAR + i / (SIDE / 3) * 3));
        uint8_t counts[SIDE * SIDE] = {0};
        count_stale(host, world, SIDE, counts);
        for (int i = 0; i < SIDE * SIDE; i++)
            assert_int_equal(counts[i], !excluded[i]);
    }
    fleet_close(&all);
}

static void the_neighbours_of_an_included_chunk_get_its_light(void **state) {
    (void)state;
    test_world *w = world_open(2, 1, 16, (host_options){0});
    model_set(&w->blocks, 16, 9, 8, TOY_LAMP);
    w->chunks[1].excluded = true;
    assert_ok(WORLD_CALL(w, worlds.exclude_chunk, 1, 0));
    world_load(w, 0, 0, 0);
    world_settle(w);
    world_check_light(w);
    w->chunks[1] = (test_chunk){.trusted = true, .light = w->chunks[1].light};
    assert_ok(WORLD_CALL(w, worlds.include_chunk, 1, 0));
    world_settle(w);
    assert_false(world_chunk_flags(w, 0, 0) & WICK_CHUNK_COMPLETE);
    assert_false(w->chunks[1].trusted);
    world_load(w, 1, 0, 0);
    world_settle(w);
    world_check_light(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 15, 9, 8), 14);
    world_close(w);
}

static void a_large_poll_leaves_nothing_behind(void **state) {
    (void)state;
    enum { SIDE = 30, EVENTS = 8192 };
    fleet all;
    wick_handle world = open_endless(&all);
    test_host *host = all.host;
    toggle_torch(all.worlds[0]);
    wick_event *events = must_allocate(EVENTS, sizeof *events);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_ok(CALL(host, worlds.load_chunk, world, i % SIDE, i / SIDE, 0, 0));
    tick(host, world, 0);
    const long long lit = host->live_bytes;
    uint32_t count;
    assert_ok(CALL(host, worlds.poll_events, world, events, EVENTS, sizeof *events, &count));
    assert_true(count > SIDE * SIDE);
    assert_ok(CALL(host, worlds.poll_events, world, events, EVENTS, sizeof *events, &count));
    assert_int_equal(count, 0);
    assert_true(host->live_bytes <= lit + 70 * WICK_LIGHT_BYTES); // a few arrays are used again
    free(events);
    fleet_close(&all);
}

// An unbounded store with a lamp in each of a row of chunks, and a lit world that has loaded them.
static wick_handle open_lamps(test_host *host, int chunks, wick_handle *store) {
    *store = store_of(host, (wick_store_options){.height = 16});
    const wick_handle world = world_of(host, *store);
    for (int x = 0; x < chunks; x++) {
        assert_ok(CALL(host, stores.set_block, *store, x * 16 + x % 16, x / 16 % 16, 8, TOY_LAMP));
        assert_ok(CALL(host, worlds.load_chunk, world, x, 0, 0, 0));
    }
    tick(host, world, 0);
    return world;
}

static void unpolled_resets_tell_of_each_chunk_once(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    wick_handle store, map;
    const wick_handle world = open_lamps(host, 8, &store);
    count_stale(host, world, 0, NULL);
    assert_ok(CALL(host, stores.clone_store, store, &map));
    for (int round = 0; round < 100; round++) {
        assert_ok(CALL(host, stores.set_block, store, round == 0 ? 0 : 100, 9, 9, TOY_STONE));
        assert_ok(CALL(host, stores.reset_store, store, map));
        tick(host, world, 0);
    }
    wick_event events[512];
    uint32_t count, resets[8] = {0};
    assert_ok(
        CALL(host, worlds.poll_events, world, events, COUNT_OF(events), sizeof *events, &count));
    for (uint32_t i = 0; i < count; i++)
        if (events[i].kind == WICK_EVENT_CHUNK_RESET)
            resets[events[i].x]++;
    assert_memory_equal(resets, ((uint32_t[]){1, 1, 0, 0, 0, 1, 1, 1}), sizeof resets);
    host_close(host);
}

static void a_world_that_is_never_polled_leaves_others_their_cache(void **state) {
    (void)state;
    test_host *host = host_open((host_options){.kept_bytes = 200000});
    wick_handle store;
    open_lamps(host, 500, &store);
    const wick_handle world = open_lamps(host, 2, &store);
    wick_light_stats before = {.size = sizeof before}, after = before;
    for (int i = 0; i < 10; i++) {
        assert_ok(CALL(host, stores.set_block, store, i, 9, 9, TOY_TORCH));
        tick(host, world, 0);
        count_stale(host, world, 0, NULL);
        assert_ok(CALL(host, light.light_stats, world, i == 0 ? &before : &after));
    }
    assert_int_equal(after.kept_chunks, 2);
    assert_int_equal(after.evictions, before.evictions);
    host_close(host);
}

static void destroyed_arenas_give_their_memory_back(void **state) {
    (void)state;
    enum { ARENAS = 300 };
    test_host *host = host_open((host_options){0});
    wick_handle stores[ARENAS], worlds[ARENAS];
    const wick_handle map =
        store_of(host, (wick_store_options){.flags = WICK_WORLD_BOUNDED, .height = 16});
    assert_ok(CALL(host, stores.set_block, map, 0, 0, 0, TOY_LAMP));
    assert_ok(CALL(host, stores.relight, map));
    const long long start = host->live_bytes;
    for (int i = 0; i < ARENAS; i++) {
        assert_ok(CALL(host, stores.clone_store, map, &stores[i]));
        worlds[i] = world_of(host, stores[i]);
        assert_ok(CALL(host, worlds.load_chunk, worlds[i], 0, 0, 0, 0));
        assert_ok(
            CALL(host, stores.set_block, stores[i], i % 16, 1 + i / 256, i / 16 % 16, TOY_TORCH));
        tick(host, worlds[i], 0);
        count_stale(host, worlds[i], 0, NULL);
    }
    assert_true(host->live_bytes - start < ARENAS * 40000LL);
    for (int i = 0; i < ARENAS; i++) {
        assert_ok(CALL(host, worlds.destroy_world, worlds[i]));
        assert_ok(CALL(host, stores.destroy_store, stores[i]));
    }
    assert_in_range(host->live_bytes, 0, start + start / 10);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_call_drains_a_whole_flood),
        cmocka_unit_test(far_notices_take_little_and_every_stale_chunk_is_told),
        cmocka_unit_test(a_far_notice_ends_the_trust_in_stored_light),
        cmocka_unit_test(an_exclusion_takes_under_16_bytes_until_it_is_taken_back),
        cmocka_unit_test(exclusions_follow_a_plain_array_through_failures_and_swaps),
        cmocka_unit_test(the_neighbours_of_an_included_chunk_get_its_light),
        cmocka_unit_test(a_large_poll_leaves_nothing_behind),
        cmocka_unit_test(unpolled_resets_tell_of_each_chunk_once),
        cmocka_unit_test(a_world_that_is_never_polled_leaves_others_their_cache),
        cmocka_unit_test(destroyed_arenas_give_their_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
