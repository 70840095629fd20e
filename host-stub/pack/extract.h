// Writes a pack as the files of a world.

#ifndef HOST_PACK_EXTRACT_H
#define HOST_PACK_EXTRACT_H

#include "pack/extract_chunks.h"
#include "pack/omissions.h"

typedef struct extract_options {
    const char *path, *world;
    const char *dimension; // NULL for all; only with `only_terrain`
    bool is_scratch;       // it need not be small or durable
    bool only_terrain;     // as for extract_stored_chunks, and with no other files
    bool writes_siblings;  // Bukkit's folders, beside the world; or else nothing outside it
    bool allows_newer;     // chunks than level.dat
} extract_options;

typedef enum extracted_settings {
    SETTINGS_NOWHERE,  // neither the pack nor the world has a level.dat
    SETTINGS_OF_WORLD, // the world has its own, and keeps them
    SETTINGS_OF_PACK,
} extracted_settings;

typedef struct extracted_dimension {
    char name[256];
    char folder[PATH_MAX]; // of the regions
    mc_height height;      // not known if its store is empty
    bool has_sky;
    uint64_t chunks;
} extracted_dimension;

typedef struct extracted_world {
    mc_buffer dimensions; // of extracted_dimension
    extracted_chunks chunks;
    uint64_t regions, files;
    uint64_t replaced;       // verbatim chunks that a server has built in since
    bool has_moved_siblings; // into the world's own folder
    extracted_settings settings;
    mc_error level_fault; // why level.dat does not tell its version, or empty
    omissions left_out;
} extracted_world;

// Overwrites nothing, refuses a world that the game has open, and after a failure removes what it
// wrote. Free the result in any case.
bool extract_world(const store_ref *module, mc_blocks *blocks, const extract_options *options,
                   extracted_world *result, mc_error *why);

static inline const extracted_dimension *extracted_dimensions(const extracted_world *world,
                                                              size_t *count) {
    *count = world->dimensions.size / sizeof(extracted_dimension);
    return (const extracted_dimension *)world->dimensions.bytes;
}

void extracted_world_free(extracted_world *world);

#endif
