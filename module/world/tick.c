// The tick: shares a budget among the features that have work.

#include "world/world.h"

static workload part_workload(world *w, int id) {
    workload work = {0};
    const world_part *part = world_part_of(w, id);
    if (part && part->count_work)
        part->count_work(w, &work);
    return work;
}

workload world_workload(world *w) {
    workload total = {.pending = w->notices.count};
    for (int id = 0; id < FEATURE_COUNT; id++) {
        const world_part *part = world_part_of(w, id);
        if (part && part->count_work)
            part->count_work(w, &total);
    }
    return total;
}

// Gives each part with work an equal share of what is left; light comes last, as the others make
// work for it. In the first round each does something, however little is left. One part's failure
// does not hold up the others.
static wick_status run_round(world *w, budget *all, bool first, wick_error *error) {
    wick_status result = WICK_OK;
    for (int id = FEATURE_COUNT - 1; id >= 0; id--) {
        if (!w->parts[id] || part_workload(w, id).pending == 0 || !(first || budget_allows(all)))
            continue;
        unsigned ways = 1;
        for (int later = id - 1; later >= 0; later--)
            ways += w->parts[later] && (later == FEATURE_LIGHT || part_workload(w, later).pending);
        budget share = budget_share(all, ways);
        wick_status status =
            world_part_of(w, id)->tick(w, &share, result == WICK_OK ? error : NULL);
        result = result == WICK_OK ? status : result;
        all->spent += share.spent;
    }
    return result;
}

static wick_status run_rounds(world *w, budget *all, wick_error *error) {
    tasks_replace_ticket(&w->engine->tasks);
    TRY(world_take_notices(w, error));
    for (bool first = true;; first = false) {
        const uint64_t before = all->spent;
        TRY(run_round(w, all, first, error));
        if (all->spent == before || !budget_allows(all))
            return WICK_OK;
    }
}

wick_status world_tick(world *w, const wick_tick *tick, wick_tick_report *report,
                       wick_error *error) {
    wick_status status = WICK_OK;
    *report = (wick_tick_report){.repeated = tick->number != 0 && tick->number == w->tick_number};
    if (!report->repeated) {
        const services *lent = &w->engine->lent;
        const uint64_t start = clock_now(lent);
        budget all = budget_of_tick(lent, tick, start);
        status = run_rounds(w, &all, error);
        report->units = all.spent;
        report->nanoseconds = w->last_tick_time = clock_now(lent) - start;
        w->tick_number = tick->number;
        w->ticks++;
        w->total_tick_time += w->last_tick_time;
        if (w->last_tick_time > w->longest_tick_time)
            w->longest_tick_time = w->last_tick_time;
    }
    const workload left = world_workload(w);
    report->pending = left.pending;
    report->running = left.running;
    report->waiting = left.waiting;
    return status;
}
