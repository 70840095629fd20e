// Random calls against the oracle: on both CPU paths, with workers, swaps and refused memory.

#include "oracle.h"
#include "support/host.h"

typedef struct settings {
    int ticks, steps, viewers; // the most steps in a tick, and the viewers to start with
    int spread, distance;      // the most of each, in chunks
    int32_t middle;            // the chunk, on both axes, around which all happens
    bool swaps;
    host_options options;
    long fail_at;
    bool lasting;
} settings;

typedef struct simulation {
    settings settings;
    test_host *host;
    wick_handle audience;
    oracle model;
    prng rng;
} simulation;

// A call that lacks memory must have changed nothing, and work when it is made again.
#define AUDIENCE(name, ...) assert_recovers(CALL(s->host, layers.name, s->audience, __VA_ARGS__))

static int roll(simulation *s, int bound) {
    return rng_below(&s->rng, bound);
}

// In halves of a block, so that borders and exact radii come up.
static double near(simulation *s, double middle, int chunks) {
    const double edge = 16.0 * WICK_MAX_CHUNK_COORDINATE;
    const double at = middle + rng_between(&s->rng, -32 * chunks, 32 * chunks) / 2.0;
    return at < -edge ? -edge : at > edge + 15.5 ? edge + 15.5 : at;
}

static double anywhere(simulation *s) {
    return near(s, 16.0 * s->settings.middle, s->settings.spread);
}

static wick_handle any_layer(simulation *s, int of_entities) {
    const int count = s->model.layer_count[of_entities];
    return count ? s->model.layers[of_entities][roll(s, count)] : 0;
}

static oracle_viewer *any_viewer(simulation *s) {
    return &s->model.viewers[roll(s, s->model.viewer_count)];
}

static void change_layers(simulation *s) {
    const int kind = roll(s, 2);
    int *count = &s->model.layer_count[kind];
    if (*count > roll(s, 4)) {
        const int index = roll(s, *count);
        AUDIENCE(destroy_layer, s->model.layers[kind][index]);
        oracle_destroy_layer(&s->model, kind, index);
    } else {
        AUDIENCE(create_layer, kind ? WICK_LAYER_ENTITIES : WICK_LAYER_CHUNKS,
                 &s->model.layers[kind][*count]);
        ++*count;
    }
}

static wick_sight choose_sight(simulation *s, oracle_viewer *who) {
    wick_sight *sight = &who->sight;
    if (!sight->size || roll(s, 3) == 0) {
        sight->x = anywhere(s);
        sight->z = anywhere(s);
    }
    if (!sight->size || roll(s, 2) == 0) {
        sight->shape = roll(s, 2);
        sight->distance = roll(s, s->settings.distance + 1);
    }
    sight->size = sizeof *sight;
    sight->own_entity = roll(s, MAX_ENTITIES);
    sight->chunk_layer = roll(s, 8) ? any_layer(s, 0) : 0;
    sight->entity_layer_count = s->model.layer_count[1] ? roll(s, MAX_LAYERS) : 0;
    for (uint32_t i = 0; i < sight->entity_layer_count; i++)
        who->entity_layers[i] = any_layer(s, 1);
    wick_sight given = *sight;
    given.entity_layers = who->entity_layers;
    return given;
}

static void add_viewer(simulation *s) {
    oracle_viewer *who = &s->model.viewers[s->model.viewer_count++];
    *who = (oracle_viewer){.tag = rng_next(&s->rng)};
    const wick_sight sight = choose_sight(s, who);
    AUDIENCE(create_viewer, &sight, who->tag, &who->handle);
}

static void change_viewers(simulation *s) {
    oracle_viewer *who = any_viewer(s);
    const int choice = roll(s, 6);
    if (choice == 0 && s->model.viewer_count < MAX_VIEWERS) {
        add_viewer(s);
    } else if (choice == 1 && s->model.viewer_count > 1) {
        AUDIENCE(destroy_viewer, who->handle);
        memmove(who, who + 1, (s->model.viewers + --s->model.viewer_count - who) * sizeof *who);
    } else {
        const wick_sight sight = choose_sight(s, who);
        AUDIENCE(set_sight, who->handle, &sight);
    }
}

