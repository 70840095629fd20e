// The tick: shares a budget among the features that have work.

#include "world/world.h"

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

static wick_status run_rounds(world *w, budget *all, workload *left, wick_error *error) {
    tasks_replace_ticket(&w->engine->tasks);
    wick_status status = world_drain_notices(w, error);
    unsigned busy = count_work(w, left);
    for (bool first = true; busy && status == WICK_OK; first = false) {
        const uint64_t before = all->spent;
        status = run_round(w, busy, all, first, error);
        busy = count_work(w, left);
        if (all->spent == before)
            break;
    }
    return status;
}

wick_status world_tick(world *w, const wick_tick *tick, wick_tick_report *report,
                       wick_error *error) {
    wick_status status = WICK_OK;
    *report = (wick_tick_report){.repeated = tick->number != 0 && tick->number == w->tick_number};
    workload left;
    if (report->repeated) {
        count_work(w, &left);
    } else {
        const host_services *services = &w->engine->services;
        const uint64_t start = clock_now(services);
        budget all = budget_of_tick(services, tick, start);
        status = run_rounds(w, &all, &left, error);
        report->units = all.spent;
        report->nanoseconds = w->last_tick_time = clock_now(services) - start;
        w->tick_number = tick->number;
        w->ticks++;
        w->total_tick_time += w->last_tick_time;
        if (w->last_tick_time > w->longest_tick_time)
            w->longest_tick_time = w->last_tick_time;
    }
    report->pending = left.pending;
    report->running = left.running;
    report->waiting = left.waiting;
    return status;
}
