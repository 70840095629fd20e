// Brings the heightmaps of an edited chunk up to date.

#ifndef MC_EDIT_HEIGHTMAPS_H
#define MC_EDIT_HEIGHTMAPS_H

#include "minecraft/edit/chunk_edit.h"

// Writes the whole tag, with new heights for the columns that change. It leaves out a heightmap
// that a block of a mod may decide, or that is not of the chunk's height: the game then computes
// it.
void mc_put_heightmaps(mc_buffer *out, mc_nbt_value old, const mc_chunk_edit *edit);

#endif
