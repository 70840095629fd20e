// What the formats' readers and writers share.

#ifndef MC_SCHEMATIC_FIELDS_H
#define MC_SCHEMATIC_FIELDS_H

#include "minecraft/schematic/schematic.h"

// A file's palette. Its entries join the schematic's when a cell first uses them, so one that is
// left over is never a reason to refuse the file.
typedef struct mc_file_palette {
    mc_schematic *schematic;
    uint32_t kind;
    mc_buffer entries; // the caller frees it
} mc_file_palette;

mc_file_palette mc_file_palette_for(mc_schematic *schematic, uint32_t kind);
// From names and their indices, as Sponge has them, or from a list of the game's entries.
bool mc_read_named_palette(mc_file_palette *palette, mc_nbt_value compound, mc_error *why);
bool mc_read_listed_palette(mc_file_palette *palette, mc_nbt_value list, mc_error *why);
// Changes an index of the file's to that of the schematic.
bool mc_map_index(mc_file_palette *palette, uint64_t given, uint32_t *index, mc_error *why);

static inline const char *mc_plural_of(uint32_t kind) {
    return kind == WICK_NAME_STATE ? "blocks" : "biomes";
}

// Gives 0 unless the compound has a plausible one under this name.
int32_t mc_read_data_version(mc_nbt_value compound, const char *name);

// `what` is for the message.
bool mc_read_triple(mc_nbt_value value, const char *what, int64_t numbers[3], mc_error *why);
// The same for a place in a world, or a distance.
bool mc_read_place(mc_nbt_value value, const char *what, int32_t place[3], mc_error *why);
bool mc_read_entity_position(mc_nbt_value list, double at[3], mc_error *why);
// A list that is absent is empty.
bool mc_read_list(mc_nbt_value list, const char *what, mc_nbt_list *items, mc_error *why);

// Adds a block entity at `given` from the region's lowest corner. Some tools leave one outside
// their blocks, where it is left out.
bool mc_add_block_entity_in(mc_schematic *schematic, const mc_region *region,
                            const int64_t given[3], mc_nbt_value id, mc_nbt_value members,
                            mc_error *why);

// For writers.

static inline const uint32_t *mc_only_cells(const mc_schematic *schematic) {
    return ((const mc_region *)schematic->regions.bytes)->cells;
}

static inline const mc_placed_nbt *mc_placed_items(const mc_buffer *list, size_t *count) {
    *count = list->size / sizeof(mc_placed_nbt);
    return (const mc_placed_nbt *)list->bytes;
}

static inline void mc_cell_of_placed(const mc_placed_nbt *placed, int32_t cell[3]) {
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = (int32_t)placed->at[axis];
}

bool mc_has_voids(const mc_schematic *schematic);

#endif
