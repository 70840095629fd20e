#include "tools/terrain_nbt.h"

#include <endian.h>

#include "minecraft/chunk/palette.h"

#define DATA_VERSION 4082 // 1.21.3

static void put_blocks(buffer *out, const block_table *blocks, const terrain_section *section) {
    nbt_put_tag(out, NBT_COMPOUND, "block_states");
    if (section->bits) {
        size_t count = terrain_word_count(section->bits);
        nbt_put_array(out, NBT_LONG_ARRAY, "data", count);
        for (size_t i = 0; i < count; i++)
            nbt_put_number(out, le64toh(section->words[i]), sizeof(uint64_t));
    }
    nbt_put_list(out, "palette", NBT_COMPOUND, section->palette_count);
    for (uint32_t i = 0; i < section->palette_count; i++)
        palette_entry_put(out, block_table_name(blocks, section->palette[i]), DATA_VERSION);
    nbt_put_end(out);
}

static void put_biomes(buffer *out, const block_table *blocks) {
    const char *name = block_table_biome_name(blocks, BIOME_PLAINS);
    nbt_put_tag(out, NBT_COMPOUND, "biomes");
    nbt_put_list(out, "palette", NBT_STRING, 1);
    nbt_put_text(out, name, strlen(name));
    nbt_put_end(out);
}

void terrain_put_chunk(buffer *out, const terrain *land, int32_t x, int32_t z) {
    int32_t first = land->area.min_y / 16, count = (int32_t)land->area.height / 16;
    nbt_put_tag(out, NBT_COMPOUND, "");
    nbt_put_string(out, "Status", "minecraft:full");
    nbt_put_integer(out, NBT_INT, "xPos", x);
    nbt_put_integer(out, NBT_INT, "yPos", first);
    nbt_put_integer(out, NBT_INT, "zPos", z);
    nbt_put_list(out, "sections", NBT_COMPOUND, (size_t)count);
    for (int32_t y = first; y < first + count; y++) {
        put_blocks(out, land->blocks, terrain_section_at(land, x, y, z));
        put_biomes(out, land->blocks);
        nbt_put_integer(out, NBT_BYTE, "Y", y);
        nbt_put_end(out);
    }
    nbt_put_integer(out, NBT_INT, "DataVersion", DATA_VERSION);
    nbt_put_end(out);
}
