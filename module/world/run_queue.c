// Ticks many worlds under one budget: round-robin, on the caller's thread and on idle workers.

#include "world/world.h"

void run_queue_init(run_queue *queue) {
    *queue = (run_queue){0};
    mutex_init(&queue->lock);
    list_init(&queue->ready[false]);
    list_init(&queue->ready[true]);
    list_init(&queue->blocked);
    list_init(&queue->finished);
    list_init(&queue->with_events);
}

void run_queue_free(run_queue *queue) {
    mutex_destroy(&queue->lock);
}

static run_queue *queue_of(const wick_engine *engine) {
    return &engine_worlds(engine)->run;
}

static world *world_at(list *link) {
    return CONTAINER_OF(link, world, run.work_link);
}

// With the lock.
static void make_ready(run_queue *queue, world *w) {
    w->run.order = queue->next_order++;
    list_append(&queue->ready[w->any_thread], &w->run.work_link);
}

void world_wake(world *w) {
    if (w->dormant)
        w->dormant = false;
    if (w->run.scheduled || w->flags & WICK_WORLD_OWN_TICK)
        return;
    run_queue *queue = queue_of(w->engine);
    mutex_lock(&queue->lock);
    if (!atomic_exchange(&w->run.scheduled, true)) {
        queue->scheduled_count++;
        make_ready(queue, w);
    }
    mutex_unlock(&queue->lock);
}

// The flag is set before `listed` is read, and worlds_list_with_events does the reverse.
static void note_events(world *w) {
    const bool any = !list_empty(&w->events.waiting);
    if (any == atomic_load_explicit(&w->run.has_events, memory_order_relaxed))
        return;
    w->run.has_events = any;
    if (!any || w->run.listed)
        return;
    run_queue *queue = queue_of(w->engine);
    mutex_lock(&queue->lock);
    if (!atomic_exchange(&w->run.listed, true))
        list_append(&queue->with_events, &w->run.events_link);
    mutex_unlock(&queue->lock);
}

void run_queue_update(world *w) {
    atomic_store_explicit(&w->dormant, false, memory_order_relaxed);
    if (w->flags & WICK_WORLD_OWN_TICK)
        return;
    note_events(w);
    if (!w->run.scheduled && world_workload(w).pending > 0)
        world_wake(w);
}

void run_queue_remove(world *w) {
    run_queue *queue = queue_of(w->engine);
    mutex_lock(&queue->lock);
    queue->scheduled_count -= list_linked(&w->run.work_link);
    list_remove(&w->run.work_link);
    list_remove(&w->run.events_link);
    w->run.scheduled = true; // so that nothing wakes it again
    mutex_unlock(&queue->lock);
}

// Those that are given go to the back, so that a small array reaches them all in turn.
uint32_t worlds_list_with_events(wick_engine *engine, wick_handle *handles, uint32_t capacity) {
    run_queue *queue = queue_of(engine);
    uint32_t count = 0;
    mutex_lock(&queue->lock);
    const list *last = queue->with_events.previous;
    for (list *link = NULL;
         link != last && count < capacity && (link = list_pop(&queue->with_events));) {
        world *w = CONTAINER_OF(link, world, run.events_link);
        w->run.listed = false;
        if (w->run.has_events) {
            w->run.listed = true;
            list_append(&queue->with_events, link);
            handles[count++] = w->handle;
        }
    }
    mutex_unlock(&queue->lock);
    return count;
}

// One call of tick_worlds. All that changes is under the queue's lock.
typedef struct shared_tick {
    run_queue *queue;
    uintptr_t caller;
    uint32_t threads;
    budget all; // its units count as spent while a turn holds them
    wick_worlds_report *report;
    wick_status status;
    wick_error *error;
} shared_tick;

// Takes the world that has been ready longest among those that this thread may tick, and enters it.
static world *enter_next(shared_tick *tick) {
    run_queue *queue = tick->queue;
    const bool on_caller = thread_id() == tick->caller;
    for (list *anywhere = &queue->ready[true], *here = &queue->ready[false];;) {
        const bool take_here = on_caller && !list_empty(here) &&
                               (list_empty(anywhere) || world_at(here->next)->run.order <
                                                            world_at(anywhere->next)->run.order);
        list *link = list_pop(take_here ? here : anywhere);
        if (!link)
            return NULL;
        world *w = world_at(link);
        if (atomic_exchange(&w->entered, true)) {
            list_append(&queue->finished, link);
        } else if (on_caller || w->any_thread) {
            return w;
        } else { // it has a new supplier
            make_ready(queue, w);
            atomic_store_explicit(&w->entered, false, memory_order_release);
        }
    }
}

// An equal share of what is left.
static budget take_share(shared_tick *tick, uint64_t now) {
    const uint32_t worlds = tick->queue->scheduled_count;
    budget share = tick->all;
    share.spent = 0;
    if (share.units != UNLIMITED) {
        share.units = (budget_units_left(&tick->all) - 1) / worlds + 1;
        tick->all.spent += share.units;
    }
    if (share.deadline != UNLIMITED && share.deadline > now && worlds > tick->threads) {
        uint64_t length = (share.deadline - now) / worlds * tick->threads;
        length = length > MIN_TURN_NANOSECONDS ? length : MIN_TURN_NANOSECONDS;
        share.deadline = length < share.deadline - now ? now + length : share.deadline;
    }
    return share;
}

