// wick-bench as a user runs it.

#include "anvil/saved_files.h"
#include "commands/run_host.h"

// Both output streams are in `out`.
static const host_run *run_bench(const char *arguments) {
    char line[256];
    snprintf(line, sizeof line, "\"$WICK_BENCH\" %s 2>&1", arguments);
    return run_shell(line);
}

// Returns all that it prints.
static const char *assert_prints(const char *arguments, int status, const char *part) {
    const host_run *run = run_bench(arguments);
    assert_mentions(run->out, part);
    assert_int_equal(run->status, status);
    return run->out;
}

static void both_engines_agree_in_the_light_cases(void **state) {
    (void)state;
    const char *printed =
        assert_prints("section --check chunk --json", 0,
                      "{\"case\": \"chunk\", \"row\": \"baseline\", \"note\": \"same output\"}");
    assert_mentions(printed, "\"row\": \"mixed-64src-30pct\", \"note\": \"same output\"");
}

static void both_engines_agree_in_the_live_cases(void **state) {
    (void)state;
    assert_prints("--check torch stone platform kept idle scale --json", 0,
                  "{\"case\": \"torch\", \"row\": \"cave\", \"note\": \"same output\"}");
}

static void races_say_when_they_lack_a_baseline_module(void **state) {
    (void)state;
    assert_prints("get-level --check --row terrain --json", 0, "\"note\": \"ran\"");
    assert_int_equal(run_bench("--needs-baseline section crater")->status, 0);
    assert_int_equal(run_bench("--needs-baseline section")->status, 1);
    assert_int_equal(run_bench("--needs-baseline crater --baseline-module old.so")->status, 1);
}

static void the_host_alone_makes_the_same_fills(void **state) {
    (void)state;
    assert_prints("--check edit-fill edit-fill-offgrid --row building --json", 0,
                  "\"edit-fill-offgrid\", \"row\": \"with building\", \"note\": \"same output\"");
}

static void cases_without_a_baseline_pass_their_checks(void **state) {
    (void)state;
    assert_prints("--check gen-overhead --row 1,024 --json", 0, "\"note\": \"ran\"");
    assert_prints("--check layers-spans --row plain --json", 0, "\"note\": \"ran\"");
}

static void help_lists_the_cases(void **state) {
    (void)state;
    const char *printed = assert_prints("--help", 0, "\n  section ");
    assert_mentions(printed, "\n  chunk ");
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_prints("section chunks", 2, "unknown case 'chunks'");
    assert_prints("--fast", 2, "unknown option '--fast'");
    assert_prints("-xy", 2, "unknown option '-x'");
    assert_prints("chunk --world", 2, "--world needs a value");
    assert_prints("--profile soon", 2, "not 'soon'");
    assert_prints("--profile 1 --check", 2, "exclude each other");
    assert_prints("section --row nothing", 2, "no row has 'nothing'");
    assert_prints("section --module no-such-module.so", 2, "no-such-module.so");
    assert_prints("get-level --baseline-module no-such-module.so", 2, "no-such-module.so");
    assert_prints("chunk --world no-such-world", 2, "no-such-world");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(both_engines_agree_in_the_light_cases),
        scratch_test(both_engines_agree_in_the_live_cases),
        scratch_test(races_say_when_they_lack_a_baseline_module),
        scratch_test(the_host_alone_makes_the_same_fills),
        scratch_test(cases_without_a_baseline_pass_their_checks),
        scratch_test(help_lists_the_cases),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
