// The task pool: its queue, its worker threads, and its tickets for the host's executor.

#include "base/tasks.h"

void tasks_init(task_pool *pool, const host_services *services, uint32_t workers) {
    *pool = (task_pool){.services = services, .workers = workers};
    mutex_init(&pool->lock);
    condvar_init(&pool->work_arrived);
    condvar_init(&pool->work_ended);
}

void tasks_free(task_pool *pool) {
    mutex_lock(&pool->lock);
    pool->stopping = true;
    condvar_broadcast(&pool->work_arrived);
    while (pool->tickets > 0)
        condvar_wait(&pool->work_ended, &pool->lock);
    mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        thread_join(pool->threads[i]);
    condvar_destroy(&pool->work_arrived);
    condvar_destroy(&pool->work_ended);
    mutex_destroy(&pool->lock);
}

// Puts a task before `next`, or last if that is NULL.
static void enqueue(task_pool *pool, task *work, task *next) {
    work->next = next;
    work->previous = next ? next->previous : pool->last;
    *(work->previous ? &work->previous->next : &pool->first) = work;
    *(next ? &next->previous : &pool->last) = work;
    work->queued = true;
    pool->queued++;
}

static bool unqueue(task_pool *pool, task *work) {
    if (!work->queued)
        return false;
    *(work->previous ? &work->previous->next : &pool->first) = work->next;
    *(work->next ? &work->next->previous : &pool->last) = work->previous;
    work->queued = false;
    pool->queued--;
    return true;
}

// Called with the lock, which it drops while a task runs.
static void drain(task_pool *pool) {
    while (pool->first) {
        task *work = pool->first;
        unqueue(pool, work);
        mutex_unlock(&pool->lock);
        work->run(work);
        mutex_lock(&pool->lock);
        atomic_store_explicit(&work->done, true, memory_order_release);
        condvar_broadcast(&pool->work_ended);
    }
}

static void *run_worker(void *context) {
    task_pool *pool = context;
    thread_become_worker("wick-worker");
    mutex_lock(&pool->lock);
    for (drain(pool); !pool->stopping; drain(pool)) {
        pool->idle_threads++;
        condvar_wait(&pool->work_arrived, &pool->lock);
        pool->idle_threads--;
    }
    mutex_unlock(&pool->lock);
    return NULL;
}

// A pool that steals work may run a ticket from within a callback that waits. A task could then
// wait for what lies beneath it on the stack, so the ticket is handed back.
static void run_ticket(void *context) {
    task_pool *pool = context;
    const callback_mark inside = callback_current(pool->services->tracker).inside;
    mutex_lock(&pool->lock);
    if (inside == NO_CALLBACK || inside == CALLBACK_EXECUTOR)
        drain(pool);
    else
        pool->ticket_wasted = true;
    pool->tickets--;
    condvar_broadcast(&pool->work_ended);
    mutex_unlock(&pool->lock);
}

bool tasks_left_in_parent(task_pool *pool) {
    const uint32_t process = pool->process;
    return process != 0 && process != process_id();
}

// These two are called with the lock, and say whether anybody will come for the queue.

static bool wake_worker(task_pool *pool) {
    if (tasks_left_in_parent(pool))
        return false;
    if (pool->thread_count == 0)
        pool->process = process_id();
    if (pool->queued > pool->idle_threads && pool->thread_count < pool->workers &&
        thread_start(&pool->threads[pool->thread_count], run_worker, pool))
        pool->thread_count++;
    condvar_signal(&pool->work_arrived);
    return pool->thread_count > 0;
}

static bool issue_ticket(task_pool *pool) {
    if (pool->tickets >= pool->workers)
        return true;
    if (pool->tickets++ == 0)
        pool->process = process_id();
    mutex_unlock(&pool->lock);
    const host_services *services = pool->services;
    bool accepted;
    CALL_HOST(services->tracker, CALLBACK_EXECUTOR,
              accepted =
                  services->host.submit(services->host.executor, run_ticket, pool) == WICK_OK);
    mutex_lock(&pool->lock);
    // Another thread may have queued a task meanwhile, counting on the ticket that was refused.
    if (!accepted && --pool->tickets == 0)
        drain(pool);
    return accepted;
}

