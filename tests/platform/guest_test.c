// How the module's workers behave in a host's process, on Linux.

#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/deferred_executor.h"
#include "support/world.h"

enum { HANDLED = 42, SKIPPED = 77, PATIENCE_SECONDS = 60 };

// Runs `body` in a forked child, and returns its status. A hang ends in SIGALRM.
static int in_child(void (*body)(void *context), void *context) {
    const pid_t child = fork();
    require(child >= 0, "cannot fork");
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        body(context);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    require(WIFEXITED(status), "the child died of signal %d", WTERMSIG(status));
    return WEXITSTATUS(status);
}

static struct {
    pthread_t caller;
    void (*look)(void);
    atomic_bool claimed, done;
} visit;

// The caller waits here, so that a worker gets the other chunk.
static wick_status deliver(void *context, const wick_chunk_light *light) {
    (void)context, (void)light;
    if (!pthread_equal(pthread_self(), visit.caller) && !atomic_exchange(&visit.claimed, true)) {
        visit.look();
        visit.done = true;
    }
    while (!visit.done)
        usleep(1000);
    return WICK_OK;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)context, (void)x, (void)z, (void)access;
    *chunk = &visit;
    return WICK_OK;
}

static wick_status view_air(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)chunk, (void)section_y;
    view->state = TOY_AIR;
    return WICK_OK;
}

// Calls `look` in a callback on one of the module's workers.
static void on_a_worker(void (*look)(void)) {
    visit.caller = pthread_self();
    visit.look = look;
    visit.claimed = visit.done = false;
    test_host *host = host_open((host_options){.workers = 1});
    const wick_supplier *supplier = SIZED(wick_supplier, .flags = WICK_SUPPLIER_CONCURRENT,
                                          .acquire = acquire, .view_blocks = view_air);
    const wick_chunk_pos far_apart[] = {{0, 0}, {1000, 1000}};
    assert_ok(CALL(host, light.light_chunks,
                   SIZED(wick_light_job, .height = 16, .supplier = supplier, .deliver = deliver),
                   far_apart, 2, sizeof *far_apart));
    host_close(host);
}

static struct {
    char name[16];
    sigset_t blocked;
    size_t stack_bytes;
    long policy;
} worker;

static void describe_worker(void) {
    pthread_getname_np(pthread_self(), worker.name, sizeof worker.name);
    pthread_sigmask(SIG_SETMASK, NULL, &worker.blocked);
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &worker.stack_bytes);
    pthread_attr_destroy(&attributes);
    worker.policy = syscall(SYS_sched_getscheduler, 0);
}

static void a_worker_has_a_name_and_a_stack_and_leaves_signals_to_the_host(void **state) {
    (void)state;
    on_a_worker(describe_worker);
    assert_string_equal(worker.name, "wick-worker");
    assert_true(worker.stack_bytes >= 2 << 20);
    const int hosts[] = {SIGINT, SIGTERM, SIGCHLD, SIGUSR1, SIGALRM};
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        assert_int_equal(sigismember(&worker.blocked, hosts[i]), 1);
    const int of_faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < COUNT_OF(of_faults); i++)
        assert_int_equal(sigismember(&worker.blocked, of_faults[i]), 0);
}

static void handle_crash(int signal) {
    (void)signal;
    _exit(HANDLED);
}

static void write_to_a_closed_page(void) {
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

static void crash_in_a_callback(void *context) {
    (void)context;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handle_crash}, NULL);
    on_a_worker(write_to_a_closed_page);
}

static void a_fault_on_a_worker_reaches_the_hosts_handler(void **state) {
    (void)state;
    assert_int_equal(in_child(crash_in_a_callback, NULL), HANDLED);
}

static void start_a_worker_in_real_time(void *context) {
    (void)context;
    if (syscall(SYS_sched_setscheduler, 0, SCHED_RR, &(struct sched_param){.sched_priority = 1}))
        _exit(SKIPPED);
    on_a_worker(describe_worker);
    assert_int_equal(worker.policy, SCHED_OTHER);
    assert_int_equal(syscall(SYS_sched_getscheduler, 0), SCHED_RR);
}

static void a_worker_does_not_inherit_real_time(void **state) {
    (void)state;
    const int status = in_child(start_a_worker_in_real_time, NULL);
    if (status == SKIPPED) {
        print_message("this user may not take a real-time policy\n");
        skip();
    }
    assert_int_equal(status, 0);
}

static void close_loader(void *context) {
    test_world *w = context;
    assert_int_equal(wick_close(&w->host->loader), WICK_OK);
}

static void light_and_close(void *context) {
    test_world *w = context;
    world_unload_all(w);
    world_load_all(w);
    world_settle(w);
    world_check_light(w);
    close_loader(w);
}

static void a_forked_child_can_close_while_workers_are_busy(void **state) {
    (void)state;
    test_world *w = world_open(8, 8, 32, (host_options){.workers = 2});
    for (int round = 0; round < 10; round++) {
        world_unload_all(w);
        world_load_all(w);
        assert_ok(WORLD_CALL(w, worlds.tick, NULL, NULL));
        assert_int_equal(in_child(close_loader, w), 0);
    }
    world_settle(w);
    world_check_light(w);
    world_close(w);
}

static void a_forked_child_can_close_while_the_executor_holds_tasks(void **state) {
    (void)state;
    deferred_executor executor = {.hold_all = true};
    test_world *w = world_open(
        8, 8, 32, (host_options){.workers = 2, .submit = deferred_submit, .executor = &executor});
    world_load_all(w);
    assert_ok(WORLD_CALL(w, worlds.tick, NULL, NULL));
    assert_true(executor.held_count > 0);
    assert_int_equal(in_child(close_loader, w), 0);
    deferred_drain(&executor);
    world_close(w);
}

static void a_child_forked_before_the_first_task_has_a_whole_engine(void **state) {
    (void)state;
    test_world *w = world_open(4, 4, 32, (host_options){.workers = 2});
    assert_int_equal(in_child(light_and_close, w), 0);
    world_close(w);
}

int main(void) {
    alarm(10 * PATIENCE_SECONDS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_has_a_name_and_a_stack_and_leaves_signals_to_the_host),
        cmocka_unit_test(a_fault_on_a_worker_reaches_the_hosts_handler),
        cmocka_unit_test(a_worker_does_not_inherit_real_time),
        cmocka_unit_test(a_child_forked_before_the_first_task_has_a_whole_engine),
        cmocka_unit_test(a_forked_child_can_close_while_workers_are_busy),
        cmocka_unit_test(a_forked_child_can_close_while_the_executor_holds_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
