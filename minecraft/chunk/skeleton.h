// A chunk's skeleton is its NBT without its contents: the blocks, biomes, light, heightmaps and
// block entities, which a store holds as such. The rest waits there until the chunk is written
// again.

#ifndef MC_CHUNK_SKELETON_H
#define MC_CHUNK_SKELETON_H

#include "minecraft/chunk/chunk.h"
#include "minecraft/nbt/members.h"

// The compound that has a chunk's status and sections: Level before 1.18, and else the root.
mc_nbt_value mc_chunk_body(mc_nbt_value root);
// Whether its status is `full`.
bool mc_chunk_is_full(mc_nbt_value root);

// The tags of the body, and of a section, that are encoded afresh from the contents or outdated by
// them. Starlight's version vouches for the states of the sections, which are not kept. DataVersion
// is written once, in the root, as a second one might give the contents another meaning.
#define MC_BODY_CONTENTS                                                                           \
    "sections Sections block_entities TileEntities Heightmaps isLightOn starlight.light_version "  \
    "DataVersion"
#define MC_SECTION_CONTENTS                                                                        \
    "Y block_states biomes Palette BlockStates BlockLight SkyLight starlight.skylight_state "      \
    "starlight.blocklight_state"

bool mc_is_content_of_body(mc_span name);

// Sorts a list of sections by y less MC_LOWEST_SECTION. One that is not in the list is absent.
void mc_index_sections(mc_nbt_value list, mc_nbt_value sections[MC_MAX_SECTIONS]);

// Copies the root's tags but for Level, and then begins that.
void mc_begin_level(mc_nbt_value root, mc_buffer *out);

#endif
