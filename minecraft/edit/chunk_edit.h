// A change to one saved chunk. terrain.h and side_chunks.h make it in the chunk's NBT.

#ifndef MC_EDIT_CHUNK_EDIT_H
#define MC_EDIT_CHUNK_EDIT_H

#include "minecraft/blocks/block_table.h"
#include "minecraft/chunk/chunk.h"
#include "minecraft/entity/entity.h"

// In place of a state or a biome.
#define MC_KEPT UINT32_MAX

// The elements of a list of compounds.
typedef struct mc_compounds {
    mc_buffer bytes;
    size_t count;
} mc_compounds;

typedef struct mc_chunk_edit {
    mc_blocks *blocks;
    const mc_chunk *chunk; // as it is before, with its NBT
    mc_height height;      // of the arrays. It is not empty, and lies within the chunk's
    // By y, then z, then x. A cell that is set loses its block entity.
    uint32_t *states, *biomes;
    mc_compounds block_entities, entities; // to add, with their positions
    const mc_uuid *removed;                // entities to remove, by mc_uuid_compare
    size_t removed_count;

    // mc_edit_terrain finds which cells get another state.
    bool *is_changed;
    uint64_t changed_count;
} mc_chunk_edit;

// The sections from `low` to `high` that `world` has, or else its nearest one.
mc_height mc_height_within(int32_t low, int32_t high, mc_height world);

// Starts one that changes nothing. It must be freed even after a failure.
bool mc_chunk_edit_init(mc_chunk_edit *edit, mc_blocks *blocks, const mc_chunk *chunk,
                        mc_height height, mc_error *why);
void mc_chunk_edit_free(mc_chunk_edit *edit);

// Takes a position in the world, of which the game too uses only the lowest bits of x and z.
// Returns false outside the arrays.
bool mc_edit_index(const mc_chunk_edit *edit, const int64_t at[3], size_t *index);
bool mc_edit_changes(const mc_chunk_edit *edit, const int64_t at[3]);
bool mc_edit_changes_section(const mc_chunk_edit *edit, int32_t section_y);

// Writes a list with the compounds of `old` that `keeps` takes, and then any that are `added`. One
// to which nothing happens is copied.
typedef bool mc_list_filter(const mc_chunk_edit *edit, mc_nbt_value item);
void mc_put_filtered(mc_buffer *out, const char *name, mc_nbt_value old, const mc_chunk_edit *edit,
                     mc_list_filter *keeps, const mc_compounds *added);

#endif
