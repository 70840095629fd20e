#include "support/deferred_executor.h"

#include "support/check.h"

wick_status deferred_submit(void *context, void (*run)(void *task), void *task) {
    deferred_executor *executor = context;
    const int choice = executor->hold_all ? 9 : rng_below(&executor->rng, 10);
    if (choice == 0)
        return WICK_BUSY;
    if (choice == 1)
        run(task);
    else
        executor->held[executor->held_count++] = (held_task){run, task};
    return WICK_OK;
}

static void *run_on_thread(void *context) {
    const held_task *running = context;
    running->run(running->task);
    return NULL;
}

void deferred_wait(deferred_executor *executor) {
    if (executor->running.run)
        pthread_join(executor->thread, NULL);
    executor->running.run = NULL;
}

void deferred_run_one(deferred_executor *executor) {
    if (executor->held_count == 0)
        return;
    held_task *chosen = &executor->held[rng_below(&executor->rng, executor->held_count)];
    const held_task next = *chosen;
    *chosen = executor->held[--executor->held_count];
    if (rng_chance(&executor->rng, 50)) {
        next.run(next.task);
        return;
    }
    deferred_wait(executor);
    executor->running = next;
    assert_int_equal(pthread_create(&executor->thread, NULL, run_on_thread, &executor->running), 0);
}

void deferred_drain(deferred_executor *executor) {
    while (executor->held_count > 0)
        deferred_run_one(executor);
    deferred_wait(executor);
}
