// The game works out the heightmaps itself, and also the light unless it is trusted.

#include "pack/convert/encode.h"

#include "minecraft/chunk/indices.h"
#include "minecraft/chunk/palette.h"
#include "minecraft/chunk/versions.h"
#include "pack/convert/placeholder.h"

#define VERSION_NAMESPACED_STATUS 3463 // 1.20

typedef struct encoder {
    chunk_converter *converter;
    const wick_stored_chunk *chunk;
    const encode_options *options;
    nbt_value original; // its body
    int32_t version;
    bool in_level; // as before 1.18
    buffer *out;
    problem *why;
} encoder;

// Minestom writes the tag's name in lower case.
static nbt_value status_of(nbt_value compound) {
    const nbt_value status = nbt_find(compound, "Status");
    return status.type != NBT_END ? status : nbt_find(compound, "status");
}

nbt_value chunk_body(nbt_value root) {
    const nbt_value level = nbt_find(root, "Level");
    return status_of(level).type != NBT_END ? level : root;
}

bool chunk_is_full(nbt_value root) {
    const nbt_span status = nbt_contents(status_of(chunk_body(root)), NBT_STRING);
    return nbt_span_is(status, "full") || nbt_span_is(status, "minecraft:full");
}

// The world's own entry comes first, as it has just the properties that its game knew.
static bool put_state(const encoder *job, uint32_t state) {
    const dictionary *known = &job->converter->dictionary;
    block_table *blocks = job->converter->blocks;
    char name[BLOCK_MAX_NAME_BYTES];
    if (state >= block_table_state_count(blocks))
        return problem_set(job->why, "it has a block whose name the game cannot hold");
    block_table_name_in_version(blocks, state, job->version, name);
    nbt_value entry;
    uint32_t meant;
    const bool is_reused =
        dictionary_at(known, dictionary_first(known, state), &entry, &meant) &&
        nbt_span_equals(
            nbt_contents(nbt_find(entry, palette_entry_name_tag(job->version)), NBT_STRING),
            (nbt_span){(const uint8_t *)name, strcspn(name, "[")}) &&
        palette_intern_entry(blocks, entry, job->version, &meant, &(problem){0}) &&
        block_table_current(blocks, meant) == state;
    if (is_reused)
        buffer_append(job->out, entry.payload.bytes, entry.payload.size);
    else
        palette_entry_put(job->out, name, job->version);
    return true;
}

// Before 1.18 a section of air has no blocks, and any other has indices.
static bool put_blocks(const encoder *job, int32_t y) {
    paletted section;
    if (!converter_read_section(job->converter, job->chunk->x, y, job->chunk->z, false, &section,
                                job->why))
        return false;
    if (job->in_level && section.count == 1 && section.values[0] == BLOCK_AIR)
        return true;
    if (job->version < VERSION_CUSTOM_HEIGHT && job->original.type == NBT_END && (y < 0 || y > 15))
        return problem_set(
            job->why,
            "it has blocks outside y 0 to 255, which a world from before 1.17 cannot hold");
    if (!job->in_level)
        nbt_put_tag(job->out, NBT_COMPOUND, "block_states");
    nbt_put_list(job->out, job->in_level ? "Palette" : "palette", NBT_COMPOUND, section.count);
    for (uint32_t i = 0; i < section.count; i++)
        if (!put_state(job, section.values[i]))
            return false;
    if (job->in_level || section.count > 1)
        paletted_put_indices(job->out, job->in_level ? "BlockStates" : "data", &section,
                             indices_width(section.count > 1 ? section.count : 2),
                             job->version < VERSION_PADDED_WORDS);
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
        paletted_put_indices(job->out, "data", &section, bits_for(section.count), false);
    nbt_put_end(job->out);
    return true;
}

// Block light of 0 is left out, as the game does; sky light of 0 is not, as that would be
// ambiguous.
static bool put_light(const encoder *job, int32_t y, uint32_t kind) {
    static const uint8_t dark[WICK_LIGHT_BYTES];
    const section_set *sky = job->options->sky_sections;
    if (!job->options->with_light || (kind == WICK_SKY_LIGHT && sky && !section_set_has(sky, y)))
        return true;
    const placeholder at = {PLACEHOLDER_LIGHT, job->chunk->x, y, job->chunk->z, 1, &kind};
    buffer *out = job->out, *array = &job->converter->expanded;
    nbt_restart(array);
    if (!placeholder_expand(job->converter, &at, array, job->why))
        return false;
    out->failed |= array->failed;
    if (array->size == 0 ||
        (kind == WICK_BLOCK_LIGHT && memcmp(array->bytes, dark, sizeof dark) == 0))
        return true;
    nbt_put_array(out, NBT_BYTE_ARRAY, kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight",
                  WICK_LIGHT_BYTES);
    buffer_append(out, array->bytes, WICK_LIGHT_BYTES);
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
    buffer *out;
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
    buffer_append(list->out, bytes, length);
    list->count++;
    return WICK_OK;
}

