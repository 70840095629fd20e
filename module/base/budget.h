// How much work a tick may still do.

#ifndef WICK_BASE_BUDGET_H
#define WICK_BASE_BUDGET_H

#include <wick/world.h>

#include "base/services.h"

#define UNLIMITED UINT64_MAX

typedef struct budget {
    const host_services *services;
    uint64_t deadline, units; // each may be UNLIMITED
    uint64_t spent;           // units
    uint64_t edit_cells;      // for the whole of a world's tick; may be UNLIMITED
    bool wait;                // for background tasks
} budget;

static inline budget budget_of_tick(const host_services *services, const wick_tick *tick,
                                    uint64_t now) {
    budget all = {.services = services,
                  .deadline = tick->deadline ? tick->deadline : UNLIMITED,
                  .units = tick->units ? tick->units : UNLIMITED,
                  .edit_cells = tick->edit_cells ? tick->edit_cells : UNLIMITED,
                  .wait = tick->flags & WICK_TICK_WAIT};
    if (tick->nanoseconds && all.deadline > now && tick->nanoseconds < all.deadline - now)
        all.deadline = now + tick->nanoseconds;
    return all;
}

static inline uint64_t budget_units_left(const budget *allowed) {
    return allowed->units > allowed->spent ? allowed->units - allowed->spent : 0;
}

static inline uint64_t budget_time_left(const budget *allowed) {
    if (allowed->deadline == UNLIMITED)
        return UNLIMITED;
    const uint64_t now = clock_now(allowed->services);
    return allowed->deadline > now ? allowed->deadline - now : 0;
}

// Whether another piece of work may start. The first always may, so that nothing starves.
static inline bool budget_allows(const budget *allowed) {
    return allowed->spent == 0 || (budget_units_left(allowed) > 0 && budget_time_left(allowed) > 0);
}

// One of `ways` equal parts of what is left, with nothing spent.
static inline budget budget_split(const budget *allowed, unsigned ways) {
    budget share = *allowed;
    share.spent = 0;
    if (allowed->units != UNLIMITED)
        share.units = budget_units_left(allowed) / ways;
    if (allowed->deadline != UNLIMITED && ways > 1) {
        const uint64_t left = budget_time_left(allowed);
        share.deadline -= left - left / ways;
    }
    return share;
}

#endif
