// Finds a file that a scenario names.

#ifndef HOST_SCENARIO_NAMED_FILE_H
#define HOST_SCENARIO_NAMED_FILE_H

#include "scenario/scenario.h"

// Takes a path as it was written, case included. A relative one is sought beside the scenario, and
// then in the working directory.
bool take_file(const scenario *s, words *line, char path[PATH_MAX], mc_error *why);

// Takes the path of a file to write. A relative one is in the working directory.
bool take_new_file(const scenario *s, words *line, char path[PATH_MAX], mc_error *why);

#endif
