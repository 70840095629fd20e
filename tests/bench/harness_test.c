// What the harness checks and prints. No test depends on how long anything took.

#include "harness/bench.h"
#include "support/check.h"

typedef struct fixture {
    bench run;
    bench_row row;
    mc_error why;
    char printed[1024];
    char output[4];
    const char *wick_writes, *baseline_writes; // NULL fails
    long wick_runs, baseline_runs, preparations;
} fixture;

static bool write_output(fixture *self, const char *text, mc_error *why) {
    if (!text)
        return mc_fail(why, "out of order");
    for (size_t i = 0; text[i]; i++)
        self->output[i] = text[i];
    return true;
}

static bool run_wick(void *context, mc_error *why) {
    fixture *self = context;
    self->wick_runs++;
    return write_output(self, self->wick_writes, why);
}

static bool run_baseline(void *context, mc_error *why) {
    fixture *self = context;
    self->baseline_runs++;
    return write_output(self, self->baseline_writes, why);
}

static bool prepare(void *context, mc_error *why) {
    (void)why;
    ((fixture *)context)->preparations++;
    return true;
}

static bool refuse(void *context, mc_error *why) {
    (void)context;
    return mc_fail(why, "not alike");
}

static fixture *make_fixture(const char *wick_writes, const char *baseline_writes) {
    static fixture self;
    self = (fixture){.run = {.json = true, .case_name = "trial"},
                     .row = {.label = "first",
                             .unit = "ns/item",
                             .seconds = 1e-6,
                             .context = &self,
                             .wick.run = run_wick,
                             .baseline.run = run_baseline,
                             .output = self.output,
                             .output_bytes = sizeof self.output},
                     .wick_writes = wick_writes,
                     .baseline_writes = baseline_writes};
    return &self;
}

static bool time_row(fixture *self) {
    self->run.out = fmemopen(self->printed, sizeof self->printed, "w");
    bool timed = bench_time(&self->run, &self->row, NULL, &self->why);
    fclose(self->run.out);
    return timed;
}

static void assert_row_fails(fixture *self, const char *cause, bool as_wrong_output) {
    assert_false(time_row(self));
    assert_mentions(self->why.message, cause);
    assert_int_equal(self->run.outputs_differed, as_wrong_output);
    assert_string_equal(self->printed, "");
}

static void a_wrong_byte_stops_the_row_before_timing(void **state) {
    (void)state;
    fixture *self = make_fixture("abcd", "abce");
    assert_row_fails(self, "row first: the outputs differ at byte 3", true);
    assert_int_equal(self->wick_runs, 1);
}

static void neither_side_inherits_the_others_output(void **state) {
    (void)state;
    assert_row_fails(make_fixture("ab", "abcd"), "differ at byte 2", true);
    assert_row_fails(make_fixture("", ""), "neither side wrote", true);
}

static void a_baseline_needs_a_check_that_passes(void **state) {
    (void)state;
    fixture *self = make_fixture("abcd", "abcd");
    self->row.output = NULL;
    assert_row_fails(self, "no way to compare", false);
    self->row.check = refuse;
    assert_row_fails(self, "not alike", true);
}

static void failures_are_not_wrong_output(void **state) {
    (void)state;
    assert_row_fails(make_fixture(NULL, "abcd"), "out of order", false);
    fixture *self = make_fixture("abcd", "abcd");
    self->row.unit = "nsec";
    assert_row_fails(self, "'nsec'", false);
}

static void the_ratio_is_baseline_over_wick(void **state) {
    (void)state;
    char printed[256] = "";
    bench run = {.json = true, .case_name = "trial", .out = fmemopen(printed, sizeof printed, "w")};
    bench_report(&run, "first", "us", (bench_result){.wick = 2, .baseline = 5});
    fclose(run.out);
    assert_string_equal(printed, "{\"case\": \"trial\", \"row\": \"first\", \"wick\": 2.0, "
                                 "\"baseline\": 5.0, \"unit\": \"us\", \"ratio\": 2.5}\n");
}

static void a_row_may_have_no_baseline(void **state) {
    (void)state;
    fixture *self = make_fixture("abcd", NULL);
    self->row.baseline.run = NULL;
    assert_done(time_row(self), &self->why);
    assert_mentions(self->printed, "\"baseline\": null, \"unit\": \"ns/item\", \"ratio\": null}");
}

static void every_run_is_prepared_and_rounds_alternate(void **state) {
    (void)state;
    fixture *self = make_fixture("abcd", "abcd");
    self->row.wick.prepare = self->row.baseline.prepare = prepare;
    assert_done(time_row(self), &self->why);
    assert_true(self->wick_runs > 1);
    assert_int_equal(self->wick_runs, self->baseline_runs);
    assert_int_equal(self->preparations, 2 * self->wick_runs);
}

static void profiling_runs_only_wick(void **state) {
    (void)state;
    fixture *self = make_fixture("abcd", "abcd");
    self->run.profile_seconds = 1e-6;
    assert_done(time_row(self), &self->why);
    assert_true(self->wick_runs > 1);
    assert_int_equal(self->baseline_runs, 0);
}

static void a_filter_leaves_other_rows_out(void **state) {
    (void)state;
    fixture *self = make_fixture("abcd", "abcd");
    self->run.row_filter = "second";
    assert_done(time_row(self), &self->why);
    assert_int_equal(self->wick_runs, 0);
    self->run.row_filter = "irs";
    assert_done(time_row(self), &self->why);
    assert_mentions(self->printed, "first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_byte_stops_the_row_before_timing),
        cmocka_unit_test(neither_side_inherits_the_others_output),
        cmocka_unit_test(a_baseline_needs_a_check_that_passes),
        cmocka_unit_test(failures_are_not_wrong_output),
        cmocka_unit_test(the_ratio_is_baseline_over_wick),
        cmocka_unit_test(a_row_may_have_no_baseline),
        cmocka_unit_test(every_run_is_prepared_and_rounds_alternate),
        cmocka_unit_test(profiling_runs_only_wick),
        cmocka_unit_test(a_filter_leaves_other_rows_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
