// What the command line calls each WICK_PACK_* level.

#ifndef HOST_COMMANDS_PACK_LEVELS_H
#define HOST_COMMANDS_PACK_LEVELS_H

#include <wick/store.h>

static const char *const level_names[] = {
    [WICK_PACK_DEFAULT] = "default", [WICK_PACK_FAST] = "fast", [WICK_PACK_SMALL] = "small"};

#endif
