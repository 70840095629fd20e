// Makes an edit in a chunk's NBT, in that chunk's own version. What the edit does not touch keeps
// its bytes. That includes the light, for which see chunk/splice.h.

#ifndef MC_EDIT_TERRAIN_H
#define MC_EDIT_TERRAIN_H

#include "minecraft/edit/chunk_edit.h"

// Adds the new NBT to `out`. Heightmaps follow the blocks, and what was scheduled for a block goes
// with it. It has the edit's entities only if mc_holds_entities.
bool mc_edit_terrain(mc_buffer *out, mc_chunk_edit *edit, mc_error *why);

#endif
