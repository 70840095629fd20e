// The game works out the heightmaps itself, and also the light unless it is trusted.

#include "pack/convert/encode.h"

#include "anvil/indices.h"
#include "anvil/palette.h"
#include "anvil/versions.h"
#include "pack/convert/placeholder.h"

#define TODAYS_VERSION 4556     // 1.21.10, whose names the block table gives
#define VERSION_SHORT_KEYS 5006 // 26.3: a palette entry has `id` and `properties`

typedef struct encoder {
    chunk_converter *converter;
    const wick_stored_chunk *chunk;
    int32_t version;
    bool in_level; // as before 1.18
    nbt_output *out;
    problem *why;
} encoder;

static void put_string(nbt_output *out, const char *name, size_t name_size, const char *text,
                       size_t size) {
    nbt_put_number(out, NBT_STRING, 1);
    nbt_put_text(out, name, name_size);
    nbt_put_text(out, text, size);
}

static const char *name_key(const encoder *job) {
    return job->version < VERSION_SHORT_KEYS ? "Name" : "id";
}

// From the table's name, `name[key=value,...]`.
static void put_state_name(const encoder *job, const char *spelling) {
    nbt_output *out = job->out;
    const char *at = spelling + strcspn(spelling, "[");
    put_string(out, name_key(job), strlen(name_key(job)), spelling, (size_t)(at - spelling));
    if (*at) {
        nbt_put_tag(out, NBT_COMPOUND,
                    job->version < VERSION_SHORT_KEYS ? "Properties" : "properties");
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

// The world's own entry comes first, as the game that saved it may not know today's name.
static bool put_state(const encoder *job, uint32_t state) {
    const chunk_converter *converter = job->converter;
    nbt_value entry;
    uint32_t meant;
    if (dictionary_at(&converter->dictionary, dictionary_first(&converter->dictionary, state),
                      &entry, &meant) &&
        nbt_find(entry, name_key(job)).type == NBT_STRING &&
        palette_intern_entry(converter->blocks, entry, job->version, &meant, &(problem){0}) &&
        meant == state)
        nbt_put_bytes(job->out, entry.payload.bytes, entry.payload.size);
    else if (state < block_table_state_count(converter->blocks))
        put_state_name(job, block_table_name(converter->blocks, state));
    else
        return problem_set(job->why, "it has a block whose name the game cannot hold");
    return true;
}

static void put_indices(const encoder *job, const char *name, const paletted *section,
                        unsigned bits) {
    const bool straddling = job->version < VERSION_PADDED_WORDS;
    nbt_put_array(job->out, NBT_LONG_ARRAY, name,
                  longs_needed(section->cell_count, bits, straddling));
    longs_put(job->out, section->cells, section->cell_count, bits, straddling);
}

// Before 1.18 a section of air has no blocks, and any other has indices.
static bool put_blocks(const encoder *job, int32_t y) {
    paletted section;
    if (!converter_read_section(job->converter, job->chunk->x, y, job->chunk->z, false, &section,
                                job->why))
        return false;
    if (job->in_level && section.count == 1 && section.values[0] == BLOCK_AIR)
        return true;
    if (!job->in_level)
        nbt_put_tag(job->out, NBT_COMPOUND, "block_states");
    nbt_put_list(job->out, job->in_level ? "Palette" : "palette", NBT_COMPOUND, section.count);
    for (uint32_t i = 0; i < section.count; i++)
        if (!put_state(job, section.values[i]))
            return false;
    if (job->in_level || section.count > 1)
        put_indices(job, job->in_level ? "BlockStates" : "data", &section,
                    indices_width(section.count > 1 ? section.count : 2));
    if (!job->in_level)
        nbt_put_end(job->out);
    return true;
}

static bool put_biomes(const encoder *job, int32_t y) {
    paletted section;
    if (!converter_read_section(job->converter, job->chunk->x, y, job->chunk->z, true, &section,
                                job->why))
        return false;
    nbt_put_tag(job->out, NBT_COMPOUND, "biomes");
    nbt_put_list(job->out, "palette", NBT_STRING, section.count);
    for (uint32_t i = 0; i < section.count; i++) {
        const char *name = block_table_biome_name(job->converter->blocks, section.values[i]);
        if (!name)
            return problem_set(job->why, "it has a biome whose name the game cannot hold");
        nbt_put_text(job->out, name, strlen(name));
    }
    if (section.count > 1)
        put_indices(job, "data", &section, bits_for(section.count));
    nbt_put_end(job->out);
    return true;
}

// Block light of 0 is left out, as the game does; absent sky light would be ambiguous.
static bool put_light(const encoder *job, int32_t y, uint32_t kind) {
    static const uint8_t dark[WICK_LIGHT_BYTES];
    const placeholder at = {PLACEHOLDER_LIGHT, job->chunk->x, y, job->chunk->z, 1, &kind};
    nbt_output *out = job->out, *array = &job->converter->expanded;
    nbt_restart(array);
    if (!placeholder_expand(job->converter, &at, array, job->why))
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

static bool put_sections(const encoder *job) {
    int32_t first = job->converter->height.first_section,
            last = first + (int32_t)job->converter->height.section_count - 1;
    int32_t lowest = first - (first > ANVIL_LOWEST_SECTION);
    int32_t highest = last + (last < ANVIL_HIGHEST_SECTION);
    nbt_put_list(job->out, job->in_level ? "Sections" : "sections", NBT_COMPOUND,
                 (size_t)(highest - lowest) + 1);
    for (int32_t y = lowest; y <= highest; y++) {
        nbt_put_integer(job->out, NBT_BYTE, "Y", y);
        const bool inside = y >= first && y <= last;
        if ((inside && !put_blocks(job, y)) || !put_light(job, y, WICK_BLOCK_LIGHT) ||
            (inside && !job->in_level && !put_biomes(job, y)) || !put_light(job, y, WICK_SKY_LIGHT))
            return false;
        nbt_put_end(job->out);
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

static bool put_entities(const encoder *job) {
    chunk_converter *converter = job->converter;
    const wick_stored_chunk *at = job->chunk;
    nbt_output *out = job->out;
    entity_list list = {.out = &converter->expanded, .x = at->x * 16, .z = at->z * 16};
    nbt_restart(list.out);
    for (uint32_t i = 0; i < converter->height.section_count; i++) {
        int32_t section_y = converter->height.first_section + (int32_t)i;
        list.y = section_y * 16;
        if (!CONVERTER_CALL(converter, job->why, list_payloads, at->x, section_y, at->z, put_entity,
                            &list))
            return false;
    }
    nbt_put_list(out, job->in_level ? "TileEntities" : "block_entities", NBT_COMPOUND, list.count);
    if (list.count > 0)
        nbt_put_bytes(out, list.out->bytes.bytes, list.out->bytes.size);
    out->failed |= list.out->failed;
    return !list.is_foreign || problem_set(job->why, "it has a payload that is not NBT");
}

// Ends the compound that holds the sections.
static bool put_contents(const encoder *job) {
    nbt_put_integer(job->out, NBT_BYTE, "isLightOn",
                    (job->chunk->flags & WICK_STORED_TRUSTED) != 0);
    const bool done = put_sections(job) && put_entities(job);
    nbt_put_end(job->out);
    return done;
}

// Starlight's version vouches for the states of the sections, which are not kept.
static bool is_outdated(nbt_span name) {
    static const char *const names[] = {
        "sections",   "Sections",  "block_entities",         "TileEntities",
        "Heightmaps", "isLightOn", "starlight.light_version"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (nbt_span_is(name, names[i]))
            return true;
    return false;
}

static void copy_other_tags(nbt_value compound, nbt_value left_out, nbt_output *out) {
    nbt_reader reader = nbt_reader_over(compound.payload);
    for (nbt_tag tag; nbt_next(&reader, &tag);)
        if (nbt_skip(&reader, tag.type).bytes != left_out.payload.bytes && !is_outdated(tag.name))
            nbt_put_bytes(out, tag.start, (size_t)(reader.at - tag.start));
}

static bool encode_changed(encoder *job, nbt_value original) {
    int64_t version;
    if (!nbt_integer(nbt_find(original, "DataVersion"), &version))
        return problem_set(job->why, "its data has no DataVersion");
    const nbt_value level = nbt_find(original, "Level");
    job->version = (int32_t)version;
    job->in_level = nbt_find(level, "Status").type != NBT_END;
    copy_other_tags(original, job->in_level ? level : (nbt_value){0}, job->out);
    if (!job->in_level)
        return put_contents(job);
    nbt_put_tag(job->out, NBT_COMPOUND, "Level");
    copy_other_tags(level, (nbt_value){0}, job->out);
    const bool done = put_contents(job);
    nbt_put_end(job->out);
    return done;
}

static bool encode_new(const encoder *job) {
    nbt_output *out = job->out;
    nbt_put_integer(out, NBT_INT, "DataVersion", job->version);
    nbt_put_integer(out, NBT_INT, "xPos", job->chunk->x);
    nbt_put_integer(out, NBT_INT, "yPos", job->converter->height.first_section);
    nbt_put_integer(out, NBT_INT, "zPos", job->chunk->z);
    nbt_put_tag(out, NBT_STRING, "Status");
    nbt_put_text(out, "minecraft:full", strlen("minecraft:full"));
    return put_contents(job);
}

bool encode_chunk(chunk_converter *converter, const wick_stored_chunk *at, nbt_value original,
                  nbt_output *out, problem *why) {
    encoder job = {
        .converter = converter, .chunk = at, .version = TODAYS_VERSION, .out = out, .why = why};
    nbt_restart(out);
    nbt_put_tag(out, NBT_COMPOUND, "");
    return (original.type == NBT_END ? encode_new(&job) : encode_changed(&job, original)) &&
           (!out->failed || problem_set(why, "out of memory"));
}
