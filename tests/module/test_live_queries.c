// Reading a live world's light, whether it is kept, borrowed or computed on the spot.

#include "support/check.h"
#include "support/live_host.h"
#include "support/reference.h"

enum { KEPT, BORROWED, COMPUTED, SOURCES };

static live_rig *random_rig(int source) {
    live_rig *t =
        live_rig_open(3, 2, 48, (rig_options){.kept_bytes = source == KEPT ? 0 : WICK_NO_CACHE});
    dice d = {21};
    model_randomise(&t->host.blocks, &d);
    const wick_supplier mute = model_supplier(&t->host.blocks);
    if (source == COMPUTED)
        assert_ok(t->host.api.set_supplier(ON_WORLD(t), &mute, &error));
    live_load_all(&t->host);
    live_settle(&t->host);
    return t;
}

static void check_positions(live_rig *t, uint32_t kind, const uint8_t *expected) {
    dice d = {kind};
    wick_block_pos at[60];
    uint8_t levels[60];
    for (int i = 0; i < 60; i++)
        at[i] = (wick_block_pos){dice_between(&d, -4, 47), dice_between(&d, -16, 63),
                                 dice_below(&d, 32)};
    assert_ok(t->r.light.get_levels(ON_WORLD(t), kind, at, 60, sizeof *at, levels, &error));
    for (int i = 0; i < 60; i++) {
        uint32_t level;
        const wick_status status =
            t->r.light.get_level(ON_WORLD(t), kind, at[i].x, at[i].y, at[i].z, &level, NULL);
        assert_int_equal(status, at[i].x < 0 ? WICK_NOT_READY : WICK_OK);
        assert_int_equal(level, levels[i]);
        assert_int_equal(
            level, at[i].x < 0 ? WICK_LEVEL_NOT_READY
                               : expected[model_index(&t->host.blocks, at[i].x, at[i].y, at[i].z)]);
    }
}

