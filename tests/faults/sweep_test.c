// Fails each callback of each play in turn. The host must be told, trying again must give what an
// untouched run gives, and nothing may leak, even if the host gives up instead.

#include <malloc.h>

#include "plays.h"

static host the_host;
static long swept[TRAPS];

typedef enum manner { ONCE, LASTING, GIVING_UP } manner;

static bool thorough(void) {
    return getenv("WICK_SEEDS") != NULL;
}

// Returns whether the play got as far as the failure.
static bool fail_once(const play *what, crew workers, trap at, long nth, manner how,
                      uint64_t expected) {
    traps_arm(at, nth, how != ONCE);
    const outcome got = host_perform(&the_host, what, workers, how == GIVING_UP);
    const bool struck = traps_failures() > 0, gave_up = how == GIVING_UP && got.errors > 0;
    const bool told = got.errors > 0 || !struck || trap_table[at].may_pass;
    require(told && (gave_up || got.digest == expected),
            "%s, crew %d, manner %d, %s number %ld: %s", what->name, workers, how,
            trap_table[at].name, nth, told ? "the results differ" : "no error came back");
    swept[at] += struck;
    return struck;
}

static uint64_t untouched(const play *what, crew workers) {
    traps_arm(0, 0, false);
    return host_perform(&the_host, what, workers, false).digest;
}

static void sweep_alone(void **state) {
    const play *what = *state;
    const uint64_t expected = untouched(what, NO_WORKERS);
    long counts[TRAPS];
    for (trap at = 0; at < TRAPS; at++)
        counts[at] = trap_table[at].can_fail ? trap_count(at) : 0;
    // Sanitizers are slow, so there the manners take turns. One thread has no races to find.
    const bool in_turns = !thorough() && dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path");
    const long stride = !thorough() && dlsym(RTLD_DEFAULT, "__tsan_init") ? 100 : 1;
    for (trap at = 0; at < TRAPS; at++)
        for (long nth = 1; nth <= counts[at]; nth += stride)
            for (manner how = ONCE; how <= GIVING_UP; how++)
                if (!in_turns || nth % 3 == how)
                    assert_true(fail_once(what, NO_WORKERS, at, nth, how, expected));
}

// Threads take the callbacks in another order each time, so here only what concerns the threads
// themselves is swept, and the rest is sampled.
static void sweep_with_workers(void **state) {
    const play *what = *state;
    const uint64_t expected = untouched(what, NO_WORKERS);
    const long stride = thorough() ? 1 : dlsym(RTLD_DEFAULT, "__tsan_init") ? 61 : 13;
    for (crew workers = OWN_WORKERS; workers < CREWS; workers++) {
        assert_int_equal(untouched(what, workers), expected);
        long counts[TRAPS];
        for (trap at = 0; at < TRAPS; at++)
            counts[at] = trap_table[at].can_fail ? trap_count(at) : 0;
        for (trap at = 0; at < TRAPS; at++) {
            const bool whole = at == AT_THREAD_START || at == AT_SUBMIT;
            for (long nth = 1; nth <= counts[at]; nth += whole ? 1 : stride) {
                fail_once(what, workers, at, nth, (manner)(nth % 3), expected);
                if (whole)
                    fail_once(what, workers, at, nth, nth % 3 ? ONCE : LASTING, expected);
            }
        }
    }
}

static void everything_that_can_fail_has_failed(void **state) {
    (void)state;
    for (trap at = 0; at < TRAPS; at++) {
        require(swept[at] > 0 || !trap_table[at].can_fail, "%s never failed", trap_table[at].name);
        if (swept[at] > 0)
            print_message("%s failed in %ld runs\n", trap_table[at].name, swept[at]);
    }
}

int main(void) {
    // Thousands of engines are made, so the module and the heap's pages stay from one to the next.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    keep_module_loaded();
    traps_start_watchdog();
    struct CMUnitTest tests[2 * PLAYS + 1];
    for (int i = 0; i < 2 * PLAYS; i++)
        tests[i] =
            (struct CMUnitTest){plays[i % PLAYS].name, i < PLAYS ? sweep_alone : sweep_with_workers,
                                .initial_state = (void *)&plays[i % PLAYS]};
    tests[2 * PLAYS] = (struct CMUnitTest)cmocka_unit_test(everything_that_can_fail_has_failed);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
