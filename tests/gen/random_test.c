// Random pipelines give what the reference gives, whatever happens on the way.

#include <xxhash.h>

#include "gen_host.h"
#include "plain.h"
#include "support/late_executor.h"

enum { ACROSS = 3, HIGH = 2, CUBES = ACROSS * ACROSS * HIGH, STATES = 3 };

typedef struct toy {
    wick_stage stages[PLAIN_STAGES];
    wick_stage_need needs[PLAIN_STAGES][2];
    uint32_t count;
} toy;

static uint64_t digest_inputs(const wick_gen_task *task) {
    uint64_t sum = XXH3_64bits_withSeed(&task->x, sizeof(int32_t[3]), task->stage);
    for (const wick_gen_input *in = task->inputs; in < task->inputs + task->input_count; in++) {
        sum = XXH3_64bits_withSeed(&in->need, sizeof(int32_t[4]), sum + (uint32_t)in->min_y);
        sum = XXH3_64bits_withSeed(in->slab, in->layers * sizeof(uint32_t[256]), sum);
        sum = XXH3_64bits_withSeed(in->note, in->note_bytes, sum);
    }
    return sum;
}

// Near the cube's corners, so that the writes of several cubes meet.
static int32_t pick_near_border(dice *d, int32_t first, uint32_t before, uint32_t after) {
    return dice_chance(d, 50) ? first - dice_below(d, (int)before + 1)
                              : first + 15 + dice_below(d, (int)after + 1);
}

static void scatter_writes(const wick_stage *own, const wick_gen_task *task, dice *d) {
    for (int left = dice_below(d, 64); left > 0; left--) {
        wick_gen_write one = {.x = pick_near_border(d, task->min_x, own->reach_x, own->reach_x)};
        one.y = pick_near_border(d, task->min_y, own->reach_down, own->reach_up);
        one.z = pick_near_border(d, task->min_z, own->reach_z, own->reach_z);
        one.state = dice_next(d) % STATES;
        one.flags = dice_next(d) % 2;
        one.over = dice_next(d) % STATES;
        task->write(task, &one, 1, sizeof one);
    }
}

// All that it makes depends on all that it is given.
static wick_status stir(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    const wick_stage *own = context;
    const uint64_t given = digest_inputs(task);
    uint32_t *blocks = task->blocks(task);
    if (!blocks)
        return WICK_NO_MEMORY;
    if (own->flags & WICK_STAGE_LAYERED) {
        for (uint32_t layer = 0; layer < task->layers; layer++) {
            dice d = {given + (uint32_t)task->min_y + layer};
            blocks[layer * 256 + dice_next(&d) % 256] += 1 + (uint32_t)(given % 999);
        }
        return WICK_OK;
    }
    uint32_t *biomes = task->biomes(task);
    dice d = {XXH3_64bits_withSeed(blocks, PLAIN_CELLS * sizeof *blocks, given)};
    for (int i = 0; i < 64; i++)
        blocks[dice_next(&d) % PLAIN_CELLS] += 1;
    biomes[dice_next(&d) % 64] += 1;
    for (int pieces = dice_below(&d, 3); pieces > 0; pieces--)
        task->publish(task, &d, sizeof d);
    if (own->reach_x)
        scatter_writes(own, task, &d);
    return WICK_OK;
}

static wick_stage_need invent_need(dice *d, uint32_t stage) {
    wick_stage_need need = {.stage = dice_next(d) % stage};
    int32_t *const lows[] = {&need.min_x, &need.min_y, &need.min_z};
    int32_t *const highs[] = {&need.max_x, &need.max_y, &need.max_z};
    for (int axis = 0; axis < 3; axis++) {
        *lows[axis] = dice_chance(d, 50) ? 0 : dice_between(d, -1, 1);
        *highs[axis] = dice_chance(d, 60) ? *lows[axis] : dice_between(d, *lows[axis], 1);
    }
    return need;
}

