// Random pipelines give what the reference gives, whatever happens on the way.

#include <xxhash.h>

#include "gen/fixture.h"
#include "gen/reference.h"
#include "support/deferred_executor.h"

enum { ACROSS = 3, HIGH = 2, CUBES = ACROSS * ACROSS * HIGH, STATES = 3 };

typedef struct random_stages {
    wick_stage stages[REFERENCE_STAGES];
    wick_stage_need needs[REFERENCE_STAGES][2];
    uint32_t count;
} random_stages;

static uint64_t digest_inputs(const wick_gen_task *task) {
    uint64_t sum = XXH3_64bits_withSeed(&task->x, sizeof(int32_t[3]), task->stage);
    for (uint32_t i = 0; i < task->input_count; i++) {
        const wick_gen_input *in = &task->inputs[i];
        sum = XXH3_64bits_withSeed(&in->need, sizeof(int32_t[4]), sum + (uint32_t)in->min_y);
        sum = XXH3_64bits_withSeed(in->slab, in->layers * sizeof(uint32_t[256]), sum);
        sum = XXH3_64bits_withSeed(in->note, in->note_bytes, sum);
    }
    return sum;
}

// Near the cube's corners, so that the writes of several cubes meet.
static int32_t pick_near_border(prng *rng, int32_t first, uint32_t before, uint32_t after) {
    return rng_chance(rng, 50) ? first - rng_below(rng, (int)before + 1)
                               : first + 15 + rng_below(rng, (int)after + 1);
}

static void scatter_writes(const wick_stage *own, const wick_gen_task *task, prng *rng) {
    for (int left = rng_below(rng, 64); left > 0; left--) {
        wick_gen_write one = {.x = pick_near_border(rng, task->min_x, own->reach_x, own->reach_x)};
        one.y = pick_near_border(rng, task->min_y, own->reach_down, own->reach_up);
        one.z = pick_near_border(rng, task->min_z, own->reach_z, own->reach_z);
        one.state = rng_next(rng) % STATES;
        one.flags = rng_next(rng) % 2;
        one.over = rng_next(rng) % STATES;
        task->write(task, &one, 1, sizeof one);
    }
}

// All that it makes depends on all that it is given.
static wick_status hash_stage(void *context, const wick_gen_task *task, wick_error *error) {
    (void)error;
    const wick_stage *own = context;
    const uint64_t given = digest_inputs(task);
    uint32_t *blocks = task->blocks(task);
    if (!blocks)
        return WICK_NO_MEMORY;
    if (own->flags & WICK_STAGE_LAYERED) {
        for (uint32_t layer = 0; layer < task->layers; layer++) {
            prng rng = {given + (uint32_t)task->min_y + layer};
            blocks[layer * 256 + rng_next(&rng) % 256] += 1 + (uint32_t)(given % 999);
        }
        return WICK_OK;
    }
    uint32_t *biomes = task->biomes(task);
    prng rng = {XXH3_64bits_withSeed(blocks, REFERENCE_CELLS * sizeof *blocks, given)};
    for (int i = 0; i < 64; i++)
        blocks[rng_next(&rng) % REFERENCE_CELLS] += 1;
    biomes[rng_next(&rng) % 64] += 1;
    for (int parts = rng_below(&rng, 3); parts > 0; parts--)
        task->publish(task, &rng, sizeof rng);
    if (own->reach_x)
        scatter_writes(own, task, &rng);
    return WICK_OK;
}

static wick_stage_need random_need(prng *rng, uint32_t stage) {
    wick_stage_need need = {.stage = rng_next(rng) % stage};
    int32_t *const lows[] = {&need.min_x, &need.min_y, &need.min_z};
    int32_t *const highs[] = {&need.max_x, &need.max_y, &need.max_z};
    for (int axis = 0; axis < 3; axis++) {
        *lows[axis] = rng_chance(rng, 50) ? 0 : rng_between(rng, -1, 1);
        *highs[axis] = rng_chance(rng, 60) ? *lows[axis] : rng_between(rng, *lows[axis], 1);
    }
    return need;
}

