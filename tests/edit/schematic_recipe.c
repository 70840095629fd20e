// The NBT of the test schematics.

#include "edit/schematic_recipe.h"

#include "anvil/snbt.h"

static void put_palette(mc_buffer *out, const char *name, const char *first, const char *second,
                        int second_index) {
    mc_put_tag(out, MC_NBT_COMPOUND, name);
    mc_put_integer(out, MC_NBT_INT, first, 1);
    mc_put_integer(out, MC_NBT_INT, second, second_index);
    mc_put_end(out);
}

static void put_data(mc_buffer *out, const char *name, const char *data) {
    mc_put_array(out, MC_NBT_BYTE_ARRAY, name, strlen(data));
    mc_put_bytes(out, data, strlen(data));
}

static void put_chest(mc_buffer *out, const sponge_recipe *r) {
    mc_put_list(out, r->version == 1 ? "TileEntities" : "BlockEntities", MC_NBT_COMPOUND, 1);
    mc_put_array(out, MC_NBT_INT_ARRAY, "Pos", 3);
    for (int axis = 0; axis < 3; axis++)
        mc_put_number(out, (uint64_t)(axis == 0 ? r->chest_x : axis - 1), 4);
    mc_put_string(out, "Id", "chest");
    if (r->version == 3)
        mc_put_tag(out, MC_NBT_COMPOUND, "Data");
    mc_put_integer(out, MC_NBT_INT, "x", 99);
    mc_put_integer(out, MC_NBT_BYTE, "n", 7);
    if (r->version == 3)
        mc_put_end(out);
    mc_put_end(out);
}

mc_buffer make_sponge(sponge_recipe r) {
    mc_buffer out = {0};
    const bool nested = r.version == 3;
    mc_put_tag(&out, MC_NBT_COMPOUND, nested ? "" : "Schematic");
    if (nested)
        mc_put_tag(&out, MC_NBT_COMPOUND, "Schematic");
    if (r.version != 1)
        mc_put_integer(&out, MC_NBT_INT, "Version", r.version);
    mc_put_integer(&out, MC_NBT_SHORT, "Width", r.width ? r.width : 2);
    mc_put_integer(&out, MC_NBT_SHORT, "Height", 1);
    mc_put_integer(&out, MC_NBT_SHORT, "Length", 2);
    if (nested)
        mc_put_tag(&out, MC_NBT_COMPOUND, "Blocks");
    put_palette(&out, "Palette", "minecraft:grass_path", "minecraft:stone",
                r.stone_index ? r.stone_index : 300);
    put_data(&out, nested ? "Data" : "BlockData", r.data ? r.data : "\1\xAC\2\1\1");
    put_chest(&out, &r);
    if (nested) {
        mc_put_end(&out);
        mc_put_tag(&out, MC_NBT_COMPOUND, "Biomes");
    }
    if (r.version > 1) {
        put_palette(&out, nested ? "Palette" : "BiomePalette", "plains", "minecraft:desert", 2);
        put_data(&out, nested ? "Data" : "BiomeData", "\1\1\1\2");
    }
    for (int i = 0; i < (nested ? 3 : 1); i++)
        mc_put_end(&out);
    return out;
}

static void put_triple(mc_buffer *out, const char *name, int x, int y, int z) {
    mc_put_list(out, name, MC_NBT_INT, 3);
    mc_put_number(out, (uint64_t)x, 4);
    mc_put_number(out, (uint64_t)y, 4);
    mc_put_number(out, (uint64_t)z, 4);
}

mc_buffer make_structure(int side, int state, bool several_palettes) {
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "");
    put_triple(&out, "size", side, side, side);
    mc_put_list(&out, several_palettes ? "palettes" : "palette",
                several_palettes ? MC_NBT_LIST : MC_NBT_COMPOUND, 1);
    if (several_palettes)
        mc_put_bytes(&out, (uint8_t[]){MC_NBT_COMPOUND, 0, 0, 0, 1}, 5);
    mc_put_string(&out, "Name", "minecraft:oak_stairs");
    mc_put_tag(&out, MC_NBT_COMPOUND, "Properties");
    mc_put_string(&out, "facing", "east");
    mc_put_end(&out);
    mc_put_end(&out);
    mc_put_list(&out, "blocks", MC_NBT_COMPOUND, 1);
    put_triple(&out, "pos", 0, 0, 1);
    mc_put_integer(&out, MC_NBT_INT, "state", state);
    mc_put_tag(&out, MC_NBT_COMPOUND, "nbt");
    mc_put_integer(&out, MC_NBT_BYTE, "n", 7);
    mc_put_string(&out, "id", "chest");
    for (int i = 0; i < 3; i++)
        mc_put_end(&out);
    return out;
}

mc_buffer make_litematica(void) {
    return snbt_document(
        "{Version:6,MinecraftDataVersion:3465,Regions:{"
        "back:{Position:{x:-1,y:1,z:0},Size:{x:-2,y:-2,z:1},"
        "BlockStatePalette:[{Name:'minecraft:air'},{Name:'minecraft:chest'},{Name:'mod:unused'}],"
        "BlockStates:[L;5],TileEntities:[{x:0,y:0,z:0,n:7b},{x:1,y:0,z:0,id:'chest'}],"
        "Entities:[{id:'painting',Pos:[0.5d,0.5d,0.03125d],facing:0b,TileX:9,TileY:9,TileZ:9}]},"
        "empty:{Position:{x:9,y:9,z:9},Size:{x:0,y:1,z:1}},"
        "front:{Position:{x:-1,y:0,z:0},Size:{x:2,y:1,z:1},"
        "BlockStatePalette:[{Name:'minecraft:air'},{Name:'minecraft:stone'}],BlockStates:[L;1]}}}");
}