static void invent(toy *made, dice *d) {
    made->count = (uint32_t)dice_between(d, 2, PLAIN_STAGES);
    for (uint32_t i = 0; i < made->count; i++) {
        wick_stage *next = &made->stages[i];
        *next = (wick_stage){.run = stir,
                             .context = next,
                             .needs = made->needs[i],
                             .need_stride = sizeof(wick_stage_need)};
        next->need_count = i ? dice_next(d) % 3 : 0;
        for (uint32_t k = 0; k < next->need_count; k++)
            made->needs[i][k] = invent_need(d, i);
        if (dice_chance(d, 25)) {
            next->reach_x = 1;
            next->reach_z = dice_next(d) % 2;
            next->reach_down = dice_next(d) % 2;
            next->reach_up = dice_next(d) % 2;
        } else {
            next->flags = dice_next(d) % 4;
            next->slab_layers = dice_next(d) % 5 * 4;
        }
    }
}

static void check_cubes(const gen_host *host, const toy *stages, plain *reference) {
    assert_int_equal(host->news_count, CUBES);
    for (int i = 0; i < CUBES; i++) {
        const int32_t x = i % ACROSS, z = i / ACROSS % ACROSS, y = i / ACROSS / ACROSS;
        const gen_news *ready = gen_find(host, WICK_EVENT_CUBE_READY, x, y, z);
        const uint32_t *expected = plain_cube(reference, stages->count - 1, x, y, z);
        require(ready && ready->hash == XXH3_64bits(expected, sizeof(uint32_t[PLAIN_CONTENTS])),
                "cube %d, %d, %d is missing or wrong", x, y, z);
    }
}

// Cancels a request and makes it again, or supplies the cube as the stages would make it.
static void meddle(gen_host *host, const toy *stages, plain *reference, dice *d) {
    const int32_t x = dice_below(d, ACROSS), y = dice_below(d, HIGH), z = dice_below(d, ACROSS);
    if (!gen_cube_info(host, x, y, z).requested)
        return;
    if (dice_chance(d, 20)) {
        const uint32_t stage = dice_next(d) % stages->count;
        const uint32_t *contents = plain_cube(reference, stage, x, y, z);
        host->gen.supply(ON_PIPELINE(host), x, y, z, stage, contents, contents + PLAIN_CELLS, NULL);
        return;
    }
    if (dice_chance(d, 50))
        assert_ok(host->gen.cancel(ON_PIPELINE(host), x, y, z, &error));
    gen_request(host, x, y, z, dice_next(d) % (WICK_MAX_PRIORITY + 1));
}

static void play_seed(int seed) {
    static const uint64_t budgets[] = {0, WICK_NO_CACHE, 30000, 900000};
    dice d = {(uint64_t)seed};
    toy stages;
    invent(&stages, &d);
    plain *reference = plain_create(stages.stages);
    late_executor late = {.d = d};
    gen_host *host = gen_open((rig_options){.workers = (uint32_t[]){0, 1, 4, 2}[seed % 4],
                                            .submit = seed % 4 == 3 ? late_submit : NULL,
                                            .executor = &late},
                              true);
    wick_pipeline_options options =
        options_of(stages.stages, stages.count, 16, WICK_PIPELINE_NO_WRITE);
    const bool roomy = seed % 3 == 0;
    if (!roomy) {
        options.flags |= dice_chance(&d, 30) ? WICK_PIPELINE_ON_DEMAND : 0;
        options.cube_bytes = budgets[dice_below(&d, 4)];
        options.slab_bytes = budgets[dice_below(&d, 4)];
    }
    gen_declare(host, options);
    gen_request_shuffled(host, ACROSS, HIGH, ACROSS, &d);
    for (int round = 0; round < 24; round++) {
        assert_int_equal(gen_tick(host, (uint64_t)dice_between(&d, 1, 60), NULL), WICK_OK);
        late_pump(&late);
        meddle(host, &stages, reference, &d);
        if (round % 12 == 5) {
            late_drain(&late);
            gen_swap(host);
        }
    }
    gen_settle(host);
    late_drain(&late);
    check_cubes(host, &stages, reference);
    gen_close(host);
    plain_destroy(reference);
}

