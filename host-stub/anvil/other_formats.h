// Names the formats of worlds that Wick does not read. Each call fails if it finds one.

#ifndef HOST_ANVIL_OTHER_FORMATS_H
#define HOST_ANVIL_OTHER_FORMATS_H

#include "minecraft/base/error.h"

// For an entry of a folder of regions, whose terrain would otherwise go unnoticed.
bool refuse_other_region(const char *folder, const char *name, mc_error *why);

// For a file or folder that was named as a world, and has no Anvil regions.
bool refuse_other_world(const char *path, mc_error *why);

#endif
