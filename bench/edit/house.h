// The house that `edit-paste` tiles.

#ifndef BENCH_EDIT_HOUSE_H
#define BENCH_EDIT_HOUSE_H

#include "schematic/file.h"

// Reads the file that WICK_SCHEMATIC names, or else builds a cottage of 17 by 12 by 12. Every cell
// has a state. The caller frees it, even after a failure.
bool house_load(mc_blocks *blocks, mc_schematic *house, mc_error *why);

#endif
