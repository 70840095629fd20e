// wick-bench as a user runs it.

#include <sys/wait.h>

#include "support/check.h"

static char printed[8192];

// Returns the exit status, and leaves both output streams in `printed`.
static int run_bench(const char *arguments) {
    char line[256];
    snprintf(line, sizeof line, "\"$WICK_BENCH\" %s 2>&1", arguments);
    FILE *pipe = popen(line, "r");
    require(pipe, "cannot start a shell");
    printed[fread(printed, 1, sizeof printed - 1, pipe)] = '\0';
    int status = pclose(pipe);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void assert_prints(const char *arguments, int status, const char *part) {
    int found = run_bench(arguments);
    assert_mentions(printed, part);
    assert_int_equal(found, status);
}

static void both_engines_agree_in_the_light_cases(void **state) {
    (void)state;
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
    assert_int_equal(run_bench("--needs-baseline section crater"), 0);
    assert_int_equal(run_bench("--needs-baseline section"), 1);
    assert_int_equal(run_bench("--needs-baseline crater --baseline-module old.so"), 1);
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
    assert_prints("--help", 0, "\n  section ");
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
        cmocka_unit_test(both_engines_agree_in_the_light_cases),
        cmocka_unit_test(both_engines_agree_in_the_live_cases),
        cmocka_unit_test(races_say_when_they_lack_a_baseline_module),
        cmocka_unit_test(the_host_alone_makes_the_same_fills),
        cmocka_unit_test(cases_without_a_baseline_pass_their_checks),
        cmocka_unit_test(help_lists_the_cases),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
