// Makes every call from every callback, wherever and on whichever thread the workloads meet it.
// Each must be refused by name, but for a supplier's notices, and the workload must end as if
// untouched.

#include "every_call.h"
#include "workloads.h"

// A notice makes work that calls the supplier, so a workload gets only a few of each callback's.
enum { NOTICING_VISITS = 3 };

static driver the_driver;
static pthread_t main_thread;
static atomic_long visits[CALLBACKS][2]; // by whether the thread is another
static atomic_long noticing_visits[CALLBACKS];

// cmocka cannot fail a test from another thread, or from within the module.
static void check_call(bool right, callback at, const char *name, wick_status status,
                       const char *message) {
    if (right)
        return;
    fprintf(stderr, "%s from %s gave status %d: %s\n", name, callback_table[at].name, status,
            message);
    abort();
}

static void expect_refusal(void *context, const char *name, wick_status status,
                           const wick_error *error) {
    const callback at = *(callback *)context;
    check_call(status == WICK_BUSY && error->status == WICK_BUSY &&
                   strstr(error->message, callback_table[at].caller),
               at, name, status, error->message);
}

static void expect_success(void *context, const char *name, wick_status status,
                           const wick_error *error) {
    check_call(status == WICK_OK, *(callback *)context, name, status, error->message);
}

static void call_loader(driver *d, callback at) {
    wick_error error = {0};
    const wick_status swapped = wick_swap(&d->host->loader, getenv("WICK_MODULE"), &error);
    if (swapped != WICK_BUSY || !strstr(error.message, "the executor still holds tasks"))
        expect_refusal(&at, "wick_swap", swapped, &error);
}

static void call_back(callback at) {
    driver *d = &the_driver;
    if (!callback_table[at].caller)
        return;
    // While the loader opens, it has no engine yet, and closing it must do nothing.
    const wick_status closed = wick_close(&d->host->loader);
    check_call(closed == (d->bound ? WICK_BUSY : WICK_OK), at, "wick_close", closed, "");
    if (!d->bound)
        return;
    // While the next engine is made, the old one is in the loader's write function.
    wick_error error = {0};
    CALL(d->host, loader.core.engine_info, SIZED(wick_engine_info, .workers = 0));
    callback blamed = d->swapping && strstr(error.message, "a write function") ? AT_WRITE : at;
    const long visit = visits[at][!pthread_equal(pthread_self(), main_thread)]++;
    // Each visit tries to close and to make notices, so a sample is enough for the rest.
    if (visit < 16 || visit % 64 == 0)
        make_all_but_notices(d, expect_refusal, &blamed);
    if (visit % 512 == 0)
        call_loader(d, blamed);
    if (at < AT_ACQUIRE || at > AT_WRITE_PAYLOAD) {
        make_notices(d, expect_refusal, &blamed);
    } else if (noticing_visits[at]++ < NOTICING_VISITS) {
        make_notices(d, expect_success, &at);
        d->noticed = true;
    }
}

static void every_callback_makes_every_call(void **state) {
    (void)state;
    for (const workload *what = workloads; what < workloads + WORKLOADS; what++) {
        const uint64_t expected = driver_run(&the_driver, what, NO_WORKERS, false).digest;
        faults.hook = call_back;
        for (threading workers = 0; workers < THREADINGS; workers++) {
            for (callback at = 0; at < CALLBACKS; at++)
                noticing_visits[at] = 0;
            require(driver_run(&the_driver, what, workers, false).digest == expected,
                    "%s ends differently with threading %d", what->name, workers);
        }
        faults.hook = NULL;
    }
    for (callback at = 0; at < CALLBACKS; at++)
        require(visits[at][0] > 0 || !callback_table[at].caller, "no workload calls %s",
                callback_table[at].name);
    assert_true(visits[AT_STAGE][1] > 0 && visits[AT_ALLOCATE][1] > 0);
}

static void expect_no_refusal(void *context, const char *name, wick_status status,
                              const wick_error *error) {
    (void)context;
    require(!strstr(status == WICK_OK ? "" : error->message, "called back"), "%s is refused", name);
}

static void call_outside_a_callback(driver *d) {
    workloads[0].run(d);
    make_notices(d, expect_no_refusal, NULL);
    make_all_but_notices(d, expect_no_refusal, NULL);
    // The last of those destroyed the engine behind the loader's back.
    d->host->loader.engine = NULL;
    dlclose(d->host->loader.library);
}

static void the_same_calls_pass_outside_a_callback(void **state) {
    (void)state;
    driver_run(&the_driver, &(workload){"outside", call_outside_a_callback}, NO_WORKERS, false);
}

// More threads than the module has slots for, so that some are marked the slow way.
enum { THREADS = 80 };
static pthread_barrier_t all_in_callbacks;

static void wait_and_call_back(callback at) {
    if (at != AT_WRITE)
        return;
    make_notices(&the_driver, expect_refusal, &at);
    pthread_barrier_wait(&all_in_callbacks);
}

static void *save_twice(void *context) {
    const driver *d = context;
    for (int round = 0; round < 2; round++)
        check_call(d->host->edits.save_buffer(d->host->loader.engine, d->latest.buffer,
                                              discard_bytes, NULL, NULL) == WICK_OK,
                   AT_WRITE, "save_buffer", WICK_BUSY, "another thread's callback was in the way");
    return NULL;
}

static void save_on_many_threads(driver *d) {
    driver_open(d, 0);
    DO(edits, create_buffer, NULL, &d->latest.buffer);
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_in_callbacks, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, save_twice, d), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&all_in_callbacks);
}

static void a_callback_blocks_calls_only_on_its_own_thread(void **state) {
    (void)state;
    faults.hook = wait_and_call_back;
    driver_run(&the_driver, &(workload){"many threads", save_on_many_threads}, NO_WORKERS, false);
    faults.hook = NULL;
}

static test_host *other;

static void use_another_engine(callback at) {
    wick_error error;
    expect_success(&at, "engine_info",
                   CALL(other, loader.core.engine_info, SIZED(wick_engine_info, .workers = 0)),
                   &error);
}

static void a_callback_may_use_another_engine(void **state) {
    (void)state;
    other = host_open((host_options){0});
    faults.hook = use_another_engine;
    driver_run(&the_driver, &workloads[0], OWN_WORKERS, false);
    faults.hook = NULL;
    host_close(other);
}

int main(void) {
    main_thread = pthread_self();
    // ThreadSanitizer cannot see the lock under which several threads would load it.
    keep_module_loaded();
    start_watchdog();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_callback_makes_every_call),
        cmocka_unit_test(the_same_calls_pass_outside_a_callback),
        cmocka_unit_test(a_callback_blocks_calls_only_on_its_own_thread),
        cmocka_unit_test(a_callback_may_use_another_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
