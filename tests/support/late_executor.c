#include "support/late_executor.h"

#include "support/check.h"

wick_status late_submit(void *context, void (*run)(void *task), void *task) {
    late_executor *executor = context;
    const int choice = executor->hold_all ? 9 : dice_below(&executor->d, 10);
    if (choice == 0)
        return WICK_BUSY;
    if (choice == 1)
        run(task);
    else
        executor->held[executor->held_count++] = (held_task){run, task};
    return WICK_OK;
}

static void *run_away(void *context) {
    const held_task *away = context;
    away->run(away->task);
    return NULL;
}

static void join(late_executor *executor) {
    if (executor->away.run)
        pthread_join(executor->thread, NULL);
    executor->away.run = NULL;
}

void late_pump(late_executor *executor) {
    if (executor->held_count == 0)
        return;
    held_task *chosen = &executor->held[dice_below(&executor->d, executor->held_count)];
    const held_task next = *chosen;
    *chosen = executor->held[--executor->held_count];
    if (dice_chance(&executor->d, 50)) {
        next.run(next.task);
        return;
    }
    join(executor);
    executor->away = next;
    assert_int_equal(pthread_create(&executor->thread, NULL, run_away, &executor->away), 0);
}

void late_drain(late_executor *executor) {
    while (executor->held_count > 0)
        late_pump(executor);
    join(executor);
}
