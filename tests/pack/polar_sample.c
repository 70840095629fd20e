#include "pack/polar_sample.h"

#include <wick/light.h>
#include <zstd.h>

#include "anvil/chunk_recipe.h"

static void put_varint(buffer *out, uint32_t number) {
    for (; number >= 128; number >>= 7)
        put_number(out, number % 128 + 128, 1);
    put_number(out, number, 1);
}

static void put_counted(buffer *out, const char *text) {
    put_varint(out, (uint32_t)strlen(text));
    put_bytes(out, text, strlen(text));
}

static void put_light(buffer *out, unsigned version) {
    uint8_t array[WICK_LIGHT_BYTES];
    memset(array, 0x55, sizeof array);
    put_number(out, version >= 7 ? 3 : 1, 1);
    put_bytes(out, array, sizeof array);
    if (version == 1)
        put_bytes(out, array, sizeof array);
    else
        put_number(out, version >= 7 ? 2 : 0, 1);
}

static void put_sections(buffer *out, unsigned version) {
    put_number(out, 0, 1);
    put_varint(out, 2);
    put_counted(out, "minecraft:stone");
    put_counted(out, "chest[facing=east]");
    put_varint(out, WICK_SECTION_CELLS / 64);
    for (unsigned word = 0; word < WICK_SECTION_CELLS / 64; word++)
        put_number(out, word == 0 ? 1 << 3 : 0, 8);
    put_varint(out, 1);
    put_counted(out, "minecraft:desert");
    put_light(out, version);
    put_number(out, 1, 1);
}

static void put_chest(buffer *out, unsigned version) {
    put_number(out, 3 | 16 << 4 | 1 << 27, 4);
    put_number(out, 1, 1);
    put_counted(out, "minecraft:chest");
    if (version >= 3)
        put_number(out, 1, 1);
    put_number(out, NBT_COMPOUND, 1);
    if (version < 4)
        put_number(out, 0, 2);
    put_string(out, "CustomName", "Loot");
    put_end(out);
}

static buffer contents_of(unsigned version) {
    buffer out = {0};
    put_number(&out, 0xFF00, 2);
    if (version >= 5)
        put_counted(&out, "world data");
    put_varint(&out, 1);
    put_varint(&out, (uint32_t)-1);
    put_varint(&out, 2);
    put_sections(&out, version);
    put_varint(&out, 1);
    put_chest(&out, version);
    if (version >= 8)
        put_varint(&out, 0); // entities
    put_number(&out, 0, 4);  // heightmaps
    if (version >= 3)
        put_counted(&out, "chunk data");
    return out;
}

buffer polar_sample(unsigned version, bool compressed) {
    buffer contents = contents_of(version), file = {0};
    put_bytes(&file, "Polr", 4);
    put_number(&file, version, 2);
    if (version >= 6)
        put_varint(&file, GAME_1_21_10);
    put_number(&file, compressed, 1);
    put_varint(&file, (uint32_t)contents.size);
    uint8_t frame[1024];
    if (compressed)
        put_bytes(&file, frame,
                  ZSTD_compress(frame, sizeof frame, contents.bytes, contents.size, 1));
    else
        put_bytes(&file, contents.bytes, contents.size);
    buffer_free(&contents);
    return file;
}
