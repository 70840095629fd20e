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
    mc_nbt_value original; // its body
    int32_t version;
    bool in_level; // as before 1.18
    mc_buffer *out;
    mc_error *why;
} encoder;

// Minestom writes the tag's name in lower case.
static mc_nbt_value status_of(mc_nbt_value compound) {
    const mc_nbt_value status = mc_nbt_find(compound, "Status");
    return status.type != MC_NBT_END ? status : mc_nbt_find(compound, "status");
}

mc_nbt_value chunk_body(mc_nbt_value root) {
    const mc_nbt_value level = mc_nbt_find(root, "Level");
    return status_of(level).type != MC_NBT_END ? level : root;
}

bool chunk_is_full(mc_nbt_value root) {
    const mc_span status = mc_nbt_contents(status_of(chunk_body(root)), MC_NBT_STRING);
    return mc_span_is(status, "full") || mc_span_is(status, "minecraft:full");
}

// The world's own entry comes first, as it has just the properties that its game knew.
static bool put_state(const encoder *job, uint32_t state) {
    const mc_dictionary *known = &job->converter->dictionary;
    mc_blocks *blocks = job->converter->blocks;
    char name[MC_MAX_NAME_BYTES];
    if (state >= mc_blocks_state_count(blocks))
        return mc_fail(job->why, "it has a block whose name the game cannot hold");
    mc_blocks_name_in_version(blocks, state, job->version, name);
    mc_nbt_value entry;
    uint32_t meant;
    const bool is_reused =
        mc_dictionary_at(known, mc_dictionary_first(known, state), &entry, &meant) &&
        mc_span_equals(mc_nbt_contents(mc_nbt_find(entry, mc_palette_entry_name_tag(job->version)),
                                       MC_NBT_STRING),
                       (mc_span){(const uint8_t *)name, strcspn(name, "[")}) &&
        mc_intern_entry(blocks, entry, job->version, &meant, &(mc_error){0}) &&
        mc_blocks_current(blocks, meant) == state;
    if (is_reused)
        mc_put_bytes(job->out, entry.payload.bytes, entry.payload.size);
    else
        mc_put_entry(job->out, name, job->version);
    return true;
}

// Before 1.18 a section of air has no blocks, and any other has indices.
static bool put_blocks(const encoder *job, int32_t y) {
    mc_paletted section;
    if (!converter_read_section(job->converter, job->chunk->x, y, job->chunk->z, false, &section,
                                job->why))
        return false;
    if (job->in_level && section.count == 1 && section.values[0] == MC_AIR)
        return true;
    if (job->version < MC_VERSION_CUSTOM_HEIGHT && job->original.type == MC_NBT_END &&
        (y < 0 || y > 15))
        return mc_fail(
            job->why,
            "it has blocks outside y 0 to 255, which a world from before 1.17 cannot hold");
    if (!job->in_level)
        mc_put_tag(job->out, MC_NBT_COMPOUND, "block_states");
    mc_put_list(job->out, job->in_level ? "Palette" : "palette", MC_NBT_COMPOUND, section.count);
    for (uint32_t i = 0; i < section.count; i++)
        if (!put_state(job, section.values[i]))
            return false;
    if (job->in_level || section.count > 1)
        mc_put_indices(job->out, job->in_level ? "BlockStates" : "data", &section,
                       mc_indices_width(section.count > 1 ? section.count : 2),
                       job->version < MC_VERSION_PADDED_WORDS);
    if (!job->in_level)
        mc_put_end(job->out);
    return true;
}

