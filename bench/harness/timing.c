#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "harness/bench.h"
#include "harness/memory.h"
#include "support/clock.h"

#define DEFAULT_SECONDS 0.5
#define LEAST_ROUNDS 5
// Reading a thread's clock is a system call, so short work is repeated to fill a round.
#define LEAST_ROUND_SECONDS 0.001
#define UNWRITTEN 0xA5

double bench_clock(bool wall_clock) {
    struct timespec now;
    clock_gettime(wall_clock ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_times(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
}

double median_time(double *times, size_t count) {
    sort_times(times, count);
    return times[count / 2];
}

static double read_clock(const bench_row *row) {
    return bench_clock(row->wall_clock) - (row->untimed_seconds ? *row->untimed_seconds : 0);
}

// Returns 0 for a unit that is not a time.
static double units_per_second(const char *unit) {
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"ns", 1e9}, {"us", 1e6}, {"ms", 1e3}, {"s", 1}};
    size_t length = strcspn(unit, "/ ");
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strlen(units[i].name) == length && strncmp(unit, units[i].name, length) == 0)
            return units[i].per_second;
    return 0;
}

// Sets `*seconds` to the time of one run. A side that must be prepared cannot be repeated.
static bool time_round(const bench_row *row, const bench_side *side, long repeats, double *seconds,
                       mc_error *why) {
    if (side->prepare && !side->prepare(row->context, why))
        return false;
    double start = read_clock(row);
    for (long i = 0; i < repeats; i++)
        if (!side->run(row->context, why))
            return false;
    *seconds = (read_clock(row) - start) / (double)repeats;
    return true;
}

static bool run_once(const bench_row *row, const bench_side *side, mc_error *why) {
    double seconds;
    return time_round(row, side, 1, &seconds, why);
}

static bool fill_output(const bench_row *row, const bench_side *side, mc_error *why) {
    memset(row->output, UNWRITTEN, row->output_bytes);
    return run_once(row, side, why);
}

static bool same_bytes(const bench_row *row, const unsigned char *expected, mc_error *why) {
    const unsigned char *found = row->output;
    bool written = false;
    for (size_t i = 0; i < row->output_bytes; i++) {
        if (found[i] != expected[i])
            return mc_fail(why, "the outputs differ at byte %zu: Wick %02x, baseline %02x", i,
                           found[i], expected[i]);
        written |= found[i] != UNWRITTEN;
    }
    return written || mc_fail(why, "neither side wrote any output");
}

static bool compare_outputs(bench *run, const bench_row *row, mc_error *why) {
    if (!fill_output(row, &row->baseline, why))
        return false;
    unsigned char *expected =
        memcpy(bench_allocate(1, row->output_bytes), row->output, row->output_bytes);
    bool ran = fill_output(row, &row->wick, why);
    run->outputs_differed = ran && !same_bytes(row, expected, why);
    free(expected);
    return ran && !run->outputs_differed;
}

static bool check_row(bench *run, const bench_row *row, mc_error *why) {
    if (row->baseline.run && row->output)
        return compare_outputs(run, row, why);
    if (row->baseline.run && !row->check)
        return mc_fail(why, "the row has a baseline but no way to compare the outputs");
    if ((row->baseline.run && !run_once(row, &row->baseline, why)) ||
        !run_once(row, &row->wick, why))
        return false;
    run->outputs_differed = row->check && !row->check(row->context, why);
    return !run->outputs_differed;
}

typedef struct timed_side {
    const bench_side *side;
    long repeats;
    double fastest;
} timed_side;

// Rounds that are too short to trust only lengthen the next.
static bool next_round(const bench_row *row, timed_side *timed, mc_error *why) {
    for (;; timed->repeats *= 2) {
        double seconds;
        if (!time_round(row, timed->side, timed->repeats, &seconds, why))
            return false;
        if (timed->side->prepare || seconds * (double)timed->repeats >= LEAST_ROUND_SECONDS) {
            timed->fastest = fmin(timed->fastest, seconds);
            return true;
        }
    }
}

// Alternating means that a slow spell of the machine falls on both sides alike.
static bool time_sides(const bench_row *row, bool with_baseline, double seconds,
                       bench_result *result, mc_error *why) {
    timed_side wick = {&row->wick, 1, INFINITY}, baseline = {&row->baseline, 1, INFINITY};
    double end = clock_seconds() + seconds;
    for (int round = 0; round < LEAST_ROUNDS || clock_seconds() < end; round++)
        if (!next_round(row, &wick, why) || (with_baseline && !next_round(row, &baseline, why)))
            return false;
    double scale = units_per_second(row->unit) / (row->items > 0 ? row->items : 1);
    *result = (bench_result){wick.fastest * scale, with_baseline ? baseline.fastest * scale : 0};
    return true;
}

static bool run_row(bench *run, const bench_row *row, bench_result *result, mc_error *why) {
    if (units_per_second(row->unit) == 0)
        return mc_fail(why, "the unit '%s' does not start with ns, us, ms or s", row->unit);
    bool profiling = run->profile_seconds > 0;
    if (!profiling && !check_row(run, row, why))
        return false;
    if (run->check_only) {
        if (!row->silent)
            bench_note(run, row->label, row->baseline.run ? "same output" : "ran");
        return true;
    }
    double seconds = row->seconds > 0 ? row->seconds : DEFAULT_SECONDS;
    if (!time_sides(row, row->baseline.run && !profiling,
                    profiling ? run->profile_seconds : seconds, result, why))
        return false;
    if (!row->silent)
        bench_report(run, row->label, row->unit, *result);
    return true;
}

bool row_is_wanted(const bench *run, const char *label) {
    return !run->row_filter || strstr(label, run->row_filter);
}

bool bench_time(bench *run, const bench_row *row, bench_result *result, mc_error *why) {
    bench_result unwanted;
    result = result ? result : &unwanted;
    *result = (bench_result){0};
    if (!row_is_wanted(run, row->label))
        return true;
    return run_row(run, row, result, why) || mc_error_prefix(why, "row %s", row->label);
}
