// Heightmaps of a chunk, from its blocks and the registry's flags.

#ifndef WICK_WORLD_HEIGHTMAP_H
#define WICK_WORLD_HEIGHTMAP_H

#include "section/unpacked.h"
#include "world/dimension.h"
#include "world/registry.h"
#include "world/supplier.h"

enum { CHUNK_COLUMNS = 256 };

// Finds the cells whose state has any of these WICK_BLOCK_* flags.
wick_status select_flagged(const unpacked_section *unpacked, registry *states, uint32_t flags,
                           bit_plane *out, wick_error *error);

// Fills the heights, as in WICK_EVENT_HEIGHTMAP, of each kind whose array is not NULL.
wick_status heightmaps_measure(const chunk_lease *lease, const dimension *extent, registry *states,
                               section_scratch *space, int32_t *const heights[WICK_HEIGHTMAP_KINDS],
                               wick_error *error);

#endif
