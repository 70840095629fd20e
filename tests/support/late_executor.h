// An executor that refuses some tasks, runs some at once, and holds the rest until it is pumped.

#ifndef TESTS_SUPPORT_LATE_EXECUTOR_H
#define TESTS_SUPPORT_LATE_EXECUTOR_H

#include <pthread.h>

#include <wick/core.h>

#include "support/dice.h"

typedef struct held_task {
    void (*run)(void *task);
    void *task;
} held_task;

// Starts zeroed but for its dice. One thread submits and pumps.
typedef struct late_executor {
    dice d;
    bool hold_all;
    held_task held[WICK_MAX_WORKERS], away;
    int held_count;
    pthread_t thread; // running `away`, if that is set
} late_executor;

wick_status late_submit(void *context, void (*run)(void *task), void *task);

// Runs one held task, chosen at random, here or on a thread that goes on after the call.
void late_pump(late_executor *executor);
// Runs them all, and waits for them.
void late_drain(late_executor *executor);

#endif