void tasks_replace_ticket(task_pool *pool) {
    if (!atomic_load_explicit(&pool->ticket_wasted, memory_order_relaxed))
        return;
    mutex_lock(&pool->lock);
    pool->ticket_wasted = false;
    if (pool->first)
        issue_ticket(pool);
    mutex_unlock(&pool->lock);
}

void task_run_here(task *work) {
    work->run(work);
    atomic_store_explicit(&work->done, true, memory_order_release);
}

static void submit(task_pool *pool, task *work, bool urgent) {
    work->queued = false;
    atomic_store_explicit(&work->done, false, memory_order_relaxed);
    bool ours = pool->workers == 0;
    if (!ours) {
        mutex_lock(&pool->lock);
        enqueue(pool, work, urgent ? pool->first : NULL);
        bool taken = pool->services->host.submit ? issue_ticket(pool) : wake_worker(pool);
        ours = !taken && unqueue(pool, work);
        mutex_unlock(&pool->lock);
    }
    if (ours)
        task_run_here(work);
}

void tasks_submit(task_pool *pool, task *work) {
    submit(pool, work, false);
}

bool tasks_cancel(task_pool *pool, task *work) {
    mutex_lock(&pool->lock);
    bool reclaimed = unqueue(pool, work);
    mutex_unlock(&pool->lock);
    return reclaimed;
}

void tasks_join(task_pool *pool, task *work) {
    if (task_done(work))
        return;
    if (tasks_cancel(pool, work)) {
        task_run_here(work);
        return;
    }
    mutex_lock(&pool->lock);
    while (!task_done(work))
        condvar_wait(&pool->work_ended, &pool->lock);
    mutex_unlock(&pool->lock);
}

typedef struct fan {
    size_t count;
    atomic_size_t next;
    wick_status (*body)(void *context, size_t index, wick_error *error);
    void *context;
    _Atomic wick_status status;
    wick_error *error; // written by the first to fail
} fan;

typedef struct fan_task {
    task base;
    fan *shared;
} fan_task;

static void take_indices(fan *shared) {
    while (shared->status == WICK_OK) {
        size_t index = shared->next++;
        if (index >= shared->count)
            return;
        wick_error cause;
        wick_status none = WICK_OK;
        wick_status status = shared->body(shared->context, index, &cause);
        if (status != WICK_OK && atomic_compare_exchange_strong(&shared->status, &none, status) &&
            shared->error)
            *shared->error = cause;
    }
}

static void run_fan_task(task *self) {
    take_indices(((fan_task *)self)->shared);
}

wick_status tasks_parallel_for(task_pool *pool, size_t count,
                               wick_status (*body)(void *context, size_t index, wick_error *error),
                               void *context, wick_error *error) {
    fan shared = {.count = count, .body = body, .context = context, .error = error};
    fan_task helpers[WICK_MAX_WORKERS];
    size_t started = 0;
    for (; started < pool->workers && started + 1 < count; started++) {
        helpers[started] = (fan_task){.base.run = run_fan_task, .shared = &shared};
        submit(pool, &helpers[started].base, true); // a call of the host's waits for it
    }
    take_indices(&shared);
    for (size_t i = 0; i < started; i++)
        tasks_join(pool, &helpers[i].base);
    return shared.status;
}

bool tasks_queued(task_pool *pool) {
    mutex_lock(&pool->lock);
    const bool any = pool->queued > 0;
    mutex_unlock(&pool->lock);
    return any;
}

bool tasks_held_by_executor(task_pool *pool) {
    mutex_lock(&pool->lock);
    bool held = pool->tickets > 0;
    mutex_unlock(&pool->lock);
    return held;
}
