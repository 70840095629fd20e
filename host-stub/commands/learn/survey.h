// Reads a world once, and gathers the evidence of every cell that holds an unknown state.

#ifndef HOST_COMMANDS_LEARN_SURVEY_H
#define HOST_COMMANDS_LEARN_SURVEY_H

#include "commands/learn/states.h"
#include "commands/saved/workspace.h"

typedef struct chunk_counts {
    uint64_t stored, lit, damaged;
} chunk_counts;

// Replaces the states' evidence. With `counts`, it also counts the chunks and warns of damage,
// which is wanted only once. `activity` labels the meter of progress.
bool survey_world(const workspace *space, world_states *states, const char *activity,
                  chunk_counts *counts, mc_error *why);

#endif
