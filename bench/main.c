// wick-bench: runs the cases that the folders of bench/ have registered.

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "harness/bench.h"
#include "support/text.h"

#define CASE(name) extern const bench_case name##_case;
BENCH_CASES
BENCH_RACES
#undef CASE

#define CASE(name) &name##_case,
static const bench_case *const cases[] = {BENCH_CASES BENCH_RACES NULL};
static const bench_case *const races[] = {BENCH_RACES NULL};
#undef CASE

#define MAX_PROFILE_SECONDS 3600

static bool is_race(const bench_case *chosen) {
    size_t i = 0;
    while (races[i] && races[i] != chosen)
        i++;
    return races[i];
}

static void print_help(void) {
    puts("usage: wick-bench [CASE...] [OPTION...]\n\n"
         "Times the module against a baseline, after checking that both give the same output.\n"
         "Without a CASE it runs them all.\n\n"
         "  --world DIR        use this Anvil world, not the generated terrain\n"
         "  --json             print each row as a line of JSON\n"
         "  --row TEXT         run only the rows whose label holds TEXT\n"
         "  --check            compare the outputs and time nothing\n"
         "  --profile SECONDS  loop only Wick's side of each row, with its symbols visible\n"
         "  --module PATH      time this build of the module\n"
         "  --baseline-module PATH\n"
         "                     the build that the cases marked * are timed against;\n"
         "                     ./dev bench gives them that of Wick 1.0\n"
         "  --needs-baseline   run nothing, and exit with 0 only if the cases lack that build\n\n"
         "cases:");
    for (size_t i = 0; cases[i]; i++)
        printf("  %-16s %c %s\n", cases[i]->name, is_race(cases[i]) ? '*' : ' ', cases[i]->summary);
}

static bool parse_profile(bench *run, const char *text, mc_error *why) {
    char *end;
    run->profile_seconds = strtod(text, &end);
    if (*end || !(run->profile_seconds > 0 && run->profile_seconds <= MAX_PROFILE_SECONDS))
        return mc_fail(why, "--profile takes seconds above 0 and up to %d, not '%s'",
                       MAX_PROFILE_SECONDS, text);
    setenv("WICK_OPEN_IN_PLACE", "1", 1);
    return true;
}

typedef enum action { RUN_CASES, PRINT_HELP, TELL_NEED } action;

// Leaves the names of cases in argv from optind on.
static bool parse_options(bench *run, action *chosen, int argc, char **argv, mc_error *why) {
    static const struct option options[] = {{"world", required_argument, NULL, 'w'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"row", required_argument, NULL, 'r'},
                                            {"check", no_argument, NULL, 'c'},
                                            {"profile", required_argument, NULL, 'p'},
                                            {"module", required_argument, NULL, 'm'},
                                            {"baseline-module", required_argument, NULL, 'b'},
                                            {"needs-baseline", no_argument, NULL, 'n'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == ':')
            return mc_fail(why, "%s needs a value", argv[optind - 1]);
        if (option == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
            return mc_fail(why, "unknown option '-%c'; --help lists the options", optopt);
        if (option == '?')
            return mc_fail(why, "unknown option '%s'; --help lists the options", argv[optind - 1]);
        if (option == 'p' && !parse_profile(run, optarg, why))
            return false;
        run->world = option == 'w' ? optarg : run->world;
        run->row_filter = option == 'r' ? optarg : run->row_filter;
        run->module = option == 'm' ? optarg : run->module;
        run->baseline_module = option == 'b' ? optarg : run->baseline_module;
        run->json |= option == 'j';
        run->check_only |= option == 'c';
        if (option == 'h' || (option == 'n' && *chosen == RUN_CASES))
            *chosen = option == 'h' ? PRINT_HELP : TELL_NEED;
    }
    if (run->check_only && run->profile_seconds > 0)
        return mc_fail(why, "--check and --profile exclude each other");
    return true;
}

static const bench_case *find_case(const char *name) {
    size_t i = 0;
    while (cases[i] && strcmp(cases[i]->name, name) != 0)
        i++;
    return cases[i];
}

static bool run_case(bench *run, const bench_case *chosen, mc_error *why) {
    run->case_name = chosen->name;
    return chosen->run(run, why) || mc_error_prefix(why, "case %s", chosen->name);
}

static bool lacks_baseline(const bench *run, char **names, int count) {
    bool needed = false;
    for (int i = 0; count > 0 ? i < count : cases[i] != NULL; i++) {
        const bench_case *chosen = count > 0 ? find_case(names[i]) : cases[i];
        if (!chosen)
            return false;
        needed |= is_race(chosen);
    }
    return needed && !run->baseline_module && run->profile_seconds == 0;
}

static bool run_cases(bench *run, char **names, int count, mc_error *why) {
    for (int i = 0; i < count; i++)
        if (!find_case(names[i]))
            return mc_fail(why, "unknown case '%s'; --help lists the cases", names[i]);
    if (lacks_baseline(run, names, count) && !run->check_only)
        fputs("wick-bench: without --baseline-module, the cases that race another build of the "
              "module have no baseline\n",
              stderr);
    for (int i = 0; count > 0 ? i < count : cases[i] != NULL; i++)
        if (!run_case(run, count > 0 ? find_case(names[i]) : cases[i], why))
            return false;
    if (run->rows_run == 0 && run->row_filter)
        return mc_fail(why, "no row has '%s' in its label", run->row_filter);
    return true;
}

int main(int argc, char **argv) {
    bench run = {.out = stdout};
    action chosen = RUN_CASES;
    mc_error why;
    if (parse_options(&run, &chosen, argc, argv, &why)) {
        if (chosen == TELL_NEED)
            return lacks_baseline(&run, argv + optind, argc - optind) ? STATUS_SUCCESS
                                                                      : STATUS_CHECK_FAILED;
        if (chosen == PRINT_HELP)
            print_help();
        if (chosen == PRINT_HELP || run_cases(&run, argv + optind, argc - optind, &why))
            return STATUS_SUCCESS;
    }
    char safe[2 * sizeof why.message];
    fprintf(stderr, "wick-bench: %s\n",
            text_make_safe(safe, sizeof safe, why.message, strlen(why.message)));
    return run.outputs_differed ? STATUS_CHECK_FAILED : STATUS_BAD_INPUT;
}