// A template keeps the block entities that the store could not take, such as those of a chunk that
// was moved without its coordinates. Of the others it has only x, y and z.
static void copy_unstored_entities(nbt_value all, entity_list *list) {
    nbt_value entity;
    for (nbt_list items = nbt_items(all); nbt_next_item(&items, &entity);) {
        if (nbt_find(entity, "id").type == NBT_END)
            continue;
        buffer_append(list->out, entity.payload.bytes, entity.payload.size);
        list->count++;
    }
}

static bool put_entities(const encoder *job) {
    chunk_converter *converter = job->converter;
    const wick_stored_chunk *at = job->chunk;
    buffer *out = job->out;
    entity_list list = {.out = &converter->expanded, .x = at->x * 16, .z = at->z * 16};
    const char *name = job->in_level ? "TileEntities" : "block_entities";
    nbt_restart(list.out);
    copy_unstored_entities(nbt_find(job->original, name), &list);
    for (uint32_t i = 0; i < converter->height.section_count; i++) {
        int32_t section_y = converter->height.first_section + (int32_t)i;
        list.y = section_y * 16;
        if (!CONVERTER_CALL(converter, job->why, list_payloads, at->x, section_y, at->z, put_entity,
                            &list))
            return false;
    }
    nbt_put_list(out, name, NBT_COMPOUND, list.count);
    if (list.count > 0)
        buffer_append(out, list.out->bytes, list.out->size);
    out->failed |= list.out->failed;
    return !list.is_foreign || problem_set(job->why, "it has a payload that is not NBT");
}

// Ends the compound that holds the sections.
static bool put_contents(const encoder *job) {
    nbt_put_integer(job->out, NBT_BYTE, "isLightOn", job->options->is_lit);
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

static void copy_other_tags(nbt_value compound, nbt_value left_out, buffer *out) {
    nbt_reader reader = nbt_reader_over(compound.payload);
    for (nbt_tag tag; nbt_next(&reader, &tag);)
        if (nbt_skip(&reader, tag.type).bytes != left_out.payload.bytes && !is_outdated(tag.name))
            buffer_append(out, tag.start, (size_t)(reader.at - tag.start));
}

static bool encode_changed(encoder *job, nbt_value root) {
    int64_t version;
    if (!nbt_integer(nbt_find(root, "DataVersion"), &version))
        return problem_set(job->why, "its data has no DataVersion");
    job->version = (int32_t)version;
    job->original = chunk_body(root);
    job->in_level = job->original.payload.bytes != root.payload.bytes;
    if (job->in_level) {
        copy_other_tags(root, job->original, job->out);
        nbt_put_tag(job->out, NBT_COMPOUND, "Level");
    }
    copy_other_tags(job->original, (nbt_value){0}, job->out);
    return put_contents(job);
}

static bool encode_new(encoder *job) {
    buffer *out = job->out;
    job->version = job->options->data_version;
    if (job->version < VERSION_OLDEST_READ)
        return problem_set(job->why, "it cannot be written for a world from before 1.14");
    job->in_level = job->version < VERSION_ALL_SECTIONS;
    const char *status = job->version < VERSION_NAMESPACED_STATUS ? "full" : "minecraft:full";
    nbt_put_integer(out, NBT_INT, "DataVersion", job->version);
    if (job->in_level)
        nbt_put_tag(out, NBT_COMPOUND, "Level");
    nbt_put_integer(out, NBT_INT, "xPos", job->chunk->x);
    if (!job->in_level)
        nbt_put_integer(out, NBT_INT, "yPos", job->converter->height.first_section);
    nbt_put_integer(out, NBT_INT, "zPos", job->chunk->z);
    nbt_put_string(out, "Status", status);
    return put_contents(job);
}

bool encode_chunk(chunk_converter *converter, const wick_stored_chunk *at, nbt_value original,
                  const encode_options *options, buffer *out, problem *why) {
    encoder job = {.converter = converter, .chunk = at, .options = options, .out = out, .why = why};
    nbt_restart(out);
    nbt_put_tag(out, NBT_COMPOUND, "");
    if (!(original.type == NBT_END ? encode_new(&job) : encode_changed(&job, original)))
        return false;
    if (job.in_level)
        nbt_put_end(out);
    return !out->failed || problem_set(why, "out of memory");
}
