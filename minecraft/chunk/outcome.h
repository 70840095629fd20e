// The result of reading a chunk, or of one step of that.

#ifndef MC_CHUNK_OUTCOME_H
#define MC_CHUNK_OUTCOME_H

#include "minecraft/base/error.h"

// The last three set the error.
typedef enum anvil_outcome {
    ANVIL_OK,
    ANVIL_ABSENT,
    ANVIL_UNFINISHED, // the game has not generated all of it
    ANVIL_OUTDATED,   // saved before 1.14
    ANVIL_DAMAGED,    // the bytes are at fault, and the rest of the world may be sound
    ANVIL_FAILED,     // the system refused memory or a file, so nothing is known of the bytes
} anvil_outcome;

#define anvil_damaged(why, ...) (problem_set(why, __VA_ARGS__), ANVIL_DAMAGED)

static inline anvil_outcome anvil_out_of_memory(problem *why) {
    mc_fail_memory(why, "out of memory");
    return ANVIL_FAILED;
}

#endif
