// One walk over a chunk's NBT, in the order of its bytes: each part is put into the store, and then
// replaced by a placeholder if the store gives it back.

#include "pack/convert/import.h"

#include <stdio.h>

#include "minecraft/chunk/encode.h"
#include "minecraft/chunk/versions.h"
#include "pack/convert/placeholder.h"

typedef struct importer {
    chunk_converter *converter;
    const mc_chunk *chunk;
    mc_buffer data, segment;
    const uint8_t *copied; // the NBT before this is in `data`, or has a placeholder
    int32_t last_y;        // of the last placeholder
    bool failed;
    mc_error *why;
} importer;

// Writes the NBT that comes before `bytes`, and the placeholder that stands for them.
static void add_segment(importer *job, mc_span bytes, const mc_placeholder *what) {
    mc_buffer *segment = &job->segment;
    mc_buffer_clear(segment);
    mc_put_varint(segment, (uint32_t)(bytes.bytes - job->copied));
    mc_put_bytes(segment, job->copied, (size_t)(bytes.bytes - job->copied));
    mc_put_number(segment, what->kind, 1);
    if (what->kind != MC_PLACEHOLDER_END && what->kind != MC_PLACEHOLDER_NONE) {
        mc_put_number(segment, (uint8_t)(what->section_y - job->last_y), 1);
        job->last_y = what->section_y;
        mc_put_varint(segment, what->count);
        for (uint32_t i = 0; i < what->count; i++)
            mc_put_varint(segment, what->arguments[i]);
    }
    job->data.failed |= segment->failed;
    if (!segment->failed)
        mc_segments_put(&job->converter->dictionary.segments, mc_span_of(segment), &job->data);
    job->copied = bytes.bytes + bytes.size;
}

// A value that differs from chunk to chunk gets a segment of its own, so those around it are
// shared.
static void isolate_value(importer *job, mc_span value) {
    add_segment(job, (mc_span){value.bytes, 0}, &(mc_placeholder){.kind = MC_PLACEHOLDER_NONE});
    add_segment(job, (mc_span){value.bytes + value.size, 0},
                &(mc_placeholder){.kind = MC_PLACEHOLDER_NONE});
}

static bool try_placeholder(importer *job, mc_span bytes, mc_placeholder what) {
    mc_buffer *expanded = &job->converter->expanded;
    if (job->failed || bytes.size == 0)
        return false;
    what.x = job->chunk->x;
    what.z = job->chunk->z;
    mc_buffer_clear(expanded);
    job->failed = !placeholder_expand(job->converter, &what, expanded, job->why);
    if (job->failed || expanded->failed || expanded->size != bytes.size ||
        memcmp(expanded->bytes, bytes.bytes, bytes.size) != 0)
        return false;
    add_segment(job, bytes, &what);
    return true;
}

static bool holds_section(mc_height height, int64_t y, int32_t margin) {
    return y >= height.first_section - margin &&
           y < height.first_section + (int64_t)height.section_count + margin;
}

// Enters the palette in the dictionary, and returns the count of its numbers, or 0.
static uint32_t number_palette(importer *job, mc_nbt_value palette, int32_t y, uint32_t *numbers) {
    const mc_section *section = mc_chunk_section(job->chunk, y);
    mc_nbt_list items = mc_nbt_items(palette);
    if (items.left != section->palette_count)
        return 0;
    for (uint32_t i = 0; i < section->palette_count; i++)
        numbers[i] =
            mc_dictionary_add(&job->converter->dictionary, mc_nbt_read(&items.reader, items.type),
                              mc_blocks_current(job->converter->blocks, section->palette[i]));
    return section->palette_count;
}

// Most palettes are in the order of first use, and need no list of their entries.
static void import_blocks(importer *job, mc_nbt_value palette, mc_span bytes, mc_placeholder what) {
    uint32_t numbers[WICK_SECTION_CELLS];
    uint32_t count = number_palette(job, palette, what.section_y, numbers);
    if (count == 0 || try_placeholder(job, bytes, what))
        return;
    what.count = count;
    what.arguments = numbers;
    try_placeholder(job, bytes, what);
}

static bool straddles(const importer *job) {
    return job->chunk->data_version < MC_VERSION_PADDED_WORDS;
}

