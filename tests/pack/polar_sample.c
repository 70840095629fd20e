#include "pack/polar_sample.h"

#include <wick/light.h>
#include <zstd.h>

#include "anvil/chunk_recipe.h"

static void put_counted(buffer *out, const char *text) {
    mc_put_varint(out, (uint32_t)strlen(text));
    buffer_append(out, text, strlen(text));
}

static void put_light(buffer *out, unsigned version) {
    uint8_t array[WICK_LIGHT_BYTES];
    memset(array, 0x55, sizeof array);
    nbt_put_number(out, version >= 7 ? 3 : 1, 1);
    buffer_append(out, array, sizeof array);
    if (version == 1)
        buffer_append(out, array, sizeof array);
    else
        nbt_put_number(out, version >= 7 ? 2 : 0, 1);
}

static void put_sections(buffer *out, unsigned version) {
    nbt_put_number(out, 0, 1);
    mc_put_varint(out, 2);
    put_counted(out, "minecraft:stone");
    put_counted(out, "chest[facing=east]");
    mc_put_varint(out, WICK_SECTION_CELLS / 64);
    for (unsigned word = 0; word < WICK_SECTION_CELLS / 64; word++)
        nbt_put_number(out, word == 0 ? 1 << 3 : 0, 8);
    mc_put_varint(out, 1);
    put_counted(out, "minecraft:desert");
    put_light(out, version);
    nbt_put_number(out, 1, 1);
}

static void put_chest(buffer *out, unsigned version) {
    nbt_put_number(out, 3 | 16 << 4 | 1 << 27, 4);
    nbt_put_number(out, 1, 1);
    put_counted(out, "minecraft:chest");
    if (version >= 3)
        nbt_put_number(out, 1, 1);
    nbt_put_number(out, NBT_COMPOUND, 1);
    if (version < 4)
        nbt_put_number(out, 0, 2);
    nbt_put_string(out, "CustomName", "Loot");
    nbt_put_end(out);
}

static buffer contents_of(unsigned version) {
    buffer out = {0};
    nbt_put_number(&out, 0xFF00, 2);
    if (version >= 5)
        put_counted(&out, "world data");
    mc_put_varint(&out, 1);
    mc_put_varint(&out, (uint32_t)-1);
    mc_put_varint(&out, 2);
    put_sections(&out, version);
    mc_put_varint(&out, 1);
    put_chest(&out, version);
    if (version >= 8)
        mc_put_varint(&out, 0); // entities
    nbt_put_number(&out, 0, 4); // heightmaps
    if (version >= 3)
        put_counted(&out, "chunk data");
    return out;
}

buffer polar_sample(unsigned version, bool compressed) {
    buffer contents = contents_of(version), file = {0};
    buffer_append(&file, "Polr", 4);
    nbt_put_number(&file, version, 2);
    if (version >= 6)
        mc_put_varint(&file, GAME_1_21_10);
    nbt_put_number(&file, compressed, 1);
    mc_put_varint(&file, (uint32_t)contents.size);
    uint8_t frame[1024];
    if (compressed)
        buffer_append(&file, frame,
                      ZSTD_compress(frame, sizeof frame, contents.bytes, contents.size, 1));
    else
        buffer_append(&file, contents.bytes, contents.size);
    buffer_free(&contents);
    return file;
}
