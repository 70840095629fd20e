// Times one edit of a terrain: against setting each block, and then with each of its other costs.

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
    // The baseline: sets each of its blocks. Fails only without memory.
    bool (*set_each)(const struct edit_shape *shape, host_world *world);
} edit_shape;

bool trial_run(bench *run, const terrain *land, const edit_shape *shape, problem *why);

#endif
