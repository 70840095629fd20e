// A chunk's skeleton is its NBT without its contents: the blocks, biomes, light, heightmaps and
// block entities, which a store holds as such. The rest waits there until the chunk is written
// again.

#ifndef MC_CHUNK_SKELETON_H
#define MC_CHUNK_SKELETON_H

#include "minecraft/nbt/writer.h"

// The compound that has a chunk's status and sections: Level before 1.18, and else the root.
mc_nbt_value mc_chunk_body(mc_nbt_value root);
// Whether its status is `full`.
bool mc_chunk_is_full(mc_nbt_value root);

// Whether a tag of the body, or of a section, is encoded afresh from the contents or outdated by
// them.
bool mc_is_content_of_body(mc_span name);
bool mc_is_content_of_section(mc_span name);

// Copies the tags of a compound, but for those that are `left_out`, and not its end.
void mc_copy_tags(mc_nbt_value compound, bool (*left_out)(mc_span name), mc_buffer *out);

// Copies the root's tags but for Level, and then begins that.
void mc_begin_level(mc_nbt_value root, mc_buffer *out);

#endif
