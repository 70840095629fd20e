// Case `flight`: how well ticks keep to their budget while players fly through new terrain.

#include <stdlib.h>
#include <unistd.h>

#include "live/fixture.h"
#include "support/clock.h"

#define PLAYERS 100
#define VIEW_RADIUS 5
#define TICKS_PER_CHUNK 10 // 32 blocks a second, as on elytra
#define TICKS 500
#define TICK_SECONDS 0.01 // five times the game's rate, which leaves a worker less time

// With --check, a small world will do.
#define CHECK_PLAYERS 4
#define CHECK_TICKS 30

typedef struct flight_setting {
    const char *label;
    unsigned workers;
    double budget_seconds;
} flight_setting;

// The smaller budget is too small for the work, so that every tick has to stop short.
static const flight_setting settings[] = {{"inline-2ms", 0, 0.002},
                                          {"worker-2ms", 1, 0.002},
                                          {"inline-8ms", 0, 0.008},
                                          {"worker-8ms", 1, 0.008}};

typedef struct flight {
    const flight_setting *setting;
    fixture world;
    int32_t players, ticks;
    double tick_seconds[TICKS], with_events_seconds[TICKS];
    uint64_t most_pending;
} flight;

// Each player has a path of its own, so that every chunk is new. They fly east.
static int32_t path_z(int32_t player) {
    return player * (2 * VIEW_RADIUS + 3);
}

// A chunk's priority falls with its distance from the path.
static bool load_row(fixture *f, int32_t player, int32_t x, mc_error *why) {
    for (int32_t offset = -VIEW_RADIUS; offset <= VIEW_RADIUS; offset++)
        if (!fixture_load(f, x, path_z(player) + offset, VIEW_RADIUS - abs(offset), why))
            return false;
    return true;
}

static bool forget_row(fixture *f, int32_t player, int32_t x, mc_error *why) {
    for (int32_t z = path_z(player) - VIEW_RADIUS; z <= path_z(player) + VIEW_RADIUS; z++) {
        if (!live_unload(&f->live, x, z, why))
            return false;
        host_world_forget(&f->world, host_world_find(&f->world, x, z));
    }
    return true;
}

static bool load_first_views(flight *f, mc_error *why) {
    for (int32_t player = 0; player < f->players; player++)
        for (int32_t x = -VIEW_RADIUS; x <= VIEW_RADIUS; x++)
            if (!load_row(&f->world, player, x, why))
                return false;
    return fixture_settle(&f->world, why);
}

// The players cross chunk borders in turn, a tenth of them in each tick.
static bool move_players(flight *f, int32_t tick, mc_error *why) {
    const int32_t from = tick / TICKS_PER_CHUNK;
    for (int32_t player = tick % TICKS_PER_CHUNK; player < f->players; player += TICKS_PER_CHUNK)
        if (!forget_row(&f->world, player, from - VIEW_RADIUS, why) ||
            !load_row(&f->world, player, from + 1 + VIEW_RADIUS, why))
            return false;
    return true;
}

static bool time_tick(flight *f, int32_t tick, mc_error *why) {
    live_world *live = &f->world.live;
    const wick_tick limits = {.size = sizeof limits,
                              .nanoseconds = (uint64_t)(f->setting->budget_seconds * 1e9)};
    wick_tick_report report = {.size = sizeof report};
    const double start = clock_seconds();
    if (!LIVE_CALL(live, why, live->api.tick, live->handle, &limits, &report))
        return false;
    f->tick_seconds[tick] = clock_seconds() - start;
    if (!live_poll(live, why))
        return false;
    f->with_events_seconds[tick] = clock_seconds() - start;
    if (report.pending > f->most_pending)
        f->most_pending = report.pending;
    return true;
}

static bool fly(flight *f, mc_error *why) {
    for (int32_t tick = 0; tick < f->ticks; tick++) {
        const double next = clock_seconds() + TICK_SECONDS;
        if (!move_players(f, tick, why) || !time_tick(f, tick, why))
            return false;
        const double rest = next - clock_seconds();
        if (rest > 0)
            usleep((useconds_t)(rest * 1e6));
    }
    return fixture_settle(&f->world, why);
}

// As a percentage of the budget. It sorts the times.
static double percentile(const flight *f, double *seconds, int32_t percent) {
    sort_times(seconds, (size_t)f->ticks);
    return 100 * seconds[(f->ticks * percent + 99) / 100 - 1] / f->setting->budget_seconds;
}

static void report_figure(bench *run, const char *setting, const char *name, const char *unit,
                          double figure) {
    char label[64];
    snprintf(label, sizeof label, "%s-%s", setting, name);
    bench_report(run, label, unit, (bench_result){.wick = figure});
}

static void report_flight(bench *run, flight *f) {
    const char *setting = f->setting->label;
    if (run->check_only) {
        bench_note(run, setting, "ran");
        return;
    }
    const char *share = "% of budget";
    report_figure(run, setting, "median", share, percentile(f, f->tick_seconds, 50));
    report_figure(run, setting, "p99", share, percentile(f, f->tick_seconds, 99));
    report_figure(run, setting, "p99-events", share, percentile(f, f->with_events_seconds, 99));
    report_figure(run, setting, "backlog", "pending", (double)f->most_pending);
}

static bool time_flight(bench *run, const terrain *land, const flight_setting *setting,
                        mc_error *why) {
    if (!row_is_wanted(run, setting->label))
        return true;
    flight f = {.setting = setting,
                .players = run->check_only ? CHECK_PLAYERS : PLAYERS,
                .ticks = run->check_only ? CHECK_TICKS : TICKS};
    const bool flown = fixture_open(&f.world, run, land, FIXTURE_ENDLESS, setting->workers, why) &&
                       load_first_views(&f, why) && fly(&f, why);
    run->outputs_differed = flown && !fixture_verify(&f.world, why);
    fixture_close(&f.world);
    if (!flown || run->outputs_differed)
        return mc_error_prefix(why, "row %s", setting->label);
    report_flight(run, &f);
    return true;
}

static bool time_flights(bench *run, const terrain *land, mc_error *why) {
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        if (!time_flight(run, land, &settings[i], why))
            return false;
    return true;
}

static bool run_case(bench *run, mc_error *why) {
    return with_terrain(run, time_flights, why);
}

const bench_case flight_case = {"flight", "tick times while 100 players fly through new terrain",
                                run_case};
