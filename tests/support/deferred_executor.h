// An executor that refuses some tasks, runs some at once, and holds the rest until it is told to
// run them.

#ifndef TESTS_SUPPORT_DEFERRED_EXECUTOR_H
#define TESTS_SUPPORT_DEFERRED_EXECUTOR_H

#include <pthread.h>

#include <wick/core.h>

#include "support/random.h"

typedef struct held_task {
    void (*run)(void *task);
    void *task;
} held_task;

// Starts zeroed but for `rng`. All calls come from one thread.
typedef struct deferred_executor {
    prng rng;
    bool hold_all;
    held_task held[WICK_MAX_WORKERS], running;
    int held_count;
    pthread_t thread; // runs `running`, if that is set
} deferred_executor;

wick_status deferred_submit(void *context, void (*run)(void *task), void *task);

// Runs one held task, chosen at random, here or on a thread that goes on after the call.
void deferred_run_one(deferred_executor *executor);
// Waits for one that is on a thread.
void deferred_wait(deferred_executor *executor);
// Runs them all, and waits for them.
void deferred_drain(deferred_executor *executor);

#endif
