// The files without which the game does not open a world: level.dat and, from 26.1, the .dat files
// in data/minecraft. A pack holds them as a compound of byte arrays, named by their paths.

#ifndef HOST_PACK_SETTINGS_H
#define HOST_PACK_SETTINGS_H

#include "anvil/nbt_output.h"

#define SETTINGS_LEVEL "level.dat"
#define SETTINGS_FOLDER "data/minecraft"

// Writes the compound's payload, or nothing if the world has no level.dat.
bool settings_gather(const char *world, nbt_output *files, problem *why);

// Whether the world has any of its own.
bool settings_exist(const char *world);

// Writes them into a world that has none. level.dat comes last, so the game opens no half a world.
bool settings_restore(nbt_value files, const char *world, problem *why);

#endif
