// Background work, on the module's own threads or on the host's executor.
//
// Tasks wait in one queue. An executor is given tickets, not tasks: each ticket runs whatever is
// first in the queue. So a task that nobody has started can be taken back, and a late ticket
// never touches a task that is gone.

#ifndef WICK_BASE_TASKS_H
#define WICK_BASE_TASKS_H

#include <stdatomic.h>

#include "base/services.h"

// Owned by whoever submits it, who must not free it until it is done or cancelled.
typedef struct task {
    void (*run)(struct task *self);
    struct task *previous, *next;
    bool queued;
    atomic_bool done;
} task;

typedef struct task_pool {
    const host_services *services;
    uint32_t workers;
    mutex lock;
    condvar work_arrived, work_ended;
    task *first, *last;
    uint32_t queued, idle_threads, thread_count;
    uint32_t tickets; // held by the executor, or running
    atomic_bool ticket_wasted;
    _Atomic uint32_t process; // in which the threads or tickets run, or 0 before there are any
    bool stopping;
    thread_handle threads[WICK_MAX_WORKERS];
} task_pool;

void tasks_init(task_pool *pool, const host_services *services, uint32_t workers);
// Joins the threads and waits for the executor's tickets. No task may be left.
void tasks_free(task_pool *pool);

// Runs the task in the background, or at once if there is nobody to take it.
void tasks_submit(task_pool *pool, task *work);

// Asks the executor again if it ran a ticket where no task could run. Each tick does this.
void tasks_replace_ticket(task_pool *pool);

void task_run_here(task *work);

// After true, all that the task wrote is visible.
static inline bool task_done(task *work) {
    return atomic_load_explicit(&work->done, memory_order_acquire);
}

// Takes back a task that has not started, and says whether it could.
bool tasks_cancel(task_pool *pool, task *work);

// Returns once the task is done, running it here if nobody has started it.
void tasks_join(task_pool *pool, task *work);

// Calls `body` for each index below `count`, on this thread and on idle workers, and joins them.
// After a failure no more indices start, and the failure is returned.
wick_status tasks_parallel_for(task_pool *pool, size_t count,
                               wick_status (*body)(void *context, size_t index, wick_error *error),
                               void *context, wick_error *error);

// Whether this is a forked child, and the pool had threads or had issued tickets in its parent.
bool tasks_left_in_parent(task_pool *pool);

// Whether any task waits for a worker.
bool tasks_queued(task_pool *pool);
// Whether the host's executor has tickets that it has not finished.
bool tasks_held_by_executor(task_pool *pool);

#endif
