#include "minecraft/chunk/encode.h"

#include <wick/store.h>

#include "minecraft/base/bytes.h"
#include "minecraft/blocks/biomes.h"
#include "minecraft/chunk/biome_grid.h"
#include "minecraft/chunk/skeleton.h"
#include "minecraft/chunk/versions.h"

#define VERSION_NAMESPACED_STATUS 3463 // 1.20

const char *const mc_heightmap_names[MC_HEIGHTMAPS] = {"WORLD_SURFACE", "MOTION_BLOCKING",
                                                       "MOTION_BLOCKING_NO_LEAVES", "OCEAN_FLOOR"};

typedef struct encoder {
    const mc_chunk_source *source;
    const mc_encode_options *options;
    mc_nbt_value original; // the skeleton's body
    int32_t version;
    bool in_level;        // as before 1.18
    mc_paletted *section; // scratch
    mc_buffer *out;
    mc_error *why;
} encoder;

static bool read_section(const encoder *job, int32_t y, bool biomes) {
    return job->source->read_section(job->source->context, y, biomes, job->section, job->why);
}

// Before 1.18 a section of air has no blocks, and any other has indices.
static bool put_blocks(const encoder *job, int32_t y) {
    const mc_paletted *section = job->section;
    if (!read_section(job, y, false))
        return false;
    if (job->in_level && section->count == 1 && section->values[0] == job->source->air)
        return true;
    if (job->version < MC_VERSION_CUSTOM_HEIGHT && job->original.type == MC_NBT_END &&
        (y < 0 || y > 15))
        return mc_fail(
            job->why,
            "it has blocks outside y 0 to 255, which a world from before 1.17 cannot hold");
    if (!job->in_level)
        mc_put_tag(job->out, MC_NBT_COMPOUND, "block_states");
    mc_put_list(job->out, job->in_level ? "Palette" : "palette", MC_NBT_COMPOUND, section->count);
    for (uint32_t i = 0; i < section->count; i++)
        if (!job->source->put_state(job->source->context, section->values[i], job->version,
                                    job->out, job->why))
            return false;
    if (job->in_level || section->count > 1)
        mc_put_indices(job->out, job->in_level ? "BlockStates" : "data", section,
                       mc_indices_width(section->count), job->version < MC_VERSION_PADDED_WORDS);
    if (!job->in_level)
        mc_put_end(job->out);
    return true;
}

static bool put_biomes(const encoder *job, int32_t y) {
    const mc_paletted *section = job->section;
    if (!read_section(job, y, true))
        return false;
    mc_put_tag(job->out, MC_NBT_COMPOUND, "biomes");
    mc_put_list(job->out, "palette", MC_NBT_STRING, section->count);
    for (uint32_t i = 0; i < section->count; i++) {
        mc_state_name name;
        if (!job->source->name_biome(job->source->context, section->values[i], job->version, &name,
                                     job->why))
            return false;
        mc_put_text(job->out, name.bytes, name.length);
    }
    if (section->count > 1)
        mc_put_indices(job->out, "data", section, mc_bits_for(section->count), false);
    mc_put_end(job->out);
    return true;
}

// Gives the number for a biome of the source, which is `*number` itself if that is still its biome.
// `read_from` is the number that its cube was read from, which several may share today's name with.
static bool renumber(const encoder *job, uint32_t biome, const uint32_t *read_from,
                     uint32_t *number) {
    const mc_chunk_source *source = job->source;
    const char *was = read_from ? mc_biome_name(*read_from, source->biomes_version) : NULL;
    if (read_from && !was && biome == source->blank_biome)
        return true;
    mc_state_name name;
    mc_state parsed;
    if (!source->name_biome(source->context, biome, job->version, &name, job->why) ||
        !mc_state_init(&parsed, mc_state_name_text(&name), job->why))
        return false;
    const uint32_t now = mc_biome_number(parsed.name);
    if (now == MC_NO_BIOME_NUMBER)
        return mc_fail(job->why, "it has the biome %s, which a chunk from before 1.18 cannot hold",
                       name.bytes);
    if (!was || strcmp(was, mc_biome_name(now, source->biomes_version)) != 0)
        *number = now;
    return true;
}

