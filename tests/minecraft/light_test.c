// encode_light: its versions, refusals and threads. tests/serve/packets_test.js checks the bytes.

#include <pthread.h>

#include "game_host.h"

enum { TORCH = 1, HEIGHT = 64, PROTOCOL = 769 };

typedef struct packet {
    uint32_t length;
    uint8_t bytes[WICK_ENCODED_LIGHT_BYTES(HEIGHT)];
} packet;

typedef struct scene {
    game_host *game;
    wick_handle store, world;
    packet dark, lit; // the whole chunk, without the torch and with it
    atomic_bool is_over;
    atomic_long reads;
} scene;

static wick_status encode(scene *s, uint64_t *version, packet *out, wick_error *error) {
    return s->game->host->minecraft.encode_light(s->game->host->loader.engine, s->world, 0, 0,
                                                 PROTOCOL, WICK_LIGHT_UPDATE, version, out->bytes,
                                                 sizeof out->bytes, &out->length, error);
}

static void set_torch(scene *s, bool is_there) {
    assert_ok(GAME_CALL(s->game, stores.set_block, s->store, 8, 24, 8, is_there ? TORCH : 0));
    game_settle(s->game, s->world);
}

static bool are_equal(const packet *a, const packet *b) {
    return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

static int open_scene(void **state) {
    scene *s = *state = must_allocate(1, sizeof *s);
    s->game = game_open(V26_3, NAMES("torch"), NULL);
    s->store = game_store(s->game, 0, HEIGHT);
    s->world = game_publish(s->game, s->store, 0, 0);
    assert_ok(encode(s, NULL, &s->dark, &error));
    set_torch(s, true);
    assert_ok(encode(s, NULL, &s->lit, &error));
    assert_true(s->lit.length > s->dark.length);
    return 0;
}

static int close_scene(void **state) {
    scene *s = *state;
    game_close(s->game);
    free(s);
    return 0;
}

static void each_player_has_a_version_that_outlasts_a_swap(void **state) {
    scene *s = *state;
    packet sent;
    uint64_t early = 0, late = 0;
    assert_ok(encode(s, &early, &sent, &error));
    assert_true(are_equal(&sent, &s->lit));
    host_swap(s->game->host);
    assert_ok(encode(s, &early, &sent, &error));
    assert_int_equal(sent.length, 0);
    set_torch(s, false);
    assert_ok(encode(s, &late, &sent, &error));
    assert_true(are_equal(&sent, &s->dark));
    assert_ok(encode(s, &early, &sent, &error));
    // Only a mask of the three sections that have gone dark.
    static const uint8_t expected[] = {0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0x0E, 0, 0};
    assert_int_equal(sent.length, sizeof expected);
    assert_memory_equal(sent.bytes, expected, sizeof expected);
    assert_int_equal(early, late);
}

static void what_cannot_be_encoded_is_refused(void **state) {
    scene *s = *state;
    packet sent;
    uint64_t version = 0;
#define ENCODE(world, x, protocol, form, capacity)                                                 \
    GAME_CALL(s->game, minecraft.encode_light, world, x, 0, protocol, form, &version, sent.bytes,  \
              capacity, &sent.length)
    assert_refused(ENCODE(s->world, 0, PROTOCOL, WICK_LIGHT_UPDATE, s->lit.length - 1), WICK_LIMIT,
                   "room for");
    assert_true(sent.length == s->lit.length && version == 0);
    assert_refused(ENCODE(s->world, 1, PROTOCOL, WICK_LIGHT_UPDATE, 0), WICK_NOT_READY, "1, 0");
    assert_refused(ENCODE(s->world, 0, 404, WICK_LIGHT_UPDATE, 0), WICK_UNSUPPORTED, "404");
    assert_refused(ENCODE(s->world, 0, 778, WICK_LIGHT_UPDATE, 0), WICK_UNSUPPORTED, "778");
    assert_refused(ENCODE(s->world, 0, PROTOCOL, 2, 0), WICK_UNSUPPORTED, "form");
    assert_refused(ENCODE(s->store, 0, PROTOCOL, WICK_LIGHT_UPDATE, 0), WICK_STALE_HANDLE, "world");
    assert_ok(ENCODE(s->world, 0, PROTOCOL, WICK_LIGHT_UPDATE, s->lit.length));
    assert_refused(ENCODE(s->world, 0, PROTOCOL, WICK_LIGHT_IN_CHUNK, 0), WICK_INVALID,
                   "must be 0");
    for (uint32_t unlit = 0; unlit < 2; unlit++) {
        const wick_world_options options = {.size = sizeof options,
                                            .flags = unlit ? WICK_WORLD_UNLIT : 0,
                                            .store = game_store(s->game, 0, 16)};
        wick_handle other;
        assert_ok(GAME_CALL(s->game, worlds.create_world, &options, &other));
        assert_refused(ENCODE(other, 0, PROTOCOL, WICK_LIGHT_UPDATE, 0), WICK_INVALID,
                       unlit ? "UNLIT" : "PUBLISHED");
    }
}

static void the_largest_packet_has_room(void **state) {
    scene *s = *state;
    const wick_handle store = game_store(s->game, 0, WICK_MAX_HEIGHT);
    for (int32_t y = 0; y < (int32_t)WICK_MAX_HEIGHT; y += 15)
        assert_ok(GAME_CALL(s->game, stores.set_block, store, -16, y, -16, TORCH));
    const wick_handle world = game_publish(s->game, store, -1, -1);
    const uint32_t capacity = WICK_ENCODED_LIGHT_BYTES(WICK_MAX_HEIGHT);
    uint8_t *bytes = must_allocate(capacity, 1);
    uint32_t length;
    assert_ok(GAME_CALL(s->game, minecraft.encode_light, world, -1, -1, 762, WICK_LIGHT_UPDATE,
                        NULL, bytes, capacity, &length));
    assert_true(capacity - length < WICK_LIGHT_BYTES);
    free(bytes);
}

static void *read_until_over(void *context) {
    scene *s = context;
    packet sent;
    for (; !s->is_over; s->reads++)
        require_in_callback(encode(s, NULL, &sent, NULL) == WICK_OK &&
                            (are_equal(&sent, &s->dark) || are_equal(&sent, &s->lit)));
    return NULL;
}

static void writers_see_whole_light_during_ticks(void **state) {
    scene *s = *state;
    pthread_t writers[2];
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        assert_int_equal(pthread_create(&writers[i], NULL, read_until_over, s), 0);
    for (int tick = 0; tick < 200 || s->reads < 200; tick++)
        set_torch(s, tick % 2);
    s->is_over = true;
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        pthread_join(writers[i], NULL);
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(each_player_has_a_version_that_outlasts_a_swap),
        scene_test(what_cannot_be_encoded_is_refused),
        scene_test(the_largest_packet_has_room),
        scene_test(writers_see_whole_light_during_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
