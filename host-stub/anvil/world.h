// Finds the dimensions of a saved world, in every layout of the game and of Bukkit.

#ifndef HOST_ANVIL_WORLD_H
#define HOST_ANVIL_WORLD_H

#include "anvil/dimension.h"

// Bukkit keeps the Nether and the End of `world` in `world_nether` and `world_the_end`.
typedef struct anvil_sibling {
    const char *suffix, *dimension;
} anvil_sibling;

#define ANVIL_SIBLINGS 2
extern const anvil_sibling anvil_siblings[ANVIL_SIBLINGS];

typedef struct anvil_world {
    char path[PATH_MAX]; // as given, but with a last part to which a sibling's suffix can be added
    // At least one: the Overworld, the Nether and the End, then the rest by name.
    anvil_dimension *dimensions;
    size_t dimension_count;
} anvil_world;

// `path` is a world, one of its dimensions, or a folder of region files. `only` may name the
// dimension to find, with `minecraft:` and `the_` optional. Finding none is a failure, after which
// there is nothing to free.
bool anvil_find_world(anvil_world *world, const char *path, const char *only, problem *why);

// Forgets every dimension but the first.
void anvil_world_keep_first(anvil_world *world);

void anvil_world_free(anvil_world *world);

#endif
