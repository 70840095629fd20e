// Who gets a turn under a shared deadline, and how long.

#include "world/deadline.h"

enum { MAX_LATE_TURNS = 2, MAX_TAIL_SHARE = 8, FIRST_ESTIMATE_NANOSECONDS = 20000 };

void deadline_table_init(deadline_table *table) {
    *table = (deadline_table){.turn_nanoseconds = FIRST_ESTIMATE_NANOSECONDS};
    mutex_init(&table->lock);
}

void deadline_table_free(deadline_table *table) {
    mutex_destroy(&table->lock);
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static deadline_round *find_round(deadline_table *table, uint64_t deadline) {
    for (uint32_t age = 0; age < RECENT_ROUNDS && deadline != 0; age++) {
        deadline_round *round = &table->rounds[(table->newest - age) % RECENT_ROUNDS];
        if (round->deadline == deadline)
            return round;
    }
    return NULL;
}

// Reserves about as many turns as are likely to fit, and time for the ticks that will do nothing.
static void plan_round(deadline_round *round, const backlog *before, uint64_t time_left,
                       uint64_t turn_nanoseconds) {
    const uint64_t turns_that_fit = time_left / turn_nanoseconds;
    round->stop -= least(before->tail, time_left / MAX_TAIL_SHARE);
    round->planned = true;
    round->longest_wait = before->longest_wait;
    round->cut_short = before->cut_short;
    for (uint32_t less = 0;
         less < least(COUNTED_WAITS, before->longest_wait) && round->due <= turns_that_fit;
         less++) {
        round->due += before->refused[less];
        round->due_wait = before->longest_wait - less;
    }
}

// A round follows the one in which its worlds were last ticked, so that groups of worlds with
// different deadlines do not meet.
static deadline_round *join_round(deadline_table *table, const deadline_claim *claim,
                                  uint64_t deadline, uint64_t time_left) {
    deadline_round *round = find_round(table, deadline);
    if (!round) {
        round = &table->rounds[++table->newest % RECENT_ROUNDS];
        *round = (deadline_round){.deadline = deadline, .stop = deadline};
    }
    const deadline_round *previous = round->planned ? NULL : find_round(table, claim->deadline);
    if (previous)
        plan_round(round, &previous->after, time_left, table->turn_nanoseconds);
    return round;
}

// The nanoseconds that a world may take before the deadline, or 0.
static uint64_t share_of(const deadline_table *table, deadline_round *round,
                         const deadline_claim *claim, uint64_t time_left) {
    const bool due = claim->wait > 0 && claim->wait >= round->due_wait;
    round->due -= due && round->due > 0;
    round->cut_short -= claim->cut_short && round->cut_short > 0;
    const uint64_t reserved = round->due * table->turn_nanoseconds;
    if (!due && reserved >= time_left)
        return 0;
    const uint64_t share = (time_left - least(reserved, time_left)) / (round->cut_short + 1);
    return share > MIN_TURN_NANOSECONDS ? share : least(time_left, MIN_TURN_NANOSECONDS);
}

// The first world of a round always works, as it may be alone in it.
static bool may_work_anyway(const deadline_round *round, const deadline_claim *claim) {
    return round->turns == 0 || (round->late_turns < MAX_LATE_TURNS && claim->wait > 0 &&
                                 claim->wait >= round->longest_wait);
}

static void add_refusal(backlog *left, uint32_t wait) {
    if (wait > left->longest_wait) {
        const uint32_t shift = wait - left->longest_wait;
        for (uint32_t less = COUNTED_WAITS; less-- > 0;)
            left->refused[less] = less >= shift ? left->refused[less - shift] : 0;
        left->longest_wait = wait;
    }
    if (left->longest_wait - wait < COUNTED_WAITS)
        left->refused[left->longest_wait - wait]++;
}

bool deadline_admit(deadline_table *table, deadline_claim *claim, uint64_t deadline, uint64_t now,
                    budget *allowed) {
    // A host that ticks until a world is settled must get there.
    if (claim->deadline == deadline) {
        claim->wait = 0;
        return true;
    }
    mutex_lock(&table->lock);
    deadline_round *round = join_round(table, claim, deadline, deadline - least(now, deadline));
    const uint64_t time_left = round->stop - least(now, round->stop);
    if (time_left == 0) {
        round->late_since = round->late_since ? round->late_since : now;
        round->after.tail = now - least(now, round->late_since);
    }
    const uint64_t share = share_of(table, round, claim, time_left);
    const bool admitted = share > 0 || may_work_anyway(round, claim);
    *claim = (deadline_claim){.deadline = deadline, .wait = admitted ? 0 : claim->wait + 1};
    if (admitted) {
        round->turns++;
        round->late_turns += time_left == 0;
        allowed->deadline = least(allowed->deadline, now + share);
    } else {
        add_refusal(&round->after, claim->wait);
    }
    mutex_unlock(&table->lock);
    return admitted;
}

void deadline_account(deadline_table *table, deadline_claim *claim, uint64_t nanoseconds,
                      bool cut_short) {
    mutex_lock(&table->lock);
    table->turn_nanoseconds =
        (table->turn_nanoseconds * 15 + least(nanoseconds, MIN_TURN_NANOSECONDS)) / 16 + 1;
    deadline_round *round =
        cut_short && !claim->cut_short ? find_round(table, claim->deadline) : NULL;
    if (round) {
        claim->cut_short = true;
        round->after.cut_short++;
    }
    mutex_unlock(&table->lock);
}
