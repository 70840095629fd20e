// Case `arenas`: ticks and memory of a server with 2,000 arenas.

#include <stdlib.h>

#include "arenas/fixture.h"
#include "harness/memory.h"
#include "live/fixture.h"
#include "support/clock.h"

enum {
    ARENAS = 2000,
    CHECKED_ARENAS = 12,
    MAP_SIDE = 6,
    BURST_MILLISECONDS = 5,
    BUSY_MILLISECONDS = 10,
    BUSY_TICKS = 60,
    IDLE_TICKS = 200,
    MAX_TIMES = 4096,
};

// clang-format off
enum {
    BURST_MEDIAN, BURST_LONGEST, BURST_TOTAL, BUSY_MEDIAN, BUSY_POLLED, BUSY_BEHIND, IDLE,
    CACHE, ENGINE, AFTER, FIGURES
};
// clang-format on

static const char *const figure_names[FIGURES][2] = {
    {"burst-median", "ms/tick"}, {"burst-longest", "ms/tick"}, {"burst-total", "ms"},
    {"busy-median", "ms/tick"},  {"busy-polled", "ms/tick"},   {"busy-behind", "% of ticks"},
    {"idle", "us/tick"},         {"cache", "KB/arena"},        {"engine", "KB/arena"},
    {"destroyed", "% of start"}};

typedef struct trial {
    arena_server server;
    bool one_call; // tick_worlds, and not a tick of each world under a shared deadline
    uint32_t arenas, pending_worlds;
    double ticked[MAX_TIMES], polled[MAX_TIMES]; // milliseconds: the ticks, and with their polls
    size_t times;
    double figures[FIGURES];
} trial;

// The engine's default clock is the host's.
static bool tick_each(trial *t, double deadline, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits, .deadline = (uint64_t)(deadline * 1e9)};
    wick_tick_report report = {.size = sizeof report};
    t->pending_worlds = 0;
    for (uint32_t i = 0; i < t->server.count; i++) {
        if (!SERVER_CALL(&t->server, why, worlds.tick, t->server.arenas[i].world, &limits, &report))
            return false;
        t->pending_worlds += report.pending > 0;
    }
    return true;
}

static bool tick_together(trial *t, double deadline, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits, .deadline = (uint64_t)(deadline * 1e9)};
    wick_worlds_report report = {.size = sizeof report};
    const bool ticked = SERVER_CALL(&t->server, why, worlds.tick_worlds, &limits, &report);
    t->pending_worlds = report.pending_worlds;
    return ticked;
}

static bool poll_each(arena_server *server, mc_error *why) {
    for (uint32_t i = 0; i < server->count; i++)
        if (!arena_poll(server, server->arenas[i].world, why))
            return false;
    return true;
}

static bool timed_tick(trial *t, double milliseconds, mc_error *why) {
    const double start = clock_seconds();
    if (!(t->one_call ? tick_together : tick_each)(t, start + milliseconds / 1000, why))
        return false;
    t->ticked[t->times] = (clock_seconds() - start) * 1000;
    if (!(t->one_call ? arenas_poll_named : poll_each)(&t->server, why))
        return false;
    t->polled[t->times] = (clock_seconds() - start) * 1000;
    return ++t->times < MAX_TIMES || mc_fail(why, "the arenas do not settle");
}

static double engine_bytes(const trial *t) {
    return (double)arena_measure(&t->server.wick.memory).live_bytes;
}

// A torch in every arena at once.
static bool burst(trial *t, mc_error *why) {
    for (uint32_t i = 0; i < t->arenas; i++)
        if (!arena_change(&t->server, i, why))
            return false;
    t->times = 0;
    do {
        if (!timed_tick(t, BURST_MILLISECONDS, why))
            return false;
        t->figures[BURST_TOTAL] += t->polled[t->times - 1];
    } while (t->pending_worlds > 0);
    t->figures[BURST_MEDIAN] = median_time(t->ticked, t->times);
    t->figures[BURST_LONGEST] = t->ticked[t->times - 1];
    return true;
}

static bool measure_memory(trial *t, double start, mc_error *why) {
    wick_light_stats stats = {.size = sizeof stats};
    if (!SERVER_CALL(&t->server, why, wick.light.light_stats, t->server.arenas[0].world, &stats))
        return false;
    t->figures[CACHE] = (double)stats.engine_kept_bytes / 1000 / t->arenas;
    t->figures[ENGINE] = (engine_bytes(t) - start) / 1000 / t->arenas;
    return true;
}

