// Lights every interior chunk of a world and notes how the saved light differs.

#ifndef HOST_COMMANDS_VERIFY_CHECK_H
#define HOST_COMMANDS_VERIFY_CHECK_H

#include "commands/verify/findings.h"
#include "session/session.h"

// Checks `found->world`, whose skies must be known, with an engine whose registry is that of
// `blocks`. Names each damaged chunk on standard error as it meets it.
bool verify_world(const session *wick, block_table *blocks, unsigned threads, findings *found,
                  problem *why);

#endif
