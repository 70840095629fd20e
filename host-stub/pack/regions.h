// Writes a whole store as the files of a world.

#ifndef HOST_PACK_REGIONS_H
#define HOST_PACK_REGIONS_H

#include <limits.h>

#include "pack/convert/export.h"
#include "pack/convert/sidecar.h"
#include "pack/file.h"

typedef enum unpacked_settings {
    SETTINGS_NOWHERE,  // neither the pack nor the world has any
    SETTINGS_OF_WORLD, // the world has its own, and keeps them
    SETTINGS_OF_PACK,
} unpacked_settings;

typedef struct unpacked_world {
    char folder[PATH_MAX];            // of the regions
    uint64_t chunks[EXPORT_KINDS];    // by export_kind
    uint64_t sidecars[SIDECAR_KINDS]; // the chunks that have each
    uint64_t regions;
    unpacked_settings settings;
    anvil_height height;
    bool has_sky;
} unpacked_world;

// The folder beside that of the chunks. Returns false if they do not lie in a world's `region`.
bool sidecar_folder(const char *regions, sidecar_kind kind, char folder[PATH_MAX]);

// Writes the pack at `path` into the folder that its dimension has in `world`, with chunks in one
// of the game's compressions, and its sidecars beside them. It refuses a folder that has anything
// in it and a world that the game has open, and after a failure removes what it wrote.
bool pack_to_regions(store_ref *scratch, block_table *blocks, const char *path, const char *world,
                     unsigned compression, unpacked_world *result, problem *why);

// Removes what was written, and the folders up to `world` that this leaves empty.
void unpacked_world_remove(const unpacked_world *made, const char *world);

#endif
