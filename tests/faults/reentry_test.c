// Makes every call from every callback, wherever and on whichever thread the plays meet it. Each
// must be refused by name, but for a supplier's notices, and the play must end as if untouched.

#include "callbacks.h"
#include "every_call.h"
#include "plays.h"
#include "support/rig.h"

// A notice makes work that calls the supplier, so a play gets only a few of each callback's.
enum { NOTICING_VISITS = 3 };

static host the_host;
static pthread_t main_thread;
static atomic_long visits[TRAPS][2]; // by whether the thread is another
static atomic_long noticing_visits[TRAPS];

// cmocka cannot fail a test from another thread, or from within the module.
static void give_verdict(bool right, trap at, const char *name, wick_status status,
                         const char *message) {
    if (right)
        return;
    fprintf(stderr, "%s from %s gave status %d: %s\n", name, trap_table[at].name, status, message);
    abort();
}

static void expect_refusal(void *context, const char *name, wick_status status,
                           const wick_error *error) {
    const trap at = *(trap *)context;
    give_verdict(status == WICK_BUSY && error->status == WICK_BUSY &&
                     strstr(error->message, trap_table[at].caller),
                 at, name, status, error->message);
}

static void expect_success(void *context, const char *name, wick_status status,
                           const wick_error *error) {
    give_verdict(status == WICK_OK, *(trap *)context, name, status, error->message);
}

static void call_loader(host *h, trap at) {
    wick_error error = {0};
    const wick_status swapped = wick_swap(&h->wick, getenv("WICK_MODULE"), &error);
    if (swapped != WICK_BUSY || !strstr(error.message, "the executor still holds tasks"))
        expect_refusal(&at, "wick_swap", swapped, &error);
}

static void call_back(trap at) {
    host *h = &the_host;
    if (!trap_table[at].caller)
        return;
    // While the loader opens, it has no engine yet, and closing it must do nothing.
    const wick_status closed = wick_close(&h->wick);
    give_verdict(closed == (h->bound ? WICK_BUSY : WICK_OK), at, "wick_close", closed, "");
    if (!h->bound)
        return;
    // While the next engine is made, the old one is in the loader's write function.
    wick_error error = {0};
    h->wick.core.engine_info(h->wick.engine, SIZED(wick_engine_info, .workers = 0), &error);
    trap blamed = h->swapping && strstr(error.message, "a write function") ? AT_WRITE : at;
    const long visit = visits[at][!pthread_equal(pthread_self(), main_thread)]++;
    // Each visit tries to close and to make notices, so a sample is enough for the rest.
    if (visit < 16 || visit % 64 == 0)
        make_all_but_notices(h, expect_refusal, &blamed);
    if (visit % 512 == 0)
        call_loader(h, blamed);
    if (at < AT_ACQUIRE || at > AT_WRITE_PAYLOAD) {
        make_notices(h, expect_refusal, &blamed);
    } else if (noticing_visits[at]++ < NOTICING_VISITS) {
        make_notices(h, expect_success, &at);
        h->noticed = true;
    }
}

static void every_callback_makes_every_call(void **state) {
    (void)state;
    for (const play *what = plays; what < plays + PLAYS; what++) {
        const uint64_t expected = host_perform(&the_host, what, NO_WORKERS, false).digest;
        traps_set_hook(call_back);
        for (crew workers = 0; workers < CREWS; workers++) {
            for (trap at = 0; at < TRAPS; at++)
                noticing_visits[at] = 0;
            require(host_perform(&the_host, what, workers, false).digest == expected,
                    "%s ends otherwise with crew %d", what->name, workers);
        }
        traps_set_hook(NULL);
    }
    for (trap at = 0; at < TRAPS; at++)
        require(visits[at][0] > 0 || !trap_table[at].caller, "no play calls %s",
                trap_table[at].name);
    assert_true(visits[AT_STAGE][1] > 0 && visits[AT_ALLOCATE][1] > 0);
}

static void expect_no_refusal(void *context, const char *name, wick_status status,
                              const wick_error *error) {
    (void)context;
    require(!strstr(status == WICK_OK ? "" : error->message, "called back"), "%s is refused", name);
}

static void the_same_calls_pass_outside_a_callback(void **state) {
    (void)state;
    host *h = memset(&the_host, 0, sizeof the_host);
    pthread_mutex_init(&h->lock, NULL);
    plays[0].run(h);
    make_notices(h, expect_no_refusal, NULL);
    make_all_but_notices(h, expect_no_refusal, NULL);
    assert_int_equal(h->book.bytes, 0);
    dlclose(h->wick.library);
}

// More than the module has seats for, so that some are marked the slow way.
enum { CROWD = 80 };
static pthread_barrier_t crowd_is_in;

static void wait_and_call_back(trap at) {
    if (at != AT_WRITE)
        return;
    make_notices(&the_host, expect_refusal, &at);
    pthread_barrier_wait(&crowd_is_in);
}

static wick_status discard(void *context, const void *bytes, uint64_t length) {
    (void)context, (void)bytes, (void)length;
    return trap_springs(AT_WRITE) ? WICK_SYSTEM : WICK_OK;
}

static void *save_twice(void *context) {
    const host *h = context;
    for (int round = 0; round < 2; round++)
        give_verdict(
            h->edits.save_buffer(h->wick.engine, h->the.buffer, discard, NULL, NULL) == WICK_OK,
            AT_WRITE, "save_buffer", WICK_BUSY, "another thread's callback was in the way");
    return NULL;
}

static void gather_a_crowd(host *h) {
    host_open(h, 0);
    DO(edits, create_buffer, NULL, &h->the.buffer);
    pthread_t threads[CROWD];
    pthread_barrier_init(&crowd_is_in, NULL, CROWD);
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, save_twice, h), 0);
    for (int i = 0; i < CROWD; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&crowd_is_in);
}

static void a_callback_is_in_the_way_of_its_own_thread_alone(void **state) {
    (void)state;
    traps_set_hook(wait_and_call_back);
    host_perform(&the_host, &(play){"crowd", gather_a_crowd}, NO_WORKERS, false);
    traps_set_hook(NULL);
}

static rig other;

static void use_another_engine(trap at) {
    wick_error error;
    expect_success(&at, "engine_info",
                   other.wick.core.engine_info(other.wick.engine,
                                               SIZED(wick_engine_info, .workers = 0), &error),
                   &error);
}

static void a_callback_may_use_another_engine(void **state) {
    (void)state;
    rig_open(&other, (rig_options){0});
    traps_set_hook(use_another_engine);
    host_perform(&the_host, &plays[0], OWN_WORKERS, false);
    traps_set_hook(NULL);
    rig_close(&other);
}

int main(void) {
    main_thread = pthread_self();
    // ThreadSanitizer cannot see the lock under which several threads would load it.
    keep_module_loaded();
    traps_start_watchdog();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_callback_makes_every_call),
        cmocka_unit_test(the_same_calls_pass_outside_a_callback),
        cmocka_unit_test(a_callback_is_in_the_way_of_its_own_thread_alone),
        cmocka_unit_test(a_callback_may_use_another_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
