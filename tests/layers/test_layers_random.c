// Random play against the oracle: on both CPU paths, with workers, swaps and refused memory.

#include "oracle.h"
#include "support/dice.h"
#include "swap.h"

typedef struct plan {
    int ticks, steps, viewers; // the most steps in a tick, and the viewers to start with
    int spread, distance;      // the most of each, in chunks
    int32_t middle;            // the chunk, on both axes, around which all happens
    bool swaps;
    rig_options rig;
    long long fail_at;
    bool keep_failing;
} plan;

typedef struct game {
    plan plan;
    rig rig;
    wick_layers_api api;
    wick_handle audience;
    oracle model;
    dice dice;
    bool refused; // some call has lacked memory
} game;

// A call that lacks memory must have changed nothing, and work when it is made again.
#define MUST(call)                                                                                 \
    do {                                                                                           \
        wick_error error;                                                                          \
        wick_status status_ = (call);                                                              \
        if (status_ == WICK_NO_MEMORY && g->rig.book.refusals > 0) {                               \
            g->refused = true;                                                                     \
            ledger_fail(&g->rig.book, 0, false);                                                   \
            status_ = (call);                                                                      \
        }                                                                                          \
        require(status_ == WICK_OK, "status %d: %s", status_, error.message);                      \
    } while (0)
#define CALL(name, ...) MUST(g->api.name(g->rig.wick.engine, g->audience, __VA_ARGS__, &error))

static int roll(game *g, int bound) {
    return dice_below(&g->dice, bound);
}

// In halves of a block, so that borders and exact radii come up.
static double near(game *g, double middle, int chunks) {
    const double edge = 16.0 * WICK_MAX_CHUNK_COORDINATE;
    const double at = middle + dice_between(&g->dice, -32 * chunks, 32 * chunks) / 2.0;
    return at < -edge ? -edge : at > edge + 15.5 ? edge + 15.5 : at;
}

static double anywhere(game *g) {
    return near(g, 16.0 * g->plan.middle, g->plan.spread);
}

static wick_handle any_layer(game *g, int of_entities) {
    const int count = g->model.layer_count[of_entities];
    return count ? g->model.layers[of_entities][roll(g, count)] : 0;
}

static oracle_viewer *any_viewer(game *g) {
    return &g->model.viewers[roll(g, g->model.viewer_count)];
}

static void change_layers(game *g) {
    const int kind = roll(g, 2);
    int *count = &g->model.layer_count[kind];
    if (*count > roll(g, 4)) {
        const int index = roll(g, *count);
        CALL(destroy_layer, g->model.layers[kind][index]);
        oracle_destroy_layer(&g->model, kind, index);
    } else {
        CALL(create_layer, kind ? WICK_LAYER_ENTITIES : WICK_LAYER_CHUNKS,
             &g->model.layers[kind][*count]);
        ++*count;
    }
}

static wick_sight choose_sight(game *g, oracle_viewer *who) {
    wick_sight *sight = &who->sight;
    if (!sight->size || roll(g, 3) == 0) {
        sight->x = anywhere(g);
        sight->z = anywhere(g);
    }
    if (!sight->size || roll(g, 2) == 0) {
        sight->shape = roll(g, 2);
        sight->distance = roll(g, g->plan.distance + 1);
    }
    sight->size = sizeof *sight;
    sight->own_entity = roll(g, MOST_ENTITIES);
    sight->chunk_layer = roll(g, 8) ? any_layer(g, 0) : 0;
    sight->entity_layer_count = g->model.layer_count[1] ? roll(g, MOST_LAYERS) : 0;
    for (uint32_t i = 0; i < sight->entity_layer_count; i++)
        who->entity_layers[i] = any_layer(g, 1);
    wick_sight given = *sight;
    given.entity_layers = who->entity_layers;
    return given;
}

static void add_viewer(game *g) {
    oracle_viewer *who = &g->model.viewers[g->model.viewer_count++];
    *who = (oracle_viewer){.tag = dice_next(&g->dice)};
    const wick_sight sight = choose_sight(g, who);
    CALL(create_viewer, &sight, who->tag, &who->handle);
}

