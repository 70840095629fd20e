// Relights a world: locks it, lights its regions on every thread, and writes those that change.

#ifndef HOST_COMMANDS_RELIGHT_REGIONS_H
#define HOST_COMMANDS_RELIGHT_REGIONS_H

#include "commands/relight/outcome.h"
#include "commands/saved/workspace.h"

typedef struct relight_target {
    const char *out; // the folder of a copy, or NULL to work in place
    bool dry_run;
    bool update_timestamps;
} relight_target;

bool relight_world(const workspace *space, const relight_target *target, relight_outcome *outcome,
                   mc_error *why);

#endif
