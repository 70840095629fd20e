// The NBT of the test schematics.

#include "edit/schematic_recipe.h"

static void put_palette(buffer *out, const char *name, const char *first, const char *second,
                        int second_index) {
    put_tag(out, NBT_COMPOUND, name);
    put_integer(out, NBT_INT, first, 1);
    put_integer(out, NBT_INT, second, second_index);
    put_end(out);
}

static void put_data(buffer *out, const char *name, const char *data) {
    put_array(out, NBT_BYTE_ARRAY, name, strlen(data));
    put_bytes(out, data, strlen(data));
}

static void put_chest(buffer *out, const sponge_recipe *r) {
    put_list(out, r->version == 1 ? "TileEntities" : "BlockEntities", NBT_COMPOUND, 1);
    put_array(out, NBT_INT_ARRAY, "Pos", 3);
    for (int axis = 0; axis < 3; axis++)
        put_number(out, (uint64_t)(axis == 0 ? r->chest_x : axis - 1), 4);
    put_string(out, "Id", "chest");
    if (r->version == 3)
        put_tag(out, NBT_COMPOUND, "Data");
    put_integer(out, NBT_INT, "x", 99);
    put_integer(out, NBT_BYTE, "n", 7);
    if (r->version == 3)
        put_end(out);
    put_end(out);
}

buffer make_sponge(sponge_recipe r) {
    buffer out = {0};
    const bool nested = r.version == 3;
    put_tag(&out, NBT_COMPOUND, nested ? "" : "Schematic");
    if (nested)
        put_tag(&out, NBT_COMPOUND, "Schematic");
    if (r.version != 1)
        put_integer(&out, NBT_INT, "Version", r.version);
    put_integer(&out, NBT_SHORT, "Width", r.width ? r.width : 2);
    put_integer(&out, NBT_SHORT, "Height", 1);
    put_integer(&out, NBT_SHORT, "Length", 2);
    if (nested)
        put_tag(&out, NBT_COMPOUND, "Blocks");
    put_palette(&out, "Palette", "minecraft:grass_path", "minecraft:stone",
                r.stone_index ? r.stone_index : 300);
    put_data(&out, nested ? "Data" : "BlockData", r.data ? r.data : "\1\xAC\2\1\1");
    put_chest(&out, &r);
    if (nested) {
        put_end(&out);
        put_tag(&out, NBT_COMPOUND, "Biomes");
    }
    if (r.version > 1) {
        put_palette(&out, nested ? "Palette" : "BiomePalette", "plains", "minecraft:desert", 2);
        put_data(&out, nested ? "Data" : "BiomeData", "\1\1\1\2");
    }
    for (int i = 0; i < (nested ? 3 : 1); i++)
        put_end(&out);
    return out;
}

static void put_triple(buffer *out, const char *name, int x, int y, int z) {
    put_list(out, name, NBT_INT, 3);
    put_number(out, (uint64_t)x, 4);
    put_number(out, (uint64_t)y, 4);
    put_number(out, (uint64_t)z, 4);
}

buffer make_structure(int side, int state, bool several_palettes) {
    buffer out = {0};
    put_tag(&out, NBT_COMPOUND, "");
    put_triple(&out, "size", side, side, side);
    put_list(&out, several_palettes ? "palettes" : "palette",
             several_palettes ? NBT_LIST : NBT_COMPOUND, 1);
    if (several_palettes)
        put_bytes(&out, (uint8_t[]){NBT_COMPOUND, 0, 0, 0, 1}, 5);
    put_string(&out, "Name", "minecraft:oak_stairs");
    put_tag(&out, NBT_COMPOUND, "Properties");
    put_string(&out, "facing", "east");
    put_end(&out);
    put_end(&out);
    put_list(&out, "blocks", NBT_COMPOUND, 1);
    put_triple(&out, "pos", 0, 0, 1);
    put_integer(&out, NBT_INT, "state", state);
    put_tag(&out, NBT_COMPOUND, "nbt");
    put_integer(&out, NBT_BYTE, "n", 7);
    put_string(&out, "id", "chest");
    for (int i = 0; i < 3; i++)
        put_end(&out);
    return out;
}
