// Reading a live world's light, whether it is cached, borrowed, retained or computed on the spot.

#include "support/reference.h"
#include "support/world.h"

enum { CACHED, BORROWED, RETAINED, COMPUTED, SOURCES };

static test_world *open_random_world(int source) {
    test_world *w =
        world_open(3, 2, 48, (host_options){.kept_bytes = source == CACHED ? 0 : WICK_NO_CACHE});
    prng rng = {21};
    model_randomise(&w->blocks, &rng);
    if (source == RETAINED)
        w->supplier.view_light = NULL;
    world_update_supplier(w);
    world_load_all(w);
    world_settle(w);
    if (source == COMPUTED)
        w->supplier.view_light = NULL;
    world_update_supplier(w);
    return w;
}

static void check_positions(test_world *w, uint32_t kind, const uint8_t *expected) {
    prng rng = {kind};
    wick_block_pos at[60];
    uint8_t levels[60];
    for (int i = 0; i < 60; i++)
        at[i] = (wick_block_pos){rng_between(&rng, -4, 47), rng_between(&rng, -16, 63),
                                 rng_below(&rng, 32)};
    assert_ok(WORLD_CALL(w, light.get_levels, kind, at, 60, sizeof *at, levels));
    for (int i = 0; i < 60; i++) {
        uint32_t level;
        const wick_status status = w->host->light.get_level(
            w->host->loader.engine, w->handle, kind, at[i].x, at[i].y, at[i].z, &level, NULL);
        assert_int_equal(status, at[i].x < 0 ? WICK_NOT_READY : WICK_OK);
        assert_int_equal(level, levels[i]);
        assert_int_equal(level, at[i].x < 0
                                    ? WICK_LEVEL_NOT_READY
                                    : expected[model_index(&w->blocks, at[i].x, at[i].y, at[i].z)]);
    }
}

static void check_sections(test_world *w, uint32_t kind, const uint8_t *expected) {
    uint8_t room[5][WICK_LIGHT_BYTES], levels[5];
    const uint8_t *arrays[5];
    for (int i = 0; i < 5; i++) {
        uint32_t level;
        assert_ok(WORLD_CALL(w, light.get_light, kind, 1, i - 1, 1, room[i], &level));
        levels[i] = (uint8_t)level;
        arrays[i] = level == WICK_LEVEL_MIXED ? room[i] : NULL;
    }
    const wick_chunk_light light = {.x = 1,
                                    .z = 1,
                                    .first_section = -1,
                                    .section_count = 5,
                                    .levels = {levels, levels},
                                    .arrays = {arrays, arrays}};
    char message[200];
    require(reference_matches(&w->blocks, expected, kind, &light, message), "%s", message);
}

static void check_packet(test_world *w, uint32_t kind, const uint8_t *expected) {
    wick_light_packet packet = {.size = sizeof packet};
    assert_ok(WORLD_CALL(w, light.get_packet, 2, 0, 0, &packet));
    assert_int_equal(packet.mask_words, 1);
    assert_int_equal(packet.masks[kind][0] ^ packet.empty_masks[kind][0], 0x1F);
    const uint8_t dark[5] = {0}, *arrays[5];
    uint32_t count = 0;
    for (int i = 0; i < 5; i++)
        arrays[i] = packet.masks[kind][0] >> i & 1
                        ? packet.arrays[kind] + WICK_LIGHT_BYTES * count++
                        : NULL;
    assert_int_equal(count, packet.array_counts[kind]);
    const wick_chunk_light light = {.x = 2,
                                    .first_section = -1,
                                    .section_count = 5,
                                    .levels = {dark, dark},
                                    .arrays = {arrays, arrays}};
    char message[200];
    require(reference_matches(&w->blocks, expected, kind, &light, message), "%s", message);
}

static void check_sky_heights(test_world *w, const uint8_t *sky) {
    for (int32_t x = 0; x < 48; x++) {
        int32_t found, expected = 64;
        while (expected > -16 && sky[model_index(&w->blocks, x, expected - 1, x / 2)] == 15)
            expected--;
        assert_ok(WORLD_CALL(w, light.get_sky_height, x, x / 2, &found));
        assert_int_equal(found, expected);
    }
}

