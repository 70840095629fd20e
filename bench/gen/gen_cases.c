// What the scheduler costs a task, and how generation scales with workers.

#include <stdlib.h>

#include <xxhash.h>

#include "generator/generator.h"
#include "harness/bench.h"
#include "world/live.h"

typedef struct gen_bench {
    live_world live;
    wick_gen_api gen;
    host_world no_chunks;
    wick_pipeline_options options;
    wick_handle pipeline;
    wick_cube_request *cubes;
    uint32_t cube_count, cubes_ready;
    bool hashing;
    uint64_t hash;
} gen_bench;

static bool take_event(void *context, const wick_event *event, mc_error *why) {
    gen_bench *self = context;
    self->cubes_ready += event->kind == WICK_EVENT_CUBE_READY;
    if (self->hashing)
        self->hash += XXH3_64bits_withSeed(event->data, event->data_bytes,
                                           XXH3_64bits(&event->x, sizeof(int32_t[3])));
    return event->kind != WICK_EVENT_CUBE_FAILED || mc_fail(why, "%s", (const char *)event->data);
}

// Requests `across` by `across` cubes, `high` deep. Set the options first, and close it in any
// case.
static bool gen_bench_open(gen_bench *self, const bench *run, mc_blocks *blocks, unsigned workers,
                           int across, int high, mc_error *why) {
    self->options.flags = WICK_PIPELINE_NO_WRITE;
    self->no_chunks = host_world_empty(0, 16);
    self->cube_count = (uint32_t)(across * across * high);
    self->cubes = calloc(self->cube_count, sizeof *self->cubes);
    if (!self->cubes)
        return mc_fail(why, "no memory for the requests");
    for (int i = 0; i < (int)self->cube_count; i++)
        self->cubes[i] = (wick_cube_request){i / high % across, i % high, i / high / across,
                                             .stage = WICK_LAST_STAGE};
    common_options common = cli_defaults();
    common.module = run->module;
    common.threads = workers;
    const wick_world_options extent = {
        .size = sizeof extent, .flags = WICK_WORLD_UNLIT, .height = 16};
    if (!live_open(&self->live, &common, mc_blocks_registry(blocks), &extent, &self->no_chunks,
                   why))
        return false;
    self->live.listen = take_event;
    self->live.listener = self;
    return session_bind(&self->live.wick, WICK_GEN_API, &self->gen, sizeof self->gen, why);
}

static void gen_bench_close(gen_bench *self) {
    live_close(&self->live);
    host_world_free(&self->no_chunks);
    free(self->cubes);
}

// From a new pipeline to the last event.
static bool generate(void *context, mc_error *why) {
    enum { TICK_NANOSECONDS = 10000000 };
    gen_bench *self = context;
    live_world *live = &self->live;
    self->cubes_ready = 0;
    if ((self->pipeline && !LIVE_CALL(live, why, self->gen.destroy_pipeline, self->pipeline)) ||
        !LIVE_CALL(live, why, self->gen.create_pipeline, live->handle, &self->options,
                   &self->pipeline) ||
        !LIVE_CALL(live, why, self->gen.request, self->pipeline, self->cubes, self->cube_count,
                   sizeof *self->cubes))
        return false;
    const wick_tick tick = {
        .size = sizeof tick,
        .flags = WICK_TICK_WAIT,
        .nanoseconds = live->wick.options.workers == WICK_NO_WORKERS ? 0 : TICK_NANOSECONDS};
    for (wick_tick_report report = {.pending = 1}; report.pending > 0;)
        if (!live_tick(live, &tick, &report, why))
            return false;
    return self->cubes_ready == self->cube_count || mc_fail(why, "some cubes never came");
}

// gen-overhead.

enum { EMPTY_STAGES = 8, STARTS_MARGIN = 8 };

static wick_status do_nothing(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)task, (void)error;
    return WICK_OK;
}

// Structure starts come first. Each later stage needs them within 8, and the stage before within 1.
static void declare_empty_stages(wick_stage *stages, wick_stage_need (*needs)[2]) {
    for (uint32_t i = 0; i < EMPTY_STAGES; i++) {
        needs[i][0] = (wick_stage_need){0, -STARTS_MARGIN, 0, -STARTS_MARGIN, STARTS_MARGIN,
                                        0, STARTS_MARGIN};
        needs[i][1] = (wick_stage_need){i - 1, -1, 0, -1, 1, 0, 1};
        stages[i] = (wick_stage){.run = do_nothing,
                                 .needs = needs[i],
                                 .need_count = i < 2 ? i : 2,
                                 .need_stride = sizeof **needs};
    }
}

