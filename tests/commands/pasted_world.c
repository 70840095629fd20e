#include "commands/pasted_world.h"

#include "minecraft/base/text.h"
#include "support/check.h"

void store_snbt(const char *folder, int32_t x, int32_t z, const char *compound) {
    mc_buffer nbt = snbt_document(compound);
    store_bytes(folder, x, z, ANVIL_ZLIB, mc_span_of(&nbt));
    mc_buffer_free(&nbt);
}

const char *saved_tag(const char *folder, int32_t x, int32_t z, const char *path) {
    region_file region;
    mc_buffer storage = {0};
    anvil_inflater inflater = {0};
    stored_chunk stored;
    mc_span nbt;
    mc_nbt_value value = {0};
    mc_error why;
    region_open(&region, folder, (region_pos){x >> 5, z >> 5}, &why);
    assert_done(region_read(&region, x, z, &storage, &stored, &why) == MC_OK &&
                    anvil_inflate(&inflater, stored.compression, stored.bytes,
                                  ANVIL_MAX_CHUNK_BYTES, &nbt, &why) == MC_OK &&
                    mc_nbt_parse(nbt, &value, &why),
                &why);
    if (mc_nbt_find(value, "Level").type == MC_NBT_COMPOUND)
        value = mc_nbt_find(value, "Level");
    for (mc_text rest = mc_text_of(path); rest.length > 0;) {
        char name[64];
        const mc_text part = mc_text_take(&rest, '/');
        snprintf(name, sizeof name, "%.*s", (int)part.length, part.bytes);
        value = mc_nbt_find(value, name);
    }
    const char *text = snbt_of(value);
    region_close(&region);
    mc_buffer_free(&storage);
    anvil_inflater_free(&inflater);
    return text;
}

const char *saved_block(const char *folder, int32_t x, int32_t y, int32_t z) {
    static char name[256];
    mc_error why;
    mc_blocks *blocks = block_table_create(&why);
    anvil_loaded world;
    assert_done(anvil_load(&world, folder, blocks, 0, &why), &why);
    const mc_section *section =
        mc_chunk_section(anvil_loaded_chunk(&world, x >> 4, z >> 4), y >> 4);
    snprintf(
        name, sizeof name, "%s",
        strchr(mc_blocks_name(blocks, mc_section_state(section, wick_cell_index(x, y, z))), ':') +
            1);
    anvil_loaded_free(&world);
    mc_blocks_destroy(blocks);
    return name;
}

static bool is_same_region(const char *const folders[2], region_pos position) {
    static region_file regions[2];
    mc_buffer storage[2] = {{0}};
    bool is_same = true;
    for (int i = 0; i < 2; i++)
        region_open(&regions[i], folders[i], position, NULL);
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        stored_chunk stored[2] = {{0}};
        for (int i = 0; i < 2; i++)
            is_same &=
                region_read(&regions[i], position.x * 32 + slot % 32, position.z * 32 + slot / 32,
                            &storage[i], &stored[i], NULL) <= MC_ABSENT;
        is_same &= mc_span_equals(stored[0].bytes, stored[1].bytes);
    }
    for (int i = 0; i < 2; i++) {
        region_close(&regions[i]);
        mc_buffer_free(&storage[i]);
    }
    return is_same;
}

bool has_same_chunks(const char *world, const char *other) {
    static const char *const names[] = {"region", "entities", "poi"};
    bool is_same = true;
    for (int i = 0; i < 12; i++) {
        char one[PATH_MAX], two[PATH_MAX];
        snprintf(one, sizeof one, "%s/%s", world, names[i / 4]);
        snprintf(two, sizeof two, "%s/%s", other, names[i / 4]);
        is_same &=
            is_same_region((const char *const[]){one, two}, (region_pos){-(i % 2), -(i / 2 % 2)});
    }
    return is_same;
}
