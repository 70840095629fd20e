// The biomes that chunks gave by number before 1.18, and what they have been called since.
// Names here have no namespace.

#ifndef MC_BLOCKS_BIOMES_H
#define MC_BLOCKS_BIOMES_H

#include <stdint.h>

#include "minecraft/base/text.h"

#define MC_NO_BIOME_NUMBER UINT32_MAX

// Its name in `data_version`, or NULL for a number that the game never used.
const char *mc_biome_name(uint32_t number, int32_t data_version);

// Takes a name of any version. Where 1.18 merged several biomes, today's name gives the main one.
uint32_t mc_biome_number(mc_text name);

// Whether a chunk of this version can hold the biome. From 1.18 that is any but the game's later
// ones, as data packs add their own.
bool mc_has_biome(mc_text name, int32_t data_version);

#endif
