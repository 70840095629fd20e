// Reads one dimension of a saved world into a new store.

#ifndef HOST_COMMANDS_PACK_GATHER_H
#define HOST_COMMANDS_PACK_GATHER_H

#include "commands/saved/workspace.h"
#include "pack/convert/sidecar.h"

typedef struct gathered {
    uint64_t chunks, unfinished, outdated;
    uint64_t sidecars[SIDECAR_KINDS]; // the chunks that have each
    bool has_settings;
} gathered;

// Takes the workspace's first dimension, and sets the store's handle. Any damage is a failure.
bool gather_world(const workspace *space, store_ref *store, gathered *counts, problem *why);

#endif