// With the lock. Leaves the world, and says where its next turn comes from.
static void end_turn(shared_tick *tick, world *w, bool has_work, list *next) {
    run_queue *queue = tick->queue;
    if (has_work && next)
        list_append(next, &w->run.work_link);
    else if (has_work)
        make_ready(queue, w);
    queue->scheduled_count -= !has_work;
    atomic_store_explicit(&w->entered, false, memory_order_release);
}

// Whether a world that its turn has settled has work again. From here on a waker schedules it.
static bool unschedule(world *w) {
    w->run.scheduled = false;
    return world_workload(w).pending > 0 && !atomic_exchange(&w->run.scheduled, true);
}

// Called with the lock, which it drops meanwhile. Returns the time at its end.
static uint64_t give_turn(shared_tick *tick, world *w, uint64_t start) {
    run_queue *queue = tick->queue;
    budget share = take_share(tick, start);
    const bool first = w->run.last_tick != queue->ticks;
    w->run.last_tick = queue->ticks;
    tick->report->ticked_worlds += first;
    list *next = queue->ready[true].next;
    if (next != &queue->ready[true])
        prefetch_bytes(world_at(next), sizeof *w);
    mutex_unlock(&queue->lock);

    world_prefetch(w);
    world_await_borrower(w);
    if (first)
        world_begin_tick(w);
    wick_error cause;
    workload left;
    const wick_status status = world_turn(w, &share, &left, &cause);
    const uint64_t end = clock_now(share.services);
    world_add_tick_time(w, end - start);
    if (w->light)
        w->light->on_leave(w);
    note_events(w);
    const bool has_work = left.pending > 0 || unschedule(w);

    mutex_lock(&queue->lock);
    if (share.units != UNLIMITED)
        tick->all.spent -= share.units;
    tick->all.spent += share.spent;
    if (status != WICK_OK && tick->status == WICK_OK) {
        tick->status = status;
        tick->report->failed_world = w->handle;
        error_set(tick->error, status, "world 0x%llx: %s", (unsigned long long)w->handle,
                  cause.message);
    }
    const bool cut_short = end >= share.deadline || budget_units_left(&share) == 0;
    end_turn(tick, w, has_work,
             status != WICK_OK ? &queue->finished
             : cut_short       ? NULL
                               : &queue->blocked);
    return end;
}

// The first turn is always given, so that nothing starves.
static wick_status give_turns(void *context, size_t index, wick_error *error) {
    (void)index, (void)error;
    shared_tick *tick = context;
    uint64_t now = clock_now(tick->all.services);
    mutex_lock(&tick->queue->lock);
    for (world *w; (tick->report->ticked_worlds == 0 ||
                    (now < tick->all.deadline && budget_units_left(&tick->all) > 0)) &&
                   (w = enter_next(tick));)
        now = give_turn(tick, w, now);
    mutex_unlock(&tick->queue->lock);
    return WICK_OK;
}

static void make_all_ready(run_queue *queue, list *worlds) {
    mutex_lock(&queue->lock);
    for (list *link; (link = list_pop(worlds));)
        make_ready(queue, world_at(link));
    mutex_unlock(&queue->lock);
}

static void run_pass(wick_engine *engine, shared_tick *tick) {
    run_queue *queue = tick->queue;
    mutex_lock(&queue->lock);
    const uint32_t helpers = list_empty(&queue->ready[true]) ? 0 : queue->scheduled_count - 1;
    tick->threads = 1 + (helpers < engine->tasks.workers ? helpers : engine->tasks.workers);
    mutex_unlock(&queue->lock);
    if (tick->threads > 1)
        tasks_parallel_for(&engine->tasks, tick->threads, give_turns, tick, NULL);
    // The workers may have taken every index, and some worlds are for this thread alone.
    give_turns(tick, 0, NULL);
    make_all_ready(queue, &queue->blocked);
}

// Every world starts its background tasks before any waits for its own.
static wick_status run_passes(wick_engine *engine, const wick_tick *limits,
                              wick_worlds_report *report, wick_error *error) {
    const uint64_t start = clock_now(&engine->services);
    shared_tick tick = {.queue = queue_of(engine),
                        .caller = thread_id(),
                        .all = budget_of_tick(&engine->services, limits, start),
                        .report = report,
                        .error = error};
    const bool wait = tick.all.wait;
    tick.all.wait = false;
    run_pass(engine, &tick);
    tick.all.wait = wait;
    if (wait)
        run_pass(engine, &tick);
    make_all_ready(tick.queue, &tick.queue->finished);
    report->units = tick.all.spent;
    report->nanoseconds = clock_now(&engine->services) - start;
    return tick.status;
}

wick_status worlds_tick(wick_engine *engine, const wick_tick *tick, wick_worlds_report *report,
                        wick_error *error) {
    run_queue *queue = queue_of(engine);
    if (atomic_exchange(&queue->ticking, true))
        return fail(error, WICK_BUSY, "another call is ticking the worlds");
    report->repeated = tick->number != 0 && tick->number == queue->tick_number;
    queue->ticks++;
    const wick_status status = report->repeated ? WICK_OK : run_passes(engine, tick, report, error);
    queue->tick_number = status == WICK_OK ? tick->number : 0; // so that it can be tried again
    mutex_lock(&queue->lock);
    report->pending_worlds = queue->scheduled_count;
    mutex_unlock(&queue->lock);
    queue->ticking = false;
    return status;
}
