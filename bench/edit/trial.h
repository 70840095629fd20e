// Times one edit of a terrain: against the host making it alone, and with each of its other costs.

#ifndef BENCH_EDIT_TRIAL_H
#define BENCH_EDIT_TRIAL_H

#include "live/stage.h"

// The world that a trial edits is this many chunks wide and deep.
#define TRIAL_SIDE 18

typedef struct edit_shape {
    block_box box; // that holds all of it
    uint64_t blocks;
    void *context;
    // Makes it in an empty buffer.
    bool (*build)(const struct edit_shape *shape, live_world *live, wick_handle target,
                  problem *why);
    // The baseline: the host makes the edit itself. Where Wick's buffer is built before the timing,
    // `prepared` is the world after the edit, from which the host may copy the sections that the
    // edit replaces whole; else it is NULL. Fails only without memory.
    bool (*apply)(const struct edit_shape *shape, host_world *world, const host_world *prepared);
} edit_shape;

bool trial_run(bench *run, const terrain *land, const edit_shape *shape, problem *why);

#endif