// Biomes that make no sense stay in the chunk's data.
static void store_biomes(importer *job, mc_nbt_value container, int32_t y) {
    uint32_t palette[WICK_SECTION_BIOMES], cubes[WICK_SECTION_BIOMES] = {0};
    mc_nbt_list items = mc_nbt_items(mc_nbt_find(container, "palette"));
    const size_t count = items.left;
    mc_span words = mc_nbt_contents(mc_nbt_find(container, "data"), MC_NBT_LONG_ARRAY);
    if (count == 0 || count > WICK_SECTION_BIOMES || items.type != MC_NBT_STRING ||
        (count > 1 &&
         !mc_unpack_longs(words, cubes, WICK_SECTION_BIOMES, mc_bits_for(count), false)))
        return;
    for (size_t i = 0; i < count; i++) {
        mc_span name = mc_nbt_contents(mc_nbt_read(&items.reader, items.type), MC_NBT_STRING);
        if (!mc_blocks_intern_biome(job->converter->blocks,
                                    (mc_text){(const char *)name.bytes, name.size}, &palette[i],
                                    NULL))
            return;
    }
    for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++) {
        if (cubes[i] >= count)
            return;
        cubes[i] = palette[cubes[i]];
    }
    job->failed |= !CONVERTER_CALL(job->converter, job->why, set_biomes, job->chunk->x, y,
                                   job->chunk->z, cubes);
}

static void import_biomes(importer *job, mc_nbt_value container, int32_t y) {
    store_biomes(job, container, y);
    mc_reader reader = mc_reader_over(container.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_value value = mc_nbt_read(&reader, tag.type);
        if (mc_span_is(tag.name, "palette"))
            try_placeholder(job, value.payload,
                            (mc_placeholder){.kind = MC_PLACEHOLDER_BIOME_PALETTE, .section_y = y});
        else if (mc_span_is(tag.name, "data"))
            try_placeholder(job, mc_nbt_contents(value, MC_NBT_LONG_ARRAY),
                            (mc_placeholder){.kind = MC_PLACEHOLDER_BIOME_INDICES, .section_y = y});
    }
}

static void import_light(importer *job, mc_nbt_value array, uint32_t kind, int32_t y) {
    try_placeholder(
        job, mc_nbt_contents(array, MC_NBT_BYTE_ARRAY),
        (mc_placeholder){
            .kind = MC_PLACEHOLDER_LIGHT, .section_y = y, .count = 1, .arguments = &kind});
}

// Takes a section, or the compound that holds its blocks from 1.18 on.
static void walk_section(importer *job, mc_nbt_value section, int32_t y, bool is_inner) {
    const char *palette_name = is_inner ? "palette" : "Palette";
    const bool inside = holds_section(job->converter->height, y, 0);
    mc_reader reader = mc_reader_over(section.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_value value = mc_nbt_read(&reader, tag.type);
        if (mc_span_is(tag.name, "BlockLight") || mc_span_is(tag.name, "SkyLight"))
            import_light(job, value, mc_span_is(tag.name, "SkyLight"), y);
        else if (mc_span_is(tag.name, "Y"))
            try_placeholder(job, value.payload,
                            (mc_placeholder){.kind = MC_PLACEHOLDER_SECTION_Y, .section_y = y});
        else if (inside && mc_span_is(tag.name, palette_name))
            import_blocks(job, value, value.payload,
                          (mc_placeholder){.kind = MC_PLACEHOLDER_PALETTE, .section_y = y});
        else if (inside && mc_span_is(tag.name, is_inner ? "data" : "BlockStates"))
            import_blocks(
                job, mc_nbt_find(section, palette_name), mc_nbt_contents(value, MC_NBT_LONG_ARRAY),
                (mc_placeholder){.kind = straddles(job) ? MC_PLACEHOLDER_STRADDLING_INDICES
                                                        : MC_PLACEHOLDER_INDICES,
                                 .section_y = y});
        else if (!inside || is_inner || tag.type != MC_NBT_COMPOUND)
            continue;
        else if (mc_span_is(tag.name, "block_states"))
            walk_section(job, value, y, true);
        else if (mc_span_is(tag.name, "biomes"))
            import_biomes(job, value, y);
    }
}

static void import_section(importer *job, mc_nbt_value section) {
    int64_t y;
    if (mc_nbt_integer(mc_nbt_find(section, "Y"), &y) &&
        holds_section(job->converter->height, y, 1))
        walk_section(job, section, (int32_t)y, false);
}

