// Fails each callback of each workload in turn. The host must be told, trying again must give
// what a clean run gives, and nothing may leak, even if the host gives up instead.

#include <malloc.h>

#include "support/random.h"
#include "workloads.h"

static driver the_driver;
static long swept[CALLBACKS];

typedef enum fault_mode { ONCE, LASTING, GIVING_UP } fault_mode;

static bool thorough(void) {
    return getenv("WICK_SEEDS") && seed_factor() >= 1;
}

// Returns whether the workload got as far as the failure.
static bool fail_once(const workload *what, threading workers, callback at, long nth,
                      fault_mode how, uint64_t expected) {
    driver_inject(at, nth, how != ONCE);
    const outcome got = driver_run(&the_driver, what, workers, how == GIVING_UP);
    const bool reached = faults.injected > 0, gave_up = how == GIVING_UP && got.errors > 0;
    const bool reported = got.errors > 0 || !reached || callback_table[at].may_pass;
    require(reported && (gave_up || got.digest == expected),
            "%s, threading %d, mode %d, %s number %ld: %s", what->name, workers, how,
            callback_table[at].name, nth, reported ? "the results differ" : "no error came back");
    swept[at] += reached;
    return reached;
}

static uint64_t clean_digest(const workload *what, threading workers) {
    driver_inject(0, 0, false);
    return driver_run(&the_driver, what, workers, false).digest;
}

static void sweep_alone(void **state) {
    const workload *what = *state;
    const uint64_t expected = clean_digest(what, NO_WORKERS);
    long counts[CALLBACKS];
    for (callback at = 0; at < CALLBACKS; at++)
        counts[at] = callback_table[at].can_fail ? faults.calls[at] : 0;
    // Sanitizers are slow, so there the modes take turns. One thread has no races to find.
    const bool in_turns = !thorough() && dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path");
    const long stride = !thorough() && dlsym(RTLD_DEFAULT, "__tsan_init") ? 100 : 1;
    for (callback at = 0; at < CALLBACKS; at++)
        for (long nth = 1; nth <= counts[at]; nth += stride)
            for (fault_mode how = ONCE; how <= GIVING_UP; how++)
                if (!in_turns || nth % 3 == how)
                    assert_true(fail_once(what, NO_WORKERS, at, nth, how, expected));
}

// Threads take the callbacks in another order each time, so here only what concerns the threads
// themselves is swept, and the rest is sampled.
static void sweep_with_workers(void **state) {
    const workload *what = *state;
    const uint64_t expected = clean_digest(what, NO_WORKERS);
    const long stride = thorough() ? 1 : dlsym(RTLD_DEFAULT, "__tsan_init") ? 61 : 13;
    for (threading workers = OWN_WORKERS; workers < THREADINGS; workers++) {
        assert_int_equal(clean_digest(what, workers), expected);
        long counts[CALLBACKS];
        for (callback at = 0; at < CALLBACKS; at++)
            counts[at] = callback_table[at].can_fail ? faults.calls[at] : 0;
        for (callback at = 0; at < CALLBACKS; at++) {
            const bool whole = at == AT_THREAD_START || at == AT_SUBMIT;
            for (long nth = 1; nth <= counts[at]; nth += whole ? 1 : stride) {
                fail_once(what, workers, at, nth, (fault_mode)(nth % 3), expected);
                if (whole)
                    fail_once(what, workers, at, nth, nth % 3 ? ONCE : LASTING, expected);
            }
        }
    }
}

static void everything_that_can_fail_has_failed(void **state) {
    (void)state;
    for (callback at = 0; at < CALLBACKS; at++) {
        require(swept[at] > 0 || !callback_table[at].can_fail, "%s never failed",
                callback_table[at].name);
        if (swept[at] > 0)
            print_message("%s failed in %ld runs\n", callback_table[at].name, swept[at]);
    }
}

int main(void) {
    // Thousands of engines are made, so the module and the heap's pages stay from one to the next.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    keep_module_loaded();
    start_watchdog();
    struct CMUnitTest tests[2 * WORKLOADS + 1];
    for (int i = 0; i < 2 * WORKLOADS; i++)
        tests[i] = (struct CMUnitTest){workloads[i % WORKLOADS].name,
                                       i < WORKLOADS ? sweep_alone : sweep_with_workers,
                                       .initial_state = (void *)&workloads[i % WORKLOADS]};
    tests[2 * WORKLOADS] = (struct CMUnitTest)cmocka_unit_test(everything_that_can_fail_has_failed);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
