// Published light: versions, cursors, and readers beside the tick.

#include "module/viewer.h"

_Static_assert(offsetof(wick_light_api, read_level) == 16 * sizeof(void *) &&
                   offsetof(wick_light_api, read_light) == 17 * sizeof(void *) &&
                   offsetof(wick_light_api, read_packet) == 18 * sizeof(void *) &&
                   offsetof(wick_light_api, read_changes) == 19 * sizeof(void *),
               "the calls of 1.1 follow those of 1.0");
_Static_assert(offsetof(wick_light_packet, version) == 16 + 6 * sizeof(void *) &&
                   offsetof(wick_light_stats, retained_bytes) == 88,
               "so do the fields");

static test_world *open_published(int side, uint32_t flags, host_options options) {
    test_world *w = world_new((model){.width = side, .depth = side, .height = 48}, true, false);
    w->blocks.views = VIEWS_OF_16_BITS;
    w->flags = WICK_WORLD_PUBLISHED | flags;
    world_attach(w, host_open(options));
    return w;
}

static void each_viewer_gets_what_they_have_missed(void **state) {
    (void)state;
    test_world *w =
        open_published(2, WICK_WORLD_NO_LIGHT_EVENTS, (host_options){.kept_bytes = WICK_NO_CACHE});
    viewer prompt, late;
    viewer_init(&prompt, w);
    viewer_init(&late, w);
    world_load_all(w);
    world_settle(w);
    viewer_check(&prompt);
    viewer_check(&late);
    assert_int_equal(prompt.sections, 4 * 5 * 2);
    for (int i = 0; i < 3; i++) {
        prompt.sections = 0;
        world_set(w, i ? 24 : 8, 24, 8, toy_plain(3 + i, 0));
        world_settle(w);
        host_swap(w->host);
        viewer_check(&prompt);
        assert_int_equal(prompt.sections, 1);
    }
    late.sections = 0;
    viewer_check(&late);
    assert_int_equal(late.sections, 2);
    assert_int_equal(late.cursor, prompt.cursor);

    uint32_t level;
    uint64_t version;
    assert_ok(WORLD_CALL(w, light.read_level, WICK_BLOCK_LIGHT, 25, 24, 8, &level));
    assert_int_equal(level, 4);
    assert_ok(WORLD_CALL(w, light.read_light, 0, 1, 1, 0, late.buffer, &level, &version));
    assert_int_equal(version, late.cursor);
    assert_ok(WORLD_CALL(w, light.read_level, WICK_SKY_LIGHT, 0, INT32_MAX, 0, &level));
    assert_int_equal(level, 15);
    assert_int_equal(TALLY(w, WICK_EVENT_LIGHT).count, 0);
    assert_int_equal(TALLY(w, WICK_EVENT_CHUNK_LIT).count, 4 + 3);
    viewer_free(&prompt);
    viewer_free(&late);
    world_close(w);
}

static void trusted_light_is_borrowed_to_be_published(void **state) {
    (void)state;
    test_world *w = open_published(2, 0, (host_options){0});
    model_set(&w->blocks, 15, 9, 8, TOY_LAMP);
    world_load_all(w);
    world_settle(w);
    world_unload_all(w);
    uint32_t level;
    assert_refused(WORLD_CALL(w, light.read_level, 0, 16, 9, 8, &level), WICK_NOT_READY,
                   "chunk 1, 0");
    assert_int_equal(level, WICK_LEVEL_NOT_READY);
    world_load(w, 1, 0, 0);
    assert_false(world_chunk_flags(w, 1, 0) & WICK_CHUNK_LIT);
    world_settle(w);
    assert_true(world_chunk_flags(w, 1, 0) & WICK_CHUNK_STORABLE);
    assert_ok(WORLD_CALL(w, light.read_level, 0, 16, 9, 8, &level));
    assert_int_equal(level, 14);
    assert_int_equal(world_light_stats(w).computed_chunks, 4);
    world_close(w);
}

static void bad_reads_are_refused(void **state) {
    (void)state;
    test_world *w = open_published(2, 0, (host_options){0});
    world_load_all(w);
    world_settle(w);
    uint64_t room[2], version = 77;
    uint32_t count;
    wick_light_packet packet = {.size = sizeof packet};
    wick_chunk_pos at[3];
    assert_refused(WORLD_CALL(w, light.read_packet, 0, 0, 0, room, sizeof room, &packet),
                   WICK_LIMIT, "packets take 20512");
    assert_refused(WORLD_CALL(w, light.read_packet, 0, 0, 0, (char *)room + 1, 30000, &packet),
                   WICK_INVALID, "aligned");
    assert_refused(WORLD_CALL(w, light.read_level, 2, 0, 0, 0, &count), WICK_UNSUPPORTED, "kind");
    assert_refused(WORLD_CALL(w, light.read_changes, 0, at, 3, sizeof *at, &count, &version),
                   WICK_LIMIT, "4 chunks have changed");
    assert_true(count == 4 && version == 77);

    wick_handle refused;
    const wick_handle store = store_of(w->host, (wick_store_options){.height = 16});
    assert_refused(CALL(w->host, worlds.create_world,
                        SIZED(wick_world_options, WICK_WORLD_NO_LIGHT_EVENTS, .store = store),
                        &refused),
                   WICK_INVALID, "NO_LIGHT_EVENTS");
    world_close(w);

    w = world_open(1, 1, 16, (host_options){0});
    assert_refused(WORLD_CALL(w, light.read_level, 0, 0, 0, 0, &count), WICK_INVALID, "PUBLISHED");
    world_close(w);
}

// A lamp lights two sections. A packet has both or neither.
static void *read_lamp_packets(void *context) {
    viewer *v = context;
    for (int i = 0; i < 300; i++) {
        wick_light_packet packet = {.size = sizeof packet};
        require_in_callback(v->w->host->light.read_packet(v->w->host->loader.engine, v->w->handle,
                                                          0, 0, 0, v->buffer, WICK_PACKET_BYTES(48),
                                                          &packet, NULL) == WICK_OK);
        const uint64_t mask = packet.masks[WICK_BLOCK_LIGHT][0];
        require_in_callback(mask == 0 || mask == 6);
    }
    return NULL;
}

static void readers_never_meet_the_tick(void **state) {
    (void)state;
    test_world *w = open_published(2, 0, (host_options){.workers = 2, .kept_bytes = 12000});
    world_load_all(w);
    world_settle(w);
    viewer viewers[3];
    for (int i = 0; i < 3; i++)
        viewer_init(&viewers[i], w);
    viewer_start(&viewers[0]);
    viewer_start(&viewers[1]);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, read_lamp_packets, &viewers[2]), 0);
    for (int tick = 0; tick < 151; tick++) {
        world_set(w, 14, 15, 14, tick % 2 ? TOY_AIR : toy_plain(8, 0));
        if (tick % 10 == 3)
            world_unload(w, 1, 1);
        world_load(w, 1, 1, 0);
        world_tick(w, 0);
    }
    pthread_join(thread, NULL);
    world_settle(w);
    world_check_light(w);
    for (int i = 0; i < 3; i++) {
        viewer_check(&viewers[i]);
        viewer_free(&viewers[i]);
    }
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_viewer_gets_what_they_have_missed),
        cmocka_unit_test(trusted_light_is_borrowed_to_be_published),
        cmocka_unit_test(bad_reads_are_refused),
        cmocka_unit_test(readers_never_meet_the_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
