// Changes of blocks around places on the ground, each raced with its reversal.

#ifndef BENCH_RACE_CHANGES_H
#define BENCH_RACE_CHANGES_H

#include "race/race.h"

typedef enum change_kind {
    DIG_CRATER,   // the nearest opaque cells become air
    PLACE_STONES, // the nearest cells of air become stone
    PLACE_TORCHES,
} change_kind;

// For each place, the cells of its chunk that the change can take, nearest first.
typedef struct change_plan {
    wick_block_change *changes, *reversals; // `capacity` for each place
    uint32_t capacity;
    size_t place_count; // those whose chunks have too few such cells are left out
    uint32_t count;     // of the cells that a run changes at each place
} change_plan;

// The plan must be freed even after a failure.
bool change_plan_make(change_plan *plan, const terrain *land, change_kind kind, uint32_t capacity,
                      size_t wanted_places, mc_error *why);
void change_plan_free(change_plan *plan);

// Writes the blocks into the host's world, makes one notice of them, and ticks.
bool racer_change(racer *side, const wick_block_change *changes, uint32_t count, mc_error *why);

// The row for a lit race whose plan is `plan`. Its check compares the light after every change and
// after every reversal.
race_row change_row_for(const change_plan *plan, const char *label);

#endif
