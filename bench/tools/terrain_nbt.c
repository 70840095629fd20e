#include "tools/terrain_nbt.h"

#include <endian.h>

#include "minecraft/chunk/palette.h"

#define DATA_VERSION 4082 // 1.21.3

static void put_blocks(mc_buffer *out, const mc_blocks *blocks, const terrain_section *section) {
    mc_put_tag(out, MC_NBT_COMPOUND, "block_states");
    if (section->bits) {
        size_t count = terrain_word_count(section->bits);
        mc_put_array(out, MC_NBT_LONG_ARRAY, "data", count);
        for (size_t i = 0; i < count; i++)
            mc_put_number(out, le64toh(section->words[i]), sizeof(uint64_t));
    }
    mc_put_list(out, "palette", MC_NBT_COMPOUND, section->palette_count);
    for (uint32_t i = 0; i < section->palette_count; i++)
        mc_put_entry(out, mc_blocks_name(blocks, section->palette[i]), DATA_VERSION);
    mc_put_end(out);
}

static void put_biomes(mc_buffer *out, const mc_blocks *blocks) {
    const char *name = mc_blocks_biome_name(blocks, MC_PLAINS);
    mc_put_tag(out, MC_NBT_COMPOUND, "biomes");
    mc_put_list(out, "palette", MC_NBT_STRING, 1);
    mc_put_text(out, name, strlen(name));
    mc_put_end(out);
}

void terrain_put_chunk(mc_buffer *out, const terrain *land, int32_t x, int32_t z) {
    int32_t first = land->area.min_y / 16, count = (int32_t)land->area.height / 16;
    mc_put_tag(out, MC_NBT_COMPOUND, "");
    mc_put_string(out, "Status", "minecraft:full");
    mc_put_integer(out, MC_NBT_INT, "xPos", x);
    mc_put_integer(out, MC_NBT_INT, "yPos", first);
    mc_put_integer(out, MC_NBT_INT, "zPos", z);
    mc_put_list(out, "sections", MC_NBT_COMPOUND, (size_t)count);
    for (int32_t y = first; y < first + count; y++) {
        put_blocks(out, land->blocks, terrain_section_at(land, x, y, z));
        put_biomes(out, land->blocks);
        mc_put_integer(out, MC_NBT_BYTE, "Y", y);
        mc_put_end(out);
    }
    mc_put_integer(out, MC_NBT_INT, "DataVersion", DATA_VERSION);
    mc_put_end(out);
}
