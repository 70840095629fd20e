// Finds the verb that a line asks for.

#ifndef HOST_SCENARIO_FORMS_H
#define HOST_SCENARIO_FORMS_H

#include "scenario/scenario.h"

// Returns the verb and takes its keywords out of `line`, or NULL with the forms that come nearest.
const verb *find_verb(words *line, mc_error *why);

#endif
