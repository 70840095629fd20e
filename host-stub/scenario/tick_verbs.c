// The lines that let the module work.

#include "cli/format.h"
#include "scenario/arguments.h"
#include "scenario/named_edits.h"
#include "support/clock.h"

#define MAX_TICKS 1000000
#define MAX_BUDGET 1000000000

// `settle` gives up when pending work has not reached a new low for so long.
#define PATIENCE_TICKS MAX_TICKS
#define PATIENCE_SECONDS 60

// A tick of `settle` that has no other limit of time still comes back to have its progress checked.
#define SETTLE_TICK_NANOSECONDS 1000000000U

static bool play_tick(scenario *s, words *line, mc_error *why) {
    int32_t count = 1;
    if (words_left(line) && !take_int32(line, "N", 0, MAX_TICKS, &count, why))
        return false;
    s->budget.size = sizeof s->budget;
    wick_tick_report report;
    for (int32_t i = 0; i < count; i++)
        if (!live_tick(&s->live, &s->budget, &report, why))
            return false;
    return true;
}

static bool play_settle(scenario *s, words *line, mc_error *why) {
    (void)line;
    wick_tick limits = s->budget;
    limits.size = sizeof limits;
    limits.flags = WICK_TICK_WAIT;
    if (!limits.nanoseconds)
        limits.nanoseconds = SETTLE_TICK_NANOSECONDS;
    uint64_t lowest = UINT64_MAX, ticks_since = 0;
    double lowest_time = 0;
    wick_tick_report report;
    do {
        if (!live_tick(&s->live, &limits, &report, why))
            return false;
        if (report.pending < lowest) {
            lowest = report.pending;
            lowest_time = clock_seconds();
            ticks_since = 0;
        } else if (++ticks_since == PATIENCE_TICKS ||
                   clock_seconds() - lowest_time > PATIENCE_SECONDS) {
            return scenario_miss(s, why,
                                 "expected the world to settle, found pending work stuck at %s "
                                 "after %s ticks without progress",
                                 cli_count(report.pending).text, cli_count(ticks_since).text);
        }
    } while (report.pending > 0);
    wick_chunk_pos wanted = {0};
    return report.waiting == 0 || !edits_wanted_chunk(s, &wanted) ||
           scenario_miss(s, why,
                         "expected the world to settle, found an edit waiting for chunk %d %d, "
                         "which is not loaded",
                         wanted.x, wanted.z);
}

static bool play_wait(scenario *s, words *line, mc_error *why) {
    wick_chunk_pos chunk;
    return take_chunk(line, &chunk, why) &&
           LIGHT_CALL(s, why, wait_for_chunk, chunk.x, chunk.z, NULL) && live_poll(&s->live, why);
}

static bool play_budget_units(scenario *s, words *line, mc_error *why) {
    int64_t units;
    const bool taken = take_number(line, "N", 1, MAX_BUDGET, &units, why);
    s->budget = (wick_tick){.units = (uint64_t)units};
    return taken;
}

static bool play_budget_time(scenario *s, words *line, mc_error *why) {
    int64_t microseconds;
    const bool taken = take_number(line, "N", 1, MAX_BUDGET, &microseconds, why);
    s->budget = (wick_tick){.nanoseconds = 1000 * (uint64_t)microseconds};
    return taken;
}

static bool play_no_budget(scenario *s, words *line, mc_error *why) {
    (void)line, (void)why;
    s->budget = (wick_tick){0};
    return true;
}

const verb tick_verbs[] = {
    {"tick [N]", play_tick},
    {"settle", play_settle},
    {"wait CX CZ", play_wait},
    {"budget units N", play_budget_units},
    {"budget microseconds N", play_budget_time},
    {"budget none", play_no_budget},
    {0},
};
