// Shares one deadline among worlds that the host ticks one by one, in an order of its own.
//
// The ticks that carry the same deadline are a round. A world that has work and gets no turn has
// waited one round more. The next round reserves time for those that have waited longest, so the
// host's order does not decide who is served. After the deadline only one or two of them may work.

#ifndef WICK_WORLD_DEADLINE_H
#define WICK_WORLD_DEADLINE_H

#include "base/budget.h"

// A turn is not cut shorter than this while there is time, as less would fit only wasteful areas.
enum { MIN_TURN_NANOSECONDS = 500000 };

// Enough for the threads of a host to have deadlines of their own.
enum { RECENT_ROUNDS = 32 };

enum { COUNTED_WAITS = 8 };

// What a round leaves for the next.
typedef struct backlog {
    uint32_t longest_wait;           // in rounds, of the worlds that got no turn
    uint32_t refused[COUNTED_WAITS]; // those worlds, by how much less they have waited
    uint32_t cut_short;              // worlds whose turn ended for lack of time
    uint64_t tail; // nanoseconds that the host took to tick those which came too late
} backlog;

typedef struct deadline_round {
    uint64_t deadline;
    uint64_t stop;       // earlier than that by the tail of the round before
    uint64_t late_since; // or 0
    bool planned;
    uint32_t longest_wait, due_wait; // time is reserved for waits of `due_wait` or more
    uint32_t due, cut_short;         // such worlds that are still to come
    uint32_t turns, late_turns;
    backlog after;
} deadline_round;

// The engine's. Any thread.
typedef struct deadline_table {
    mutex lock;
    uint64_t turn_nanoseconds; // a moving average
    uint32_t newest;
    deadline_round rounds[RECENT_ROUNDS];
} deadline_table;

// A world's. All zeros at first.
typedef struct deadline_claim {
    uint64_t deadline; // of its last tick
    uint32_t wait;     // in rounds
    bool cut_short;
} deadline_claim;

void deadline_table_init(deadline_table *table);
void deadline_table_free(deadline_table *table);

// Says whether a world that has work gets a turn, and may bring `allowed->deadline` forward.
bool deadline_admit(deadline_table *table, deadline_claim *claim, uint64_t deadline, uint64_t now,
                    budget *allowed);
// Follows a turn that was admitted.
void deadline_account(deadline_table *table, deadline_claim *claim, uint64_t nanoseconds,
                      bool cut_short);

#endif
