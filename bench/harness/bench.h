// What a benchmark case needs: its options, a way to time a row, and a way to report one.
//
// A case `edit-fill` defines `const bench_case edit_fill_case` and has `bench_cases += 'edit_fill'`
// in its folder's meson.build. One that races the baseline module is listed in `bench_races`
// instead.

#ifndef BENCH_HARNESS_BENCH_H
#define BENCH_HARNESS_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "minecraft/base/error.h"
#include "session/session.h"

typedef struct bench {
    const char *world;           // a world's folder, or NULL for the generated terrain
    const char *module;          // or NULL for the one that was built with this program
    const char *baseline_module; // for the cases that race another module, or NULL
    const char *row_filter;      // only rows whose label holds this, or NULL for all
    bool json;
    bool check_only;        // compare the outputs and time nothing
    double profile_seconds; // above 0: only loop Wick's side of each row, for this long
    FILE *out;

    const char *case_name;
    size_t rows_run;
    bool outputs_differed; // a failure is a wrong result, not bad input
} bench;

typedef struct bench_case {
    const char *name;
    const char *summary; // one line for --help
    bool (*run)(bench *run, mc_error *why);
} bench_case;

typedef bool (*bench_step)(void *context, mc_error *why);

typedef struct bench_side {
    bench_step run;     // the work that is timed, which must be repeatable
    bench_step prepare; // optional and untimed, before every run
} bench_side;

typedef struct bench_row {
    const char *label;
    const char *unit;              // "ns", "us", "ms" or "s", then anything: "us/chunk"
    double items;                  // a run's time is divided by this. Default: 1
    double seconds;                // to spend on timing. Default: 0.5
    bool wall_clock;               // for work on several threads. Default: this thread's CPU time
    bool silent;                   // the case reports the result itself
    const double *untimed_seconds; // optional: what a run adds to this is taken off its time
    void *context;
    bench_side wick;
    bench_side baseline; // none if its `run` is NULL

    // A row with a baseline needs one of two checks. Either both sides write here, and must leave
    // the same bytes, or `check` is called after each side has run once.
    void *output;
    size_t output_bytes;
    bench_step check;
} bench_row;

// In the row's unit. Zero where nothing was timed.
typedef struct bench_result {
    double wick, baseline;
} bench_result;

// Whether --row selects it.
bool row_is_wanted(const bench *run, const char *label);

// Checks the row, times its sides in alternating rounds, and reports the fastest round of each.
// `result` may be NULL.
bool bench_time(bench *run, const bench_row *row, bench_result *result, mc_error *why);

// Seconds on the clock that a row is timed by.
double bench_clock(bool wall_clock);

// Both leave the times in rising order.
void sort_times(double *times, size_t count);
double median_time(double *times, size_t count);

// Whether a case that races the baseline module has it to run. A profile leaves it out.
static inline bool bench_has_baseline_module(const bench *run) {
    return run->baseline_module && run->profile_seconds == 0;
}

// Reports a figure that a case derived or measured itself, in any unit. A `baseline` of 0 is none.
void bench_report(bench *run, const char *label, const char *unit, bench_result result);

// Reports a row for which there is no figure, with a word on what was done.
void bench_note(bench *run, const char *label, const char *note);

// Opens the module with `workers` threads of its own. `baseline_cpu` is as WICK_CPU=baseline.
bool bench_open(const bench *run, session *wick, const wick_registry *registry, unsigned workers,
                bool baseline_cpu, mc_error *why);

#endif
