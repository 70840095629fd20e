// Tells from the path of a folder of regions which dimension of which world it is.

#ifndef HOST_ANVIL_LAYOUT_H
#define HOST_ANVIL_LAYOUT_H

#include "anvil/dimension.h"

// DIM-1, DIM1, or a mod's DIM and number.
bool layout_is_numbered_dimension(const char *name);

// Sets `name` and `world_folder` from `folder`.
void layout_identify(anvil_dimension *dimension);

#endif
