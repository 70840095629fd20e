// Plays each scenario in the folders beside this file and in tests/worlds, with this program's
// arguments as options.

#include <glob.h>
#include <limits.h>
#include <stdio.h>

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "support/check.h"

#define MAX_OPTIONS 8

static const char *arguments[2 + MAX_OPTIONS + 1] = {"run"};

static void scenario_passes(void **path) {
    void *scratch = NULL;
    arguments[1] = *path;
    assert_int_equal(enter_scratch(&scratch), 0);
    const host_run *run = run_program(required_env("WICK_HOST"), arguments);
    assert_int_equal(leave_scratch(&scratch), 0);
    require(run->status == 0 && !*run->err, "status %d: %s", run->status, run->err);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc && i <= MAX_OPTIONS; i++)
        arguments[1 + i] = argv[i];
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/scenarios/*/*.wick", required_env("WICK_TESTS"));
    glob_t files;
    bool found = glob(pattern, 0, NULL, &files) == 0;
    if (found) {
        snprintf(pattern, sizeof pattern, "%s/worlds/*/*.wick", required_env("WICK_TESTS"));
        found = glob(pattern, GLOB_APPEND, NULL, &files) == 0;
    }
    if (!found) {
        print_error("found no %s\n", pattern);
        return 1;
    }
    struct CMUnitTest *tests = must_allocate(files.gl_pathc, sizeof *tests);
    for (size_t i = 0; i < files.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){.name = strrchr(files.gl_pathv[i], '/') + 1,
                                       .test_func = scenario_passes,
                                       .initial_state = files.gl_pathv[i]};
    const int failures = _cmocka_run_group_tests("scenarios", tests, files.gl_pathc, NULL, NULL);
    free(tests);
    globfree(&files);
    return failures;
}