static bool put_biomes(const encoder *job, int32_t y) {
    mc_paletted section;
    if (!converter_read_section(job->converter, job->chunk->x, y, job->chunk->z, true, &section,
                                job->why))
        return false;
    mc_put_tag(job->out, MC_NBT_COMPOUND, "biomes");
    mc_put_list(job->out, "palette", MC_NBT_STRING, section.count);
    for (uint32_t i = 0; i < section.count; i++) {
        const char *name = mc_blocks_biome_name(job->converter->blocks, section.values[i]);
        if (!name)
            return mc_fail(job->why, "it has a biome whose name the game cannot hold");
        mc_put_text(job->out, name, strlen(name));
    }
    if (section.count > 1)
        mc_put_indices(job->out, "data", &section, mc_bits_for(section.count), false);
    mc_put_end(job->out);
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
    mc_buffer *out = job->out, *array = &job->converter->expanded;
    mc_buffer_clear(array);
    if (!placeholder_expand(job->converter, &at, array, job->why))
        return false;
    out->failed |= array->failed;
    if (array->size == 0 ||
        (kind == WICK_BLOCK_LIGHT && memcmp(array->bytes, dark, sizeof dark) == 0))
        return true;
    mc_put_array(out, MC_NBT_BYTE_ARRAY, kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight",
                 WICK_LIGHT_BYTES);
    mc_put_bytes(out, array->bytes, WICK_LIGHT_BYTES);
    return true;
}

static bool put_sections(const encoder *job) {
    int32_t first = job->converter->height.first_section,
            last = first + (int32_t)job->converter->height.section_count - 1;
    int32_t lowest = first - (first > MC_LOWEST_SECTION);
    int32_t highest = last + (last < MC_HIGHEST_SECTION);
    mc_put_list(job->out, job->in_level ? "Sections" : "sections", MC_NBT_COMPOUND,
                (size_t)(highest - lowest) + 1);
    for (int32_t y = lowest; y <= highest; y++) {
        mc_put_integer(job->out, MC_NBT_BYTE, "Y", y);
        const bool inside = y >= first && y <= last;
        if ((inside && !put_blocks(job, y)) || !put_light(job, y, WICK_BLOCK_LIGHT) ||
            (inside && !job->in_level && !put_biomes(job, y)) || !put_light(job, y, WICK_SKY_LIGHT))
            return false;
        mc_put_end(job->out);
    }
    return true;
}

typedef struct entity_list {
    mc_buffer *out;
    int32_t x, y, z; // the section's corner
    size_t count;
    bool is_foreign;
} entity_list;

static wick_status put_entity(void *taker, uint32_t cell, const void *bytes, uint32_t length) {
    entity_list *list = taker;
    mc_reader reader = mc_reader_over((mc_span){bytes, length});
    mc_nbt_skip(&reader, MC_NBT_COMPOUND);
    list->is_foreign |= reader.fault || reader.at != reader.end;
    mc_put_integer(list->out, MC_NBT_INT, "x", list->x + (int32_t)cell % 16);
    mc_put_integer(list->out, MC_NBT_INT, "y", list->y + (int32_t)cell / 256);
    mc_put_integer(list->out, MC_NBT_INT, "z", list->z + (int32_t)cell / 16 % 16);
    mc_put_bytes(list->out, bytes, length);
    list->count++;
    return WICK_OK;
}

// A template keeps the block entities that the store could not take, such as those of a chunk that
// was moved without its coordinates. Of the others it has only x, y and z.
static void copy_unstored_entities(mc_nbt_value all, entity_list *list) {
    mc_nbt_value entity;
    for (mc_nbt_list items = mc_nbt_items(all); mc_nbt_next_item(&items, &entity);) {
        if (mc_nbt_find(entity, "id").type == MC_NBT_END)
            continue;
        mc_put_bytes(list->out, entity.payload.bytes, entity.payload.size);
        list->count++;
    }
}