static void change_viewers(game *g) {
    oracle_viewer *who = any_viewer(g);
    const int choice = roll(g, 6);
    if (choice == 0 && g->model.viewer_count < MOST_VIEWERS) {
        add_viewer(g);
    } else if (choice == 1 && g->model.viewer_count > 1) {
        CALL(destroy_viewer, who->handle);
        memmove(who, who + 1, (g->model.viewers + --g->model.viewer_count - who) * sizeof *who);
    } else {
        const wick_sight sight = choose_sight(g, who);
        CALL(set_sight, who->handle, &sight);
    }
}

static void move_viewers(game *g) {
    wick_viewer_move moves[2];
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        oracle_viewer *who = any_viewer(g);
        moves[i].viewer = who->handle;
        moves[i].x = who->sight.x = near(g, who->sight.x, 1);
        moves[i].y = who->sight.y = near(g, 0, 1);
        moves[i].z = who->sight.z = near(g, who->sight.z, 1);
    }
    CALL(move_viewers, moves, COUNT_OF(moves), sizeof *moves);
}

static void place_entities(game *g) {
    wick_entity placed[4];
    for (size_t i = 0; i < COUNT_OF(placed); i++) {
        const uint64_t id = 1 + roll(g, MOST_ENTITIES - 1);
        wick_entity next = g->model.entities[id].now;
        const bool walks = next.layer && roll(g, 4);
        next.id = id;
        next.x = walks ? near(g, next.x, 1) : anywhere(g);
        next.z = walks ? near(g, next.z, 1) : anywhere(g);
        if (!next.layer || roll(g, 3) == 0)
            next.layer = roll(g, 3) ? any_layer(g, 1) : 0;
        oracle_place(&g->model, placed[i] = next);
    }
    CALL(place_entities, placed, COUNT_OF(placed), sizeof *placed);
}

static bool compose(game *g, wick_message *sent, uint8_t *payload) {
    *sent = (wick_message){.to = roll(g, 4), .bytes = payload};
    sent->length = 1 + roll(g, LONGEST_MESSAGE);
    for (uint32_t i = 0; i < sent->length; i++)
        payload[i] = (uint8_t)roll(g, 256);
    sent->layer = any_layer(g, roll(g, 2));
    sent->except_viewer = roll(g, 3) ? 0 : any_viewer(g)->handle;
    sent->entity = 1 + roll(g, MOST_ENTITIES - 1);
    sent->chunk_x = oracle_chunk(anywhere(g));
    sent->chunk_z = oracle_chunk(anywhere(g));
    // Few points and radii, so that keys repeat and a viewer is often just on the sphere.
    const wick_sight *around = &any_viewer(g)->sight;
    const int radius = 16 * g->plan.distance * roll(g, 4) / 4 + roll(g, 2);
    sent->x = around->x;
    sent->y = around->y + radius * roll(g, 2);
    sent->z = around->z;
    sent->radius = radius;
    return sent->to == WICK_TO_ENTITY ? g->model.entities[sent->entity].now.layer : sent->layer;
}

static void send_messages(game *g) {
    oracle *model = &g->model;
    const int first = model->message_count;
    for (int i = 0; i < 12 && model->message_count < MOST_MESSAGES; i++)
        model->message_count += compose(g, &model->messages[model->message_count],
                                        model->payloads[model->message_count]);
    CALL(send, model->messages + first, model->message_count - first, sizeof(wick_message));
}

static void ask_who_views(game *g) {
    const wick_handle layer = any_layer(g, roll(g, 2));
    const int32_t x = oracle_chunk(anywhere(g)), z = oracle_chunk(anywhere(g));
    wick_handle found[3] = {0};
    uint32_t count = 0, wanted = 0;
    if (layer)
        CALL(chunk_viewers, layer, x, z, found, COUNT_OF(found), &count);
    for (int i = 0; i < g->model.viewer_count; i++)
        if (oracle_views(&g->model.viewers[i], layer, x, z) && wanted++ < COUNT_OF(found))
            assert_int_equal(found[wanted - 1], g->model.viewers[i].handle);
    assert_int_equal(count, wanted);
}