static bool put_numbered_biomes(const encoder *job) {
    const mc_height world = job->source->height;
    const mc_biome_grid grid =
        mc_biome_grid_of(mc_nbt_find(job->original, "Biomes"), job->version, world);
    const size_t in_section = grid.count / grid.height.section_count;
    mc_put_array(job->out, MC_NBT_INT_ARRAY, "Biomes", grid.count);
    for (size_t i = 0; i < grid.count; i++) {
        const int32_t y = grid.height.first_section + (int32_t)(i / in_section);
        const uint32_t cube = mc_biome_grid_cube(&grid, i);
        uint32_t number = grid.numbers ? mc_load_be32(grid.numbers + i * sizeof number) : 0;
        const uint32_t read_from = grid.numbers ? mc_biome_grid_at(&grid, y, cube) : 0;
        if (mc_height_holds(world, y) &&
            ((i % in_section == 0 && !read_section(job, y, true)) ||
             !renumber(job, job->section->values[job->section->cells[cube]],
                       grid.numbers ? &read_from : NULL, &number)))
            return false;
        mc_put_number(job->out, number, sizeof number);
    }
    return true;
}

// Block light of 0 is left out, as the game does; sky light of 0 is not, as that would be
// ambiguous.
static bool put_light(const encoder *job, int32_t y, uint32_t kind) {
    const mc_section_set *sky = job->options->sky_sections;
    if (!job->options->with_light || (kind == WICK_SKY_LIGHT && sky && !mc_section_set_has(sky, y)))
        return true;
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    if (!job->source->read_light(job->source->context, kind, y, array, &level, job->why))
        return false;
    if (level == WICK_LEVEL_ABSENT || (kind == WICK_BLOCK_LIGHT && level == 0))
        return true;
    if (level != WICK_LEVEL_MIXED)
        memset(array, (int)level * 0x11, sizeof array);
    mc_put_array(job->out, MC_NBT_BYTE_ARRAY, kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight",
                 sizeof array);
    mc_put_bytes(job->out, array, sizeof array);
    return true;
}

static bool put_sections(const encoder *job) {
    int32_t first = job->source->height.first_section,
            last = first + (int32_t)job->source->height.section_count - 1;
    int32_t lowest = first - (first > MC_LOWEST_SECTION);
    int32_t highest = last + (last < MC_HIGHEST_SECTION);
    const char *name = job->in_level ? "Sections" : "sections";
    mc_nbt_value originals[MC_MAX_SECTIONS];
    mc_index_sections(mc_nbt_find(job->original, name), originals);
    mc_put_list(job->out, name, MC_NBT_COMPOUND, (size_t)(highest - lowest) + 1);
    for (int32_t y = lowest; y <= highest; y++) {
        mc_put_integer(job->out, MC_NBT_BYTE, "Y", y);
        const bool inside = y >= first && y <= last;
        if ((inside && !put_blocks(job, y)) || !put_light(job, y, WICK_BLOCK_LIGHT) ||
            (inside && !job->in_level && !put_biomes(job, y)) || !put_light(job, y, WICK_SKY_LIGHT))
            return false;
        mc_put_members(job->out, originals[y - MC_LOWEST_SECTION], MC_SECTION_CONTENTS);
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
    const int32_t at[3] = {list->x + (int32_t)cell % 16, list->y + (int32_t)cell / 256,
                           list->z + (int32_t)cell / 16 % 16};
    mc_put_xyz(list->out, at);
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
        mc_put_span(list->out, entity.payload);
        list->count++;
    }
}

static bool put_entities(const encoder *job) {
    const mc_chunk_source *source = job->source;
    entity_list list = {.out = job->out, .x = source->x * 16, .z = source->z * 16};
    const char *name = job->in_level ? "TileEntities" : "block_entities";
    const size_t begun = mc_begin_compounds(job->out, name);
    copy_unstored_entities(mc_nbt_find(job->original, name), &list);
    for (uint32_t i = 0; i < source->height.section_count; i++) {
        const int32_t section_y = source->height.first_section + (int32_t)i;
        list.y = section_y * 16;
        if (!source->list_payloads(source->context, section_y, put_entity, &list, job->why))
            return false;
    }
    mc_end_compounds(job->out, begun, list.count);
    return !list.is_foreign || mc_fail(job->why, "it has a payload that is not NBT");
}

