// Writes small schematics and structure files, as plain NBT. The caller frees them.

#ifndef TESTS_EDIT_SCHEMATIC_RECIPE_H
#define TESTS_EDIT_SCHEMATIC_RECIPE_H

#include "minecraft/nbt/writer.h"

// A Sponge schematic of 2 by 1 by 2. Zeroed fields are sound.
typedef struct sponge_recipe {
    int version;
    int width;
    const char *data;
    int stone_index;
    int chest_x;
} sponge_recipe;

mc_buffer make_sponge(sponge_recipe r);

// One stair with a payload, at 0, 0, 1.
mc_buffer make_structure(int side, int state, bool several_palettes);

// Two regions that overlap at -1, 0, 0, of which the first runs backwards. It has a chest with no
// id, and a painting.
mc_buffer make_litematica(void);

#endif
