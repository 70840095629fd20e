// What relight has done to a world. It takes the same memory for a world of any size.

#ifndef HOST_COMMANDS_RELIGHT_OUTCOME_H
#define HOST_COMMANDS_RELIGHT_OUTCOME_H

#include <pthread.h>

#include "commands/saved/notes.h"

typedef enum relight_counter {
    RELIGHT_CHUNKS, // all that are selected: the sum of the next six
    RELIGHT_REWRITTEN,
    RELIGHT_ALREADY_RIGHT,
    RELIGHT_UNFINISHED,
    RELIGHT_OUTDATED,
    RELIGHT_DAMAGED,
    RELIGHT_NEAR_UNKNOWN,
    RELIGHT_UNMARKED, // of those that are rewritten or right: the game is left to mark them as lit
    RELIGHT_UNPOPULATED, // of the unfinished ones
    RELIGHT_REGIONS_WRITTEN,
    RELIGHT_REGIONS_RESUMED, // an earlier run had put them in the copy
    RELIGHT_WITH_SKY,        // finished chunks that are taken to have a sky
    RELIGHT_COUNTERS,
} relight_counter;

typedef struct relight_tally {
    uint64_t of[RELIGHT_COUNTERS];
} relight_tally;

typedef struct relight_outcome {
    pthread_mutex_t lock; // guards the rest while threads add to it
    relight_tally total;
    relight_tally *tallies; // by dimension
    ranking kept;           // of chunk_note: damaged, or near an unknown block
    ranking outdated;       // the first only
    bool out_of_memory;
    bool began;            // nothing stood in the way of writing
    bool copy_is_complete; // with --out
} relight_outcome;

// It must be closed even after a failure.
bool relight_outcome_open(relight_outcome *outcome, size_t dimension_count, mc_error *why);
void relight_outcome_close(relight_outcome *outcome);

// Threads: any, for these two.
void relight_outcome_add(relight_outcome *outcome, size_t dimension, const relight_tally *counts);
void relight_outcome_note(relight_outcome *outcome, ranking *list, const chunk_note *note);

#endif
