// Heightmaps of a chunk, from its blocks and the registry's flags.

#ifndef WICK_WORLD_HEIGHTMAP_H
#define WICK_WORLD_HEIGHTMAP_H

#include "section/canvas.h"
#include "world/dimension.h"
#include "world/registry.h"
#include "world/supplier.h"

enum { CHUNK_COLUMNS = 256 };

// Finds the cells whose state has any of these WICK_BLOCK_* flags.
wick_status select_flagged(const canvas *sheet, registry *states, uint32_t flags, plane *out,
                           wick_error *error);

// Fills the heights, as in WICK_EVENT_HEIGHTMAP, of each kind whose array is not NULL.
wick_status heightmaps_measure(const loan *lent, const dimension *extent, registry *states,
                               workbench *bench, int32_t *const heights[WICK_HEIGHTMAP_KINDS],
                               wick_error *error);

#endif
