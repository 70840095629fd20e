// Tells from the path of a folder of regions which dimension of which world it is.

#ifndef HOST_ANVIL_LAYOUT_H
#define HOST_ANVIL_LAYOUT_H

#include "anvil/dimension.h"

// DIM-1, DIM1, or a mod's DIM and number.
bool layout_is_numbered_dimension(const char *name);

// Sets `name` and `world_folder` from `folder`.
void layout_identify(anvil_dimension *dimension);

// The reverse: where a world keeps the regions of a dimension. The game's own three have a folder
// under `dimensions` only if the world `is_namespaced`, as from 26.1. The name must be a plain one.
bool layout_place(const char *world, const char *name, bool is_namespaced, char folder[PATH_MAX],
                  problem *why);

#endif
