#include <jansson.h>

#include "harness/bench.h"

static void print_json(bench *run, json_t *object) {
    json_dumpf(object, run->out, JSON_REAL_PRECISION(5));
    json_decref(object);
}

static void start_line(bench *run, const char *label) {
    if (run->rows_run == 0 && !run->check_only)
        fprintf(run->out, "%-16s %-24s %11s %11s  %-12s %7s\n", "case", "row", "wick", "baseline",
                "unit", "ratio");
    fprintf(run->out, "%-16s %-24s ", run->case_name, label);
}

static void end_line(bench *run) {
    fputc('\n', run->out);
    fflush(run->out);
    run->rows_run++;
}

void bench_report(bench *run, const char *label, const char *unit, bench_result result) {
    bool compared = result.baseline > 0 && result.wick > 0;
    if (run->json) {
        print_json(run,
                   json_pack("{ss ss sf so? ss so?}", "case", run->case_name, "row", label, "wick",
                             result.wick, "baseline", compared ? json_real(result.baseline) : NULL,
                             "unit", unit, "ratio",
                             compared ? json_real(result.baseline / result.wick) : NULL));
    } else {
        start_line(run, label);
        if (compared)
            fprintf(run->out, "%11.2f %11.2f  %-12s %7.2f", result.wick, result.baseline, unit,
                    result.baseline / result.wick);
        else
            fprintf(run->out, "%11.2f %11s  %-12s %7s", result.wick, "-", unit, "-");
    }
    end_line(run);
}

void bench_note(bench *run, const char *label, const char *note) {
    if (run->json) {
        print_json(run,
                   json_pack("{ss ss ss}", "case", run->case_name, "row", label, "note", note));
    } else {
        start_line(run, label);
        fputs(note, run->out);
    }
    end_line(run);
}