static void every_query_agrees_with_the_reference(void **state) {
    (void)state;
    for (int source = 0; source < SOURCES; source++) {
        test_world *w = open_random_world(source);
        for (uint32_t kind = 0; kind < 2; kind++) {
            uint8_t *expected = reference_light(&w->blocks, kind);
            check_positions(w, kind, expected);
            check_sections(w, kind, expected);
            check_packet(w, kind, expected);
            if (kind == WICK_SKY_LIGHT)
                check_sky_heights(w, expected);
            free(expected);
        }
        const wick_light_stats stats = world_light_stats(w);
        assert_int_equal(stats.borrowed_chunks > 0, source == BORROWED);
        assert_int_equal(stats.computed_chunks > 6, source == COMPUTED);
        assert_int_equal(stats.retained_bytes > 0, source >= RETAINED);
        assert_int_equal(stats.evictions > 0, source != CACHED);
        assert_int_equal(world_poll(w, 8), 0);
        world_close(w);
    }
}

static void unknown_light_is_not_ready(void **state) {
    (void)state;
    test_world *w = world_open(2, 1, 16, (host_options){.kept_bytes = WICK_NO_CACHE});
    uint32_t level, flags;
    assert_refused(WORLD_CALL(w, light.get_level, 1, 0, 9, 0, &level), WICK_NOT_READY,
                   "not loaded");
    assert_refused(WORLD_CALL(w, light.wait_for_chunk, 0, 0, &flags), WICK_ABSENT, "not loaded");
    world_load_all(w);
    assert_refused(WORLD_CALL(w, light.get_level, 1, 0, 9, 0, &level), WICK_NOT_READY,
                   "not been lit");
    assert_int_equal(world_chunk_flags(w, 0, 0), WICK_CHUNK_LOADED);
    assert_ok(WORLD_CALL(w, light.wait_for_chunk, 0, 0, &flags));
    assert_int_equal(flags,
                     WICK_CHUNK_LOADED | WICK_CHUNK_LIT | WICK_CHUNK_COMPLETE | WICK_CHUNK_SETTLED);
    const int32_t heights[] = {INT32_MIN, 7, 8, INT32_MAX};
    for (int i = 0; i < 4; i++) {
        assert_ok(WORLD_CALL(w, light.get_level, WICK_SKY_LIGHT, 0, heights[i], 0, &level));
        assert_int_equal(level, i < 2 ? 0 : 15);
    }

    // A copy that differs from what the module sent to the host is not used.
    world_settle(w);
    world_unload(w, 1, 0);
    w->chunks[0].light[3][0] = 0x77;
    assert_ok(WORLD_CALL(w, light.get_level, WICK_SKY_LIGHT, 0, 0, 0, &level));
    assert_int_equal(level, 0);
    assert_false(world_chunk_flags(w, 0, 0) & WICK_CHUNK_COMPLETE);
    world_close(w);
}

static void a_packet_of_changes_holds_only_those(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 1024, (host_options){0});
    world_load_all(w);
    world_settle(w);
    wick_light_packet packet = {.size = sizeof packet};
    const uint32_t block = WICK_BLOCK_LIGHT, sky = WICK_SKY_LIGHT;
    assert_ok(WORLD_CALL(w, light.get_packet, 0, 0, WICK_PACKET_CHANGES, &packet));
    assert_true(packet.mask_words == 2 && packet.array_counts[sky] == 65 &&
                packet.empty_masks[block][1] == 3);
    for (int removed = 0; removed < 2; removed++) {
        world_set(w, 8, 1023, 8, removed ? TOY_AIR : TOY_TORCH);
        world_settle(w);
        assert_ok(WORLD_CALL(w, light.get_packet, 0, 0, WICK_PACKET_CHANGES, &packet));
        assert_int_equal(packet.masks[block][1], removed ? 0 : 3);
        assert_int_equal(packet.empty_masks[block][1], removed ? 3 : 0);
        assert_int_equal(
            packet.masks[block][0] | packet.empty_masks[block][0] | packet.array_counts[sky], 0);
    }
    world_close(w);
}

