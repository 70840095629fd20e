// Changes a pack's level and nothing else.

#ifndef HOST_COMMANDS_PACK_REPACK_H
#define HOST_COMMANDS_PACK_REPACK_H

#include "commands/saved/workspace.h"

// Returns the exit status.
int repack(const world_options *options, const char *out, uint32_t level);

#endif
