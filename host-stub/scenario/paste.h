// Puts a schematic into an edit buffer.

#ifndef HOST_SCENARIO_PASTE_H
#define HOST_SCENARIO_PASTE_H

#include "schematic/file.h"
#include "world/live.h"

// Sets all of it or nothing, with its lowest corner at `corner`. `flags` are WICK_WITHOUT_*. The
// world's edits must be bound.
bool schematic_place(const mc_schematic *plan, live_world *live, wick_handle target,
                     wick_block_pos corner, uint32_t flags, mc_error *why);

#endif
