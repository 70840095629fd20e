// What live light costs, counted in pieces of work, callbacks and bytes.

#include "support/deferred_executor.h"
#include "support/world.h"

static test_world *open_plain(int width, int depth, int height, host_options options) {
    test_world *w = world_open(width, depth, height, options);
    w->blocks.views = VIEWS_OF_16_BITS;
    return w;
}

static void an_arrival_is_lit_once(void **state) {
    (void)state;
    test_world *w = open_plain(6, 4, 16, (host_options){0});
    model_randomise(&w->blocks, &(prng){3});
    for (int i = 0; i < 24; i++) {
        world_load(w, i / 4, i % 4, 0);
        world_settle(w);
    }
    assert_int_equal(world_light_stats(w).computed_chunks, 24);
    assert_int_equal(w->blocks.acquires, 24);
    world_check_light(w);
    world_close(w);
}

static void a_first_change_reads_only_what_is_near(void **state) {
    (void)state;
    test_world *w = open_plain(3, 3, 256, (host_options){0});
    world_load_all(w);
    world_settle(w);
    world_unload_all(w);
    world_load_all(w);
    const long before = callback_count(ONLY(AT_VIEW_BLOCKS));
    world_set(w, 24, 136, 24, TOY_TORCH);
    world_settle(w);
    assert_in_range(callback_count(ONLY(AT_VIEW_BLOCKS)) - before, 7, 36); // of 144
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 24, 149, 24), 1);
    world_close(w);
}

static void holes_in_a_high_roof_go_in_small_pieces(void **state) {
    (void)state;
    test_world *w = open_plain(1, 1, 2048, (host_options){0});
    for (int i = 0; i < 256; i++)
        model_set(&w->blocks, i % 16, 2040, i / 16, TOY_STONE);
    world_load_all(w);
    world_settle(w);
    for (int closed = 0; closed < 2; closed++) {
        world_set(w, 3, 2040, 3, closed ? TOY_STONE : TOY_AIR);
        int pieces = 0;
        for (bool pending = true; pending; pieces++) {
            TALLY(w, WICK_EVENT_LIGHT).count = 0;
            pending = world_tick(w, 1).pending > 0;
            world_poll_all(w);
            assert_in_range(TALLY(w, WICK_EVENT_LIGHT).count, 1, 28);
            if (pieces == 1)
                host_swap(w->host);
        }
        assert_in_range(pieces, 5, 6);
        world_check_light(w);
    }
    world_close(w);
}

// Its neighbours have large changes in every tick, so that one of them is always with a worker.
static void a_small_change_among_endless_jobs_gets_its_turn(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    test_world *w = open_plain(
        7, 1, 16, (host_options){.workers = 2, .submit = deferred_submit, .executor = &executor});
    world_load_all(w);
    world_settle(w);
    deferred_drain(&executor);
    int tick = 0;
    for (; tick < 60 && (tick < 3 || world_level(w, WICK_BLOCK_LIGHT, 56, 9, 8) == 0); tick++) {
        for (int32_t x = 1; x < 7; x += 4) {
            world_unload(w, x, 0);
            w->chunks[x].trusted = false;
            world_load(w, x, 0, WICK_MAX_PRIORITY);
        }
        if (tick == 2)
            world_set(w, 56, 9, 8, TOY_LAMP);
        world_tick(w, 2);
        world_poll_all(w);
    }
    assert_in_range(tick, 3, 40);
    world_settle(w);
    world_check_light(w);
    deferred_drain(&executor);
    world_close(w);
}

static test_world *add_world(test_host *host, int side, uint64_t seed) {
    test_world *w = world_new((model){.width = side, .depth = side, .height = 16}, true, false);
    w->blocks.views = VIEWS_OF_16_BITS;
    model_randomise(&w->blocks, &(prng){seed});
    world_attach(w, host);
    return w;
}

static void no_world_takes_the_cache_from_all_others(void **state) {
    (void)state;
    for (int polled = 0; polled < 2; polled++) {
        test_host *host = host_open((host_options){.kept_bytes = 120000});
        test_world *small = add_world(host, 1, 1), *large = add_world(host, 8, 2);
        world_load_all(small);
        world_settle(small);
        world_load_all(large);
        world_tick(large, 0);
        if (polled)
            world_poll_all(large);
        assert_true(world_light_stats(large).evictions > 0);
        assert_int_equal(world_light_stats(large).retained_bytes > 0, !polled);
        assert_int_equal(world_light_stats(small).kept_chunks, 1);
        assert_true(world_light_stats(small).engine_kept_bytes <= 120000);
        world_settle(large);
        assert_int_equal(world_light_stats(large).retained_bytes, 0);
        world_check_light(large);
        host_close(host);
        world_free(small);
        world_free(large);
    }
}

