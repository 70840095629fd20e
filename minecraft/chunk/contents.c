#include "minecraft/chunk/contents.h"

#include "minecraft/blocks/biomes.h"
#include "minecraft/chunk/biome_grid.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/chunk/skeleton.h"
#include "minecraft/chunk/versions.h"

typedef struct split {
    mc_chunk_splitter *room;
    const mc_chunk_sink *sink;
    int32_t version;
    mc_buffer *skeleton;
    mc_buffer payload;
    mc_error *why;
} split;

static bool give_blocks(const split *job, const mc_section_outline *stored) {
    const mc_chunk_sink *sink = job->sink;
    uint32_t *palette = job->room->palette;
    const mc_span *entries = (mc_span *)job->room->outline.entries.bytes + stored->first_entry;
    const bool straddling = job->version < MC_VERSION_PADDED_WORDS;
    mc_section section = {.palette = palette, .palette_count = (uint32_t)stored->entry_count};
    if (!mc_plan_indices(stored, straddling, &section, job->why))
        return false;
    for (size_t i = 0; i < stored->entry_count; i++)
        if (!sink->state_of(sink->context, (mc_nbt_value){stored->entry_type, entries[i]},
                            &palette[i], job->why))
            return false;
    if (section.bits > 0 &&
        !mc_read_indices(stored, straddling, &section, job->room->words, job->why))
        return false;
    wick_view view = {.size = sizeof view};
    mc_section_view(&section, &view);
    return sink->take_blocks(sink->context, stored->y, &view, job->why);
}

static bool give_all_blocks(const split *job) {
    const mc_chunk_outline *outline = &job->room->outline;
    bool seen[MC_MAX_SECTIONS] = {false};
    for (size_t i = 0; i < outline->section_count; i++) {
        const mc_section_outline *stored = &outline->sections[i];
        if (seen[stored->y - MC_LOWEST_SECTION])
            return mc_fail(job->why, "section %d is stored twice", stored->y);
        seen[stored->y - MC_LOWEST_SECTION] = true;
        if ((stored->entry_count > 0 || stored->indices.type != MC_NBT_END) &&
            !give_blocks(job, stored))
            return mc_error_prefix(job->why, "section %d", stored->y);
    }
    return true;
}

static bool give_named_biomes(const split *job, mc_nbt_value container, int32_t y) {
    const mc_chunk_sink *sink = job->sink;
    uint32_t palette[WICK_SECTION_BIOMES], cubes[WICK_SECTION_BIOMES] = {0};
    mc_nbt_list items = mc_nbt_items(mc_nbt_find(container, "palette"));
    const size_t count = items.left;
    if (count == 0 || count > WICK_SECTION_BIOMES || items.type != MC_NBT_STRING)
        return mc_fail(job->why, "its biomes have no palette of 1 to 64 names");
    if (count > 1 &&
        !mc_unpack_longs(mc_nbt_contents(mc_nbt_find(container, "data"), MC_NBT_LONG_ARRAY), cubes,
                         WICK_SECTION_BIOMES, mc_bits_for(count), false))
        return mc_fail(job->why, "its biomes have the wrong count of words for a palette of %zu",
                       count);
    for (size_t i = 0; i < count; i++) {
        const mc_span name = mc_nbt_contents(mc_nbt_read(&items.reader, items.type), MC_NBT_STRING);
        if (!sink->biome_of(sink->context, mc_span_text(name), &palette[i], job->why))
            return false;
    }
    for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++) {
        if (cubes[i] >= count)
            return mc_fail(job->why, "a biome's index lies past its palette of %zu", count);
        cubes[i] = palette[cubes[i]];
    }
    return sink->take_biomes(sink->context, y, cubes, job->why);
}

static bool biome_of_number(const split *job, uint32_t number, uint32_t *biome) {
    const mc_chunk_sink *sink = job->sink;
    const char *name = mc_biome_name(number, sink->biomes_version);
    *biome = sink->blank_biome;
    return !name || sink->biome_of(sink->context, mc_text_of(name), biome, job->why);
}

static bool give_numbered_biomes(const split *job) {
    const mc_chunk_sink *sink = job->sink;
    const mc_biome_grid grid =
        mc_biome_grid_of(job->room->outline.tags.biomes, job->version, sink->height);
    uint32_t cubes[WICK_SECTION_BIOMES], last = MC_NO_BIOME_NUMBER, biome = sink->blank_biome;
    for (uint32_t i = 0; grid.numbers && i < sink->height.section_count; i++) {
        const int32_t y = sink->height.first_section + (int32_t)i;
        for (uint32_t cube = 0; cube < WICK_SECTION_BIOMES; cube++) {
            const uint32_t number = mc_biome_grid_at(&grid, y, cube);
            if (number != last && !biome_of_number(job, last = number, &biome))
                return false;
            cubes[cube] = biome;
        }
        if (!sink->take_biomes(sink->context, y, cubes, job->why))
            return false;
    }
    return true;
}

