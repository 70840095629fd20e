// Writes the blocks and biomes of an edited chunk.

#ifndef MC_EDIT_SECTIONS_H
#define MC_EDIT_SECTIONS_H

#include "minecraft/edit/parts.h"

// Fills the edit's `is_changed`, and makes its `biomes` keep each cube that would not change.
// `old_biomes` are as mc_read_biomes gives them, or NULL if the edit sets none.
void mc_find_changes(mc_chunk_edit *edit, const uint32_t *old_biomes);

// Both write a whole tag. The second is for the array of before 1.18.
bool mc_put_sections(mc_buffer *out, const char *name, const mc_chunk_edit *edit,
                     const uint32_t *old_biomes, mc_error *why);
void mc_put_numbered_biomes(mc_buffer *out, mc_member old, const mc_chunk_edit *edit);

#endif