// In each tick a fifth of the arenas place a torch or take it away.
static bool keep_busy(trial *t, int ticks, mc_error *why) {
    int behind = 0;
    t->times = 0;
    for (int tick = 0; tick < ticks; tick++) {
        for (uint32_t i = (uint32_t)tick % 5; i < t->arenas; i += 5)
            if (!arena_change(&t->server, i, why))
                return false;
        if (!timed_tick(t, BUSY_MILLISECONDS, why))
            return false;
        behind += t->pending_worlds > 0;
    }
    t->figures[BUSY_MEDIAN] = median_time(t->ticked, t->times);
    t->figures[BUSY_POLLED] = median_time(t->polled, t->times);
    t->figures[BUSY_BEHIND] = 100.0 * behind / ticks;
    return true;
}

// A profile spends its time here.
static bool stay_busy(trial *t, const bench *run, mc_error *why) {
    const double end = clock_seconds() + run->profile_seconds;
    do {
        if (!keep_busy(t, run->check_only ? 10 : BUSY_TICKS, why))
            return false;
    } while (clock_seconds() < end);
    return true;
}

static bool stay_idle(trial *t, mc_error *why) {
    for (t->times = 0; t->times < IDLE_TICKS;)
        if (!timed_tick(t, BURST_MILLISECONDS, why))
            return false;
    t->figures[IDLE] = median_time(t->polled, t->times) * 1000;
    return true;
}

static bool verify_some(trial *t, bench *run, mc_error *why) {
    for (uint32_t i = 0; i < t->arenas; i += t->arenas / 4 + 1)
        if ((run->outputs_differed = !arena_verify(&t->server, i, why)))
            return false;
    return true;
}

static bool run_trial(trial *t, bench *run, const terrain *land, mc_error *why) {
    arena_server *server = &t->server;
    t->arenas = run->check_only ? CHECKED_ARENAS : ARENAS;
    if (!arena_server_open(server, run, land, MAP_SIDE, 1, why))
        return false;
    const double start = engine_bytes(t);
    const bool ran =
        arenas_add(server, t->arenas, why) && burst(t, why) && measure_memory(t, start, why) &&
        verify_some(t, run, why) && stay_busy(t, run, why) && arenas_settle(server, why) &&
        verify_some(t, run, why) && stay_idle(t, why) && arenas_destroy_all(server, why);
    t->figures[AFTER] = engine_bytes(t) / start * 100;
    return ran;
}

static bool run_and_close(trial *t, bench *run, const terrain *land, mc_error *why) {
    const bool ran = run_trial(t, run, land, why);
    arena_server_close(&t->server);
    return ran;
}

static bool report_style(bench *run, const terrain *land, const char *style, trial *ours,
                         const trial *baseline, mc_error *why) {
    if (!row_is_wanted(run, style))
        return true;
    if (!run_and_close(ours, run, land, why))
        return false;
    for (int i = 0; i < FIGURES; i++) {
        char label[40];
        snprintf(label, sizeof label, "%s-%s", style, figure_names[i][0]);
        if (run->check_only)
            bench_note(run, label, "ran");
        else
            bench_report(run, label, figure_names[i][1],
                         (bench_result){ours->figures[i], baseline->figures[i]});
    }
    return true;
}

// The baseline module may lack tick_worlds, so it ticks each world.
static bool measure(bench *run, const terrain *land, mc_error *why) {
    trial *trials = bench_allocate(3, sizeof *trials);
    trials[0].one_call = true;
    bench other = *run;
    other.module = run->baseline_module;
    const bool measured =
        (!bench_has_baseline_module(run) || run_and_close(&trials[2], &other, land, why)) &&
        report_style(run, land, "all", &trials[0], &trials[2], why) &&
        report_style(run, land, "each", &trials[1], &trials[2], why);
    free(trials);
    return measured;
}

static bool run_arenas(bench *run, mc_error *why) {
    return with_terrain(run, measure, why);
}

const bench_case arenas_case = {"arenas", "ticks and memory with 2,000 arenas", run_arenas};
