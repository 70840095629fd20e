// Lets a command that reads saved worlds read a pack, as the region files that it unpacks to.

#ifndef HOST_COMMANDS_SAVED_PACK_SOURCE_H
#define HOST_COMMANDS_SAVED_PACK_SOURCE_H

#include "anvil/world.h"
#include "session/session.h"

typedef struct pack_source {
    session *wick;
    mc_blocks *blocks;
    const char *path;
    const char *dimension; // NULL for all
    bool is_whole;         // with entities and every other file, and not only the terrain
} pack_source;

// Unpacks into `folder`, which is empty and the caller's to remove, and finds the world there.
bool pack_source_open(const pack_source *source, const char *folder, anvil_world *world,
                      mc_error *why);

#endif
