// A schematic as a value, and its files: Sponge's, the game's structure files, and Litematica's.
//
// It knows states and biomes only as names, spelled as in the game of its data version.

#ifndef MC_SCHEMATIC_SCHEMATIC_H
#define MC_SCHEMATIC_SCHEMATIC_H

#include <wick/minecraft.h>

#include "minecraft/base/name_index.h"
#include "minecraft/entity/entity.h"

// In place of an index into a palette: the cell is left alone.
#define MC_VOID UINT32_MAX
// How a format with a block for every cell says so.
#define MC_STRUCTURE_VOID "minecraft:structure_void"

// Its positions count from the schematic's lowest corner, as do all below.
typedef struct mc_region {
    int32_t min[3], size[3];
    uint32_t *cells;           // x runs fastest, then z, then y. NULL if its blocks are `listed`
    size_t block_entities_end; // it has those from the end of the previous region's to this one
} mc_region;

// A block entity's compound has no position, and an entity's has no Pos.
typedef struct mc_placed_nbt {
    double at[3];
    size_t offset, length; // in `nbt`
} mc_placed_nbt;

// Its memory grows with what a file holds, never with a size that the file only states.
typedef struct mc_schematic {
    uint32_t format;      // WICK_SCHEMATIC_*
    int32_t data_version; // 0 if the file does not say
    int32_t size[3];
    int32_t corner[3];    // where it lay in its world, if the file says
    int32_t offset[3];    // of that corner from the origin
    mc_names palettes[2]; // by WICK_NAME_*; only names that some cell has
    mc_buffer regions;    // of mc_region. Where they overlap, the later one wins
    mc_buffer listed;     // of wick_cell
    uint32_t *biomes;     // NULL, or as the cells of a region of all `size`, with no voids
    bool has_flat_biomes; // then there is only one layer, which holds for every y
    mc_buffer block_entities, entities; // of mc_placed_nbt
    mc_buffer nbt;
    mc_arena arena;
    bool is_too_large; // reading failed at a limit, not at damage
} mc_schematic;

void mc_schematic_init(mc_schematic *schematic, const mc_allocator *allocator);
void mc_schematic_free(mc_schematic *schematic);

static inline size_t mc_volume(const int32_t size[3]) {
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

static inline mc_nbt_value mc_nbt_of(const mc_schematic *schematic, const mc_placed_nbt *placed) {
    return (mc_nbt_value){MC_NBT_COMPOUND, {schematic->nbt.bytes + placed->offset, placed->length}};
}

// These build one.

// Fails beyond WICK_MAX_SCHEMATIC_CELLS.
bool mc_schematic_set_size(mc_schematic *schematic, const int64_t size[3], mc_error *why);
// Returns room for as many indices, which lasts as long as the schematic, or NULL.
uint32_t *mc_schematic_cells(mc_schematic *schematic, size_t count, mc_error *why);
// Gives the index of a name in a palette, which for a structure void is MC_VOID.
bool mc_schematic_intern(mc_schematic *schematic, uint32_t kind, mc_text name, uint32_t *index,
                         mc_error *why);
// Add a region after its block entities.
bool mc_schematic_add_region(mc_schematic *schematic, mc_region region, mc_error *why);
// In these two, an `id` that is no string is sought among the members. A block entity that has none
// takes the one for its block, which is `index`.
bool mc_schematic_add_block_entity(mc_schematic *schematic, const int32_t at[3], uint32_t index,
                                   mc_nbt_value id, mc_nbt_value members, mc_error *why);
bool mc_schematic_add_entity(mc_schematic *schematic, const double at[3], mc_nbt_value id,
                             mc_nbt_value members, mc_error *why);

// Fills an empty schematic, and tells the formats apart by their contents.
bool mc_schematic_read(mc_schematic *schematic, mc_span nbt, mc_error *why);

// Writes the NBT of its format. It must have one region, with cells, of all its size. Sets
// `*losses` to the WICK_LOST_* that the format cannot hold. A lack of memory shows in `out`.
bool mc_schematic_write(const mc_schematic *schematic, const char *name, mc_buffer *out,
                        uint32_t *losses, mc_error *why);

#endif
