// Tells from the path of a folder of regions which dimension of which world it is.

#ifndef HOST_ANVIL_LAYOUT_H
#define HOST_ANVIL_LAYOUT_H

#include "anvil/dimension.h"

// Bukkit keeps the Nether and the End of `world` in `world_nether` and `world_the_end`.
typedef struct anvil_sibling {
    const char *suffix, *dimension;
} anvil_sibling;

#define ANVIL_SIBLINGS 2
extern const anvil_sibling anvil_siblings[ANVIL_SIBLINGS];

// Whether that folder lies beside the world, with its dimension in it.
bool layout_has_sibling(const char *world, const anvil_sibling *sibling);

// DIM-1, DIM1, or a mod's DIM and number.
bool layout_is_numbered_dimension(const char *name);

// Whether a folder of this name holds regions or dimensions for the world that it lies in.
bool layout_is_part_of_world(const char *name);

// Sets `name` and `world_folder` from `folder`.
void layout_identify(anvil_dimension *dimension);

// The reverse: where a world keeps the regions of a dimension. The game's own three have a folder
// under `dimensions` only if the world `is_namespaced`, as from 26.1. The name must be a plain one.
bool layout_place(const char *world, const char *name, bool is_namespaced, char folder[PATH_MAX],
                  mc_error *why);

#endif
