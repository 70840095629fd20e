// One dimension of a saved world: its folder of regions, and what is known of its sky and height.

#ifndef HOST_ANVIL_DIMENSION_H
#define HOST_ANVIL_DIMENSION_H

#include "anvil/region.h"
#include "blocks/table.h"
#include "minecraft/chunk/chunk.h"

#define ANVIL_OVERWORLD "minecraft:overworld"
#define ANVIL_NETHER "minecraft:the_nether"
#define ANVIL_END "minecraft:the_end"

typedef enum anvil_sky {
    ANVIL_SKY_UNKNOWN, // until anvil_infer_sky
    ANVIL_SKY_YES,
    ANVIL_SKY_NO,
    ANVIL_SKY_BY_VERSION, // the End
} anvil_sky;

// How the sky was decided.
typedef enum anvil_sky_source {
    ANVIL_SKY_FROM_NAME,
    ANVIL_SKY_FROM_SETTINGS,
    ANVIL_SKY_FROM_ARRAYS,
    ANVIL_SKY_ASSUMED, // no chunk had light to go by
    ANVIL_SKY_FROM_USER,
} anvil_sky_source;

typedef struct anvil_dimension {
    char name[256];              // such as ANVIL_NETHER, or a folder's name where there is no other
    char folder[PATH_MAX];       // holds the region files
    char world_folder[PATH_MAX]; // where level.dat and session.lock belong
    const char *origin;          // the pack or archive that `folder` came out of, or NULL
    size_t place; // where `folder` goes on from the world's path, as "/region" or "_nether/..."
    region_pos *regions; // at least one, by z and then x
    size_t region_count;
    anvil_sky sky;
    anvil_sky_source sky_source;
    mc_height declared_height;
    mc_error settings_fault; // why the world's settings could not be read, or empty
} anvil_dimension;

// Whether `wanted` is the first `length` bytes of a dimension's name, with `minecraft:` and `the_`
// optional.
bool anvil_name_matches(const char *name, size_t length, const char *wanted);

// Sets the sky and the declared height from the world's settings, or else from the name.
void anvil_read_settings(anvil_dimension *dimension);

// The dimension's place, as the user knows it.
static inline const char *anvil_dimension_place(const anvil_dimension *dimension) {
    return dimension->origin ? dimension->origin : dimension->folder;
}

// Makes a problem that names one of the dimension's files name it as the user knows it.
static inline void anvil_name_origin(const anvil_dimension *dimension, mc_error *why) {
    if (dimension->origin)
        mc_error_replace(why, dimension->world_folder, dimension->origin);
}

// Settles an unknown sky by whether the lit chunks store any sky light.
bool anvil_infer_sky(anvil_dimension *dimension, mc_blocks *blocks, mc_error *why);

// Whether a chunk of this version has sky light. The sky must not be unknown.
bool anvil_has_sky(const anvil_dimension *dimension, int32_t data_version);

// Gets each chunk that is stored, and each region whose header is damaged. `chunk` is NULL unless
// the outcome is MC_OK, and is then the visitor's to free. Returns false to stop the walk.
typedef bool anvil_visitor(void *context, mc_outcome outcome, mc_chunk *chunk, const mc_error *why);

// Reads one chunk after another on this thread. `keep` is MC_KEEP_*. Fails only if the system
// does; to be stopped is no failure.
bool anvil_walk(const anvil_dimension *dimension, mc_blocks *blocks, unsigned keep,
                anvil_visitor *visit, void *context, mc_error *why);

#endif
