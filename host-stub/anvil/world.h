// Finds the dimensions of a saved world, in every layout of the game and of Bukkit.

#ifndef HOST_ANVIL_WORLD_H
#define HOST_ANVIL_WORLD_H

#include "anvil/dimension.h"

typedef struct anvil_world {
    // At least one: the Overworld, the Nether and the End, then the rest by name.
    anvil_dimension *dimensions;
    size_t dimension_count;
} anvil_world;

// `path` is a world, one of its dimensions, or a folder of region files. `only` may name the
// dimension to find, with `minecraft:` and `the_` optional. Finding none is a failure, after which
// there is nothing to free.
bool anvil_find_world(anvil_world *world, const char *path, const char *only, problem *why);

void anvil_world_free(anvil_world *world);

#endif