static void make_stages(random_stages *made, prng *rng) {
    made->count = (uint32_t)rng_between(rng, 2, REFERENCE_STAGES);
    for (uint32_t i = 0; i < made->count; i++) {
        wick_stage *next = &made->stages[i];
        *next = (wick_stage){.run = hash_stage,
                             .context = next,
                             .needs = made->needs[i],
                             .need_stride = sizeof(wick_stage_need)};
        next->need_count = i ? rng_next(rng) % 3 : 0;
        for (uint32_t k = 0; k < next->need_count; k++)
            made->needs[i][k] = random_need(rng, i);
        if (rng_chance(rng, 25)) {
            next->reach_x = 1;
            next->reach_z = rng_next(rng) % 2;
            next->reach_down = rng_next(rng) % 2;
            next->reach_up = rng_next(rng) % 2;
        } else {
            next->flags = rng_next(rng) % 4;
            next->slab_layers = rng_next(rng) % 5 * 4;
        }
    }
}

static void check_cubes(const test_pipeline *p, const random_stages *stages,
                        gen_reference *reference) {
    assert_int_equal(p->event_count, CUBES);
    for (int i = 0; i < CUBES; i++) {
        const int32_t x = i % ACROSS, z = i / ACROSS % ACROSS, y = i / ACROSS / ACROSS;
        const cube_event *ready = gen_find(p, WICK_EVENT_CUBE_READY, x, y, z);
        const uint32_t *expected = reference_cube(reference, stages->count - 1, x, y, z);
        require(ready && ready->hash == XXH3_64bits(expected, sizeof(uint32_t[REFERENCE_CONTENTS])),
                "cube %d, %d, %d is missing or wrong", x, y, z);
    }
}

// Cancels a request and makes it again, or supplies the cube as the stages would make it.
static void interfere(test_pipeline *p, const random_stages *stages, gen_reference *reference,
                      prng *rng) {
    const int32_t x = rng_below(rng, ACROSS), y = rng_below(rng, HIGH), z = rng_below(rng, ACROSS);
    if (!gen_cube_info(p, x, y, z).requested)
        return;
    if (rng_chance(rng, 20)) {
        const uint32_t stage = rng_next(rng) % stages->count;
        const uint32_t *contents = reference_cube(reference, stage, x, y, z);
        p->host->gen.supply(p->host->loader.engine, p->handle, x, y, z, stage, contents,
                            contents + REFERENCE_CELLS, NULL);
        return;
    }
    if (rng_chance(rng, 50))
        assert_ok(PIPELINE_CALL(p, cancel, x, y, z));
    gen_request(p, x, y, z, rng_next(rng) % (WICK_MAX_PRIORITY + 1));
}

static void simulate(int seed) {
    static const uint64_t budgets[] = {0, WICK_NO_CACHE, 30000, 900000};
    prng rng = {(uint64_t)seed};
    random_stages stages;
    make_stages(&stages, &rng);
    gen_reference *reference = reference_create(stages.stages);
    deferred_executor executor = {.rng = rng};
    test_pipeline *p = gen_open((host_options){.workers = (uint32_t[]){0, 1, 4, 2}[seed % 4],
                                               .submit = seed % 4 == 3 ? deferred_submit : NULL,
                                               .executor = &executor},
                                true);
    wick_pipeline_options options =
        options_of(stages.stages, stages.count, 16, WICK_PIPELINE_NO_WRITE);
    const bool roomy = seed % 3 == 0;
    if (!roomy) {
        options.flags |= rng_chance(&rng, 30) ? WICK_PIPELINE_ON_DEMAND : 0;
        options.cube_bytes = budgets[rng_below(&rng, 4)];
        options.slab_bytes = budgets[rng_below(&rng, 4)];
    }
    gen_declare(p, options);
    gen_request_shuffled(p, ACROSS, HIGH, ACROSS, &rng);
    for (int round = 0; round < 24; round++) {
        assert_int_equal(gen_tick(p, (uint64_t)rng_between(&rng, 1, 60), NULL), WICK_OK);
        deferred_run_one(&executor);
        interfere(p, &stages, reference, &rng);
        if (round % 12 == 5) {
            deferred_drain(&executor);
            host_swap(p->host);
        }
    }
    gen_settle(p);
    deferred_drain(&executor);
    check_cubes(p, &stages, reference);
    gen_close(p);
    reference_destroy(reference);
}

