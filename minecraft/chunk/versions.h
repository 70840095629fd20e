// The game's data versions at which the saved form or the light changed.

#ifndef MC_CHUNK_VERSIONS_H
#define MC_CHUNK_VERSIONS_H

#include <stdint.h>

#include "minecraft/base/error.h"

#define MC_VERSION_UNSTATED 0           // before 1.9, chunks had none
#define MC_VERSION_OLDEST_READ 1952     // 1.14
#define MC_VERSION_BIOME_CUBES 2203     // 1.15: a biome for each cube, not each column
#define MC_VERSION_EXTERNAL_CHUNKS 2225 // 1.15: a large chunk may lie in a .mcc file
#define MC_VERSION_PADDED_WORDS 2529    // 1.16: indices no longer straddle words
#define MC_VERSION_CUSTOM_HEIGHT 2685   // 1.17: a world need not run from 0 to 255
#define MC_VERSION_ALL_SECTIONS 2844    // 1.18: empty sections are stored too
#define MC_VERSION_END_SKY 4537         // 1.21.9: the End has sky light

// Names the game that saved a chunk before MC_VERSION_OLDEST_READ, and what to do about it.
void mc_explain_outdated(int32_t data_version, mc_error *why);

#endif
