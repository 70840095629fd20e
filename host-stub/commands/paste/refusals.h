// Gathers the things of one kind that stand in a command's way, so that one message names them.

#ifndef HOST_COMMANDS_PASTE_REFUSALS_H
#define HOST_COMMANDS_PASTE_REFUSALS_H

#include "minecraft/base/name_index.h"

// Empty when zeroed. Free its arena.
typedef struct refusals {
    mc_arena arena;
    mc_names names;
    bool has_any; // even if there was no memory for its name
} refusals;

// A repeat is ignored.
void refusals_add(refusals *list, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Passes if there are none. Otherwise it says `heading`, as many of them as fit, and `advice`.
bool refusals_check(const refusals *list, const char *heading, const char *advice, mc_error *why);

#endif
