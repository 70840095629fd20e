// Cases `kept`, `idle`, `workers` and `swap`: what many loaded chunks cost.

#include <unistd.h>

#include "live/stage.h"

#define FEW_SIDE 10U
#define MANY_SIDE 100U
#define WORKERS_SIDE 48U
#define NAP_MICROSECONDS 50

// A check needs no scale.
static uint32_t side_for(const bench *run, uint32_t side) {
    return run->check_only ? FEW_SIDE + 1 : side;
}

static bool open_lit(stage *s, const bench *run, const terrain *land, uint32_t side,
                     unsigned workers, problem *why) {
    return stage_open(s, run, land, side, workers, why) && stage_load_all(s, why) &&
           stage_settle(s, why);
}

static void report_bytes(bench *run, const stage *s, const char *label, uint64_t bytes) {
    if (!row_is_wanted(run, label))
        return;
    if (run->check_only)
        bench_note(run, label, "ran");
    else
        bench_report(run, label, "KB/chunk",
                     (bench_result){.wick = (double)bytes / 1000 / (double)s->world.chunks.count});
}

static bool report_kept(bench *run, stage *s, const char *label, problem *why) {
    wick_light_stats stats = {.size = sizeof stats};
    if (!LIVE_CALL(&s->live, why, s->live.wick.light.light_stats, s->live.handle, &stats))
        return false;
    report_bytes(run, s, label, stats.kept_bytes);
    return true;
}

// After this, no chunk can lack state that the module builds only when it needs it.
static bool change_every_chunk(stage *s, problem *why) {
    uint32_t lamp;
    if (!block_table_parse(s->land->blocks, "glowstone", &lamp, why))
        return false;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&s->world.chunks, &cursor));) {
        const int32_t x = 16 * chunk->x + 8, z = 16 * chunk->z + 8;
        const int32_t y = s->area.min_y + (int32_t)s->area.height / 3;
        const uint32_t before = host_world_get(&s->world, x, y, z);
        if (!live_set(&s->live, x, y, z, lamp, why) || !stage_settle(s, why) ||
            !live_set(&s->live, x, y, z, before, why) || !stage_settle(s, why))
            return false;
    }
    return true;
}

static bool measure_cache(bench *run, const terrain *land, problem *why) {
    stage s;
    const bool measured = open_lit(&s, run, land, STAGE_TERRAIN, 0, why) &&
                          report_kept(run, &s, "after-loading", why) &&
                          change_every_chunk(&s, why) && report_kept(run, &s, "after-changes", why);
    run->outputs_differed = measured && !stage_verify(&s, why);
    stage_close(&s);
    return measured && !run->outputs_differed;
}

// By the host's own account, so that it includes whatever the module does not count as kept.
static bool measure_engine(bench *run, const terrain *land, const char *label, problem *why) {
    if (!row_is_wanted(run, label))
        return true;
    stage s;
    const bool lit = open_lit(&s, run, land, side_for(run, MANY_SIDE), 0, why);
    if (lit)
        report_bytes(run, &s, label, arena_measure(&s.live.wick.memory).live_bytes);
    stage_close(&s);
    return lit;
}

static bool measure_kept(bench *run, const terrain *land, problem *why) {
    return measure_cache(run, land, why) && measure_engine(run, land, "whole-engine", why);
}

static bool verify(void *s, problem *why) {
    return stage_settle(s, why) && stage_verify(s, why);
}

// Times a row whose context is a lit stage.
static bool time_on_stage(bench *run, const terrain *land, uint32_t side, unsigned workers,
                          bench_row row, problem *why) {
    if (!row_is_wanted(run, row.label))
        return true;
    stage s;
    row.context = &s;
    row.check = verify;
    const bool timed = open_lit(&s, run, land, side_for(run, side), workers, why) &&
                       bench_time(run, &row, NULL, why);
    stage_close(&s);
    return timed;
}

static bool tick_once(void *context, problem *why) {
    wick_tick_report report;
    return live_tick(&((stage *)context)->live, NULL, &report, why);
}

static bool time_idle(bench *run, const terrain *land, problem *why) {
    const bench_row few = {"100-loaded", "ns/tick", .wick.run = tick_once};
    const bench_row many = {"10000-loaded", "ns/tick", .wick.run = tick_once};
    return time_on_stage(run, land, FEW_SIDE, 0, few, why) &&
           time_on_stage(run, land, MANY_SIDE, 0, many, why);
}

