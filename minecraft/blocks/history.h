// How earlier versions of the game named and lit their blocks.
//
// A block whose light has changed takes a qualifier, such as `before=1.18`, that selects its
// earlier light. It has the form of a property, so that rules and the rows of blocks files match it
// like any other, but the game has no such property and no name that is given out contains it.

#ifndef MC_BLOCKS_HISTORY_H
#define MC_BLOCKS_HISTORY_H

#include "minecraft/blocks/parsed_state.h"

// Numbers the ranges of data versions within which mc_upgrade gives the same results.
uint8_t mc_version_range(int32_t data_version);

// Converts a state of `data_version` to the names of the newest game, with a qualifier if its light
// has changed since. Words that the game never used again are replaced whatever the version, since
// converters and people go on writing them.
void mc_upgrade(mc_state *state, int32_t data_version);

// Converts a complete state of the newest game to the names of `data_version`.
void mc_downgrade(mc_state *state, int32_t data_version);

// Gives a downgraded state just the properties and values that its block had in `data_version`. A
// chunk needs no such fitting, as the game ignores the others.
void mc_fit_properties(mc_state *state, int32_t data_version);

// Whether a complete state of the newest game, which now blocks motion, did not in `data_version`.
bool mc_was_passable(const mc_state *state, int32_t data_version);

// False for a vanilla block, by today's name, that came after `data_version`.
bool mc_has_block(mc_text name, int32_t data_version);

// Removes the qualifier and returns its value, which is empty if there was none.
mc_text mc_remove_qualifier(mc_state *state);

#endif