// Heights count from the bottom of the chunk's own world, which need not be the source's.
static bool has_height_of_source(const encoder *job) {
    const mc_height height = job->source->height;
    int64_t lowest = 0;
    if (job->version < MC_VERSION_CUSTOM_HEIGHT)
        return height.first_section == 0 && height.section_count == 16;
    if (job->in_level && job->original.type != MC_NBT_END)
        return mc_biome_grid_of(mc_nbt_find(job->original, "Biomes"), job->version, height)
                   .height.section_count == height.section_count;
    return !mc_nbt_integer(mc_nbt_find(job->original, "yPos"), &lowest) ||
           lowest == height.first_section;
}

static bool put_heightmaps(const encoder *job) {
    const mc_chunk_source *source = job->source;
    if (!source->read_heightmap || !has_height_of_source(job))
        return true;
    const unsigned bits = mc_bits_for((size_t)source->height.section_count * 16 + 1);
    const bool straddling = job->version < MC_VERSION_PADDED_WORDS;
    mc_put_tag(job->out, MC_NBT_COMPOUND, "Heightmaps");
    for (uint32_t kind = 0; kind < MC_HEIGHTMAPS; kind++) {
        int32_t heights[WICK_HEIGHTMAP_COLUMNS];
        bool is_known;
        if (!source->read_heightmap(source->context, kind, heights, &is_known, job->why))
            return false;
        if (!is_known)
            continue;
        for (uint32_t column = 0; column < WICK_HEIGHTMAP_COLUMNS; column++)
            heights[column] -= source->height.first_section * 16;
        mc_put_array(job->out, MC_NBT_LONG_ARRAY, mc_heightmap_names[kind],
                     mc_longs_needed(WICK_HEIGHTMAP_COLUMNS, bits, straddling));
        mc_put_longs(job->out, (uint32_t *)heights, WICK_HEIGHTMAP_COLUMNS, bits, straddling);
    }
    mc_put_end(job->out);
    return true;
}

static bool numbers_biomes(const encoder *job) {
    return job->in_level && job->source->biomes_version != 0;
}

// Ends the compound that holds the sections.
static bool put_contents(const encoder *job) {
    mc_put_integer(job->out, MC_NBT_BYTE, "isLightOn", job->options->is_lit);
    const bool done = put_sections(job) && put_entities(job) && put_heightmaps(job) &&
                      (!numbers_biomes(job) || put_numbered_biomes(job));
    mc_put_end(job->out);
    return done;
}

static bool encode_changed(encoder *job, mc_nbt_value root) {
    int64_t version;
    if (!mc_nbt_integer(mc_nbt_find(root, "DataVersion"), &version))
        return mc_fail(job->why, "its data has no DataVersion");
    job->version = (int32_t)version;
    mc_put_integer(job->out, MC_NBT_INT, "DataVersion", job->version);
    job->original = mc_chunk_body(root);
    job->in_level = job->original.payload.bytes != root.payload.bytes;
    if (job->in_level)
        mc_begin_level(root, job->out);
    mc_put_members(job->out, job->original,
                   numbers_biomes(job) ? MC_BODY_CONTENTS " Biomes" : MC_BODY_CONTENTS);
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
    mc_put_integer(out, MC_NBT_INT, "xPos", job->source->x);
    if (!job->in_level)
        mc_put_integer(out, MC_NBT_INT, "yPos", job->source->height.first_section);
    mc_put_integer(out, MC_NBT_INT, "zPos", job->source->z);
    mc_put_string(out, "Status", status);
    return put_contents(job);
}

bool mc_encode_chunk(const mc_chunk_source *source, mc_nbt_value skeleton,
                     const mc_encode_options *options, mc_buffer *out, mc_error *why) {
    const int64_t first = source->height.first_section;
    if (first < MC_LOWEST_SECTION || first + source->height.section_count > MC_HIGHEST_SECTION + 1)
        return mc_fail(why, "its sections lie beyond -128 to 127, which region files cannot hold");
    mc_paletted section;
    encoder job = {
        .source = source, .options = options, .section = &section, .out = out, .why = why};
    mc_buffer_clear(out);
    mc_put_tag(out, MC_NBT_COMPOUND, "");
    if (!(skeleton.type == MC_NBT_END ? encode_new(&job) : encode_changed(&job, skeleton)))
        return false;
    if (job.in_level)
        mc_put_end(out);
    return !out->failed || mc_fail_memory(why, "out of memory");
}
