// Writes a whole store as the region files of a world.

#ifndef HOST_PACK_REGIONS_H
#define HOST_PACK_REGIONS_H

#include <limits.h>

#include "pack/bridge.h"

typedef struct unpacked_world {
    char folder[PATH_MAX];               // of the regions
    uint64_t chunks[EXPORT_CHANGED + 1]; // by export_kind
    uint64_t regions;
    anvil_height height;
    bool has_sky;
} unpacked_world;

// Writes the pack at `path` into the folder that its dimension has in `world`, with chunks in one
// of the game's compressions. It refuses a folder that has anything in it, and after a failure
// removes the regions that it wrote.
bool pack_to_regions(store_ref *scratch, block_table *blocks, const char *path, const char *world,
                     unsigned compression, unpacked_world *result, problem *why);

// Removes the regions, and the folders up to `world` that this leaves empty.
void unpacked_world_remove(const unpacked_world *made, const char *world);

#endif
