// What the module needs of the host's threads, and what it does when it cannot have it.

#include <limits.h>
#include <sys/mman.h>

#include "callbacks.h"
#include "workloads.h"

// What base.h promises, less some room for paths that no workload takes.
enum { MAX_STACK_BYTES = 80 << 10, STACK_BYTES = 1 << 20, PAINT = 0x5A };

static driver the_driver;

static wick_status do_nothing(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)task, (void)error;
    return WICK_OK;
}

static void request_one_cube(driver *d, const wick_stage *stages, uint32_t count) {
    DO(worlds, create_world,
       SIZED(wick_world_options, .height = HEIGHT, .supplier = &d->world->supplier),
       &d->latest.world);
    DO(gen, create_pipeline, d->latest.world,
       SIZED(wick_pipeline_options, WICK_PIPELINE_NO_WRITE, 16, count, sizeof *stages,
             .stages = stages),
       &d->latest.pipeline);
    const wick_cube_request cube = {.stage = WICK_LAST_STAGE};
    DO(gen, request, d->latest.pipeline, &cube, 1, sizeof cube);
}

// Planning recurses once for each step of a pipeline.
static void longest_pipeline(driver *d) {
    static wick_stage stages[WICK_MAX_STAGES];
    static wick_stage_need needs[WICK_MAX_STAGES];
    for (uint32_t i = 0; i < WICK_MAX_STAGES; i++) {
        needs[i] = (wick_stage_need){i - 1, .min_x = -2, .max_x = -2};
        stages[i] =
            (wick_stage){.run = do_nothing, .needs = &needs[i], i > 0, sizeof *needs, .reach_x = 1};
    }
    driver_open(d, 0);
    request_one_cube(d, stages, WICK_MAX_STAGES);
    driver_settle(d);
}

static void *run_workload(void *what) {
    driver_run(&the_driver, what, NO_WORKERS, false);
    return NULL;
}

// With no workers, the host's thread does all that any thread would.
static size_t stack_used_by(const workload *what) {
    uint8_t *stack =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(stack != MAP_FAILED, "no room for a stack");
    memset(stack, PAINT, STACK_BYTES);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, STACK_BYTES);
    assert_int_equal(pthread_create(&thread, &attributes, run_workload, (void *)what), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    munmap(stack, STACK_BYTES);
    return STACK_BYTES - untouched;
}

static void a_modest_stack_is_enough(void **state) {
    (void)state;
    if (dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path")) {
        print_message("skipped: a sanitizer makes frames larger\n");
        skip();
    }
    const workload longest = {"longest_pipeline", longest_pipeline};
    for (int i = 0; i <= WORKLOADS; i++) {
        const workload *what = i < WORKLOADS ? &workloads[i] : &longest;
        const size_t used = stack_used_by(what);
        print_message("%s takes %zu bytes of stack\n", what->name, used);
        assert_in_range(used, 1, MAX_STACK_BYTES);
    }
}

static void an_engine_takes_one_thread_key_and_gives_it_back(void **state) {
    (void)state;
    static pthread_key_t keys[PTHREAD_KEYS_MAX];
    int count = 0;
    while (count < PTHREAD_KEYS_MAX && pthread_key_create(&keys[count], NULL) == 0)
        count++;
    wick_loader wick;
    assert_refused(wick_open(&wick, required_env("WICK_MODULE"), NULL, &error), WICK_SYSTEM,
                   "no thread key");
    pthread_key_delete(keys[--count]);
    for (int round = 0; round < 2; round++) {
        assert_ok(wick_open(&wick, required_env("WICK_MODULE"), NULL, &error));
        wick_close(&wick);
    }
    while (count > 0)
        pthread_key_delete(keys[--count]);
}

// A pool that steals work runs the tasks that it holds from within a callback that waits.

static deferred_executor pool = {.hold_all = true};
static callback steals_at;

static void run_held_tasks(void) {
    while (pool.held_count > 0) {
        const held_task next = pool.held[--pool.held_count];
        next.run(next.task);
    }
}

static void steal(callback at) {
    if (at == steals_at)
        run_held_tasks();
}

static void generate_with_work_stealing(driver *d) {
    d->holds_tasks = &pool;
    driver_open(d, 0);
    request_one_cube(d, test_stages, STAGES);
    // The clock is asked as the tick ends, so it takes every task.
    steals_at = AT_CLOCK;
    driver_tick(d, 0);
    assert_int_equal(faults.calls[AT_STAGE], 0);
    // A stage would take a task that waits for that stage.
    steals_at = AT_STAGE;
    for (int tick = 0; tick < 3; tick++) {
        driver_tick(d, 0);
        run_held_tasks();
    }
    wick_cube_info info = {.size = sizeof info};
    DO(gen, cube_info, d->latest.pipeline, 0, 0, 0, &info);
    assert_true(info.finished);
}

static void a_task_that_a_callback_runs_is_put_off_and_not_lost(void **state) {
    (void)state;
    driver_inject(0, 0, false);
    faults.hook = steal;
    driver_run(&the_driver, &(workload){"work stealing", generate_with_work_stealing},
               HOST_EXECUTOR, false);
    faults.hook = NULL;
}

int main(void) {
    start_watchdog();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_modest_stack_is_enough),
        cmocka_unit_test(an_engine_takes_one_thread_key_and_gives_it_back),
        cmocka_unit_test(a_task_that_a_callback_runs_is_put_off_and_not_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