// 4x4 chunks of the game's height, with a floor of slabs in the stone.
static wick_handle make_map(test_host *host) {
    const wick_handle map = store_of(host, (wick_store_options){.flags = WICK_WORLD_BOUNDED,
                                                                .min_y = -64,
                                                                .height = 384,
                                                                .max_chunk_x = 3,
                                                                .max_chunk_z = 3});
    uint16_t states[WICK_SECTION_CELLS];
    for (int i = 0; i < 16; i++) {
        for (int cell = 0; cell < (int)WICK_SECTION_CELLS; cell++)
            states[cell] = cell < 2048 ? TOY_STONE : cell == 2048 + i ? TOY_LOW_SLAB : TOY_AIR;
        assert_ok(CALL(host, stores.set_section, map, i % 4, 4, i / 4,
                       SIZED(wick_view, .bits = 16, .data = states)));
    }
    assert_ok(CALL(host, stores.relight, map));
    return map;
}

static void tick_and_poll(test_host *host, wick_handle world) {
    assert_ok(CALL(host, worlds.tick, world, NULL, NULL));
    wick_event events[64];
    for (uint32_t count = 1; count > 0;)
        assert_ok(CALL(host, worlds.poll_events, world, events, 64, sizeof *events, &count));
}

static void clones_share_their_masks_and_give_all_back(void **state) {
    (void)state;
    enum { CLONES = 200 };
    test_host *host = host_open((host_options){0});
    const wick_handle map = make_map(host);
    wick_handle stores[CLONES], worlds[CLONES];
    for (int i = 0; i < CLONES; i++) {
        assert_ok(CALL(host, stores.clone_store, map, &stores[i]));
        worlds[i] = world_of(host, stores[i]);
        for (int k = 0; k < 16; k++)
            assert_ok(CALL(host, worlds.load_chunk, worlds[i], k % 4, k / 4, 0, 0));
    }
    wick_light_stats stats = {.size = sizeof stats};
    uint64_t own_bytes = 0, first_shared = 0;
    for (int i = 0; i < CLONES; i++) {
        const int32_t x = 18 + i % 12, z = 28;
        assert_ok(CALL(host, stores.set_block, stores[i], x, 72, z, TOY_TORCH));
        tick_and_poll(host, worlds[i]);
        assert_ok(CALL(host, light.light_stats, worlds[i], &stats));
        own_bytes += stats.kept_bytes;
        first_shared = i == 11 ? stats.engine_kept_bytes - own_bytes : first_shared;
    }
    // Each later dozen repeats the first, and adds no masks.
    assert_true(first_shared > 0);
    assert_int_equal(stats.engine_kept_bytes - own_bytes, first_shared);
    assert_in_range(stats.engine_kept_bytes / CLONES, 1, 16 * 1024);
    uint32_t level;
    assert_ok(CALL(host, light.get_level, worlds[0], WICK_BLOCK_LIGHT, 15, 72, 28, &level));
    assert_int_equal(level, 11);

    // A world that goes on changing while the others are idle gets a cache again.
    assert_int_equal(stats.kept_chunks, 0);
    for (int i = 0; i < 2; i++) {
        assert_ok(CALL(host, stores.set_block, stores[CLONES - 1], 20, 73 + i, 20, TOY_TORCH));
        tick_and_poll(host, worlds[CLONES - 1]);
    }
    assert_ok(CALL(host, light.light_stats, worlds[CLONES - 1], &stats));
    assert_true(stats.kept_chunks > 0);

    for (int i = 1; i < CLONES; i++)
        assert_ok(CALL(host, worlds.destroy_world, worlds[i]));
    for (int k = 0; k < 16; k++)
        assert_ok(CALL(host, worlds.unload_chunk, worlds[0], k % 4, k / 4, NULL));
    assert_ok(CALL(host, light.light_stats, worlds[0], &stats));
    assert_int_equal(stats.engine_kept_bytes, 0);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arrival_is_lit_once),
        cmocka_unit_test(a_first_change_reads_only_what_is_near),
        cmocka_unit_test(holes_in_a_high_roof_go_in_small_pieces),
        cmocka_unit_test(a_small_change_among_endless_jobs_gets_its_turn),
        cmocka_unit_test(no_world_takes_the_cache_from_all_others),
        cmocka_unit_test(clones_share_their_masks_and_give_all_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