static void move_viewers(simulation *s) {
    wick_viewer_move moves[2];
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        oracle_viewer *who = any_viewer(s);
        moves[i].viewer = who->handle;
        moves[i].x = who->sight.x = near(s, who->sight.x, 1);
        moves[i].y = who->sight.y = near(s, 0, 1);
        moves[i].z = who->sight.z = near(s, who->sight.z, 1);
    }
    AUDIENCE(move_viewers, moves, COUNT_OF(moves), sizeof *moves);
}

static void place_entities(simulation *s) {
    wick_entity placed[4];
    for (size_t i = 0; i < COUNT_OF(placed); i++) {
        const uint64_t id = 1 + roll(s, MAX_ENTITIES - 1);
        wick_entity next = s->model.entities[id].now;
        const bool walks = next.layer && roll(s, 4);
        next.id = id;
        next.x = walks ? near(s, next.x, 1) : anywhere(s);
        next.z = walks ? near(s, next.z, 1) : anywhere(s);
        if (!next.layer || roll(s, 3) == 0)
            next.layer = roll(s, 3) ? any_layer(s, 1) : 0;
        oracle_place(&s->model, placed[i] = next);
    }
    AUDIENCE(place_entities, placed, COUNT_OF(placed), sizeof *placed);
}

static bool compose(simulation *s, wick_message *sent, uint8_t *payload) {
    *sent = (wick_message){.to = roll(s, 4), .bytes = payload};
    sent->length = 1 + roll(s, LONGEST_MESSAGE);
    for (uint32_t i = 0; i < sent->length; i++)
        payload[i] = (uint8_t)roll(s, 256);
    sent->layer = any_layer(s, roll(s, 2));
    sent->except_viewer = roll(s, 3) ? 0 : any_viewer(s)->handle;
    sent->entity = 1 + roll(s, MAX_ENTITIES - 1);
    sent->chunk_x = oracle_chunk(anywhere(s));
    sent->chunk_z = oracle_chunk(anywhere(s));
    // Few points and radii, so that keys repeat and a viewer is often just on the sphere.
    const wick_sight *around = &any_viewer(s)->sight;
    const int radius = 16 * s->settings.distance * roll(s, 4) / 4 + roll(s, 2);
    sent->x = around->x;
    sent->y = around->y + radius * roll(s, 2);
    sent->z = around->z;
    sent->radius = radius;
    return sent->to == WICK_TO_ENTITY ? s->model.entities[sent->entity].now.layer : sent->layer;
}

static void send_messages(simulation *s) {
    oracle *model = &s->model;
    const int first = model->message_count;
    for (int i = 0; i < 12 && model->message_count < MAX_MESSAGES; i++)
        model->message_count += compose(s, &model->messages[model->message_count],
                                        model->payloads[model->message_count]);
    AUDIENCE(send, model->messages + first, model->message_count - first, sizeof(wick_message));
}

static void ask_who_views(simulation *s) {
    const wick_handle layer = any_layer(s, roll(s, 2));
    const int32_t x = oracle_chunk(anywhere(s)), z = oracle_chunk(anywhere(s));
    wick_handle found[3] = {0};
    uint32_t count = 0, wanted = 0;
    if (layer)
        AUDIENCE(chunk_viewers, layer, x, z, found, COUNT_OF(found), &count);
    for (int i = 0; i < s->model.viewer_count; i++)
        if (oracle_views(&s->model.viewers[i], layer, x, z) && wanted++ < COUNT_OF(found))
            assert_int_equal(found[wanted - 1], s->model.viewers[i].handle);
    assert_int_equal(count, wanted);
}

