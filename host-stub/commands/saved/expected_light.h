// The light that a saved chunk should have: what its blocks give, and whatever of its saved light
// may have come from a neighbour that is missing or from a block that is unknown.

#ifndef HOST_COMMANDS_SAVED_EXPECTED_LIGHT_H
#define HOST_COMMANDS_SAVED_EXPECTED_LIGHT_H

#include "commands/saved/workspace.h"

// Whether nothing can be said of the middle chunk's light, as the user has not said what to assume
// for an unknown block within its reach.
bool expected_light_is_unknown(const workspace *space, const mc_neighbourhood *around);
// The name of one such block, or NULL.
const char *expected_light_unknown_block(const workspace *space, const mc_neighbourhood *around);

// As workspace_light_band, but gives the expected light. The traversal must keep the saved light.
bool expected_light_of_band(const workspace *space, const anvil_band *band,
                            const band_lighting *lighting, mc_error *why);

#endif
