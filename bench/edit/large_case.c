// Case `edit-large`: the memory of a fill of 1280 by 43 by 1280, and its ticks against a budget.

#include "edit/rows.h"

enum { SIDE = 1280, HEIGHT = 43, WORLD_SIDE = SIDE / 16 + 1, BUDGET_NANOSECONDS = 2000000 };

static double engine_bytes(const fixture *f) {
    return (double)arena_measure(&f->live.wick.memory).live_bytes;
}

static bool tick_until_lit(fixture *f, mc_buffer *times, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits, .nanoseconds = BUDGET_NANOSECONDS};
    wick_tick_report report;
    do {
        if (!live_tick(&f->live, &limits, &report, why))
            return false;
        const double milliseconds = (double)report.nanoseconds / 1e6;
        if (!mc_put_bytes(times, &milliseconds, sizeof milliseconds))
            return mc_fail(why, "no memory for the times");
    } while (report.pending > 0);
    return true;
}

static bool check_fill(fixture *f, const block_box *box, uint32_t state, mc_error *why) {
    for (int32_t z = box->min.z; z <= box->max.z; z += 15)
        for (int32_t x = box->min.x; x <= box->max.x; x += 15)
            for (int32_t y = box->min.y; y <= box->max.y; y++)
                if (host_world_get(&f->world, x, y, z) != state)
                    return mc_fail(why, "the block at %d %d %d was not filled", x, y, z);
    return fixture_verify(f, why);
}

static void report_ticks(bench *run, const mc_buffer *times) {
    double *each = (double *)times->bytes;
    const size_t count = times->size / sizeof *each, percentile = count * 99 / 100;
    sort_times(each, count);
    bench_report(run, "ticks until lit", "ticks", (bench_result){.wick = (double)count});
    bench_report(run, "budget", "ms", (bench_result){.wick = BUDGET_NANOSECONDS / 1e6});
    bench_report(run, "99th percentile tick", "ms", (bench_result){.wick = each[percentile]});
    bench_report(run, "longest tick", "ms", (bench_result){.wick = each[count - 1]});
}

static bool measure(fixture *f, bench *run, mc_buffer *times, mc_error *why) {
    live_world *live = &f->live;
    const wick_block_pos low = {
        f->area.x * 16 + 5, f->area.min_y + (int32_t)f->area.height / 3 - 21, f->area.z * 16 + 9};
    const block_box box = {low, {low.x + SIDE - 1, low.y + HEIGHT - 1, low.z + SIDE - 1}};
    const wick_box cells = box_for_module(&box);
    uint32_t state;
    wick_handle contents, edit;
    if (!mc_blocks_parse(f->land->blocks, "sandstone", &state, why) || !fixture_light_all(f, why) ||
        !live_bind_edits(live, why))
        return false;
    const double idle = engine_bytes(f);
    if (!EDIT_CALL(live, why, create_buffer, NULL, &contents) ||
        !EDIT_CALL(live, why, fill, contents, &cells, state))
        return false;
    const double filled = engine_bytes(f);
    if (!EDIT_CALL(live, why, flush, live->handle, contents, 0, &edit))
        return false;
    const double flushed = engine_bytes(f);
    if (!tick_until_lit(f, times, why))
        return false;
    run->outputs_differed = !check_fill(f, &box, state, why);
    const double with_undo = engine_bytes(f);
    if (run->outputs_differed || !EDIT_CALL(live, why, release_edit, edit))
        return false;
    bench_report(run, "buffer", "MB", (bench_result){.wick = (filled - idle) / 1e6});
    bench_report(run, "queued edit", "MB", (bench_result){.wick = (flushed - filled) / 1e6});
    bench_report(run, "edit with its undo", "MB",
                 (bench_result){.wick = (with_undo - engine_bytes(f)) / 1e6});
    if (!run->check_only)
        report_ticks(run, times);
    return true;
}

static bool time_large(bench *run, const terrain *land, mc_error *why) {
    fixture f;
    mc_buffer times = {0};
    const bool measured =
        fixture_open(&f, run, land, WORLD_SIDE, 0, why) && measure(&f, run, &times, why);
    fixture_close(&f);
    mc_buffer_free(&times);
    return measured;
}

static bool run_large(bench *run, mc_error *why) {
    return with_terrain(run, time_large, why);
}

const bench_case edit_large_case = {
    "edit-large", "memory and tick times of a fill of 1280 by 43 by 1280", run_large};
