// Edits what a world keeps of a chunk outside its terrain: in the folders `entities` and `poi`.

#ifndef MC_EDIT_SIDE_CHUNKS_H
#define MC_EDIT_SIDE_CHUNKS_H

#include "minecraft/edit/chunk_edit.h"

// Both take the old root and add a whole document to `out`.

// The root may be absent.
void mc_edit_entity_chunk(mc_buffer *out, mc_nbt_value root, const mc_chunk_edit *edit);

// After mc_edit_terrain. Forgets the points of interest, such as beds and portals, whose blocks
// change, and marks their sections so that the game looks for new ones.
void mc_edit_poi_chunk(mc_buffer *out, mc_nbt_value root, const mc_chunk_edit *edit);

// For a list of entities.
mc_list_filter mc_keeps_entity;

#endif
