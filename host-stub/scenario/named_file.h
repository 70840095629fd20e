// Finds a file that a scenario names.

#ifndef HOST_SCENARIO_NAMED_FILE_H
#define HOST_SCENARIO_NAMED_FILE_H

#include "scenario/scenario.h"

// Takes a path. A relative one is sought beside the scenario, and then in the working directory.
// Like every word of a scenario it is read without regard to case, so it must fit one file only.
bool take_file(const scenario *s, words *line, char path[PATH_MAX], problem *why);

#endif
