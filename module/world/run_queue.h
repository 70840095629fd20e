// The worlds that have work, and those that have events, so that idle ones cost nothing.

#ifndef WICK_WORLD_RUN_QUEUE_H
#define WICK_WORLD_RUN_QUEUE_H

#include <stdatomic.h>

#include "base/budget.h"
#include "base/list.h"

struct world;

// A world's places. The flags are read without the queue's lock, and are cleared only by
// tick_worlds and worlds_with_events: a host that calls neither never meets the lock again.
typedef struct run_entry {
    atomic_bool scheduled;  // it is in one of the queue's lists of work, or is having its turn
    atomic_bool listed;     // it is in `with_events`
    atomic_bool has_events; // as of the end of its last call
    uint64_t order;         // in which it became ready
    uint64_t last_tick;     // the queue's `ticks` at its last turn
    list work_link, events_link;
} run_entry;

typedef struct run_queue {
    mutex lock;
    list ready[2]; // by whether a worker may tick them; oldest first
    // During tick_worlds: worlds that have done what they can without waiting, and worlds that get
    // no other turn.
    list blocked, finished;
    list with_events;
    uint32_t scheduled_count;
    uint64_t next_order;

    atomic_bool ticking;
    uint64_t ticks, tick_number; // under `ticking`
} run_queue;

void run_queue_init(run_queue *queue);
void run_queue_free(run_queue *queue);

// For the end of a call that has entered the world: lists it if it has work or events.
void run_queue_update(struct world *w);
// For a world that is being destroyed.
void run_queue_remove(struct world *w);

wick_status worlds_tick(wick_engine *engine, const wick_tick *tick, wick_worlds_report *report,
                        wick_error *error);
// Returns how many handles it wrote.
uint32_t worlds_list_with_events(wick_engine *engine, wick_handle *handles, uint32_t capacity);

#endif