static void nothing_changes_the_result(void **unused) {
    (void)unused;
    for (int seed = 0; seed < seed_count(24); seed++)
        simulate(seed);
}

static void with_room_no_stage_runs_twice_even_across_a_swap(void **unused) {
    (void)unused;
    for (int seed = 0; seed < seed_count(9); seed++) {
        prng rng = {(uint64_t)seed + 1000};
        random_stages stages;
        make_stages(&stages, &rng);
        test_pipeline *p = gen_open((host_options){.workers = (uint32_t)seed % 3}, true);
        gen_declare(p, options_of(stages.stages, stages.count, 16, WICK_PIPELINE_NO_WRITE));
        gen_request_shuffled(p, ACROSS, HIGH, ACROSS, &rng);
        gen_tick(p, 100, NULL);
        host_swap(p->host);
        gen_settle(p);
        for (uint32_t stage = 0; stage < stages.count; stage++)
            assert_int_equal(gen_stage_stats(p, stage).repeats, 0);
        gen_close(p);
    }
}

static void every_allocation_may_fail(void **unused) {
    (void)unused;
    static const wick_stage_need above = {.min_y = 1, .max_y = 1};
    wick_stage stages[] = {
        {.run = hash_stage, .context = &stages[0], .flags = WICK_STAGE_LAYERED, .slab_layers = 8},
        {.run = hash_stage, .context = &stages[1], .needs = &above, 1, sizeof above, .reach_x = 1}};
    const wick_pipeline_options options = options_of(stages, 2, 16, WICK_PIPELINE_NO_WRITE);
    const wick_cube_request cubes[] = {{0, 0, 0, .stage = 1}, {0, 1, 0, .stage = 1}};
    gen_reference *reference = reference_create(stages);
    const uint32_t *supplied = reference_cube(reference, 0, 1, 0, 0);
    for (long attempt = 2, refusals = 1; refusals > 0; attempt++) {
        test_pipeline *p = gen_open((host_options){.workers = attempt % 5 == 0}, true);
        fail_allocation(attempt / 2, attempt % 2);
        assert_recovers(WORLD_CALL(p->world, gen.create_pipeline, &options, &p->handle));
        assert_recovers(PIPELINE_CALL(p, request, cubes, 2, sizeof *cubes));
        assert_recovers(PIPELINE_CALL(p, supply, 1, 0, 0, 0, supplied, NULL));
        const bool swapped =
            gen_tick(p, 7, NULL) == WICK_OK && host_try_swap(p->host, NULL) == WICK_OK;
        if (!swapped || gen_tick(p, 0, NULL) != WICK_OK)
            assert_true(faults.injected > 0);
        stop_faults();
        gen_tick(p, 0, NULL);
        gen_settle(p);
        assert_int_equal(p->event_count, 2);
        for (int32_t y = 0; y < 2; y++)
            assert_int_equal(gen_find(p, WICK_EVENT_CUBE_READY, 0, y, 0)->hash,
                             XXH3_64bits(reference_cube(reference, 1, 0, y, 0),
                                         sizeof(uint32_t[REFERENCE_CONTENTS])));
        refusals = 0;
        gen_close(p);
    }
    reference_destroy(reference);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_changes_the_result),
        cmocka_unit_test(with_room_no_stage_runs_twice_even_across_a_swap),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