static bool put_entities(const encoder *job) {
    chunk_converter *converter = job->converter;
    const wick_stored_chunk *at = job->chunk;
    mc_buffer *out = job->out;
    entity_list list = {.out = &converter->expanded, .x = at->x * 16, .z = at->z * 16};
    const char *name = job->in_level ? "TileEntities" : "block_entities";
    mc_buffer_clear(list.out);
    copy_unstored_entities(mc_nbt_find(job->original, name), &list);
    for (uint32_t i = 0; i < converter->height.section_count; i++) {
        int32_t section_y = converter->height.first_section + (int32_t)i;
        list.y = section_y * 16;
        if (!CONVERTER_CALL(converter, job->why, list_payloads, at->x, section_y, at->z, put_entity,
                            &list))
            return false;
    }
    mc_put_list(out, name, MC_NBT_COMPOUND, list.count);
    if (list.count > 0)
        mc_put_bytes(out, list.out->bytes, list.out->size);
    out->failed |= list.out->failed;
    return !list.is_foreign || mc_fail(job->why, "it has a payload that is not NBT");
}

// Ends the compound that holds the sections.
static bool put_contents(const encoder *job) {
    mc_put_integer(job->out, MC_NBT_BYTE, "isLightOn", job->options->is_lit);
    const bool done = put_sections(job) && put_entities(job);
    mc_put_end(job->out);
    return done;
}

// Starlight's version vouches for the states of the sections, which are not kept.
static bool is_outdated(mc_span name) {
    static const char *const names[] = {
        "sections",   "Sections",  "block_entities",         "TileEntities",
        "Heightmaps", "isLightOn", "starlight.light_version"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (mc_span_is(name, names[i]))
            return true;
    return false;
}

static void copy_other_tags(mc_nbt_value compound, mc_nbt_value left_out, mc_buffer *out) {
    mc_reader reader = mc_reader_over(compound.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);)
        if (mc_nbt_skip(&reader, tag.type).bytes != left_out.payload.bytes &&
            !is_outdated(tag.name))
            mc_put_bytes(out, tag.start, (size_t)(reader.at - tag.start));
}

static bool encode_changed(encoder *job, mc_nbt_value root) {
    int64_t version;
    if (!mc_nbt_integer(mc_nbt_find(root, "DataVersion"), &version))
        return mc_fail(job->why, "its data has no DataVersion");
    job->version = (int32_t)version;
    job->original = chunk_body(root);
    job->in_level = job->original.payload.bytes != root.payload.bytes;
    if (job->in_level) {
        copy_other_tags(root, job->original, job->out);
        mc_put_tag(job->out, MC_NBT_COMPOUND, "Level");
    }
    copy_other_tags(job->original, (mc_nbt_value){0}, job->out);
    return put_contents(job);
}

static bool encode_new(encoder *job) {
    mc_buffer *out = job->out;
    job->version = job->options->data_version;
    if (job->version < MC_VERSION_OLDEST_READ)
        return mc_fail(job->why, "it cannot be written for a world from before 1.14");
    job->in_level = job->version < MC_VERSION_ALL_SECTIONS;
    const char *status = job->version < VERSION_NAMESPACED_STATUS ? "full" : "minecraft:full";
    mc_put_integer(out, MC_NBT_INT, "DataVersion", job->version);
    if (job->in_level)
        mc_put_tag(out, MC_NBT_COMPOUND, "Level");
    mc_put_integer(out, MC_NBT_INT, "xPos", job->chunk->x);
    if (!job->in_level)
        mc_put_integer(out, MC_NBT_INT, "yPos", job->converter->height.first_section);
    mc_put_integer(out, MC_NBT_INT, "zPos", job->chunk->z);
    mc_put_string(out, "Status", status);
    return put_contents(job);
}

bool encode_chunk(chunk_converter *converter, const wick_stored_chunk *at, mc_nbt_value original,
                  const encode_options *options, mc_buffer *out, mc_error *why) {
    encoder job = {.converter = converter, .chunk = at, .options = options, .out = out, .why = why};
    mc_buffer_clear(out);
    mc_put_tag(out, MC_NBT_COMPOUND, "");
    if (!(original.type == MC_NBT_END ? encode_new(&job) : encode_changed(&job, original)))
        return false;
    if (job.in_level)
        mc_put_end(out);
    return !out->failed || mc_fail(why, "out of memory");
}
