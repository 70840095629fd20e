// What the random test misses: refusals, limits, merging, concurrent callers and damaged state.

#include <math.h>
#include <pthread.h>

#include "support/host.h"

#ifndef _WIN32
#include <sys/uio.h>
_Static_assert(sizeof(wick_span) == sizeof(struct iovec) &&
                   offsetof(wick_span, length) == offsetof(struct iovec, iov_len),
               "spans go to writev as they are");
#endif

enum { TICK_BYTES = 1 << 20 };

static test_host *host;
static wick_handle audience, chunks, players, alice, bob;
static wick_deliveries got;
static wick_status status_within; // of a call made from the executor
static bool calls_back;

#define AUDIENCE(name, ...) CALL(host, layers.name, audience, __VA_ARGS__)
#define SEND(...) AUDIENCE(send, &(wick_message){__VA_ARGS__}, 1, sizeof(wick_message))
#define PLACE(...) AUDIENCE(place_entities, &(wick_entity){__VA_ARGS__}, 1, sizeof(wick_entity))
#define SIGHT(...) SIZED(wick_sight, __VA_ARGS__)

static wick_status refusing_executor(void *executor, void (*run)(void *task), void *task) {
    (void)executor, (void)run, (void)task;
    if (calls_back)
        status_within = host->layers.destroy_audience(host->loader.engine, audience, NULL);
    return WICK_BUSY;
}

static int set_up(void **state) {
    (void)state;
    calls_back = false;
    host = host_open((host_options){.workers = 2, .submit = refusing_executor});
    const wick_audience_options options = {.size = sizeof options, .tick_bytes = TICK_BYTES};
    assert_ok(CALL(host, layers.create_audience, &options, &audience));
    assert_ok(AUDIENCE(create_layer, WICK_LAYER_CHUNKS, &chunks));
    assert_ok(AUDIENCE(create_layer, WICK_LAYER_ENTITIES, &players));
    const wick_sight *sight = SIGHT(.distance = 2, .chunk_layer = chunks, .entity_layers = &players,
                                    .entity_layer_count = 1);
    assert_ok(AUDIENCE(create_viewer, sight, 0, &alice));
    assert_ok(AUDIENCE(create_viewer, sight, 0, &bob));
    got.size = sizeof got;
    assert_ok(AUDIENCE(tick, &got));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    host_close(host);
    return 0;
}

static void assert_quiet_tick(void) {
    assert_ok(AUDIENCE(tick, &got));
    assert_int_equal(got.count, 2);
    assert_int_equal(got.byte_count + got.items[0].event_count + got.items[1].event_count, 0);
}

static void an_exception_does_not_stop_merging(void **state) {
    (void)state;
    assert_ok(SEND(.to = WICK_TO_CHUNK, 1, "d", chunks, .chunk_x = 2));
    assert_ok(SEND(.to = WICK_TO_CHUNK, 1, "a", chunks));
    assert_ok(SEND(.to = WICK_TO_CHUNK, 1, "b", chunks, .except_viewer = bob));
    assert_ok(SEND(.to = WICK_TO_CHUNK, 1, "c", chunks));
    assert_ok(AUDIENCE(tick, &got));
    assert_int_equal(got.items[0].span_count, 1);
    assert_memory_equal(got.items[0].spans[0].bytes, "abcd", 4);
    assert_int_equal(got.items[1].span_count, 2);
    assert_memory_equal(got.items[1].spans[1].bytes, "cd", 2);
}

static void bad_sights_are_refused(void **state) {
    (void)state;
    wick_handle made;
    assert_refused(AUDIENCE(set_sight, alice, NULL), WICK_INVALID, "wick_sight is NULL");
    assert_refused(AUDIENCE(set_sight, alice, SIGHT(.shape = 2)), WICK_UNSUPPORTED, "shape");
    assert_refused(AUDIENCE(set_sight, alice, SIGHT(.distance = 128)), WICK_LIMIT, "127");
    assert_refused(AUDIENCE(set_sight, alice, SIGHT(.y = NAN)), WICK_INVALID, "outside");
    assert_refused(AUDIENCE(set_sight, alice, SIGHT(.x = 32000016)), WICK_INVALID, "outside");
    assert_refused(AUDIENCE(set_sight, alice, SIGHT(.entity_layer_count = 1)), WICK_INVALID,
                   "NULL");
    assert_refused(AUDIENCE(set_sight, chunks, SIGHT(.x = 0)), WICK_STALE_HANDLE, "viewer");
    assert_refused(AUDIENCE(create_viewer, SIGHT(.chunk_layer = players), 0, &made), WICK_INVALID,
                   "not a chunk layer");
    assert_refused(AUDIENCE(create_viewer, SIGHT(.x = 0), 0, NULL), WICK_INVALID, "nowhere");
    assert_refused(AUDIENCE(create_layer, 0, &made), WICK_UNSUPPORTED, "kind of layer");
    assert_quiet_tick();
}

