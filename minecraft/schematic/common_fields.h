// What the readers of the two formats share.

#ifndef MC_SCHEMATIC_COMMON_FIELDS_H
#define MC_SCHEMATIC_COMMON_FIELDS_H

#include "minecraft/schematic/schematic.h"

bool mc_read_sponge(mc_nbt_value root, mc_blocks *blocks, mc_schematic *parsed, mc_error *why);
bool mc_read_structure(mc_nbt_value root, mc_blocks *blocks, mc_schematic *parsed, mc_error *why);

// `size` is along x, y and z.
bool mc_schematic_set_size(mc_schematic *parsed, const int64_t size[3], mc_error *why);

// Files from before the tag existed are of 1.13.
int32_t mc_schematic_version(mc_nbt_value root);

// Three integers, as a list or an array.
bool mc_read_triple(mc_nbt_value value, const char *name, int64_t numbers[3], mc_error *why);
// Whether a position lies within the schematic, and if so what it is in 32 bits.
bool mc_schematic_holds(const mc_schematic *parsed, const int64_t given[3], int32_t at[3]);

// `id` is a string and `members` a compound, and either may be absent.
bool mc_schematic_add_entity(mc_schematic *parsed, const int32_t at[3], mc_nbt_value id,
                             mc_nbt_value members, mc_error *why);

#endif
