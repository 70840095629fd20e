// The game's data versions at which the saved form or the light changed.

#ifndef MC_CHUNK_VERSIONS_H
#define MC_CHUNK_VERSIONS_H

#include <stdint.h>

#include "minecraft/base/error.h"

#define VERSION_UNSTATED 0           // before 1.9, chunks had none
#define VERSION_OLDEST_READ 1952     // 1.14
#define VERSION_EXTERNAL_CHUNKS 2225 // 1.15: a large chunk may lie in a .mcc file
#define VERSION_PADDED_WORDS 2529    // 1.16: indices no longer straddle words
#define VERSION_CUSTOM_HEIGHT 2685   // 1.17: a world need not run from 0 to 255
#define VERSION_ALL_SECTIONS 2844    // 1.18: empty sections are stored too
#define VERSION_END_SKY 4537         // 1.21.9: the End has sky light

// Names the game that saved a chunk before VERSION_OLDEST_READ, and what to do about it.
void version_explain_outdated(int32_t data_version, problem *why);

#endif
