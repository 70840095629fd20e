// Players who explore in different directions, with far more half-made columns than the cache
// holds.

#include "gen/fixture.h"

enum {
    PLAYERS = 16,
    VIEW = 10,
    STEPS = 30,
    NOTE_BYTES = 200,
    STAGES = 5,
    HEIGHT = 384,
};

static wick_status plan_structures(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    return task->publish(task, (uint8_t[NOTE_BYTES]){(uint8_t)task->x}, NOTE_BYTES);
}

static wick_status shape(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    uint32_t *blocks = task->blocks(task);
    if (blocks)
        blocks[task->stage] = task->input_count;
    return WICK_OK;
}

static wick_status decorate(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    const wick_gen_write leaf = {task->min_x + 17, 5, task->min_z - 1, TOY_GLASS, 0, 0};
    return task->write(task, &leaf, 1, sizeof leaf);
}

static void request_column(test_host *host, wick_handle pipeline, int32_t x, int32_t z) {
    const wick_cube_request one = {.x = x, .z = z, .stage = WICK_LAST_STAGE};
    assert_ok(CALL(host, gen.request, pipeline, &one, 1, sizeof one));
}

// The default budget holds 670 of these columns, and the players keep 1,400 half made. With room
// for all, a finished column costs 7.9 stage runs.
static void a_column_costs_at_most_15_stage_runs(void **state) {
    (void)state;
    const wick_stage_need far = {0, -8, 0, -8, 8, 0, 8}, near = {1, -1, 0, -1, 1, 0, 1};
    const wick_stage stages[STAGES] = {
        {.run = plan_structures},
        {.run = shape, .slab_layers = 1, .needs = &far, 1, sizeof far},
        {.run = shape, .needs = &near, 1, sizeof near},
        {.run = decorate, .reach_x = 8, .reach_z = 8},
        {.run = shape}};
    test_world *w = world_open(1, 1, HEIGHT, (host_options){0});
    const wick_pipeline_options options =
        options_of(stages, STAGES, 16, WICK_PIPELINE_COLUMNS | WICK_PIPELINE_NO_WRITE);
    wick_handle pipeline;
    assert_ok(WORLD_CALL(w, gen.create_pipeline, &options, &pipeline));
    for (int32_t step = 0; step < STEPS; step++) {
        for (int32_t player = 0; player < PLAYERS; player++) {
            for (int32_t across = -VIEW; across <= VIEW; across++)
                request_column(w->host, pipeline, player * 1000 + (player % 2 ? step : across),
                               player % 2 ? across : -step);
            world_settle(w);
        }
    }
    wick_pipeline_stats stats = {.size = sizeof stats};
    assert_ok(CALL(w->host, gen.pipeline_stats, pipeline, &stats));
    assert_int_equal(stats.finished_cubes, PLAYERS * STEPS * (2 * VIEW + 1));
    assert_true(stats.cube_evictions > 0 && stats.peak_cube_bytes <= 256 << 20);
    uint64_t runs = 0;
    for (uint32_t stage = 0; stage < STAGES; stage++) {
        wick_stage_stats of = {.size = sizeof of};
        assert_ok(CALL(w->host, gen.stage_stats, pipeline, stage, &of));
        runs += of.runs;
    }
    print_message("%.1f stage runs a column\n", (double)runs / (double)stats.finished_cubes);
    assert_true(runs <= 15 * stats.finished_cubes);
    world_close(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_column_costs_at_most_15_stage_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
