#include "minecraft/chunk/splice.h"

static const char *const array_names[2] = {
    [WICK_BLOCK_LIGHT] = "BlockLight", [WICK_SKY_LIGHT] = "SkyLight"};

typedef struct splice {
    const mc_chunk *chunk;
    const mc_light_plan *light;
    mc_reader reader;
    mc_buffer *out;
    mc_buffer *kept; // the tags that stay, of one stored section after another
    mc_span last_blocks, last_biomes;
} splice;

// A section's y is counted from MC_LOWEST_SECTION here.
typedef struct stored_sections {
    size_t count;
    int ys[MC_MAX_SECTIONS];
    size_t starts[MC_MAX_SECTIONS + 1]; // in `kept`
    bool is_stored[MC_MAX_SECTIONS];    // by y
} stored_sections;

static void copy_since(mc_buffer *out, const uint8_t *start, const mc_reader *reader) {
    mc_put_bytes(out, start, (size_t)(reader->at - start));
}

static bool is_old_light(const splice *job, mc_span name) {
    return mc_span_is(name, array_names[WICK_BLOCK_LIGHT]) ||
           (job->light->has_sky && mc_span_is(name, array_names[WICK_SKY_LIGHT])) ||
           mc_span_is(name, "starlight.blocklight_state") ||
           mc_span_is(name, "starlight.skylight_state");
}

// Most block_states and biomes compounds equal the previous section's, so a memcmp skips them.
static void skip_compound_cached(mc_reader *reader, mc_span *last) {
    if (last->size > 0 && last->size <= (size_t)(reader->end - reader->at) &&
        memcmp(reader->at, last->bytes, last->size) == 0)
        reader->at += last->size;
    else
        *last = mc_nbt_skip(reader, MC_NBT_COMPOUND);
}

// Returns its y.
static int keep_section(splice *job) {
    int64_t y = 0;
    for (mc_nbt_tag tag; mc_nbt_next(&job->reader, &tag);) {
        if (mc_span_is(tag.name, "Y"))
            mc_nbt_integer(mc_nbt_read(&job->reader, tag.type), &y);
        else if (tag.type != MC_NBT_COMPOUND)
            mc_nbt_skip(&job->reader, tag.type);
        else
            skip_compound_cached(&job->reader, mc_span_is(tag.name, "biomes") ? &job->last_biomes
                                                                              : &job->last_blocks);
        if (!is_old_light(job, tag.name))
            copy_since(job->kept, tag.start, &job->reader);
    }
    return (int)y - MC_LOWEST_SECTION;
}

// The chunk was decoded, so its sections are few enough, and each has a y of its own in range.
static void keep_sections(splice *job, stored_sections *stored) {
    mc_nbt_type element;
    stored->count = mc_nbt_enter_list(&job->reader, &element);
    for (size_t i = 0; i < stored->count; i++) {
        stored->ys[i] = keep_section(job);
        stored->is_stored[stored->ys[i]] = true;
        stored->starts[i + 1] = job->kept->size;
    }
}

static void finish_section(splice *job, int y) {
    for (unsigned kind = 0; kind < 2; kind++) {
        mc_layers layers = job->light->arrays[kind][y];
        if (!layers.bytes)
            continue;
        mc_put_array(job->out, MC_NBT_BYTE_ARRAY, array_names[kind], WICK_LIGHT_BYTES);
        uint8_t *array = mc_put_room(job->out, WICK_LIGHT_BYTES);
        for (size_t layer = 0; array && layer < 16; layer++)
            memcpy(array + layer * MC_LAYER_BYTES, layers.bytes + layer * layers.stride,
                   MC_LAYER_BYTES);
    }
    mc_put_end(job->out);
}

static bool must_be_added(const splice *job, const stored_sections *stored, int y) {
    return !stored->is_stored[y] && (job->light->arrays[WICK_BLOCK_LIGHT][y].bytes ||
                                     job->light->arrays[WICK_SKY_LIGHT][y].bytes);
}

