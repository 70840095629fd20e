#include "pack/convert/placeholder.h"

#include <xxhash.h>

#include "minecraft/chunk/indices.h"

// Without arguments, each state has its first entry, in the order of first use.
static void expand_palette(const chunk_converter *converter, const mc_placeholder *what,
                           const mc_paletted *section, mc_buffer *out) {
    uint32_t count = what->count ? what->count : section->count, state;
    for (uint32_t i = 0; i < count; i++) {
        mc_nbt_value entry;
        uint32_t number = what->count
                              ? what->arguments[i]
                              : mc_dictionary_first(&converter->dictionary, section->values[i]);
        if (!mc_dictionary_at(&converter->dictionary, number, &entry, &state))
            return;
        if (i == 0) {
            mc_put_number(out, entry.type, 1);
            mc_put_number(out, count, 4);
        }
        mc_put_bytes(out, entry.payload.bytes, entry.payload.size);
    }
}

static void expand_indices(const chunk_converter *converter, const mc_placeholder *what,
                           mc_paletted *section, mc_buffer *out) {
    uint32_t states[WICK_SECTION_CELLS];
    for (uint32_t i = 0; i < what->count; i++)
        if (!mc_dictionary_at(&converter->dictionary, what->arguments[i], &(mc_nbt_value){0},
                              &states[i]))
            return;
    for (uint32_t i = 0; i < section->count; i++)
        section->values[i] = what->count ? mc_index_of(states, what->count, section->values[i]) : i;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        section->cells[cell] = section->values[section->cells[cell]];
    mc_put_longs(out, section->cells, WICK_SECTION_CELLS,
                 mc_indices_width(what->count ? what->count : section->count),
                 what->kind == MC_PLACEHOLDER_STRADDLING_INDICES);
}

static void expand_biome_palette(const chunk_converter *converter, const mc_paletted *section,
                                 mc_buffer *out) {
    mc_put_number(out, MC_NBT_STRING, 1);
    mc_put_number(out, section->count, 4);
    for (uint32_t i = 0; i < section->count; i++) {
        const char *name = mc_blocks_biome_name(converter->blocks, section->values[i]);
        mc_put_text(out, name ? name : "", name ? strlen(name) : 0);
    }
}

static bool expand_section(chunk_converter *converter, const mc_placeholder *what, mc_buffer *out,
                           mc_error *why) {
    mc_paletted section;
    if (!converter_read_section(converter, what->x, what->section_y, what->z,
                                what->kind >= MC_PLACEHOLDER_BIOME_PALETTE, &section, why))
        return false;
    if (what->kind == MC_PLACEHOLDER_PALETTE)
        expand_palette(converter, what, &section, out);
    else if (what->kind == MC_PLACEHOLDER_BIOME_PALETTE)
        expand_biome_palette(converter, &section, out);
    else if (what->kind != MC_PLACEHOLDER_BIOME_INDICES)
        expand_indices(converter, what, &section, out);
    else if (section.count > 1)
        mc_put_longs(out, section.cells, WICK_SECTION_BIOMES, mc_bits_for(section.count), false);
    return true;
}

static bool expand_light(chunk_converter *converter, const mc_placeholder *what, mc_buffer *out,
                         mc_error *why) {
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    if (!CONVERTER_CALL(converter, why, get_light, what->arguments[0], what->x, what->section_y,
                        what->z, array, &level))
        return false;
    if (level < WICK_LEVEL_MIXED)
        memset(array, (int)level * 17, sizeof array);
    if (level != WICK_LEVEL_ABSENT)
        mc_put_bytes(out, array, sizeof array);
    return true;
}

static bool expand_heightmap(chunk_converter *converter, const mc_placeholder *what, mc_buffer *out,
                             mc_error *why) {
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    if (!CONVERTER_CALL(converter, why, get_heightmap, what->arguments[0], what->x, what->z,
                        heights))
        return false;
    for (uint32_t column = 0; column < WICK_HEIGHTMAP_COLUMNS; column++)
        heights[column] -= what->section_y * 16;
    if (what->arguments[1] > 0 && what->arguments[1] <= 16)
        mc_put_longs(out, (uint32_t *)heights, WICK_HEIGHTMAP_COLUMNS, what->arguments[1],
                     what->arguments[2]);
    return true;
}

static bool expand_payload(chunk_converter *converter, const mc_placeholder *what, mc_buffer *out,
                           mc_error *why) {
    int32_t cell = (int32_t)(what->arguments[0] % WICK_SECTION_CELLS);
    size_t offset = what->arguments[1], size = what->arguments[2];
    if (!converter_read_payload(converter, what->x * 16 + cell % 16,
                                what->section_y * 16 + cell / 256, what->z * 16 + cell / 16 % 16,
                                why))
        return false;
    if (size > 0 && offset + size <= converter->payload.size)
        mc_put_bytes(out, converter->payload.bytes + offset, size);
    return true;
}

bool placeholder_expand(chunk_converter *converter, const mc_placeholder *what, mc_buffer *out,
                        mc_error *why) {
    if (what->kind > MC_PLACEHOLDER_END && what->kind < MC_PLACEHOLDER_LIGHT)
        return expand_section(converter, what, out, why);
    if (what->kind == MC_PLACEHOLDER_SECTION_Y) {
        mc_put_number(out, (uint8_t)what->section_y, 1);
        return true;
    }
    if (what->kind == MC_PLACEHOLDER_LIGHT && what->count == 1)
        return expand_light(converter, what, out, why);
    if (what->kind == MC_PLACEHOLDER_HEIGHTMAP && what->count == 3)
        return expand_heightmap(converter, what, out, why);
    if (what->kind == MC_PLACEHOLDER_PAYLOAD && what->count == 3)
        return expand_payload(converter, what, out, why);
    return mc_fail(why, "its data has a placeholder of unknown form");
}

static wick_status hash_payload(void *taker, uint32_t cell, const void *bytes, uint32_t length) {
    uint64_t *hash = taker;
    *hash = XXH3_64bits_withSeed(bytes, length, *hash + cell);
    return WICK_OK;
}

// Ids differ from run to run, so only their pattern counts, and whether the first is air.
static bool hash_section(chunk_converter *converter, int32_t x, int32_t y, int32_t z,
                         uint64_t *hash, mc_error *why) {
    mc_paletted section;
    for (int biomes = 0; biomes < 2; biomes++) {
        if (!converter_read_section(converter, x, y, z, biomes, &section, why))
            return false;
        *hash = XXH3_64bits_withSeed(section.cells, section.cell_count * sizeof *section.cells,
                                     *hash + (!biomes && section.values[0] == MC_AIR));
    }
    return CONVERTER_CALL(converter, why, list_payloads, x, y, z, hash_payload, hash);
}

bool chunk_fingerprint(chunk_converter *converter, int32_t x, int32_t z, mc_span nbt,
                       uint64_t *fingerprint, mc_error *why) {
    *fingerprint = XXH3_64bits(nbt.bytes, nbt.size);
    for (uint32_t i = 0; i < converter->height.section_count; i++)
        if (!hash_section(converter, x, converter->height.first_section + (int32_t)i, z,
                          fingerprint, why))
            return false;
    return true;
}
