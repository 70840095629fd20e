// What the readers of the two formats share.

#ifndef MC_SCHEMATIC_COMMON_FIELDS_H
#define MC_SCHEMATIC_COMMON_FIELDS_H

#include "minecraft/schematic/schematic.h"

bool read_sponge(nbt_value root, block_table *blocks, schematic *parsed, problem *why);
bool read_structure(nbt_value root, block_table *blocks, schematic *parsed, problem *why);

// `size` is along x, y and z.
bool set_size(schematic *parsed, const int64_t size[3], problem *why);

// Files from before the tag existed are of 1.13.
int32_t data_version_of(nbt_value root);

// Three integers, as a list or an array.
bool read_triple(nbt_value value, const char *name, int64_t numbers[3], problem *why);
// Whether a position lies within the schematic, and if so what it is in 32 bits.
bool position_within(const schematic *parsed, const int64_t given[3], int32_t at[3]);

// `id` is a string and `members` a compound, and either may be absent.
bool add_payload(schematic *parsed, const int32_t at[3], nbt_value id, nbt_value members,
                 problem *why);

#endif