// Adds the sections that hold only light, from `*next` to below `end`.
static void add_sections(splice *job, const stored_sections *stored, int *next, int end) {
    for (; *next < end; ++*next) {
        if (!must_be_added(job, stored, *next))
            continue;
        mc_put_integer(job->out, MC_NBT_BYTE, "Y", *next + MC_LOWEST_SECTION);
        finish_section(job, *next);
    }
}

// Writes the payload of the list. One that was sorted by y stays so.
static void put_sections(splice *job, const stored_sections *stored) {
    size_t count = stored->count;
    for (int y = 0; y < MC_MAX_SECTIONS; y++)
        count += must_be_added(job, stored, y);
    mc_put_number(job->out, count ? MC_NBT_COMPOUND : MC_NBT_END, 1);
    mc_put_number(job->out, count, 4);
    int next = 0;
    for (size_t i = 0; i < stored->count && !job->kept->failed; i++) {
        add_sections(job, stored, &next, stored->ys[i]);
        mc_put_bytes(job->out, job->kept->bytes + stored->starts[i],
                     stored->starts[i + 1] - stored->starts[i]);
        finish_section(job, stored->ys[i]);
    }
    add_sections(job, stored, &next, MC_MAX_SECTIONS);
}

static void put_light_on(splice *job) {
    mc_put_integer(job->out, MC_NBT_BYTE, "isLightOn", 1);
}

// Copies the root, or its Level. isLightOn and the sections belong in one of the two.
static void splice_members(splice *job, bool is_level) {
    bool holds_sections = is_level == job->chunk->in_level;
    bool sets_light_on = holds_sections && job->light->is_marked;
    bool has_light_on = false, has_sections = false, has_level = is_level;
    stored_sections stored = {0};
    for (mc_nbt_tag tag; mc_nbt_next(&job->reader, &tag);) {
        if (holds_sections &&
            (mc_span_is(tag.name, "sections") || mc_span_is(tag.name, "Sections"))) {
            has_sections = true;
            copy_since(job->out, tag.start, &job->reader);
            keep_sections(job, &stored);
            put_sections(job, &stored);
        } else if (!has_level && tag.type == MC_NBT_COMPOUND && mc_span_is(tag.name, "Level")) {
            has_level = true;
            copy_since(job->out, tag.start, &job->reader);
            splice_members(job, true);
        } else if (sets_light_on && mc_span_is(tag.name, "isLightOn")) {
            has_light_on = true;
            mc_nbt_skip(&job->reader, tag.type);
            put_light_on(job);
        } else {
            mc_nbt_skip(&job->reader, tag.type);
            if (!mc_span_is(tag.name, "starlight.light_version"))
                copy_since(job->out, tag.start, &job->reader);
        }
    }
    if (holds_sections && !has_sections) {
        mc_put_tag(job->out, MC_NBT_LIST, is_level ? "Sections" : "sections");
        put_sections(job, &stored);
    }
    if (sets_light_on && !has_light_on)
        put_light_on(job);
    mc_put_end(job->out);
}

bool mc_splice_light(mc_splicer *splicer, const mc_chunk *chunk, const mc_light_plan *light,
                     mc_span *spliced, mc_error *why) {
    splice job = {chunk, light, mc_reader_over(chunk->nbt), &splicer->chunk,
                  .kept = &splicer->sections};
    mc_buffer_clear(job.out);
    mc_buffer_clear(job.kept);
    mc_nbt_enter_root(&job.reader);
    copy_since(job.out, chunk->nbt.bytes, &job.reader);
    splice_members(&job, false);
    // Bytes after the root compound are preserved.
    mc_put_bytes(job.out, job.reader.at, (size_t)(job.reader.end - job.reader.at));
    *spliced = mc_span_of(job.out);
    if (job.reader.fault)
        return mc_fail(why, "%s", job.reader.fault);
    return !(job.out->failed || job.kept->failed) || mc_fail_memory(why, "out of memory");
}

void mc_splicer_free(mc_splicer *splicer) {
    mc_buffer_free(&splicer->chunk);
    mc_buffer_free(&splicer->sections);
}