static void a_refused_batch_changes_nothing(void **state) {
    (void)state;
    const wick_viewer_move moves[] = {{alice, 99, 0, 0}, {bob, INFINITY, 0, 0}};
    assert_refused(AUDIENCE(move_viewers, moves, 2, sizeof *moves), WICK_INVALID,
                   "move 1: the position");
    assert_refused(AUDIENCE(move_viewers, moves, 2, 8), WICK_INVALID, "stride");
    const wick_entity entities[] = {{1, players, 0, 0}, {2, chunks, 0, 0}};
    assert_refused(AUDIENCE(place_entities, entities, 2, sizeof *entities), WICK_INVALID,
                   "not an entity layer");
    assert_refused(PLACE(.id = 9, .layer = players, .z = NAN), WICK_INVALID,
                   "entity 9: the position");
    assert_refused(PLACE(.layer = players), WICK_INVALID, "must not be 0");
    const wick_message messages[] = {{.length = 1, .bytes = "a", .layer = chunks},
                                     {.to = WICK_TO_ENTITY, .entity = 1}};
    assert_refused(AUDIENCE(send, messages, 2, sizeof *messages), WICK_ABSENT,
                   "message 1: there is no entity 1");
    assert_refused(SEND(.to = 4), WICK_UNSUPPORTED, "WICK_TO_");
    assert_refused(SEND(.layer = chunks, .length = 1), WICK_INVALID, "NULL");
    assert_refused(SEND(.layer = chunks, .except_viewer = 7), WICK_STALE_HANDLE, "viewer");
    assert_refused(SEND(.to = WICK_TO_RADIUS, .layer = chunks, .radius = NAN), WICK_INVALID,
                   "radius");
    assert_refused(SEND(.to = WICK_TO_CHUNK, .layer = chunks, .chunk_z = INT32_MIN), WICK_INVALID,
                   "further out");
    assert_ok(SEND(.layer = chunks));
    assert_quiet_tick();
}

static void a_refused_batch_takes_back_its_exceptions(void **state) {
    (void)state;
    assert_ok(PLACE(.id = 1, .layer = players));
    assert_ok(SEND(.to = WICK_TO_ENTITY, 1, "a", .entity = 1));
    assert_ok(SEND(.length = 1, .bytes = "b", .layer = chunks, .except_viewer = bob));
    const wick_message messages[] = {{WICK_TO_ENTITY, 1, "x", .entity = 1, .except_viewer = bob},
                                     {WICK_TO_ALL, 1, "y", chunks, .except_viewer = alice},
                                     {.to = 4}};
    assert_refused(AUDIENCE(send, messages, 3, sizeof *messages), WICK_UNSUPPORTED, "message 2");
    assert_ok(SEND(.length = 1, .bytes = "c", .layer = chunks));
    assert_ok(SEND(.length = 1, .bytes = "d", .layer = chunks));
    assert_ok(AUDIENCE(tick, &got));
    assert_int_equal(got.byte_count, 5);
    assert_memory_equal(got.items[0].spans[0].bytes, "bcd", 3);
    assert_memory_equal(got.items[1].spans[0].bytes, "cd", 2);
}

static void handles_belong_to_one_living_audience(void **state) {
    (void)state;
    const wick_handle first = audience;
    assert_ok(CALL(host, layers.create_audience, NULL, &audience));
    assert_refused(AUDIENCE(destroy_layer, chunks), WICK_STALE_HANDLE, "of this audience");
    assert_refused(AUDIENCE(destroy_viewer, bob), WICK_STALE_HANDLE, "of this audience");
    audience = first;
    assert_ok(AUDIENCE(destroy_layer, chunks));
    assert_refused(SEND(.layer = chunks), WICK_STALE_HANDLE, "layer");
    assert_ok(CALL(host, layers.destroy_audience, audience));
    assert_refused(AUDIENCE(tick, &got), WICK_STALE_HANDLE, "audience");
    assert_refused(host->layers.tick(NULL, audience, &got, &error), WICK_INVALID, "engine");
}

static void *copy_to(void *buffer) {
    wick_destination *own = buffer;
    return host->layers.copy(host->loader.engine, audience, 0, own, 1, sizeof *own, NULL) == WICK_OK
               ? own
               : NULL;
}