static uint32_t arrays_in_packet(test_world *w, uint32_t flags) {
    wick_light_packet packet = {.size = sizeof packet};
    assert_ok(WORLD_CALL(w, light.get_packet, 0, 0, flags, &packet));
    return packet.array_counts[WICK_BLOCK_LIGHT] + packet.array_counts[WICK_SKY_LIGHT];
}

static void changes_count_from_the_first_whole_packet(void **state) {
    (void)state;
    test_world *w = world_open(1, 1, 128, (host_options){0});
    world_load_all(w);
    world_settle(w);
    assert_int_equal(arrays_in_packet(w, 0), 9);
    host_swap(w->host);
    world_set(w, 8, 70, 8, toy_plain(3, 0));
    world_settle(w);
    // A second viewer's whole packet must not take the change from the first.
    assert_int_equal(arrays_in_packet(w, 0), 10);
    assert_int_equal(arrays_in_packet(w, WICK_PACKET_CHANGES), 1);
    assert_int_equal(arrays_in_packet(w, WICK_PACKET_CHANGES), 0);
    world_close(w);
}

// The first viewer of a trusted chunk has the host's stored light, and no packet.
static void changes_count_from_a_trusted_load(void **state) {
    (void)state;
    for (int lends = 0; lends < 2; lends++) {
        test_world *w = world_open(1, 1, 128, (host_options){0});
        world_load_all(w);
        world_settle(w);
        world_unload_all(w);
        assert_true(w->chunks[0].trusted);
        w->supplier.view_light = lends ? w->supplier.view_light : NULL;
        world_update_supplier(w);
        world_load_all(w);
        // This has the light computed, which is no change.
        if (!lends)
            assert_int_equal(arrays_in_packet(w, 0), 9);
        world_set(w, 8, 70, 8, toy_plain(3, 0));
        world_settle(w);
        assert_int_equal(arrays_in_packet(w, 0), 10);
        assert_int_equal(arrays_in_packet(w, WICK_PACKET_CHANGES), 1);
        world_close(w);
    }
}

static void dynamic_lights_follow_their_handles(void **state) {
    (void)state;
    test_world *w = world_open(3, 1, 32, (host_options){0});
    wick_handle dynamic;
    assert_ok(WORLD_CALL(w, light.add_light, 15, 7, 8, 14, &dynamic));
    world_load_all(w);
    world_settle(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 15, 7, 8), 14); // inside the stone
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 16, 8, 8), 12);
    assert_ok(CALL(w->host, light.move_light, dynamic, 40, 20, 8));
    host_swap(w->host);
    assert_ok(CALL(w->host, light.set_light_level, dynamic, 4));
    world_settle(w);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 16, 8, 8), 0);
    assert_int_equal(world_level(w, WICK_BLOCK_LIGHT, 41, 20, 8), 3);
    assert_ok(CALL(w->host, light.move_light, dynamic, 40, 32, 8));
    world_settle(w);
    world_check_light(w);

    assert_refused(CALL(w->host, light.move_light, dynamic, 48, 0, 0), WICK_INVALID,
                   "outside the world");
    assert_refused(CALL(w->host, light.set_light_level, dynamic, 16), WICK_INVALID, "level is 16");
    assert_refused(WORLD_CALL(w, light.remove_light), WICK_STALE_HANDLE, "living light");
    assert_ok(CALL(w->host, light.remove_light, dynamic));
    wick_handle next;
    assert_ok(WORLD_CALL(w, light.add_light, 0, 0, 0, 1, &next));
    assert_refused(CALL(w->host, light.remove_light, dynamic), WICK_STALE_HANDLE, "living light");
    assert_ok(WORLD_CALL(w, worlds.destroy_world));
    assert_refused(CALL(w->host, light.remove_light, next), WICK_STALE_HANDLE, "living light");
    assert_refused(WORLD_CALL(w, worlds.tick, NULL, NULL), WICK_STALE_HANDLE, "living world");
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_agrees_with_the_reference),
        cmocka_unit_test(unknown_light_is_not_ready),
        cmocka_unit_test(a_packet_of_changes_holds_only_those),
        cmocka_unit_test(changes_count_from_the_first_whole_packet),
        cmocka_unit_test(changes_count_from_a_trusted_load),
        cmocka_unit_test(dynamic_lights_follow_their_handles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
