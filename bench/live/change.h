// Times changes of blocks and their reversal, from the notice to light in the host's copy.

#ifndef BENCH_LIVE_CHANGE_H
#define BENCH_LIVE_CHANGE_H

#include "live/fixture.h"

// At each place in turn, a square of blocks is set in one batch and lit, then restored and lit.
typedef struct change_row {
    const char *label;
    const char *state;
    const wick_block_pos *places; // the squares' lowest corners
    size_t place_count;           // if there are none, the row says so and is not timed
    int32_t side;
} change_row;

// Reports the time of one change and its reversal, for Wick and the queue. Before that their light
// is compared after every change and every reversal.
bool time_change(bench *run, const terrain *land, const change_row *row, mc_error *why);

#endif
