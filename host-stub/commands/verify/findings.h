// What verify has found in a world. It takes the same memory for a world of any size, and is the
// same for any number of threads.

#ifndef HOST_COMMANDS_VERIFY_FINDINGS_H
#define HOST_COMMANDS_VERIFY_FINDINGS_H

#include <pthread.h>

#include "commands/saved/notes.h"
#include "commands/verify/compare.h"

typedef enum counter {
    COUNT_CHUNKS, // all that are stored: the sum of the next four
    COUNT_FINISHED,
    COUNT_UNFINISHED,
    COUNT_OUTDATED,
    COUNT_DAMAGED, // a region whose header is damaged counts as one
    COUNT_LIT,
    COUNT_INTERIOR,
    COUNT_EXACT,         // of the interior ones
    COUNT_BESIDE_UNLIT,  // lit, among finished neighbours of which some are not
    COUNT_NEAR_UNKNOWN,  // of the interior ones and those, the ones that are left unchecked
    COUNT_WRONG,         // likewise, the ones with wrong cells
    COUNT_MISSING_LIGHT, // unlit among finished neighbours
    COUNT_BLOCK_WRONG,   // cells
    COUNT_SKY_WRONG,
    COUNT_WITH_SKY,       // finished chunks that are taken to have a sky
    COUNT_WITH_SAVED_SKY, // lit chunks that were saved with sky light
    COUNT_WITH_UNKNOWN,   // finished chunks that hold an unknown block
    COUNTERS,
} counter;

typedef struct tally {
    uint64_t of[COUNTERS];
} tally;

typedef struct wrong_chunk {
    size_t dimension;
    chunk_difference difference;
} wrong_chunk;

typedef struct findings {
    const anvil_world *world;
    pthread_mutex_t lock; // guards the rest while threads add to it
    tally total;
    tally *tallies;   // by dimension
    ranking worst;    // of wrong_chunk, most wrong cells first
    ranking unlit;    // of chunk_note, by position: the first that miss their light
    ranking damaged;  // of chunk_note, by position
    ranking outdated; // likewise, the first only
    bool out_of_memory;
} findings;

bool findings_open(findings *found, const anvil_world *world, size_t worst_limit, mc_error *why);
void findings_close(findings *found);

// The End has a sky only if some chunk of it is recent enough.
bool findings_has_sky(const findings *found, size_t dimension);

// Threads: any number at once.
void findings_add_tally(findings *found, size_t dimension, const tally *counts);
void findings_add_wrong(findings *found, const wrong_chunk *chunk);
void findings_add_unlit(findings *found, chunk_place place);
void findings_add_unread(findings *found, mc_outcome outcome, const chunk_note *chunk);

#endif