// The cubes in which a stage has to run, for a square of finished ones.
static uint64_t tasks_of(uint32_t stage, int across) {
    const int margin =
        stage == 0 ? EMPTY_STAGES - 2 + STARTS_MARGIN : EMPTY_STAGES - 1 - (int)stage;
    return (uint64_t)(across + 2 * margin) * (uint64_t)(across + 2 * margin);
}

typedef struct overhead {
    gen_bench self; // first, so that both share a context
    int across;
} overhead;

static bool check_tasks(void *context, mc_error *why) {
    overhead *row = context;
    for (uint32_t i = 0; i < EMPTY_STAGES; i++) {
        wick_stage_stats stats = {.size = sizeof stats};
        if (!LIVE_CALL(&row->self.live, why, row->self.gen.stage_stats, row->self.pipeline, i,
                       &stats))
            return false;
        if (stats.runs != tasks_of(i, row->across))
            return mc_fail(why, "stage %u ran %llu times", i, (unsigned long long)stats.runs);
    }
    return true;
}

static bool time_overhead(bench *run, mc_blocks *blocks, int across, const char *label,
                          mc_error *why) {
    wick_stage stages[EMPTY_STAGES];
    wick_stage_need needs[EMPTY_STAGES][2];
    declare_empty_stages(stages, needs);
    overhead work = {.across = across,
                     .self.options = {.size = sizeof(wick_pipeline_options),
                                      .stages = stages,
                                      .stage_count = EMPTY_STAGES,
                                      .stage_stride = sizeof *stages}};
    uint64_t tasks = 0;
    for (uint32_t i = 0; i < EMPTY_STAGES; i++)
        tasks += tasks_of(i, across);
    const bench_row row = {.label = label,
                           .unit = "ns/task",
                           .items = (double)tasks,
                           .seconds = 2,
                           .context = &work,
                           .wick.run = generate,
                           .check = check_tasks};
    const bool timed = gen_bench_open(&work.self, run, blocks, 0, across, 1, why) &&
                       bench_time(run, &row, NULL, why);
    gen_bench_close(&work.self);
    return timed;
}

static bool run_overhead(bench *run, mc_error *why) {
    mc_blocks *blocks = block_table_create(why);
    const bool timed = blocks && time_overhead(run, blocks, 32, "1,024 cubes", why) &&
                       time_overhead(run, blocks, 317, "100,489 cubes", why);
    mc_blocks_destroy(blocks);
    return timed;
}

const bench_case gen_overhead_case = {"gen-overhead", "schedule empty stages", run_overhead};

// gen-workers. The context is two gen_benches: with two workers, and with one.

static bool generate_alone(void *context, mc_error *why) {
    return generate((gen_bench *)context + 1, why);
}

static bool check_same_cubes(void *context, mc_error *why) {
    gen_bench *both = context;
    both[0].hashing = both[1].hashing = false;
    return both[0].hash == both[1].hash || mc_fail(why, "the workers changed the world");
}

static bool run_workers(bench *run, mc_error *why) {
    enum { ACROSS = 10, HIGH = GENERATOR_HEIGHT / GENERATOR_SIDE };
    mc_blocks *blocks = block_table_create(why);
    generator example;
    gen_bench both[2] = {{.hashing = true}, {.hashing = true}};
    bool timed = blocks && generator_init(&example, 1, blocks, why);
    for (unsigned i = 0; i < 2 && timed; i++) {
        both[i].options = generator_options(&example);
        timed = gen_bench_open(&both[i], run, blocks, 2 - i, ACROSS, HIGH, why);
    }
    const bench_row row = {.label = "two workers against one",
                           .unit = "us/cube",
                           .items = ACROSS * ACROSS * HIGH,
                           .seconds = 3,
                           .wall_clock = true,
                           .context = both,
                           .wick.run = generate,
                           .baseline.run = generate_alone,
                           .check = check_same_cubes};
    timed = timed && bench_time(run, &row, NULL, why);
    gen_bench_close(&both[0]);
    gen_bench_close(&both[1]);
    mc_blocks_destroy(blocks);
    return timed;
}

const bench_case gen_workers_case = {
    "gen-workers", "run the example generator on two workers, against one", run_workers};
