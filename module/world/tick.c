// The tick: shares a budget among the features that have work.

#include "world/world.h"

enum { NOTICES_PER_UNIT = 64 };

// Sets `*total`, and returns a bit for each feature that has pending work.
static unsigned count_work(world *w, workload *total) {
    unsigned busy = 0;
    *total = (workload){.pending = w->notices.count};
#pragma GCC unroll 16
    for (int id = 0; id < FEATURE_COUNT; id++) {
        const world_hooks *part = world_hooks_of(w, id);
        if (!part || !part->count_work)
            continue;
        const uint64_t before = total->pending;
        part->count_work(w, total);
        busy |= (unsigned)(total->pending != before) << id;
    }
    return busy;
}

workload world_workload(world *w) {
    workload total;
    count_work(w, &total);
    return total;
}

// Gives each busy feature an equal share of what is left. Light comes last, busy or not, as the
// others make work for it. In the first round each does something, however little is left. One's
// failure does not hold up the others.
static wick_status run_round(world *w, unsigned busy, budget *all, bool first, wick_error *error) {
    wick_status result = WICK_OK;
    busy |= (unsigned)(w->state[FEATURE_LIGHT] != NULL) << FEATURE_LIGHT;
    while (busy && (first || budget_allows(all))) {
        const int id = 31 - __builtin_clz(busy);
        unsigned ways = 1;
        busy ^= 1U << id;
        for (unsigned later = busy; later; later &= later - 1)
            ways++;
        budget share = budget_split(all, ways);
        wick_status status =
            world_hooks_of(w, id)->tick(w, &share, result == WICK_OK ? error : NULL);
        result = result == WICK_OK ? status : result;
        all->spent += share.spent;
    }
    return result;
}

// Drains up to `*due` notices in half of the budget, so that a flood of them stops no other work.
// The last slice is free: a tick with a few notices spends its units on what they cause.
static wick_status drain_notices(world *w, size_t *due, budget *all, wick_error *error) {
    const bool flood = *due > NOTICES_PER_UNIT;
    budget share = flood ? budget_split(all, 2) : *all;
    while (*due > 0) {
        const size_t slice = *due < NOTICES_PER_UNIT ? *due : NOTICES_PER_UNIT;
        TRY(world_drain_some_notices(w, slice, error));
        *due -= slice;
        if (*due == 0)
            break;
        all->spent++;
        share.spent++;
        if (!budget_allows(&share))
            break;
    }
    return WICK_OK;
}

// Notices that arrive during the turn wait for the next, so that it ends.
wick_status world_turn(world *w, budget *allowed, workload *left, wick_error *error) {
    tasks_replace_ticket(&w->engine->tasks);
    size_t notices = w->notices.count;
    wick_status status;
    for (bool first = true;; first = false) {
        const uint64_t before = allowed->spent;
        status = drain_notices(w, &notices, allowed, error);
        unsigned busy = count_work(w, left);
        if (busy && status == WICK_OK) {
            status = run_round(w, busy, allowed, first, error);
            busy = count_work(w, left);
        }
        if (status != WICK_OK || !(busy || notices) || allowed->spent == before ||
            !budget_allows(allowed))
            return status;
    }
}

void world_begin_tick(world *w) {
    w->ticks++;
    w->last_tick_time = 0;
}

void world_add_tick_time(world *w, uint64_t nanoseconds) {
    w->last_tick_time += nanoseconds;
    w->total_tick_time += nanoseconds;
    if (w->last_tick_time > w->longest_tick_time)
        w->longest_tick_time = w->last_tick_time;
}

// `left` comes with the work that the world has. An idle world reads no clock.
static wick_status run_tick(world *w, const wick_tick *tick, workload *left,
                            wick_tick_report *report, wick_error *error) {
    if (left->pending == 0) {
        w->claim = (deadline_claim){.deadline = tick->deadline};
        return WICK_OK;
    }
    const host_services *services = &w->engine->services;
    deadline_table *shared = &engine_worlds(w->engine)->deadlines;
    const uint64_t start = clock_now(services);
    budget all = budget_of_tick(services, tick, start);
    if (tick->deadline && !deadline_admit(shared, &w->claim, tick->deadline, start, &all))
        return WICK_OK;
    const wick_status status = world_turn(w, &all, left, error);
    const uint64_t end = clock_now(services);
    if (tick->deadline)
        deadline_account(shared, &w->claim, end - start, left->pending > 0 && end >= all.deadline);
    report->units = all.spent;
    report->nanoseconds = end - start;
    world_add_tick_time(w, report->nanoseconds);
    return status;
}

wick_status world_tick(world *w, const wick_tick *tick, wick_tick_report *report,
                       wick_error *error) {
    wick_status status = WICK_OK;
    *report = (wick_tick_report){.repeated = tick->number != 0 && tick->number == w->tick_number};
    const bool dormant = w->dormant;
    if (!dormant)
        world_prefetch(w);
    // Notices alone show that a turn is due, and a turn counts the work that it leaves.
    workload left = {.pending =
                         dormant || report->repeated || tick->deadline ? 0 : w->notices.count};
    if (!dormant && left.pending == 0)
        count_work(w, &left);
    if (!report->repeated) {
        world_begin_tick(w);
        status = run_tick(w, tick, &left, report, error);
        w->tick_number = status == WICK_OK ? tick->number : 0; // so that it can be tried again
    }
    report->pending = left.pending;
    report->running = left.running;
    report->waiting = left.waiting;
    if (!dormant)
        return world_leave(w, status);
    world_leave_unchanged(w);
    return WICK_OK;
}
