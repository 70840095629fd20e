// The NBT of the test schematics.

#include "edit/schematic_recipe.h"

static void put_palette(buffer *out, const char *name, const char *first, const char *second,
                        int second_index) {
    nbt_put_tag(out, NBT_COMPOUND, name);
    nbt_put_integer(out, NBT_INT, first, 1);
    nbt_put_integer(out, NBT_INT, second, second_index);
    nbt_put_end(out);
}

static void put_data(buffer *out, const char *name, const char *data) {
    nbt_put_array(out, NBT_BYTE_ARRAY, name, strlen(data));
    buffer_append(out, data, strlen(data));
}

static void put_chest(buffer *out, const sponge_recipe *r) {
    nbt_put_list(out, r->version == 1 ? "TileEntities" : "BlockEntities", NBT_COMPOUND, 1);
    nbt_put_array(out, NBT_INT_ARRAY, "Pos", 3);
    for (int axis = 0; axis < 3; axis++)
        nbt_put_number(out, (uint64_t)(axis == 0 ? r->chest_x : axis - 1), 4);
    nbt_put_string(out, "Id", "chest");
    if (r->version == 3)
        nbt_put_tag(out, NBT_COMPOUND, "Data");
    nbt_put_integer(out, NBT_INT, "x", 99);
    nbt_put_integer(out, NBT_BYTE, "n", 7);
    if (r->version == 3)
        nbt_put_end(out);
    nbt_put_end(out);
}

buffer make_sponge(sponge_recipe r) {
    buffer out = {0};
    const bool nested = r.version == 3;
    nbt_put_tag(&out, NBT_COMPOUND, nested ? "" : "Schematic");
    if (nested)
        nbt_put_tag(&out, NBT_COMPOUND, "Schematic");
    if (r.version != 1)
        nbt_put_integer(&out, NBT_INT, "Version", r.version);
    nbt_put_integer(&out, NBT_SHORT, "Width", r.width ? r.width : 2);
    nbt_put_integer(&out, NBT_SHORT, "Height", 1);
    nbt_put_integer(&out, NBT_SHORT, "Length", 2);
    if (nested)
        nbt_put_tag(&out, NBT_COMPOUND, "Blocks");
    put_palette(&out, "Palette", "minecraft:grass_path", "minecraft:stone",
                r.stone_index ? r.stone_index : 300);
    put_data(&out, nested ? "Data" : "BlockData", r.data ? r.data : "\1\xAC\2\1\1");
    put_chest(&out, &r);
    if (nested) {
        nbt_put_end(&out);
        nbt_put_tag(&out, NBT_COMPOUND, "Biomes");
    }
    if (r.version > 1) {
        put_palette(&out, nested ? "Palette" : "BiomePalette", "plains", "minecraft:desert", 2);
        put_data(&out, nested ? "Data" : "BiomeData", "\1\1\1\2");
    }
    for (int i = 0; i < (nested ? 3 : 1); i++)
        nbt_put_end(&out);
    return out;
}

static void put_triple(buffer *out, const char *name, int x, int y, int z) {
    nbt_put_list(out, name, NBT_INT, 3);
    nbt_put_number(out, (uint64_t)x, 4);
    nbt_put_number(out, (uint64_t)y, 4);
    nbt_put_number(out, (uint64_t)z, 4);
}

buffer make_structure(int side, int state, bool several_palettes) {
    buffer out = {0};
    nbt_put_tag(&out, NBT_COMPOUND, "");
    put_triple(&out, "size", side, side, side);
    nbt_put_list(&out, several_palettes ? "palettes" : "palette",
                 several_palettes ? NBT_LIST : NBT_COMPOUND, 1);
    if (several_palettes)
        buffer_append(&out, (uint8_t[]){NBT_COMPOUND, 0, 0, 0, 1}, 5);
    nbt_put_string(&out, "Name", "minecraft:oak_stairs");
    nbt_put_tag(&out, NBT_COMPOUND, "Properties");
    nbt_put_string(&out, "facing", "east");
    nbt_put_end(&out);
    nbt_put_end(&out);
    nbt_put_list(&out, "blocks", NBT_COMPOUND, 1);
    put_triple(&out, "pos", 0, 0, 1);
    nbt_put_integer(&out, NBT_INT, "state", state);
    nbt_put_tag(&out, NBT_COMPOUND, "nbt");
    nbt_put_integer(&out, NBT_BYTE, "n", 7);
    nbt_put_string(&out, "id", "chest");
    for (int i = 0; i < 3; i++)
        nbt_put_end(&out);
    return out;
}