static void step(game *g) {
    const int choice = roll(g, 100);
    if (choice < 3)
        change_layers(g);
    else if (choice < 15)
        change_viewers(g);
    else if (choice < 30)
        move_viewers(g);
    else if (choice < 55)
        place_entities(g);
    else if (choice < 90)
        send_messages(g);
    else if (choice < 99 || !g->plan.swaps)
        ask_who_views(g);
    else
        MUST(swap_engine(&g->rig, &error));
}

static void check_copies(game *g, const wick_deliveries *got) {
    wick_destination buffers[MOST_VIEWERS];
    for (uint32_t i = 0; i < got->count; i++)
        buffers[i] = (wick_destination){must_allocate(got->items[i].byte_count, 1),
                                        got->items[i].byte_count};
    CALL(copy, 0, buffers, got->count, sizeof *buffers);
    for (uint32_t i = 0; i < got->count; i++) {
        const char *next = buffers[i].bytes;
        for (uint32_t s = 0; s < got->items[i].span_count; next += got->items[i].spans[s++].length)
            assert_memory_equal(next, got->items[i].spans[s].bytes, got->items[i].spans[s].length);
        free(buffers[i].bytes);
    }
}

// Says whether memory was refused.
static bool play(uint64_t seed, plan wanted) {
    game *g = must_allocate(1, sizeof *g);
    g->plan = wanted;
    g->dice.state = seed;
    rig_open(&g->rig, wanted.rig);
    assert_ok(wick_bind(&g->rig.wick, WICK_LAYERS_API, &g->api, sizeof g->api, &error));
    ledger_fail(&g->rig.book, wanted.fail_at, wanted.keep_failing);
    MUST(g->api.create_audience(g->rig.wick.engine, NULL, &g->audience, &error));
    while (!g->model.layer_count[0] || !g->model.layer_count[1])
        change_layers(g);
    while (g->model.viewer_count < wanted.viewers)
        add_viewer(g);
    for (int tick = 0; tick < wanted.ticks; tick++) {
        for (int steps = roll(g, wanted.steps); steps > 0; steps--)
            step(g);
        if (wanted.fail_at && tick == 1)
            MUST(swap_engine(&g->rig, &error));
        wick_deliveries got = {.size = sizeof got};
        CALL(tick, &got);
        oracle_tick(&g->model, &got);
        check_copies(g, &got);
    }
    const bool refused = g->refused || g->rig.book.refusals > 0;
    rig_close(&g->rig);
    free(g);
    return refused;
}

static void close_quarters_agree(void **state) {
    (void)state;
    static const int32_t middles[] = {0, 32, -WICK_MAX_CHUNK_COORDINATE, WICK_MAX_CHUNK_COORDINATE};
    for (int seed = 0; seed < seed_count(24); seed++)
        play(seed, (plan){.ticks = 40,
                          .steps = 40,
                          .viewers = 8,
                          .spread = 1 + seed % 7,
                          .distance = 5,
                          .middle = middles[seed % 4],
                          .swaps = seed % 3 == 0,
                          .rig.baseline_cpu = seed % 5 == 0});
}

static void the_widest_views_agree(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(2); seed++)
        play(seed, (plan){.ticks = 8,
                          .steps = 60,
                          .viewers = 4,
                          .spread = 150,
                          .distance = WICK_MAX_VIEW_DISTANCE,
                          .rig.baseline_cpu = seed % 2});
}

static void crowds_served_by_workers_agree(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(3); seed++)
        play(seed, (plan){.ticks = 10,
                          .steps = 150,
                          .viewers = 140,
                          .spread = 10,
                          .distance = 8,
                          .middle = -30,
                          .swaps = true,
                          .rig.workers = 3});
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    plan small = {.ticks = 3, .steps = 24, .viewers = 3, .spread = 2, .distance = 4};
    setenv("WICK_OPEN_IN_PLACE", "1", 1); // or each run would copy the module twice
    for (int lasting = 0; lasting < 2; lasting++) {
        small.keep_failing = lasting;
        for (small.fail_at = 1; play(5 + lasting, small);)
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
