// Cases `kept`, `idle` and `workers`: what many loaded chunks cost.

#include <unistd.h>

#include "live/fixture.h"

#define FEW_SIDE 10U
#define MANY_SIDE 100U
#define WORKERS_SIDE 48U
#define NAP_MICROSECONDS 50

// With --check, a small world will do.
static uint32_t side_for(const bench *run, uint32_t side) {
    return run->check_only ? FEW_SIDE + 1 : side;
}

static bool open_lit(fixture *f, const bench *run, const terrain *land, uint32_t side,
                     unsigned workers, mc_error *why) {
    return fixture_open(f, run, land, side, workers, why) && fixture_light_all(f, why);
}

static void report_bytes(bench *run, const fixture *f, const char *label, uint64_t bytes) {
    if (!row_is_wanted(run, label))
        return;
    if (run->check_only)
        bench_note(run, label, "ran");
    else
        bench_report(run, label, "KB/chunk",
                     (bench_result){.wick = (double)bytes / 1000 / (double)f->world.chunks.count});
}

static bool report_kept(bench *run, fixture *f, const char *label, mc_error *why) {
    wick_light_stats stats = {.size = sizeof stats};
    if (!LIVE_CALL(&f->live, why, f->live.wick.light.light_stats, f->live.handle, &stats))
        return false;
    report_bytes(run, f, label, stats.kept_bytes);
    return true;
}

// Makes the module build, for every chunk, the state that it builds only for a change.
static bool change_every_chunk(fixture *f, mc_error *why) {
    uint32_t lamp;
    if (!mc_blocks_parse(f->land->blocks, "glowstone", &lamp, why))
        return false;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&f->world.chunks, &cursor));) {
        const int32_t x = 16 * chunk->x + 8, z = 16 * chunk->z + 8;
        const int32_t y = f->area.min_y + (int32_t)f->area.height / 3;
        const uint32_t before = host_world_get(&f->world, x, y, z);
        if (!live_set(&f->live, x, y, z, lamp, why) || !fixture_settle(f, why) ||
            !live_set(&f->live, x, y, z, before, why) || !fixture_settle(f, why))
            return false;
    }
    return true;
}

static bool measure_cache(bench *run, const terrain *land, mc_error *why) {
    fixture f;
    const bool measured = open_lit(&f, run, land, FIXTURE_TERRAIN, 0, why) &&
                          report_kept(run, &f, "after-loading", why) &&
                          change_every_chunk(&f, why) && report_kept(run, &f, "after-changes", why);
    run->outputs_differed = measured && !fixture_verify(&f, why);
    fixture_close(&f);
    return measured && !run->outputs_differed;
}

// As the host's allocator counts it, which includes what the module does not count as kept.
static bool measure_engine(bench *run, const terrain *land, const char *label, mc_error *why) {
    if (!row_is_wanted(run, label))
        return true;
    fixture f;
    const bool lit = open_lit(&f, run, land, side_for(run, MANY_SIDE), 0, why);
    if (lit)
        report_bytes(run, &f, label, arena_measure(&f.live.wick.memory).live_bytes);
    fixture_close(&f);
    return lit;
}

static bool measure_kept(bench *run, const terrain *land, mc_error *why) {
    return measure_cache(run, land, why) && measure_engine(run, land, "whole-engine", why);
}

static bool verify(void *f, mc_error *why) {
    return fixture_settle(f, why) && fixture_verify(f, why);
}

// Times a row whose context is a lit fixture.
static bool time_on_fixture(bench *run, const terrain *land, uint32_t side, unsigned workers,
                            bench_row row, mc_error *why) {
    if (!row_is_wanted(run, row.label))
        return true;
    fixture f;
    row.context = &f;
    row.check = verify;
    const bool timed = open_lit(&f, run, land, side_for(run, side), workers, why) &&
                       bench_time(run, &row, NULL, why);
    fixture_close(&f);
    return timed;
}

static bool tick_once(void *context, mc_error *why) {
    wick_tick_report report;
    return live_tick(&((fixture *)context)->live, NULL, &report, why);
}

static bool time_idle(bench *run, const terrain *land, mc_error *why) {
    const bench_row few = {"100-loaded", "ns/tick", .wick.run = tick_once};
    const bench_row many = {"10000-loaded", "ns/tick", .wick.run = tick_once};
    return time_on_fixture(run, land, FEW_SIDE, 0, few, why) &&
           time_on_fixture(run, land, MANY_SIDE, 0, many, why);
}

// The ticking thread sleeps while tasks run, where WICK_TICK_WAIT would make it one more worker.
static bool load_and_light(fixture *f, mc_error *why) {
    if (!fixture_load_all(f, why))
        return false;
    wick_tick_report report;
    do {
        if (!live_tick(&f->live, NULL, &report, why))
            return false;
        if (report.running > 0)
            usleep(NAP_MICROSECONDS);
    } while (report.pending > 0);
    return true;
}

typedef struct fixture_pair {
    fixture more, fewer;
} fixture_pair;

static bool run_more(void *pair, mc_error *why) {
    return load_and_light(&((fixture_pair *)pair)->more, why);
}

static bool run_fewer(void *pair, mc_error *why) {
    return load_and_light(&((fixture_pair *)pair)->fewer, why);
}

static bool clear_more(void *pair, mc_error *why) {
    return fixture_unload_all(&((fixture_pair *)pair)->more, why);
}

static bool clear_fewer(void *pair, mc_error *why) {
    return fixture_unload_all(&((fixture_pair *)pair)->fewer, why);
}

static bool verify_both(void *context, mc_error *why) {
    fixture_pair *pair = context;
    return fixture_verify(&pair->more, why) && fixture_verify(&pair->fewer, why);
}

// The baseline has one worker fewer.
static bool time_worker_count(bench *run, const terrain *land, const char *label, unsigned workers,
                              mc_error *why) {
    if (!row_is_wanted(run, label))
        return true;
    const uint32_t side = side_for(run, WORKERS_SIDE);
    fixture_pair pair = {0};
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
    fixture_close(&pair.more);
    fixture_close(&pair.fewer);
    return timed;
}

static bool time_workers(bench *run, const terrain *land, mc_error *why) {
    return time_worker_count(run, land, "one-against-none", 1, why) &&
           time_worker_count(run, land, "two-against-one", 2, why);
}

static bool run_kept(bench *run, mc_error *why) {
    return with_terrain(run, measure_kept, why);
}

static bool run_idle(bench *run, mc_error *why) {
    return with_terrain(run, time_idle, why);
}

static bool run_workers(bench *run, mc_error *why) {
    return with_terrain(run, time_workers, why);
}

const bench_case kept_case = {"kept", "the memory that a live chunk takes in the engine", run_kept};
const bench_case idle_case = {"idle", "a tick with nothing to do, by loaded chunks", run_idle};
const bench_case workers_case = {"workers", "light newly loaded chunks, by workers", run_workers};