static bool swap_engine(void *context, problem *why) {
    live_world *live = &((stage *)context)->live;
    return live_swap(live, live->wick.module_path, why);
}

// A swap drops the cache, and giving back its memory is part of the pause, so each needs it full.
static bool light_again(void *s, problem *why) {
    return stage_unload_all(s, why) && stage_load_all(s, why) && stage_settle(s, why);
}

static bool change_everything(void *context, problem *why) {
    stage *s = context;
    if (!light_again(s, why))
        return false;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&s->world.chunks, &cursor));)
        if (!LIVE_CALL(&s->live, why, s->live.api.chunk_changed, s->live.handle, chunk->x,
                       chunk->z))
            return false;
    const wick_tick limits = {.size = sizeof limits, .nanoseconds = 5000000};
    wick_tick_report report;
    return live_tick(&s->live, &limits, &report, why);
}

static bool time_swaps(bench *run, const terrain *land, problem *why) {
    const bench_row settled = {"10000-settled", "ms", .wall_clock = true,
                               .wick = {swap_engine, light_again}};
    const bench_row busy = {"10000-pending", "ms", .wall_clock = true,
                            .wick = {swap_engine, change_everything}};
    return time_on_stage(run, land, MANY_SIDE, 1, settled, why) &&
           time_on_stage(run, land, MANY_SIDE, 1, busy, why);
}

// The ticking thread sleeps while tasks run, where WICK_TICK_WAIT would make it one more worker.
static bool load_and_light(stage *s, problem *why) {
    if (!stage_load_all(s, why))
        return false;
    wick_tick_report report;
    do {
        if (!live_tick(&s->live, NULL, &report, why))
            return false;
        if (report.running > 0)
            usleep(NAP_MICROSECONDS);
    } while (report.pending > 0);
    return true;
}

typedef struct stage_pair {
    stage more, fewer;
} stage_pair;

static bool run_more(void *pair, problem *why) {
    return load_and_light(&((stage_pair *)pair)->more, why);
}

static bool run_fewer(void *pair, problem *why) {
    return load_and_light(&((stage_pair *)pair)->fewer, why);
}

static bool clear_more(void *pair, problem *why) {
    return stage_unload_all(&((stage_pair *)pair)->more, why);
}

static bool clear_fewer(void *pair, problem *why) {
    return stage_unload_all(&((stage_pair *)pair)->fewer, why);
}

static bool verify_both(void *context, problem *why) {
    stage_pair *pair = context;
    return stage_verify(&pair->more, why) && stage_verify(&pair->fewer, why);
}

// The baseline has one worker fewer.
static bool time_worker_count(bench *run, const terrain *land, const char *label, unsigned workers,
                              problem *why) {
    if (!row_is_wanted(run, label))
        return true;
    const uint32_t side = side_for(run, WORKERS_SIDE);
    stage_pair pair = {0};
    const bench_row row = {.label = label,
                           .unit = "us/chunk",
                           .items = side * side,
                           .seconds = 2,
                           .wall_clock = true,
                           .context = &pair,
                           .wick = {run_more, clear_more},
                           .baseline = {run_fewer, clear_fewer},
                           .check = verify_both};
    const bool timed = open_lit(&pair.more, run, land, side, workers, why) &&
                       open_lit(&pair.fewer, run, land, side, workers - 1, why) &&
                       bench_time(run, &row, NULL, why);
    stage_close(&pair.more);
    stage_close(&pair.fewer);
    return timed;
}

static bool time_workers(bench *run, const terrain *land, problem *why) {
    return time_worker_count(run, land, "one-against-none", 1, why) &&
           time_worker_count(run, land, "two-against-one", 2, why);
}

static bool run_kept(bench *run, problem *why) {
    return with_terrain(run, measure_kept, why);
}

static bool run_idle(bench *run, problem *why) {
    return with_terrain(run, time_idle, why);
}

static bool run_swap(bench *run, problem *why) {
    return with_terrain(run, time_swaps, why);
}

static bool run_workers(bench *run, problem *why) {
    return with_terrain(run, time_workers, why);
}

const bench_case kept_case = {"kept", "the memory that a live chunk takes in the engine", run_kept};
const bench_case idle_case = {"idle", "a tick with nothing to do, by loaded chunks", run_idle};
const bench_case swap_case = {"swap", "the pause for a swap with 10,000 chunks loaded", run_swap};
const bench_case workers_case = {"workers", "light newly loaded chunks, by workers", run_workers};
