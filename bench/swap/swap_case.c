// Case `swap`: how long a swap stops a server, in steps and with the loader of 1.0.

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"
#include "live/fixture.h"
#include "support/clock.h"
#include "swap/load.h"

#define ROUNDS 3
#define TICKS_AFTER 10
#define TICK_BUDGET_SECONDS 0.005

typedef struct server {
    const swap_load *load;
    void *state;
    session *wick;
    const char *next_module;
    double longest_tick; // after the last commit
    wick_error error;
} server;

// Sets `*pause` to the time for which the server stands still.
typedef bool swapper(server *self, double *pause, mc_error *why);

static bool swapped(const server *self, wick_status status, mc_error *why) {
    return status == WICK_OK || mc_fail(why, "cannot swap: %s", self->error.message);
}

// That loader knows only export_engine and import_engine, and does everything within the pause.
static bool swap_as_old_loader(server *self, double *pause, mc_error *why) {
    wick_loader *loader = &self->wick->loader;
    wick_standby standby;
    const double start = clock_seconds();
    wick_status status =
        wick_loader_load(loader, wick_loader_file(self->next_module), &standby, &self->error);
    standby.core.take_over = NULL;
    standby.prepared_for = loader;
    if (status == WICK_OK)
        status = wick_swap_commit(loader, &standby, &self->error);
    wick_swap_retire(&standby);
    *pause = clock_seconds() - start;
    return swapped(self, status, why);
}

static void *retire(void *standby) {
    wick_swap_retire(standby);
    return NULL;
}

static bool tick_while_retiring(server *self, wick_standby *old, mc_error *why) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, retire, old) != 0)
        return mc_fail(why, "cannot start a thread");
    bool ticked = true;
    self->longest_tick = 0;
    for (int i = 0; ticked && self->load->tick && i < TICKS_AFTER; i++) {
        double seconds = 0;
        ticked = self->load->tick(self->state, TICK_BUDGET_SECONDS, &seconds, why);
        self->longest_tick = fmax(self->longest_tick, seconds);
    }
    pthread_join(thread, NULL);
    return ticked;
}

// The server plays after the preparation, so that nothing it did is still in the CPU's caches.
static bool swap_in_steps(server *self, double *pause, mc_error *why) {
    wick_loader *loader = &self->wick->loader;
    wick_standby standby;
    bool done =
        swapped(self, wick_swap_prepare(loader, self->next_module, &standby, &self->error), why) &&
        self->load->play(self->state, why);
    const double start = clock_seconds();
    done = done && swapped(self, wick_swap_commit(loader, &standby, &self->error), why);
    *pause = clock_seconds() - start;
    done = done && tick_while_retiring(self, &standby, why);
    wick_swap_retire(&standby);
    return done;
}

static bool play_and_swap_as_old_loader(server *self, double *pause, mc_error *why) {
    return self->load->play(self->state, why) && swap_as_old_loader(self, pause, why);
}

typedef struct trial {
    const char *module, *next_module; // the second is NULL if it is the same
    swapper *swap;
    int rounds;                 // that are timed, after any others
    double pause, longest_tick; // the medians
    uint64_t digest;
} trial;

// Every trial plays and swaps the same number of times, so that all must end alike.
static bool run_trial(const bench *run, const terrain *land, const swap_load *load, trial *each,
                      mc_error *why) {
    bench chosen = *run;
    chosen.module = each->module;
    server self = {.load = load, .state = bench_allocate(1, load->bytes)};
    double pauses[ROUNDS], ticks[ROUNDS];
    bool done = load->open(self.state, &chosen, land, &self.wick, why);
    self.next_module = self.wick->module_path;
    for (int round = each->rounds; done && round < ROUNDS; round++)
        done = play_and_swap_as_old_loader(&self, &pauses[0], why);
    self.next_module = each->next_module ? each->next_module : self.next_module;
    for (int round = 0; done && round < each->rounds; round++) {
        done = each->swap(&self, &pauses[round], why);
        ticks[round] = self.longest_tick;
    }
    if (done) {
        each->pause = median_time(pauses, (size_t)each->rounds);
        each->longest_tick = median_time(ticks, (size_t)each->rounds);
        done = load->check(self.state, &each->digest, why);
    }
    load->close(self.state);
    free(self.state);
    return done;
}

static void report(bench *run, const char *label, const char *unit, bench_result result) {
    if (run->check_only)
        bench_note(run, label, result.baseline > 0 ? "same output" : "ran");
    else
        bench_report(run, label, unit, result);
}

// The path that a session finds for itself.
static bool find_module(const bench *run, const terrain *land, char *path, mc_error *why) {
    session wick;
    if (!bench_open(run, &wick, mc_blocks_registry(land->blocks), 0, false, why))
        return false;
    memcpy(path, wick.module_path, sizeof wick.module_path);
    session_close(&wick);
    return true;
}

static bool time_load(bench *run, const terrain *land, const swap_load *load, const char *module,
                      mc_error *why) {
    const char *old_module = bench_has_baseline_module(run) ? run->baseline_module : NULL;
    trial baseline = {old_module, .swap = play_and_swap_as_old_loader, .rounds = ROUNDS};
    struct {
        const char *name;
        trial trial;
    } rows[] = {{"commit", {module, .swap = swap_in_steps, .rounds = ROUNDS}},
                {"old-loader", {module, .swap = play_and_swap_as_old_loader, .rounds = ROUNDS}},
                {"upgrade", {old_module, module, swap_in_steps, .rounds = 1}}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        trial *ours = &rows[i].trial;
        char label[64];
        snprintf(label, sizeof label, "%s-%s", load->name, rows[i].name);
        if (!ours->module || !row_is_wanted(run, label))
            continue;
        if ((old_module && baseline.pause == 0 && !run_trial(run, land, load, &baseline, why)) ||
            !run_trial(run, land, load, ours, why))
            return mc_error_prefix(why, "row %s", label);
        run->outputs_differed = old_module && ours->digest != baseline.digest;
        if (run->outputs_differed)
            return mc_fail(why, "row %s: the two modules end differently", label);
        report(run, label, "ms", (bench_result){ours->pause * 1e3, baseline.pause * 1e3});
        snprintf(label, sizeof label, "%s-%s-ticks", load->name, rows[i].name);
        if (ours->longest_tick > 0)
            report(run, label, "% of budget",
                   (bench_result){.wick = 100 * ours->longest_tick / TICK_BUDGET_SECONDS});
    }
    return true;
}

static bool time_loads(bench *run, const terrain *land, mc_error *why) {
    static const swap_load *const loads[] = {
        &settled_world_load, &unlent_world_load, &published_world_load, &pending_world_load,
        &small_arenas_load,  &large_arenas_load, &held_edit_load,       &plane_load};
    char module[PATH_MAX];
    bool timed = find_module(run, land, module, why);
    for (size_t i = 0; timed && i < sizeof loads / sizeof(swap_load *); i++)
        timed = time_load(run, land, loads[i], module, why);
    return timed;
}

static bool run_swap(bench *run, mc_error *why) {
    return with_terrain(run, time_loads, why);
}

const bench_case swap_case = {"swap", "the pause for a swap, under several loads", run_swap};