// The skeleton lists only the sections that have other tags, such as a mod's.
static bool split_sections(const split *job, mc_nbt_value list, const char *name) {
    mc_buffer *out = job->skeleton;
    const size_t begun = mc_begin_compounds(out, name);
    size_t kept = 0;
    const mc_section_outline *stored = job->room->outline.sections;
    mc_nbt_value section;
    for (mc_nbt_list items = mc_nbt_items(list); mc_nbt_next_item(&items, &section); stored++) {
        const mc_nbt_value biomes = mc_nbt_find(section, "biomes");
        if (biomes.type != MC_NBT_END && !job->room->outline.tags.in_level &&
            mc_height_holds(job->sink->height, stored->y) &&
            !give_named_biomes(job, biomes, stored->y))
            return mc_error_prefix(job->why, "section %d", stored->y);
        const size_t start = out->size;
        mc_put_members(out, section, MC_SECTION_CONTENTS);
        if (out->size == start)
            continue;
        mc_put_integer(out, MC_NBT_BYTE, "Y", stored->y);
        mc_put_end(out);
        kept++;
    }
    mc_end_compounds(out, begun, kept);
    return true;
}

// As in the game, one that states another chunk goes to the same cell of this one. One that has no
// cell stays in the skeleton.
static bool split_block_entities(split *job, mc_nbt_value list, const char *name) {
    const mc_chunk_sink *sink = job->sink;
    const size_t begun = mc_begin_compounds(job->skeleton, name);
    size_t kept = 0;
    mc_nbt_value entity;
    for (mc_nbt_list items = mc_nbt_items(list);
         items.type == MC_NBT_COMPOUND && mc_nbt_next_item(&items, &entity);) {
        int64_t x, y, z;
        if (!mc_nbt_integer(mc_nbt_find(entity, "x"), &x) ||
            !mc_nbt_integer(mc_nbt_find(entity, "y"), &y) ||
            !mc_nbt_integer(mc_nbt_find(entity, "z"), &z) ||
            !mc_height_holds(sink->height, y >> 4)) {
            mc_put_span(job->skeleton, entity.payload);
            kept++;
            continue;
        }
        mc_buffer_clear(&job->payload);
        mc_put_members(&job->payload, entity, "x y z");
        mc_put_end(&job->payload);
        if (job->payload.failed)
            return mc_fail_memory(job->why, "out of memory");
        if (!sink->take_payload(sink->context, (int32_t)(y >> 4),
                                wick_cell_index(x & 15, y & 15, z & 15), mc_span_of(&job->payload),
                                job->why))
            return false;
    }
    mc_end_compounds(job->skeleton, begun, kept);
    return true;
}

static bool split_body(split *job, mc_reader reader) {
    const bool in_level = job->room->outline.tags.in_level;
    bool done = true;
    for (mc_member tag; done && mc_next_member(&reader, &tag);) {
        if (mc_name_is_among(tag.name, "sections Sections"))
            done = split_sections(job, tag.value, in_level ? "Sections" : "sections");
        else if (mc_name_is_among(tag.name, "block_entities TileEntities"))
            done =
                split_block_entities(job, tag.value, in_level ? "TileEntities" : "block_entities");
        else if (!mc_is_content_of_body(tag.name) && !mc_name_is_among(tag.name, "xPos zPos"))
            mc_put_span(job->skeleton, tag.whole);
    }
    mc_put_integer(job->skeleton, MC_NBT_INT, "xPos", job->sink->x);
    mc_put_integer(job->skeleton, MC_NBT_INT, "zPos", job->sink->z);
    mc_put_end(job->skeleton);
    return done;
}

static bool split_root(split *job, mc_span nbt) {
    const struct mc_chunk_tags *tags = &job->room->outline.tags;
    mc_reader reader = mc_reader_over(nbt);
    mc_nbt_enter_root(&reader);
    mc_put_tag(job->skeleton, MC_NBT_COMPOUND, "");
    mc_put_integer(job->skeleton, MC_NBT_INT, "DataVersion", job->version);
    if (!tags->has_level)
        return split_body(job, reader);
    const mc_nbt_value root = mc_nbt_read(&reader, MC_NBT_COMPOUND), body = mc_chunk_body(root);
    if (tags->in_level != (body.payload.bytes != root.payload.bytes))
        return mc_fail(job->why, "it has a Status both in Level and beside it");
    if (!tags->in_level)
        return split_body(job, mc_reader_over(root.payload));
    mc_begin_level(root, job->skeleton);
    const bool done = split_body(job, mc_reader_over(body.payload)) && give_numbered_biomes(job);
    mc_put_end(job->skeleton);
    return done;
}

mc_outcome mc_split_chunk(mc_chunk_splitter *splitter, mc_span nbt, const mc_chunk_sink *sink,
                          mc_buffer *skeleton, mc_error *why) {
    splitter->outline.entries = (mc_buffer){.allocator = skeleton->allocator};
    mc_outcome outcome = mc_outline_chunk(&splitter->outline, nbt, why);
    split job = {splitter,
                 sink,
                 mc_outline_version(&splitter->outline),
                 skeleton,
                 {.allocator = skeleton->allocator},
                 why};
    if (outcome == MC_OK && !(give_all_blocks(&job) && split_root(&job, nbt)))
        outcome = why->out_of_memory ? MC_FAILED : MC_DAMAGED;
    mc_buffer_free(&job.payload);
    mc_buffer_free(&splitter->outline.entries);
    return outcome == MC_OK && skeleton->failed ? mc_out_of_memory(why) : outcome;
}