static void nothing_changes_the_result(void **unused) {
    (void)unused;
    for (int seed = 0; seed < seed_count(24); seed++)
        play_seed(seed);
}

static void with_room_no_stage_runs_twice_even_across_a_swap(void **unused) {
    (void)unused;
    for (int seed = 0; seed < seed_count(9); seed++) {
        dice d = {(uint64_t)seed + 1000};
        toy stages;
        invent(&stages, &d);
        gen_host *host = gen_open((rig_options){.workers = (uint32_t)seed % 3}, true);
        gen_declare(host, options_of(stages.stages, stages.count, 16, WICK_PIPELINE_NO_WRITE));
        gen_request_shuffled(host, ACROSS, HIGH, ACROSS, &d);
        gen_tick(host, 100, NULL);
        gen_swap(host);
        gen_settle(host);
        for (uint32_t stage = 0; stage < stages.count; stage++)
            assert_int_equal(gen_stage_stats(host, stage).repeats, 0);
        gen_close(host);
    }
}

// Makes a call, and once more with enough memory if that was refused.
#define PERSIST(host, call)                                                                        \
    do {                                                                                           \
        const wick_status first = (call);                                                          \
        if (first != WICK_OK) {                                                                    \
            assert_int_equal(first, WICK_NO_MEMORY);                                               \
            ledger_fail(&(host)->r.book, 0, false);                                                \
            assert_int_equal(call, WICK_OK);                                                       \
        }                                                                                          \
    } while (0)

static void every_allocation_may_fail(void **unused) {
    (void)unused;
    static const wick_stage_need above = {.min_y = 1, .max_y = 1};
    wick_stage stages[] = {
        {.run = stir, .context = &stages[0], .flags = WICK_STAGE_LAYERED, .slab_layers = 8},
        {.run = stir, .context = &stages[1], .needs = &above, 1, sizeof above, .reach_x = 1}};
    const wick_pipeline_options options = options_of(stages, 2, 16, WICK_PIPELINE_NO_WRITE);
    const wick_cube_request cubes[] = {{0, 0, 0, .stage = 1}, {0, 1, 0, .stage = 1}};
    plain *reference = plain_create(stages);
    const uint32_t *supplied = plain_cube(reference, 0, 1, 0, 0);
    for (long long attempt = 2, refusals = 1; refusals > 0; attempt++) {
        gen_host *host = gen_open((rig_options){.workers = attempt % 5 == 0}, true);
        ledger_fail(&host->r.book, attempt / 2, attempt % 2);
        PERSIST(host, host->gen.create_pipeline(IN_WORLD(host), &options, &host->pipeline, NULL));
        PERSIST(host, host->gen.request(ON_PIPELINE(host), cubes, 2, sizeof *cubes, NULL));
        PERSIST(host, host->gen.supply(ON_PIPELINE(host), 1, 0, 0, 0, supplied, NULL, NULL));
        const bool swapped = gen_tick(host, 7, NULL) == WICK_OK &&
                             wick_swap(&host->r.wick, rig_path("WICK_MODULE"), NULL) == WICK_OK;
        if (!swapped || gen_tick(host, 0, NULL) != WICK_OK)
            assert_true(host->r.book.refusals > 0);
        ledger_fail(&host->r.book, 0, false);
        gen_tick(host, 0, NULL);
        gen_settle(host);
        assert_int_equal(host->news_count, 2);
        for (int32_t y = 0; y < 2; y++)
            assert_int_equal(
                gen_find(host, WICK_EVENT_CUBE_READY, 0, y, 0)->hash,
                XXH3_64bits(plain_cube(reference, 1, 0, y, 0), sizeof(uint32_t[PLAIN_CONTENTS])));
        refusals = host->r.book.refusals;
        gen_close(host);
    }
    plain_destroy(reference);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_changes_the_result),
        cmocka_unit_test(with_room_no_stage_runs_twice_even_across_a_swap),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
