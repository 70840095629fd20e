#include "pack/cuts.h"

#include <xxhash.h>

#include "anvil/indices.h"
#include "support/bytes.h"

unsigned bits_for(uint32_t count) {
    return count > 1 ? 32 - (unsigned)__builtin_clz(count - 1) : 0;
}

size_t longs_needed(size_t count, unsigned bits, bool straddling) {
    return straddling ? (count * bits + 63) / 64 : (count + 64 / bits - 1) / (64 / bits);
}

void longs_put(nbt_output *out, const uint32_t *values, size_t count, unsigned bits,
               bool straddling) {
    uint64_t word = 0;
    unsigned used = 0;
    for (size_t i = 0; i < count; i++) {
        word |= (uint64_t)values[i] << used;
        used += bits;
        if (used + (straddling ? 1 : bits) <= 64)
            continue;
        nbt_put_number(out, word, sizeof word);
        used = straddling ? used - 64 : 0;
        word = used ? values[i] >> (bits - used) : 0;
    }
    if (used)
        nbt_put_number(out, word, sizeof word);
}

bool longs_get(nbt_span words, uint32_t *values, size_t count, unsigned bits, bool straddling) {
    if (words.size != longs_needed(count, bits, straddling) * sizeof(uint64_t))
        return false;
    for (size_t i = 0, per_word = 64 / bits; i < count; i++) {
        size_t at = straddling ? i * bits : i / per_word * 64 + i % per_word * bits;
        uint64_t word = load_be64(words.bytes + at / 64 * 8) >> at % 64;
        if (at % 64 + bits > 64)
            word |= load_be64(words.bytes + at / 64 * 8 + 8) << (64 - at % 64);
        values[i] = (uint32_t)word & ((1U << bits) - 1);
    }
    return true;
}

static uint32_t place_among(const uint32_t *values, uint32_t count, uint32_t value) {
    uint32_t place = 0;
    while (place < count && values[place] != value)
        place++;
    return place;
}

bool indexed_read(bridge *way, int32_t x, int32_t section_y, int32_t z, bool biomes, indexed *out,
                  problem *why) {
    if (!(biomes ? BRIDGE_CALL(way, why, get_biomes, x, section_y, z, out->cells)
                 : BRIDGE_CALL(way, why, get_section, x, section_y, z, out->cells)))
        return false;
    out->cell_count = biomes ? WICK_SECTION_BIOMES : WICK_SECTION_CELLS;
    out->values[0] = out->cells[0];
    out->count = 1;
    if (memcmp(out->cells, out->cells + 1, (out->cell_count - 1) * sizeof *out->cells) == 0) {
        memset(out->cells, 0, out->cell_count * sizeof *out->cells);
        return true;
    }
    uint16_t guesses[1024] = {0}; // of a value's place, by its low bits
    for (uint32_t *cell = out->cells, *end = cell + out->cell_count; cell < end; cell++) {
        uint16_t *place = &guesses[*cell % (sizeof guesses / sizeof *guesses)];
        if (out->values[*place] != *cell) {
            *place = (uint16_t)place_among(out->values, out->count, *cell);
            out->values[*place] = *cell;
            out->count += *place == out->count;
        }
        *cell = *place;
    }
    return true;
}

// Without arguments, each state has its first entry, in the order of first use.
static void mend_palette(const bridge *way, const cut *what, const indexed *section,
                         nbt_output *out) {
    uint32_t count = what->count ? what->count : section->count, state;
    for (uint32_t i = 0; i < count; i++) {
        nbt_value entry;
        uint32_t number = what->count ? what->arguments[i]
                                      : dictionary_first(&way->spellings, section->values[i]);
        if (!dictionary_at(&way->spellings, number, &entry, &state))
            return;
        if (i == 0) {
            nbt_put_number(out, entry.type, 1);
            nbt_put_number(out, count, 4);
        }
        nbt_put_bytes(out, entry.payload.bytes, entry.payload.size);
    }
}

static void mend_indices(const bridge *way, const cut *what, indexed *section, nbt_output *out) {
    uint32_t states[WICK_SECTION_CELLS];
    for (uint32_t i = 0; i < what->count; i++)
        if (!dictionary_at(&way->spellings, what->arguments[i], &(nbt_value){0}, &states[i]))
            return;
    for (uint32_t i = 0; i < section->count; i++)
        section->values[i] = what->count ? place_among(states, what->count, section->values[i]) : i;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        section->cells[cell] = section->values[section->cells[cell]];
    longs_put(out, section->cells, WICK_SECTION_CELLS,
              indices_width(what->count ? what->count : section->count),
              what->kind == CUT_STRADDLING_INDICES);
}

static void mend_biome_palette(const bridge *way, const indexed *section, nbt_output *out) {
    nbt_put_number(out, NBT_STRING, 1);
    nbt_put_number(out, section->count, 4);
    for (uint32_t i = 0; i < section->count; i++) {
        const char *name = block_table_biome_name(way->blocks, section->values[i]);
        nbt_put_text(out, name ? name : "", name ? strlen(name) : 0);
    }
}

