// Case `edit-large`: the memory of a fill of 1280 by 43 by 1280, and its ticks against a budget.

#include <stdlib.h>

#include "edit/trial.h"

enum { SIDE = 1280, HEIGHT = 43, WORLD_SIDE = SIDE / 16 + 1, BUDGET_NANOSECONDS = 2000000 };

static double engine_bytes(const stage *s) {
    return (double)arena_measure(&s->live.wick.memory).live_bytes;
}

static int compare_times(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static bool tick_until_lit(stage *s, buffer *times, problem *why) {
    const wick_tick limits = {.size = sizeof limits, .nanoseconds = BUDGET_NANOSECONDS};
    wick_tick_report report;
    do {
        if (!live_tick(&s->live, &limits, &report, why))
            return false;
        if (!buffer_append(times, &report.nanoseconds, sizeof report.nanoseconds))
            return problem_set(why, "no memory for the times");
    } while (report.pending > 0);
    return true;
}

static bool check_fill(stage *s, const block_box *box, uint32_t state, problem *why) {
    for (int32_t z = box->min.z; z <= box->max.z; z += 15)
        for (int32_t x = box->min.x; x <= box->max.x; x += 15)
            for (int32_t y = box->min.y; y <= box->max.y; y++)
                if (host_world_get(&s->world, x, y, z) != state)
                    return problem_set(why, "the block at %d %d %d was not filled", x, y, z);
    return stage_verify(s, why);
}

static void report_ticks(bench *run, const buffer *times) {
    uint64_t *each = (uint64_t *)times->bytes;
    const size_t count = times->size / sizeof *each, percentile = count * 99 / 100;
    qsort(each, count, sizeof *each, compare_times);
    bench_report(run, "ticks until lit", "ticks", (bench_result){.wick = (double)count});
    bench_report(run, "budget", "ms", (bench_result){.wick = BUDGET_NANOSECONDS / 1e6});
    bench_report(run, "99th percentile tick", "ms",
                 (bench_result){.wick = (double)each[percentile] / 1e6});
    bench_report(run, "longest tick", "ms", (bench_result){.wick = (double)each[count - 1] / 1e6});
}

static bool measure(stage *s, bench *run, buffer *times, problem *why) {
    live_world *live = &s->live;
    const wick_block_pos low = {
        s->area.x * 16 + 5, s->area.min_y + (int32_t)s->area.height / 3 - 21, s->area.z * 16 + 9};
    const block_box box = {low, {low.x + SIDE - 1, low.y + HEIGHT - 1, low.z + SIDE - 1}};
    const wick_box cells = box_for_module(&box);
    uint32_t state;
    wick_handle contents, edit;
    if (!block_table_parse(s->land->blocks, "sandstone", &state, why) || !stage_load_all(s, why) ||
        !stage_settle(s, why) || !live_bind_edits(live, why))
        return false;
    const double idle = engine_bytes(s);
    if (!EDIT_CALL(live, why, create_buffer, NULL, &contents) ||
        !EDIT_CALL(live, why, fill, contents, &cells, state))
        return false;
    const double filled = engine_bytes(s);
    if (!EDIT_CALL(live, why, flush, live->handle, contents, 0, &edit))
        return false;
    const double flushed = engine_bytes(s);
    if (!tick_until_lit(s, times, why))
        return false;
    run->outputs_differed = !check_fill(s, &box, state, why);
    const double with_undo = engine_bytes(s);
    if (run->outputs_differed || !EDIT_CALL(live, why, release_edit, edit))
        return false;
    bench_report(run, "buffer", "MB", (bench_result){.wick = (filled - idle) / 1e6});
    bench_report(run, "queued edit", "MB", (bench_result){.wick = (flushed - filled) / 1e6});
    bench_report(run, "edit with its undo", "MB",
                 (bench_result){.wick = (with_undo - engine_bytes(s)) / 1e6});
    if (!run->check_only)
        report_ticks(run, times);
    return true;
}

static bool play_large(bench *run, const terrain *land, problem *why) {
    stage s;
    buffer times = {0};
    const bool measured =
        stage_open(&s, run, land, WORLD_SIDE, 0, why) && measure(&s, run, &times, why);
    stage_close(&s);
    buffer_free(&times);
    return measured;
}

static bool run_large(bench *run, problem *why) {
    return with_terrain(run, play_large, why);
}

const bench_case edit_large_case = {
    "edit-large", "memory and tick times of a fill of 1280 by 43 by 1280", run_large};
