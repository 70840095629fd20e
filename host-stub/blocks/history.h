// What earlier versions of the game called their blocks.

#ifndef HOST_BLOCKS_HISTORY_H
#define HOST_BLOCKS_HISTORY_H

#include "blocks/spelling.h"

// Data versions of one era mean the same state by the same words.
uint8_t history_era(int32_t data_version);

// Respells a state of `data_version` as the newest game would. Words that the game never used
// again are replaced whatever the version, since converters and people go on writing them.
void history_upgrade(spelling *state, int32_t data_version);

#endif