static void check_sections(live_rig *t, uint32_t kind, const uint8_t *expected) {
    uint8_t room[5][WICK_LIGHT_BYTES], levels[5];
    const uint8_t *arrays[5];
    for (int i = 0; i < 5; i++) {
        uint32_t level;
        assert_ok(t->r.light.get_light(ON_WORLD(t), kind, 1, i - 1, 1, room[i], &level, &error));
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
    require(reference_matches(&t->host.blocks, expected, kind, &light, message), "%s", message);
}

static void check_packet(live_rig *t, uint32_t kind, const uint8_t *expected) {
    wick_light_packet packet = {.size = sizeof packet};
    assert_ok(t->r.light.get_packet(ON_WORLD(t), 2, 0, 0, &packet, &error));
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
    require(reference_matches(&t->host.blocks, expected, kind, &light, message), "%s", message);
}

static void check_sky_heights(live_rig *t, const uint8_t *sky) {
    for (int32_t x = 0; x < 48; x++) {
        int32_t found, expected = 64;
        while (expected > -16 && sky[model_index(&t->host.blocks, x, expected - 1, x / 2)] == 15)
            expected--;
        assert_ok(t->r.light.get_sky_height(ON_WORLD(t), x, x / 2, &found, &error));
        assert_int_equal(found, expected);
    }
}

static void every_query_agrees_with_the_reference(void **state) {
    (void)state;
    for (int source = 0; source < SOURCES; source++) {
        live_rig *t = random_rig(source);
        for (uint32_t kind = 0; kind < 2; kind++) {
            uint8_t *expected = reference_light(&t->host.blocks, kind);
            check_positions(t, kind, expected);
            check_sections(t, kind, expected);
            check_packet(t, kind, expected);
            if (kind == WICK_SKY_LIGHT)
                check_sky_heights(t, expected);
            free(expected);
        }
        const wick_light_stats stats = live_stats(&t->host);
        assert_int_equal(stats.borrowed_chunks > 0, source == BORROWED);
        assert_int_equal(stats.computed_chunks > 6, source == COMPUTED);
        assert_int_equal(stats.evictions > 0, source != KEPT);
        assert_int_equal(live_poll(&t->host, 8, NULL), 0);
        live_rig_close(t);
    }
}

static void unknown_light_is_not_ready(void **state) {
    (void)state;
    live_rig *t = live_rig_open(2, 1, 16, (rig_options){.kept_bytes = WICK_NO_CACHE});
    uint32_t level, flags;
    assert_refused(t->r.light.get_level(ON_WORLD(t), 1, 0, 9, 0, &level, &error), WICK_NOT_READY,
                   "not loaded");
    assert_refused(t->r.light.wait_for_chunk(ON_WORLD(t), 0, 0, &flags, &error), WICK_ABSENT,
                   "not loaded");
    live_load_all(&t->host);
    assert_refused(t->r.light.get_level(ON_WORLD(t), 1, 0, 9, 0, &level, &error), WICK_NOT_READY,
                   "not been lit");
    assert_ok(t->r.light.wait_for_chunk(ON_WORLD(t), 0, 0, &flags, &error));
    assert_int_equal(flags,
                     WICK_CHUNK_LOADED | WICK_CHUNK_LIT | WICK_CHUNK_COMPLETE | WICK_CHUNK_SETTLED);
    assert_int_equal(live_flags(&t->host, 1, 0), WICK_CHUNK_LOADED);
    const int32_t heights[] = {INT32_MIN, 7, 8, INT32_MAX};
    for (int i = 0; i < 4; i++) {
        assert_ok(
            t->r.light.get_level(ON_WORLD(t), WICK_SKY_LIGHT, 0, heights[i], 0, &level, &error));
        assert_int_equal(level, i < 2 ? 0 : 15);
    }

    // A copy that is not what the module told the host is not believed.
    live_settle(&t->host);
    live_unload(&t->host, 1, 0);
    t->host.chunks[0].light[3][0] = 0x77;
    assert_refused(t->r.light.get_level(ON_WORLD(t), 1, 0, 0, 0, &level, &error), WICK_NOT_READY,
                   "neither kept nor lent");
    assert_true(live_flags(&t->host, 0, 0) & WICK_CHUNK_COMPLETE);
    live_rig_close(t);
}

static void a_packet_of_changes_holds_only_those(void **state) {
    (void)state;
    live_rig *t = live_rig_open(1, 1, 1024, (rig_options){0});
    live_load_all(&t->host);
    live_settle(&t->host);
    wick_light_packet packet = {.size = sizeof packet};
    const uint32_t block = WICK_BLOCK_LIGHT, sky = WICK_SKY_LIGHT;
    assert_ok(t->r.light.get_packet(ON_WORLD(t), 0, 0, WICK_PACKET_CHANGES, &packet, &error));
    assert_true(packet.mask_words == 2 && packet.array_counts[sky] == 65 &&
                packet.empty_masks[block][1] == 3);
    for (int removed = 0; removed < 2; removed++) {
        live_set(&t->host, 8, 1023, 8, removed ? TOY_AIR : TOY_TORCH);
        live_settle(&t->host);
        assert_ok(t->r.light.get_packet(ON_WORLD(t), 0, 0, WICK_PACKET_CHANGES, &packet, &error));
        assert_int_equal(packet.masks[block][1], removed ? 0 : 3);
        assert_int_equal(packet.empty_masks[block][1], removed ? 3 : 0);
        assert_int_equal(
            packet.masks[block][0] | packet.empty_masks[block][0] | packet.array_counts[sky], 0);
    }
    live_rig_close(t);
}

static void lights_without_a_block_follow_their_handles(void **state) {
    (void)state;
    live_rig *t = live_rig_open(3, 1, 32, (rig_options){0});
    live_host *host = &t->host;
    wick_handle lamp;
    assert_ok(t->r.light.add_light(ON_WORLD(t), 15, 7, 8, 14, &lamp, &error));
    live_load_all(host);
    live_settle(host);
    assert_int_equal(live_level(host, WICK_BLOCK_LIGHT, 15, 7, 8), 14); // inside the stone
    assert_int_equal(live_level(host, WICK_BLOCK_LIGHT, 16, 8, 8), 12);
    assert_ok(t->r.light.move_light(t->r.wick.engine, lamp, 40, 20, 8, &error));
    assert_ok(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), &error));
    assert_ok(t->r.light.set_light_level(t->r.wick.engine, lamp, 4, &error));
    live_settle(host);
    assert_int_equal(live_level(host, WICK_BLOCK_LIGHT, 16, 8, 8), 0);
    assert_int_equal(live_level(host, WICK_BLOCK_LIGHT, 41, 20, 8), 3);
    assert_ok(t->r.light.move_light(t->r.wick.engine, lamp, 40, 32, 8, &error));
    live_settle(host);
    live_check(host);

    wick_engine *engine = t->r.wick.engine;
    assert_refused(t->r.light.move_light(engine, lamp, 48, 0, 0, &error), WICK_INVALID,
                   "outside the world");
    assert_refused(t->r.light.set_light_level(engine, lamp, 16, &error), WICK_INVALID,
                   "level is 16");
    assert_refused(t->r.light.remove_light(engine, host->world, &error), WICK_STALE_HANDLE,
                   "living light");
    assert_ok(t->r.light.remove_light(engine, lamp, &error));
    wick_handle next;
    assert_ok(t->r.light.add_light(ON_WORLD(t), 0, 0, 0, 1, &next, &error));
    assert_refused(t->r.light.remove_light(engine, lamp, &error), WICK_STALE_HANDLE,
                   "living light");
    assert_ok(host->api.destroy_world(ON_WORLD(t), &error));
    assert_refused(t->r.light.remove_light(engine, next, &error), WICK_STALE_HANDLE,
                   "living light");
    assert_refused(host->api.tick(ON_WORLD(t), NULL, NULL, &error), WICK_STALE_HANDLE,
                   "living world");
    live_rig_close(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_agrees_with_the_reference),
        cmocka_unit_test(unknown_light_is_not_ready),
        cmocka_unit_test(a_packet_of_changes_holds_only_those),
        cmocka_unit_test(lights_without_a_block_follow_their_handles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
