// Spells a chunk that has no NBT of its own, such as a generated one. The game works out the
// heightmaps itself, and also the light unless it is trusted.

#include "anvil/indices.h"
#include "pack/cuts.h"

#define DATA_VERSION 4556 // 1.21.10, whose names the block table gives

static void put_string(nbt_output *out, const char *name, size_t name_size, const char *text,
                       size_t size) {
    nbt_put_number(out, NBT_STRING, 1);
    nbt_put_text(out, name, name_size);
    nbt_put_text(out, text, size);
}

// From the table's spelling, `name[key=value,...]`.
static void put_state(nbt_output *out, const char *spelling) {
    const char *at = spelling + strcspn(spelling, "[");
    put_string(out, "Name", strlen("Name"), spelling, (size_t)(at - spelling));
    if (*at) {
        nbt_put_tag(out, NBT_COMPOUND, "Properties");
        while (*at && *at != ']') {
            const char *key = at + 1, *value = key + strcspn(key, "=");
            size_t key_size = (size_t)(value - key);
            value += *value == '=';
            at = value + strcspn(value, ",]");
            put_string(out, key, key_size, value, (size_t)(at - value));
        }
        nbt_put_end(out);
    }
    nbt_put_end(out);
}

static bool put_container(bridge *way, const cut *at, bool biomes, nbt_output *out, problem *why) {
    indexed section;
    if (!indexed_read(way, at->x, at->section_y, at->z, biomes, &section, why))
        return false;
    nbt_put_tag(out, NBT_COMPOUND, biomes ? "biomes" : "block_states");
    nbt_put_list(out, "palette", biomes ? NBT_STRING : NBT_COMPOUND, section.count);
    for (uint32_t i = 0; i < section.count; i++) {
        uint32_t id = section.values[i];
        const char *name = biomes ? block_table_biome_name(way->blocks, id)
                           : id < block_table_state_count(way->blocks)
                               ? block_table_name(way->blocks, id)
                               : NULL;
        if (!name)
            return problem_set(why, "it has a %s whose name the game cannot hold",
                               biomes ? "biome" : "block");
        if (biomes)
            nbt_put_text(out, name, strlen(name));
        else
            put_state(out, name);
    }
    if (section.count > 1) {
        unsigned bits = biomes ? bits_for(section.count) : indices_width(section.count);
        nbt_put_array(out, NBT_LONG_ARRAY, "data", longs_needed(section.cell_count, bits, false));
        longs_put(out, section.cells, section.cell_count, bits, false);
    }
    nbt_put_end(out);
    return true;
}

// Block light of 0 is left out, as the game does; absent sky light would be ambiguous.
static bool put_light(bridge *way, cut at, uint32_t kind, nbt_output *out, problem *why) {
    static const uint8_t dark[WICK_LIGHT_BYTES];
    at.kind = CUT_LIGHT;
    at.count = 1;
    at.arguments = &kind;
    nbt_output *array = &way->mended;
    nbt_restart(array);
    if (!cut_mend(way, &at, array, why))
        return false;
    out->failed |= array->failed;
    if (array->bytes.size == 0 ||
        (kind == WICK_BLOCK_LIGHT && memcmp(array->bytes.bytes, dark, sizeof dark) == 0))
        return true;
    nbt_put_array(out, NBT_BYTE_ARRAY, kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight",
                  WICK_LIGHT_BYTES);
    nbt_put_bytes(out, array->bytes.bytes, WICK_LIGHT_BYTES);
    return true;
}

static bool put_sections(bridge *way, const wick_stored_chunk *chunk, nbt_output *out,
                         problem *why) {
    int32_t first = way->height.first_section,
            last = first + (int32_t)way->height.section_count - 1;
    int32_t lowest = first - (first > ANVIL_LOWEST_SECTION);
    int32_t highest = last + (last < ANVIL_HIGHEST_SECTION);
    nbt_put_list(out, "sections", NBT_COMPOUND, (size_t)(highest - lowest) + 1);
    for (cut at = {.x = chunk->x, .section_y = lowest, .z = chunk->z}; at.section_y <= highest;
         at.section_y++) {
        nbt_put_integer(out, NBT_BYTE, "Y", at.section_y);
        bool inside = at.section_y >= first && at.section_y <= last;
        for (uint32_t each = 0; each < 2; each++)
            if ((inside && !put_container(way, &at, each, out, why)) ||
                !put_light(way, at, each, out, why))
                return false;
        nbt_put_end(out);
    }
    return true;
}

typedef struct entity_list {
    nbt_output *out;
    int32_t x, y, z; // the section's corner
    size_t count;
    bool is_foreign;
} entity_list;

static wick_status put_entity(void *taker, uint32_t cell, const void *bytes, uint32_t length) {
    entity_list *list = taker;
    nbt_reader reader = nbt_reader_over((nbt_span){bytes, length});
    nbt_skip(&reader, NBT_COMPOUND);
    list->is_foreign |= reader.fault || reader.at != reader.end;
    nbt_put_integer(list->out, NBT_INT, "x", list->x + (int32_t)cell % 16);
    nbt_put_integer(list->out, NBT_INT, "y", list->y + (int32_t)cell / 256);
    nbt_put_integer(list->out, NBT_INT, "z", list->z + (int32_t)cell / 16 % 16);
    nbt_put_bytes(list->out, bytes, length);
    list->count++;
    return WICK_OK;
}

static bool put_entities(bridge *way, const wick_stored_chunk *at, nbt_output *out, problem *why) {
    entity_list list = {.out = &way->mended, .x = at->x * 16, .z = at->z * 16};
    nbt_restart(list.out);
    for (uint32_t i = 0; i < way->height.section_count; i++) {
        int32_t section_y = way->height.first_section + (int32_t)i;
        list.y = section_y * 16;
        if (!BRIDGE_CALL(way, why, list_payloads, at->x, section_y, at->z, put_entity, &list))
            return false;
    }
    nbt_put_list(out, "block_entities", NBT_COMPOUND, list.count);
    if (list.count > 0)
        nbt_put_bytes(out, list.out->bytes.bytes, list.out->bytes.size);
    out->failed |= list.out->failed;
    return !list.is_foreign || problem_set(why, "it has a payload that is not NBT");
}

bool bridge_spell_anew(bridge *way, const wick_stored_chunk *at, nbt_output *out, problem *why) {
    nbt_put_tag(out, NBT_COMPOUND, "");
    nbt_put_integer(out, NBT_INT, "DataVersion", DATA_VERSION);
    nbt_put_integer(out, NBT_INT, "xPos", at->x);
    nbt_put_integer(out, NBT_INT, "yPos", way->height.first_section);
    nbt_put_integer(out, NBT_INT, "zPos", at->z);
    nbt_put_tag(out, NBT_STRING, "Status");
    nbt_put_text(out, "minecraft:full", strlen("minecraft:full"));
    nbt_put_integer(out, NBT_BYTE, "isLightOn", (at->flags & WICK_STORED_TRUSTED) != 0);
    bool done = put_sections(way, at, out, why) && put_entities(way, at, out, why);
    nbt_put_end(out);
    return done;
}