static void import_heightmap(importer *job, mc_span words, uint32_t kind) {
    const mc_chunk *chunk = job->chunk;
    const uint32_t height = chunk->height.section_count * 16;
    const uint32_t form[] = {kind, mc_bits_for(height + 1), straddles(job)};
    uint32_t heights[WICK_HEIGHTMAP_COLUMNS];
    if (height == 0 || !mc_unpack_longs(words, heights, WICK_HEIGHTMAP_COLUMNS, form[1], form[2]))
        return;
    for (uint32_t column = 0; column < WICK_HEIGHTMAP_COLUMNS; column++) {
        if (heights[column] > height)
            return;
        heights[column] += (uint32_t)chunk->height.first_section * 16;
    }
    job->failed |= !CONVERTER_CALL(job->converter, job->why, set_heightmap, kind, chunk->x,
                                   chunk->z, (int32_t *)heights);
    try_placeholder(job, words,
                    (mc_placeholder){.kind = MC_PLACEHOLDER_HEIGHTMAP,
                                     .section_y = chunk->height.first_section,
                                     .count = 3,
                                     .arguments = form});
}

static void import_heightmaps(importer *job, mc_nbt_value heightmaps) {
    mc_reader reader = mc_reader_over(heightmaps.payload);
    uint32_t seen = 0;
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_span words = mc_nbt_contents(mc_nbt_read(&reader, tag.type), MC_NBT_LONG_ARRAY);
        for (uint32_t kind = 0; kind < MC_HEIGHTMAPS; kind++) {
            if (!mc_span_is(tag.name, mc_heightmap_names[kind]) || seen >> kind & 1)
                continue;
            seen |= 1U << kind;
            import_heightmap(job, words, kind);
        }
    }
}

enum { MOST_RUNS = 4 }; // around x, y and z

// Finds the runs of a block entity's bytes between its coordinates. They are its payload.
static size_t find_runs(mc_nbt_value entity, mc_span runs[MOST_RUNS]) {
    mc_reader reader = mc_reader_over(entity.payload);
    size_t count = 0;
    const uint8_t *start = entity.payload.bytes;
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_skip(&reader, tag.type);
        if (count + 1 < MOST_RUNS && tag.name.size == 1 && tag.name.bytes[0] >= 'x' &&
            tag.name.bytes[0] <= 'z') {
            runs[count++] = (mc_span){start, (size_t)(tag.start - start)};
            start = reader.at;
        }
    }
    runs[count] = (mc_span){start, (size_t)(reader.at - start)};
    return count + 1;
}

// Says whether the cell was free, and the payload small enough.
static bool store_payload(importer *job, const int32_t at[3], const mc_span *runs, size_t count) {
    chunk_converter *converter = job->converter;
    job->failed |= !converter_read_payload(converter, at[0], at[1], at[2], job->why);
    if (job->failed || converter->payload.size > 0)
        return false;
    for (size_t i = 0; i < count; i++)
        if (runs[i].size > 0 && !mc_put_bytes(&converter->payload, runs[i].bytes, runs[i].size))
            return false;
    if (converter->payload.size > WICK_MAX_PAYLOAD_BYTES)
        return false;
    job->failed = !CONVERTER_CALL(converter, job->why, set_payload, at[0], at[1], at[2],
                                  converter->payload.bytes, (uint32_t)converter->payload.size);
    return !job->failed;
}

static void import_block_entity(importer *job, mc_nbt_value entity) {
    int64_t x, y, z;
    if (!mc_nbt_integer(mc_nbt_find(entity, "x"), &x) ||
        !mc_nbt_integer(mc_nbt_find(entity, "y"), &y) ||
        !mc_nbt_integer(mc_nbt_find(entity, "z"), &z) || x >> 4 != job->chunk->x ||
        z >> 4 != job->chunk->z || !holds_section(job->converter->height, y >> 4, 0))
        return;
    const int32_t at[] = {(int32_t)x, (int32_t)y, (int32_t)z};
    mc_span runs[MOST_RUNS];
    size_t count = find_runs(entity, runs);
    if (!store_payload(job, at, runs, count))
        return;
    runs[count - 1]
        .size--; // the compound's end stays, so that the chunk is NBT without its payloads
    uint32_t slice[] = {wick_cell_index(at[0], at[1], at[2]), 0, 0};
    for (size_t i = 0; i < count; i++) {
        slice[1] += slice[2];
        slice[2] = (uint32_t)runs[i].size;
        try_placeholder(job, runs[i],
                        (mc_placeholder){.kind = MC_PLACEHOLDER_PAYLOAD,
                                         .section_y = at[1] >> 4,
                                         .count = 3,
                                         .arguments = slice});
    }
}

