// Light beside chunks that have left, or have not come yet.

#include "support/world.h"

// 3x3 chunks, with a lamp in the corner of chunk 0, 0 that touches the middle one.
static test_world *open_corner_lamp(host_options options, bool lends_light, int height) {
    test_world *w = world_open(3, 3, height, options);
    if (!lends_light)
        w->supplier.view_light = NULL;
    world_update_supplier(w);
    model_set(&w->blocks, 15, 9, 15, TOY_LAMP);
    world_load_all(w);
    world_settle(w);
    return w;
}

static uint32_t block_level(test_world *w, int32_t x, int32_t y, int32_t z) {
    uint32_t level;
    assert_ok(WORLD_CALL(w, light.get_level, WICK_BLOCK_LIGHT, x, y, z, &level));
    world_poll_all(w);
    assert_int_equal(level, world_level(w, WICK_BLOCK_LIGHT, x, y, z));
    return level;
}

static uint32_t wait_and_read_middle(test_world *w) {
    uint32_t flags;
    wick_light_packet packet = {.size = sizeof packet};
    assert_ok(WORLD_CALL(w, light.wait_for_chunk, 1, 1, &flags));
    assert_ok(WORLD_CALL(w, light.get_packet, 1, 1, 0, &packet));
    assert_int_equal(world_chunk_flags(w, 1, 1), flags);
    return flags;
}

static void light_that_cannot_be_made_again_outlasts_eviction_and_swaps(void **state) {
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        const bool evicted = variant & 1, passed = variant & 2;
        test_world *w =
            open_corner_lamp((host_options){.kept_bytes = evicted ? WICK_NO_CACHE : 0}, false, 32);
        world_unload(w, 0, 0);
        assert_ok(host_try_swap_by(w->host, passed ? SWAP_IN_STEPS : SWAP_BY_EXPORT, &error));
        const wick_light_stats stats = world_light_stats(w);
        // Light that is passed as it was cached stays within the cache's budget.
        const bool cached = passed && !evicted;
        assert_int_equal(stats.kept_bytes > 0, cached);
        assert_in_range(stats.retained_bytes, !cached, 8 * 2 * WICK_LIGHT_BYTES);
        assert_true(wait_and_read_middle(w) & WICK_CHUNK_STORABLE);
        assert_int_equal(block_level(w, 16, 9, 16), 13);
        world_unload_all(w);
        assert_int_equal(world_light_stats(w).retained_bytes, 0);
        world_close(w);
    }
}

static void trusted_light_that_is_not_lent_can_be_read(void **state) {
    (void)state;
    test_world *w = open_corner_lamp((host_options){0}, false, 32);
    world_unload_all(w);
    for (int i = 1; i < 9; i++)
        world_load(w, i % 3, i / 3, 0);
    assert_int_equal(world_tick(w, 0).units, 0);
    // Without the lamp's chunk it can only be provisional, and the flags say so.
    assert_int_equal(wait_and_read_middle(w),
                     WICK_CHUNK_LOADED | WICK_CHUNK_LIT | WICK_CHUNK_SETTLED);
    world_load(w, 0, 0, 0);
    world_settle(w);
    assert_true(wait_and_read_middle(w) & WICK_CHUNK_STORABLE);
    assert_int_equal(block_level(w, 16, 9, 16), 13);
    world_check_light(w);
    world_close(w);
}

static void light_from_a_chunk_that_has_left_stays(void **state) {
    (void)state;
    for (int round = 0; round < 4; round++) {
        test_world *w = open_corner_lamp((host_options){0}, round % 2, 144);
        world_unload(w, 0, 0);
        if (round / 2)
            host_swap(w->host);
        world_set(w, 31, 139, 23, TOY_STONE);
        world_settle(w);
        assert_int_equal(block_level(w, 16, 9, 15), 14);
        assert_true(world_chunk_flags(w, 1, 1) & WICK_CHUNK_COMPLETE);

        // Nor does a change right beside it put it out, though a torch there does go out.
        world_set(w, 18, 9, 15, TOY_STONE);
        world_set(w, 16, 40, 15, TOY_TORCH);
        world_settle(w);
        assert_int_equal(block_level(w, 17, 40, 15), 13);
        world_set(w, 16, 40, 15, TOY_AIR);
        assert_ok(WORLD_CALL(w, worlds.chunk_changed, 1, 1));
        world_settle(w);
        assert_int_equal(block_level(w, 16, 9, 15), 14);
        assert_int_equal(block_level(w, 19, 9, 15), 9);
        assert_int_equal(block_level(w, 17, 40, 15), 0);
        assert_false(world_chunk_flags(w, 1, 1) & WICK_CHUNK_COMPLETE);
        world_load(w, 0, 0, 0);
        world_settle(w);
        world_check_light(w);
        world_close(w);
    }
}

static void outdated_light_goes_when_its_chunk_is_back_or_excluded(void **state) {
    (void)state;
    for (int excluded = 0; excluded < 2; excluded++) {
        test_world *w = open_corner_lamp((host_options){0}, true, 32);
        world_unload(w, 0, 0);
        world_set(w, 15, 9, 15, TOY_AIR);
        assert_int_equal(world_tick(w, 0).units, 0);
        world_settle(w);
        assert_false(world_chunk_flags(w, 1, 1) & WICK_CHUNK_COMPLETE);
        w->chunks[0].excluded = excluded;
        if (excluded)
            assert_ok(WORLD_CALL(w, worlds.exclude_chunk, 0, 0));
        else
            world_load(w, 0, 0, 0);
        world_settle(w);
        assert_int_equal(block_level(w, 16, 9, 16), 0);
        world_check_light(w);
        world_close(w);
    }
}

static void provisional_light_can_be_withheld(void **state) {
    (void)state;
    test_world *w = world_new((model){.width = 4, .depth = 1, .height = 16}, true, false);
    w->flags = WICK_WORLD_COMPLETE_ONLY;
    model_set(&w->blocks, 32, 9, 8, TOY_LAMP);
    world_attach(w, host_open((host_options){.kept_bytes = WICK_NO_CACHE}));
    for (int32_t x = 0; x < 3; x++) {
        world_load(w, x, 0, 0);
        world_settle(w);
        host_swap(w->host);
        uint32_t level;
        assert_refused(WORLD_CALL(w, light.get_level, 0, x * 16, 9, 8, &level), WICK_NOT_READY,
                       "not been lit");
        assert_int_equal(world_chunk_flags(w, x, 0), WICK_CHUNK_LOADED | WICK_CHUNK_SETTLED);
        // Each section of a complete chunk has come once.
        assert_int_equal(TALLY(w, WICK_EVENT_CHUNK_LIT).count, x);
        assert_int_equal(TALLY(w, WICK_EVENT_LIGHT).count, x * 3 * 2);
    }
    assert_int_equal(block_level(w, 31, 9, 8), 14);
    world_check_light(w);
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_that_cannot_be_made_again_outlasts_eviction_and_swaps),
        cmocka_unit_test(trusted_light_that_is_not_lent_can_be_read),
        cmocka_unit_test(light_from_a_chunk_that_has_left_stays),
        cmocka_unit_test(outdated_light_goes_when_its_chunk_is_back_or_excluded),
        cmocka_unit_test(provisional_light_can_be_withheld),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