static bool mend_section(bridge *way, const cut *what, nbt_output *out, problem *why) {
    indexed section;
    if (!indexed_read(way, what->x, what->section_y, what->z, what->kind >= CUT_BIOME_PALETTE,
                      &section, why))
        return false;
    if (what->kind == CUT_PALETTE)
        mend_palette(way, what, &section, out);
    else if (what->kind == CUT_BIOME_PALETTE)
        mend_biome_palette(way, &section, out);
    else if (what->kind != CUT_BIOME_INDICES)
        mend_indices(way, what, &section, out);
    else if (section.count > 1)
        longs_put(out, section.cells, WICK_SECTION_BIOMES, bits_for(section.count), false);
    return true;
}

static bool mend_light(bridge *way, const cut *what, nbt_output *out, problem *why) {
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    if (!BRIDGE_CALL(way, why, get_light, what->arguments[0], what->x, what->section_y, what->z,
                     array, &level))
        return false;
    if (level < WICK_LEVEL_MIXED)
        memset(array, (int)level * 17, sizeof array);
    if (level != WICK_LEVEL_ABSENT)
        nbt_put_bytes(out, array, sizeof array);
    return true;
}

static bool mend_heightmap(bridge *way, const cut *what, nbt_output *out, problem *why) {
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    if (!BRIDGE_CALL(way, why, get_heightmap, what->arguments[0], what->x, what->z, heights))
        return false;
    for (uint32_t column = 0; column < WICK_HEIGHTMAP_COLUMNS; column++)
        heights[column] -= what->section_y * 16;
    if (what->arguments[1] > 0 && what->arguments[1] <= 16)
        longs_put(out, (uint32_t *)heights, WICK_HEIGHTMAP_COLUMNS, what->arguments[1],
                  what->arguments[2]);
    return true;
}

bool bridge_read_payload(bridge *way, int32_t x, int32_t y, int32_t z, problem *why) {
    uint32_t length;
    if (!BRIDGE_CALL(way, why, get_payload, x, y, z, NULL, 0, &length))
        return false;
    if (!buffer_reserve(&way->payload, length))
        return problem_set(why, "out of memory");
    way->payload.size = length;
    return BRIDGE_CALL(way, why, get_payload, x, y, z, way->payload.bytes, length, &length);
}

static bool mend_payload(bridge *way, const cut *what, nbt_output *out, problem *why) {
    int32_t cell = (int32_t)(what->arguments[0] % WICK_SECTION_CELLS);
    size_t offset = what->arguments[1], size = what->arguments[2];
    if (!bridge_read_payload(way, what->x * 16 + cell % 16, what->section_y * 16 + cell / 256,
                             what->z * 16 + cell / 16 % 16, why))
        return false;
    if (size > 0 && offset + size <= way->payload.size)
        nbt_put_bytes(out, way->payload.bytes + offset, size);
    return true;
}

bool cut_mend(bridge *way, const cut *what, nbt_output *out, problem *why) {
    if (what->kind > CUT_END && what->kind < CUT_LIGHT)
        return mend_section(way, what, out, why);
    if (what->kind == CUT_SECTION_Y) {
        nbt_put_number(out, (uint8_t)what->section_y, 1);
        return true;
    }
    if (what->kind == CUT_LIGHT && what->count == 1)
        return mend_light(way, what, out, why);
    if (what->kind == CUT_HEIGHTMAP && what->count == 3)
        return mend_heightmap(way, what, out, why);
    if (what->kind == CUT_PAYLOAD && what->count == 3)
        return mend_payload(way, what, out, why);
    return problem_set(why, "its data has a cut of unknown form");
}

void cut_leave_hollow(const cut *what, nbt_output *out) {
    const size_t count_bytes = 4;
    if (what->kind == CUT_PALETTE || what->kind == CUT_BIOME_PALETTE)
        nbt_put_number(out, 0, 1 + count_bytes);
    else if (what->kind == CUT_SECTION_Y)
        nbt_put_number(out, (uint8_t)what->section_y, 1);
    else if (what->kind != CUT_PAYLOAD && out->bytes.size >= count_bytes)
        memset(out->bytes.bytes + out->bytes.size - count_bytes, 0, count_bytes);
}

static wick_status hash_payload(void *taker, uint32_t cell, const void *bytes, uint32_t length) {
    uint64_t *hash = taker;
    *hash = XXH3_64bits_withSeed(bytes, length, *hash + cell);
    return WICK_OK;
}

// Ids differ from run to run, so only their pattern counts, and whether the first is air.
static bool hash_section(bridge *way, int32_t x, int32_t y, int32_t z, uint64_t *hash,
                         problem *why) {
    indexed section;
    for (int biomes = 0; biomes < 2; biomes++) {
        if (!indexed_read(way, x, y, z, biomes, &section, why))
            return false;
        *hash = XXH3_64bits_withSeed(section.cells, section.cell_count * sizeof *section.cells,
                                     *hash + (!biomes && section.values[0] == BLOCK_AIR));
    }
    return BRIDGE_CALL(way, why, list_payloads, x, y, z, hash_payload, hash);
}

bool cuts_fingerprint(bridge *way, int32_t x, int32_t z, nbt_span nbt, uint64_t *fingerprint,
                      problem *why) {
    *fingerprint = XXH3_64bits(nbt.bytes, nbt.size);
    for (uint32_t i = 0; i < way->height.section_count; i++)
        if (!hash_section(way, x, way->height.first_section + (int32_t)i, z, fingerprint, why))
            return false;
    return true;
}