static void each_compound(importer *job, mc_nbt_value list,
                          void (*visit)(importer *, mc_nbt_value)) {
    mc_nbt_list items = mc_nbt_items(list);
    for (mc_nbt_value item; items.type == MC_NBT_COMPOUND && mc_nbt_next_item(&items, &item);)
        visit(job, item);
}

// A name that comes twice is imported only the first time, or the second would overwrite it.
static void walk_members(importer *job, mc_nbt_value compound) {
    mc_reader reader = mc_reader_over(compound.payload);
    bool has_heightmaps = false;
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_value value = mc_nbt_read(&reader, tag.type);
        if (mc_span_is(tag.name, "sections") || mc_span_is(tag.name, "Sections")) {
            each_compound(job, value, import_section);
        } else if (mc_span_is(tag.name, "block_entities") || mc_span_is(tag.name, "TileEntities")) {
            each_compound(job, value, import_block_entity);
        } else if (mc_span_is(tag.name, "Heightmaps") && tag.type == MC_NBT_COMPOUND &&
                   !has_heightmaps) {
            has_heightmaps = true;
            import_heightmaps(job, value);
        } else {
            isolate_value(job, value.payload);
        }
    }
}

static bool store_blocks_and_light(chunk_converter *converter, const mc_chunk *chunk,
                                   mc_error *why) {
    for (int32_t y = converter->height.first_section - 1; holds_section(converter->height, y, 1);
         y++) {
        const mc_section *section = mc_chunk_section(chunk, y);
        wick_view view = {.size = sizeof view};
        mc_section_view(section, &view);
        if (holds_section(converter->height, y, 0) &&
            !CONVERTER_CALL(converter, why, set_section, chunk->x, y, chunk->z, &view))
            return false;
        for (uint32_t kind = 0; kind < 2; kind++)
            if (section->levels[kind] != MC_LIGHT_ABSENT &&
                !CONVERTER_CALL(converter, why, set_light, kind, chunk->x, y, chunk->z,
                                section->arrays[kind], section->levels[kind]))
                return false;
    }
    return true;
}

static bool store_data(importer *job, uint32_t timestamp) {
    const mc_chunk *chunk = job->chunk;
    uint64_t fingerprint;
    if (!chunk_fingerprint(job->converter, chunk->x, chunk->z, chunk->nbt, &fingerprint, job->why))
        return false;
    add_segment(job, (mc_span){chunk->nbt.bytes + chunk->nbt.size, 0},
                &(mc_placeholder){.kind = MC_PLACEHOLDER_END});
    mc_put_number(&job->data, fingerprint, sizeof fingerprint);
    mc_put_number(&job->data, timestamp, sizeof timestamp);
    return job->data.failed ? mc_fail(job->why, "out of memory")
                            : CONVERTER_CALL(job->converter, job->why, set_chunk_data, chunk->x,
                                             chunk->z, job->data.bytes, (uint32_t)job->data.size);
}

bool import_chunk(chunk_converter *converter, const mc_chunk *chunk, uint32_t timestamp,
                  mc_error *why) {
    importer job = {.converter = converter, .chunk = chunk, .copied = chunk->nbt.bytes, .why = why};
    mc_nbt_value root;
    bool done =
        mc_nbt_parse(chunk->nbt, &root, why) && store_blocks_and_light(converter, chunk, why);
    if (done) {
        mc_put_bytes(&job.data, MC_TEMPLATE_MAGIC, strlen(MC_TEMPLATE_MAGIC));
        mc_nbt_value level = mc_nbt_find(root, "Level");
        walk_members(&job, chunk->in_level && level.type == MC_NBT_COMPOUND ? level : root);
        done = !job.failed && store_data(&job, timestamp);
    }
    if (chunk->data_version > converter->dictionary.data_version)
        converter->dictionary.data_version = chunk->data_version;
    mc_buffer_free(&job.data);
    mc_buffer_free(&job.segment);
    return done || mc_error_prefix(why, "chunk %d, %d", chunk->x, chunk->z);
}

bool import_finish(chunk_converter *converter, const char *dimension, mc_error *why) {
    snprintf(converter->dictionary.dimension, sizeof converter->dictionary.dimension, "%s",
             dimension);
    mc_buffer *data = &converter->expanded;
    mc_buffer_clear(data);
    mc_dictionary_write(&converter->dictionary, converter->blocks, data);
    return data->failed
               ? mc_fail(why, "out of memory")
               : CONVERTER_CALL(converter, why, set_store_data, data->bytes, (uint32_t)data->size);
}
