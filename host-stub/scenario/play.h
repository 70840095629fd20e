// Plays a scenario file (docs/scenarios.md) on an engine of its own.

#ifndef HOST_SCENARIO_PLAY_H
#define HOST_SCENARIO_PLAY_H

#include "blocks/table.h"
#include "cli/options.h"

typedef struct scenario_outcome {
    int status;       // an exit status
    size_t expects;   // that were met
    size_t line;      // at which it failed, or 0 if no line is to blame
    mc_error failure; // names the file and the line
} scenario_outcome;

// Stops at the first failure.
scenario_outcome scenario_play(const char *path, mc_blocks *blocks, const common_options *common);

#endif
