// Reads the parts of a saved chunk that decoding leaves in its NBT, which the chunk must have kept.

#ifndef MC_EDIT_PARTS_H
#define MC_EDIT_PARTS_H

#include "minecraft/edit/chunk_edit.h"

// The compound that holds its sections.
mc_nbt_value mc_body_of(const mc_chunk *chunk);

static inline const char *mc_block_entities_tag(const mc_chunk *chunk) {
    return chunk->in_level ? "TileEntities" : "block_entities";
}

// From 1.17 they are in a chunk of their own, in the folder `entities`.
bool mc_holds_entities(const mc_chunk *chunk);

// Fills WICK_SECTION_BIOMES for each section of `height`, with MC_KEPT where the chunk names none.
// A cube of 1.14, where each column had a biome, gets that of one near its middle.
bool mc_read_biomes(mc_blocks *blocks, const mc_chunk *chunk, mc_height height, uint32_t *biomes,
                    mc_error *why);

// Before 1.18 they are numbers in one array of `size` bytes. Gives the place there of a cube, which
// counts from the bottom of `height`, or in 1.14 of its first column. False if it has none.
bool mc_place_of_biome(const mc_chunk *chunk, size_t size, mc_height height, size_t cube,
                       size_t *place);
bool mc_has_column_biomes(const mc_chunk *chunk);

// The compounds of the sections, by y less MC_LOWEST_SECTION. One that is not stored is absent.
void mc_list_sections(const mc_chunk *chunk, mc_nbt_value sections[MC_MAX_SECTIONS]);

#endif
