#include "minecraft/edit/parts.h"

#include "minecraft/base/bytes.h"
#include "minecraft/blocks/biomes.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/chunk/skeleton.h"
#include "minecraft/chunk/versions.h"

#define VERSION_ENTITY_CHUNKS 2681 // 1.17

mc_nbt_value mc_body_of(const mc_chunk *chunk) {
    mc_reader reader = mc_reader_over(chunk->nbt);
    mc_nbt_enter_root(&reader);
    // Decoding has checked it.
    const mc_nbt_value root = {MC_NBT_COMPOUND, {reader.at, (size_t)(reader.end - reader.at)}};
    return chunk->in_level ? mc_nbt_find(root, "Level") : root;
}

bool mc_holds_entities(const mc_chunk *chunk) {
    return chunk->data_version < VERSION_ENTITY_CHUNKS;
}

void mc_list_sections(const mc_chunk *chunk, mc_nbt_value sections[MC_MAX_SECTIONS]) {
    mc_index_sections(mc_nbt_find_either(mc_body_of(chunk), "sections", "Sections"), sections);
}

bool mc_has_column_biomes(const mc_chunk *chunk) {
    return chunk->data_version < MC_VERSION_BIOME_CUBES;
}

bool mc_place_of_biome(const mc_chunk *chunk, size_t size, mc_height height, size_t cube,
                       size_t *place) {
    if (mc_has_column_biomes(chunk)) {
        *place = (cube / 4 % 4 * 64 + cube % 4 * 4) * sizeof(int32_t);
        return size == 256 * sizeof(int32_t);
    }
    const int64_t index =
        (int64_t)(height.first_section - chunk->height.first_section) * WICK_SECTION_BIOMES +
        (int64_t)cube;
    *place = (size_t)index * sizeof(int32_t);
    return index >= 0 && *place < size;
}

static bool read_numbered(mc_blocks *blocks, const mc_chunk *chunk, mc_height height,
                          uint32_t *biomes, mc_error *why) {
    const mc_span array =
        mc_nbt_contents(mc_nbt_find(mc_body_of(chunk), "Biomes"), MC_NBT_INT_ARRAY);
    const size_t to_middle = mc_has_column_biomes(chunk) ? (2 * 16 + 2) * sizeof(int32_t) : 0;
    for (size_t cube = 0, place; cube < (size_t)height.section_count * WICK_SECTION_BIOMES;
         cube++) {
        const char *name =
            mc_place_of_biome(chunk, array.size, height, cube, &place)
                ? mc_biome_name(mc_load_be32(array.bytes + place + to_middle), chunk->data_version)
                : NULL;
        if (name && !mc_blocks_intern_biome(blocks, mc_text_of(name), &biomes[cube], why))
            return false;
    }
    return true;
}

static bool read_paletted(mc_blocks *blocks, mc_nbt_value container, uint32_t *biomes,
                          mc_error *why) {
    mc_nbt_list names = mc_nbt_items(mc_nbt_find(container, "palette"));
    const size_t count = names.left;
    uint32_t indices[WICK_SECTION_BIOMES] = {0}, biome;
    if (count > 1 &&
        !mc_unpack_longs(mc_nbt_contents(mc_nbt_find(container, "data"), MC_NBT_LONG_ARRAY),
                         indices, WICK_SECTION_BIOMES, mc_bits_for(count), false))
        return mc_fail(why, "a section's biomes do not fit their palette");
    mc_nbt_value item;
    for (uint32_t index = 0; mc_nbt_next_item(&names, &item); index++) {
        const mc_span name = mc_nbt_contents(item, MC_NBT_STRING);
        if (!mc_blocks_intern_biome(blocks, mc_span_text(name), &biome, why))
            return false;
        for (uint32_t cube = 0; cube < WICK_SECTION_BIOMES; cube++)
            biomes[cube] = indices[cube] == index ? biome : biomes[cube];
    }
    return true;
}

bool mc_read_biomes(mc_blocks *blocks, const mc_chunk *chunk, mc_height height, uint32_t *biomes,
                    mc_error *why) {
    memset(biomes, 0xFF, (size_t)height.section_count * WICK_SECTION_BIOMES * sizeof *biomes);
    if (chunk->in_level)
        return read_numbered(blocks, chunk, height, biomes, why);
    mc_nbt_value sections[MC_MAX_SECTIONS];
    mc_list_sections(chunk, sections);
    for (uint32_t i = 0; i < height.section_count; i++)
        if (!read_paletted(
                blocks,
                mc_nbt_find(sections[height.first_section + (int32_t)i - MC_LOWEST_SECTION],
                            "biomes"),
                biomes + (size_t)i * WICK_SECTION_BIOMES, why))
            return false;
    return true;
}
