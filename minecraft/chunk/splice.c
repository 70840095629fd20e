#include "minecraft/chunk/splice.h"

static const char *const array_names[2] = {
    [WICK_BLOCK_LIGHT] = "BlockLight", [WICK_SKY_LIGHT] = "SkyLight"};

typedef struct splice {
    const anvil_chunk *chunk;
    const new_light *light;
    nbt_reader reader;
    buffer *out;
    buffer *kept; // the tags that stay, of one stored section after another
    nbt_span last_blocks, last_biomes;
} splice;

// A section's y is counted from ANVIL_LOWEST_SECTION here.
typedef struct stored_sections {
    size_t count;
    int ys[ANVIL_MAX_SECTIONS];
    size_t starts[ANVIL_MAX_SECTIONS + 1]; // in `kept`
    bool is_stored[ANVIL_MAX_SECTIONS];    // by y
} stored_sections;

static void copy_since(buffer *out, const uint8_t *start, const nbt_reader *reader) {
    buffer_append(out, start, (size_t)(reader->at - start));
}

static bool is_old_light(const splice *job, nbt_span name) {
    return nbt_span_is(name, array_names[WICK_BLOCK_LIGHT]) ||
           (job->light->has_sky && nbt_span_is(name, array_names[WICK_SKY_LIGHT])) ||
           nbt_span_is(name, "starlight.blocklight_state") ||
           nbt_span_is(name, "starlight.skylight_state");
}

// Most block_states and biomes compounds equal the previous section's, so a memcmp skips them.
static void skip_compound_cached(nbt_reader *reader, nbt_span *last) {
    if (last->size > 0 && last->size <= (size_t)(reader->end - reader->at) &&
        memcmp(reader->at, last->bytes, last->size) == 0)
        reader->at += last->size;
    else
        *last = nbt_skip(reader, NBT_COMPOUND);
}

// Returns its y.
static int keep_section(splice *job) {
    int64_t y = 0;
    for (nbt_tag tag; nbt_next(&job->reader, &tag);) {
        if (nbt_span_is(tag.name, "Y"))
            nbt_integer(nbt_read(&job->reader, tag.type), &y);
        else if (tag.type != NBT_COMPOUND)
            nbt_skip(&job->reader, tag.type);
        else
            skip_compound_cached(&job->reader, nbt_span_is(tag.name, "biomes") ? &job->last_biomes
                                                                               : &job->last_blocks);
        if (!is_old_light(job, tag.name))
            copy_since(job->kept, tag.start, &job->reader);
    }
    return (int)y - ANVIL_LOWEST_SECTION;
}

// The chunk was decoded, so its sections are few enough, and each has a y of its own in range.
static void keep_sections(splice *job, stored_sections *stored) {
    nbt_type element;
    stored->count = nbt_enter_list(&job->reader, &element);
    for (size_t i = 0; i < stored->count; i++) {
        stored->ys[i] = keep_section(job);
        stored->is_stored[stored->ys[i]] = true;
        stored->starts[i + 1] = job->kept->size;
    }
}

static void finish_section(splice *job, int y) {
    for (unsigned kind = 0; kind < 2; kind++) {
        light_layers layers = job->light->arrays[kind][y];
        if (!layers.bytes)
            continue;
        nbt_put_array(job->out, NBT_BYTE_ARRAY, array_names[kind], WICK_LIGHT_BYTES);
        uint8_t *array = nbt_put_room(job->out, WICK_LIGHT_BYTES);
        for (size_t layer = 0; array && layer < 16; layer++)
            memcpy(array + layer * LIGHT_LAYER_BYTES, layers.bytes + layer * layers.stride,
                   LIGHT_LAYER_BYTES);
    }
    nbt_put_end(job->out);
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
        nbt_put_integer(job->out, NBT_BYTE, "Y", *next + ANVIL_LOWEST_SECTION);
        finish_section(job, *next);
    }
}

// Writes the payload of the list. One that was sorted by y stays so.
static void put_sections(splice *job, const stored_sections *stored) {
    size_t count = stored->count;
    for (int y = 0; y < ANVIL_MAX_SECTIONS; y++)
        count += must_be_added(job, stored, y);
    nbt_put_number(job->out, count ? NBT_COMPOUND : NBT_END, 1);
    nbt_put_number(job->out, count, 4);
    int next = 0;
    for (size_t i = 0; i < stored->count && !job->kept->failed; i++) {
        add_sections(job, stored, &next, stored->ys[i]);
        buffer_append(job->out, job->kept->bytes + stored->starts[i],
                      stored->starts[i + 1] - stored->starts[i]);
        finish_section(job, stored->ys[i]);
    }
    add_sections(job, stored, &next, ANVIL_MAX_SECTIONS);
}

static void put_light_on(splice *job) {
    nbt_put_integer(job->out, NBT_BYTE, "isLightOn", 1);
}

// Copies the root, or its Level. isLightOn and the sections belong in one of the two.
static void splice_members(splice *job, bool is_level) {
    bool holds_sections = is_level == job->chunk->in_level;
    bool sets_light_on = holds_sections && job->light->is_marked;
    bool has_light_on = false, has_sections = false, has_level = is_level;
    stored_sections stored = {0};
    for (nbt_tag tag; nbt_next(&job->reader, &tag);) {
        if (holds_sections &&
            (nbt_span_is(tag.name, "sections") || nbt_span_is(tag.name, "Sections"))) {
            has_sections = true;
            copy_since(job->out, tag.start, &job->reader);
            keep_sections(job, &stored);
            put_sections(job, &stored);
        } else if (!has_level && tag.type == NBT_COMPOUND && nbt_span_is(tag.name, "Level")) {
            has_level = true;
            copy_since(job->out, tag.start, &job->reader);
            splice_members(job, true);
        } else if (sets_light_on && nbt_span_is(tag.name, "isLightOn")) {
            has_light_on = true;
            nbt_skip(&job->reader, tag.type);
            put_light_on(job);
        } else {
            nbt_skip(&job->reader, tag.type);
            if (!nbt_span_is(tag.name, "starlight.light_version"))
                copy_since(job->out, tag.start, &job->reader);
        }
    }
    if (holds_sections && !has_sections) {
        nbt_put_tag(job->out, NBT_LIST, is_level ? "Sections" : "sections");
        put_sections(job, &stored);
    }
    if (sets_light_on && !has_light_on)
        put_light_on(job);
    nbt_put_end(job->out);
}

bool anvil_splice_light(anvil_splicer *splicer, const anvil_chunk *chunk, const new_light *light,
                        nbt_span *spliced, problem *why) {
    splice job = {chunk, light, nbt_reader_over(chunk->nbt), &splicer->chunk,
                  .kept = &splicer->sections};
    nbt_restart(job.out);
    nbt_restart(job.kept);
    nbt_enter_root(&job.reader);
    copy_since(job.out, chunk->nbt.bytes, &job.reader);
    splice_members(&job, false);
    // Bytes after the root compound are preserved.
    buffer_append(job.out, job.reader.at, (size_t)(job.reader.end - job.reader.at));
    *spliced = nbt_written(job.out);
    if (job.reader.fault)
        return problem_set(why, "%s", job.reader.fault);
    return !(job.out->failed || job.kept->failed) || mc_fail_memory(why, "out of memory");
}

void anvil_splicer_free(anvil_splicer *splicer) {
    buffer_free(&splicer->chunk);
    buffer_free(&splicer->sections);
}
