#include "pack/polar_sample.h"

#include <wick/light.h>
#include <zstd.h>

#include "anvil/chunk_recipe.h"

static void put_counted(mc_buffer *out, const char *text) {
    mc_put_varint(out, (uint32_t)strlen(text));
    mc_put_bytes(out, text, strlen(text));
}

static void put_light(mc_buffer *out, unsigned version) {
    uint8_t array[WICK_LIGHT_BYTES];
    memset(array, 0x55, sizeof array);
    mc_put_number(out, version >= 7 ? 3 : 1, 1);
    mc_put_bytes(out, array, sizeof array);
    if (version == 1)
        mc_put_bytes(out, array, sizeof array);
    else
        mc_put_number(out, version >= 7 ? 2 : 0, 1);
}

static void put_sections(mc_buffer *out, unsigned version) {
    mc_put_number(out, 0, 1);
    mc_put_varint(out, 2);
    put_counted(out, "minecraft:stone");
    put_counted(out, "chest[facing=east]");
    mc_put_varint(out, WICK_SECTION_CELLS / 64);
    for (unsigned word = 0; word < WICK_SECTION_CELLS / 64; word++)
        mc_put_number(out, word == 0 ? 1 << 3 : 0, 8);
    mc_put_varint(out, 1);
    put_counted(out, "minecraft:desert");
    put_light(out, version);
    mc_put_number(out, 1, 1);
}

static void put_chest(mc_buffer *out, unsigned version) {
    mc_put_number(out, 3 | 16 << 4 | 1 << 27, 4);
    mc_put_number(out, 1, 1);
    put_counted(out, "minecraft:chest");
    if (version >= 3)
        mc_put_number(out, 1, 1);
    mc_put_number(out, MC_NBT_COMPOUND, 1);
    if (version < 4)
        mc_put_number(out, 0, 2);
    mc_put_string(out, "CustomName", "Loot");
    mc_put_end(out);
}

static mc_buffer contents_of(unsigned version) {
    mc_buffer out = {0};
    mc_put_number(&out, 0xFF00, 2);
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
    mc_put_number(&out, 0, 4);  // heightmaps
    if (version >= 3)
        put_counted(&out, "chunk data");
    return out;
}

mc_buffer polar_sample(unsigned version, bool compressed) {
    mc_buffer contents = contents_of(version), file = {0};
    mc_put_bytes(&file, "Polr", 4);
    mc_put_number(&file, version, 2);
    if (version >= 6)
        mc_put_varint(&file, GAME_1_21_10);
    mc_put_number(&file, compressed, 1);
    mc_put_varint(&file, (uint32_t)contents.size);
    uint8_t frame[1024];
    if (compressed)
        mc_put_bytes(&file, frame,
                     ZSTD_compress(frame, sizeof frame, contents.bytes, contents.size, 1));
    else
        mc_put_bytes(&file, contents.bytes, contents.size);
    mc_buffer_free(&contents);
    return file;
}
