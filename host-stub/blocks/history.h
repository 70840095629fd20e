// How earlier versions of the game named and lit their blocks.
//
// A block whose light has changed takes a qualifier, such as `before=1.18`, that selects its
// earlier light. It has the form of a property, so that rules and the rows of blocks files match it
// like any other, but the game has no such property and no name that is given out contains it.

#ifndef HOST_BLOCKS_HISTORY_H
#define HOST_BLOCKS_HISTORY_H

#include "blocks/spelling.h"

// Data versions of one era mean the same state by the same words.
uint8_t history_era(int32_t data_version);

// Respells a state of `data_version` as the newest game would, with a qualifier if its light has
// changed since. Words that the game never used again are replaced whatever the version, since
// converters and people go on writing them.
void history_upgrade(spelling *state, int32_t data_version);

// Respells a complete state of today as the game of `data_version` did.
void history_downgrade(spelling *state, int32_t data_version);

// Returns its value, which is empty if there was none.
block_text history_remove_qualifier(spelling *state);

#endif