static void step(simulation *s) {
    const int choice = roll(s, 100);
    if (choice < 3)
        change_layers(s);
    else if (choice < 15)
        change_viewers(s);
    else if (choice < 30)
        move_viewers(s);
    else if (choice < 55)
        place_entities(s);
    else if (choice < 90)
        send_messages(s);
    else if (choice < 99 || !s->settings.swaps)
        ask_who_views(s);
    else
        assert_recovers(host_try_swap(s->host, &error));
}

static void check_copies(simulation *s, const wick_deliveries *got) {
    wick_destination buffers[MAX_VIEWERS];
    for (uint32_t i = 0; i < got->count; i++)
        buffers[i] = (wick_destination){must_allocate(got->items[i].byte_count, 1),
                                        got->items[i].byte_count};
    AUDIENCE(copy, 0, buffers, got->count, sizeof *buffers);
    for (uint32_t i = 0; i < got->count; i++) {
        const char *next = buffers[i].bytes;
        for (uint32_t span = 0; span < got->items[i].span_count;
             next += got->items[i].spans[span++].length)
            assert_memory_equal(next, got->items[i].spans[span].bytes,
                                got->items[i].spans[span].length);
        free(buffers[i].bytes);
    }
}

// Says whether memory was refused.
static bool simulate(uint64_t seed, settings wanted) {
    simulation *s = must_allocate(1, sizeof *s);
    s->settings = wanted;
    s->rng.state = seed;
    s->host = host_open(wanted.options);
    fail_allocation(wanted.fail_at, wanted.lasting);
    assert_recovers(CALL(s->host, layers.create_audience, NULL, &s->audience));
    while (!s->model.layer_count[0] || !s->model.layer_count[1])
        change_layers(s);
    while (s->model.viewer_count < wanted.viewers)
        add_viewer(s);
    for (int tick = 0; tick < wanted.ticks; tick++) {
        for (int steps = roll(s, wanted.steps); steps > 0; steps--)
            step(s);
        if (wanted.fail_at && tick == 1)
            assert_recovers(host_try_swap(s->host, &error));
        wick_deliveries got = {.size = sizeof got};
        AUDIENCE(tick, &got);
        oracle_tick(&s->model, &got);
        check_copies(s, &got);
    }
    host_close(s->host);
    free(s);
    return faults.injected > 0;
}

static void close_quarters_agree(void **state) {
    (void)state;
    static const int32_t middles[] = {0, 32, -WICK_MAX_CHUNK_COORDINATE, WICK_MAX_CHUNK_COORDINATE};
    for (int seed = 0; seed < seed_count(24); seed++)
        simulate(seed, (settings){.ticks = 40,
                                  .steps = 40,
                                  .viewers = 8,
                                  .spread = 1 + seed % 7,
                                  .distance = 5,
                                  .middle = middles[seed % 4],
                                  .swaps = seed % 3 == 0,
                                  .options.baseline_cpu = seed % 5 == 0});
}

static void the_widest_views_agree(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(2); seed++)
        simulate(seed, (settings){.ticks = 8,
                                  .steps = 60,
                                  .viewers = 4,
                                  .spread = 150,
                                  .distance = WICK_MAX_VIEW_DISTANCE,
                                  .options.baseline_cpu = seed % 2});
}

static void crowds_served_by_workers_agree(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(3); seed++)
        simulate(seed, (settings){.ticks = 10,
                                  .steps = 150,
                                  .viewers = 140,
                                  .spread = 10,
                                  .distance = 8,
                                  .middle = -30,
                                  .swaps = true,
                                  .options.workers = 3});
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    settings small = {.ticks = 3, .steps = 24, .viewers = 3, .spread = 2, .distance = 4};
    setenv("WICK_OPEN_IN_PLACE", "1", 1); // or each run would copy the module twice
    for (int lasting = 0; lasting < 2; lasting++) {
        small.lasting = lasting;
        for (small.fail_at = 1; simulate(5 + lasting, small);)
            small.fail_at++;
        assert_in_range(small.fail_at, 40, 4000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(close_quarters_agree),
        cmocka_unit_test(the_widest_views_agree),
        cmocka_unit_test(crowds_served_by_workers_agree),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