static void a_tick_is_limited_and_copied_from_many_threads(void **state) {
    (void)state;
    static uint8_t sent[TICK_BYTES] = {1, 2, 3}, copies[2][TICK_BYTES];
    assert_ok(SEND(.length = TICK_BYTES, .bytes = sent, .layer = chunks));
    assert_refused(SEND(.length = 1, .bytes = sent, .layer = chunks), WICK_LIMIT, "1048576");
    assert_ok(AUDIENCE(tick, &got));
    assert_ok(SEND(.length = 1, .bytes = "x", .layer = chunks));

    wick_destination buffers[] = {{copies[0], TICK_BYTES}, {copies[1], TICK_BYTES - 1}};
    assert_refused(AUDIENCE(copy, 0, buffers, 2, sizeof *buffers), WICK_INVALID, "delivery 1");
    assert_refused(AUDIENCE(copy, 1, buffers, 2, sizeof *buffers), WICK_INVALID, "of 2");
    assert_ok(AUDIENCE(copy, 0, &(wick_destination){0}, 1, sizeof *buffers));
    assert_int_equal(copies[0][0], 0);
    buffers[1].capacity++;
    pthread_t other;
    void *result;
    assert_int_equal(pthread_create(&other, NULL, copy_to, &buffers[0]), 0);
    assert_non_null(copy_to(&buffers[1]));
    pthread_join(other, &result);
    assert_non_null(result);
    assert_memory_equal(copies[0], sent, TICK_BYTES);
    assert_memory_equal(copies[1], sent, TICK_BYTES);

    calls_back = true;
    assert_ok(AUDIENCE(copy, 0, buffers, 2, sizeof *buffers));
    assert_int_equal(status_within, WICK_BUSY);
    host_swap(host);
    assert_refused(AUDIENCE(copy, 0, buffers, 1, sizeof *buffers), WICK_INVALID, "of 0");
}

// A copy of this size uses non-temporal stores, a cache line at a time.
static void a_large_copy_is_exact_at_every_alignment(void **state) {
    (void)state;
    enum { VIEWERS = 64, MESSAGES = 6000, LONGEST = 150, ROOM = TICK_BYTES / 2 + 128 };
    wick_handle viewers[VIEWERS] = {alice, bob};
    for (int i = 2; i < VIEWERS; i++)
        assert_ok(AUDIENCE(create_viewer, SIGHT(.chunk_layer = chunks), 0, &viewers[i]));
    prng rng = {1};
    for (int i = 0; i < MESSAGES; i++) {
        uint8_t bytes[LONGEST];
        for (int at = 0; at < LONGEST; at++)
            bytes[at] = (uint8_t)rng_next(&rng);
        const wick_handle except = viewers[rng_below(&rng, i % 2 ? 2 : VIEWERS)];
        assert_ok(SEND(.to = WICK_TO_ALL, rng_between(&rng, 1, LONGEST), bytes, chunks, except));
    }
    assert_ok(AUDIENCE(tick, &got));
    assert_in_range(got.byte_count, 20 << 20, VIEWERS * (TICK_BYTES / 2));

    uint8_t *found = must_allocate(VIEWERS, ROOM), *wanted = must_allocate(VIEWERS, ROOM);
    wick_destination buffers[VIEWERS];
    for (size_t i = 0; i < VIEWERS; i++) {
        const wick_delivery *share = &got.items[i];
        size_t at = i * ROOM + i;
        buffers[i] = (wick_destination){found + at, share->byte_count};
        for (uint32_t span = 0; span < share->span_count; at += share->spans[span++].length)
            memcpy(wanted + at, share->spans[span].bytes, share->spans[span].length);
    }
    assert_ok(AUDIENCE(copy, 0, buffers, VIEWERS, sizeof *buffers));
    assert_int_equal(memcmp(found, wanted, (size_t)VIEWERS * ROOM), 0);
    free(found);
    free(wanted);
}

// The checksum is fixed, so that the damage reaches the audience's own checks.
static void damaged_state_is_refused_or_harmless(void **state) {
    (void)state;
    assert_ok(PLACE(.id = 1, .layer = players));
    assert_ok(SEND(.to = WICK_TO_ENTITY, 1, "a", .entity = 1, .except_viewer = bob));
    assert_ok(SEND(.to = WICK_TO_RADIUS, 1, "b", players, .radius = 5));
    assert_ok(AUDIENCE(destroy_layer, chunks));
    const byte_buffer saved = host_export(host);
    const size_t body = saved.length - sizeof(uint64_t);
    size_t refusals = 0;
    for (size_t i = 0; i < 2 * body; i++) {
        const uint8_t flip = i < body ? 0x01 : 0xC0;
        saved.bytes[i < body ? i : i - body] ^= flip;
        fix_checksum(saved);
        wick_engine *engine;
        if (host_import(host, saved, &engine, NULL) == WICK_OK)
            host->layers.tick(engine, audience, &got, NULL);
        refusals += !engine;
        host->loader.core.destroy_engine(engine, NULL);
        saved.bytes[i < body ? i : i - body] ^= flip;
    }
    assert_in_range(refusals, body / 2, 2 * body - 1);
    free(saved.bytes);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_exception_does_not_stop_merging),
        TEST(bad_sights_are_refused),
        TEST(a_refused_batch_changes_nothing),
        TEST(a_refused_batch_takes_back_its_exceptions),
        TEST(handles_belong_to_one_living_audience),
        TEST(a_tick_is_limited_and_copied_from_many_threads),
        TEST(a_large_copy_is_exact_at_every_alignment),
        TEST(damaged_state_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
