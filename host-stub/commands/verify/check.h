// Lights every lit chunk that has eight finished neighbours, and notes how the saved light differs.

#ifndef HOST_COMMANDS_VERIFY_CHECK_H
#define HOST_COMMANDS_VERIFY_CHECK_H

#include "commands/saved/workspace.h"
#include "commands/verify/findings.h"

// Names each damaged chunk on standard error as it meets it.
bool verify_world(const workspace *space, findings *found, mc_error *why);

#endif
