// Finds the dimensions of a saved world, in every layout of the game and of Bukkit.

#ifndef HOST_ANVIL_WORLD_H
#define HOST_ANVIL_WORLD_H

#include "anvil/layout.h"
#include "support/scratch.h"

typedef struct anvil_world {
    char path[PATH_MAX]; // as given, but with a last part to which a sibling's suffix can be added
    // At least one: the Overworld, the Nether and the End, then the rest by name.
    anvil_dimension *dimensions;
    size_t dimension_count;
    // Where a world was extracted from a zip archive. `path` then lies in there.
    scratch_folder extracted;
} anvil_world;

// `path` is a world, one of its dimensions, a folder of region files, or a zip archive that holds
// one of these. It must outlive the world. `only` may name the
// dimension to find, with `minecraft:` and `the_` optional. Finding none is a failure, after which
// there is nothing to free.
bool anvil_find_world(anvil_world *world, const char *path, const char *only, mc_error *why);

// Forgets every dimension but the first.
void anvil_world_keep_first(anvil_world *world);

void anvil_world_free(anvil_world *world);

#endif
