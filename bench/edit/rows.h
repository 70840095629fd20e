// Times one edit of a terrain: against the host making it alone, and with each of its other costs.

#ifndef BENCH_EDIT_ROWS_H
#define BENCH_EDIT_ROWS_H

#include "live/fixture.h"

// The world that is edited is this many chunks wide and deep.
#define EDIT_WORLD_SIDE 18

typedef struct edit_workload {
    block_box box; // that holds all of it
    uint64_t blocks;
    void *context;
    // Makes it in an empty buffer.
    bool (*build)(const struct edit_workload *workload, live_world *live, wick_handle target,
                  mc_error *why);
    // The baseline: the host makes the edit itself. Where Wick's buffer is built before the timing,
    // `prepared` is the world after the edit, from which the host may copy the sections that the
    // edit replaces whole; else it is NULL. Fails only without memory.
    bool (*apply)(const struct edit_workload *workload, host_world *world,
                  const host_world *prepared);
} edit_workload;

bool time_edit(bench *run, const terrain *land, const edit_workload *workload, mc_error *why);

#endif
