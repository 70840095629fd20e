#include "minecraft/chunk/outline.h"

#include "minecraft/chunk/versions.h"

// A section as it is being read.
typedef struct section_walk {
    mc_chunk_outline *outline;
    mc_reader *reader;
    mc_section_outline *section;
} section_walk;

static bool is_named(const mc_nbt_tag *tag, const char *name) {
    return mc_span_is(tag->name, name);
}

static bool expect_type(mc_reader *reader, const mc_nbt_tag *tag, mc_nbt_type type,
                        const char *fault) {
    if (tag->type != type)
        mc_reader_fail(reader, fault);
    return tag->type == type;
}

static void outline_palette(const section_walk *walk, const mc_nbt_tag *tag) {
    mc_reader *reader = walk->reader;
    mc_section_outline *section = walk->section;
    mc_buffer *entries = &walk->outline->entries;
    if (!expect_type(reader, tag, MC_NBT_LIST, "a palette is not a list"))
        return;
    size_t count = mc_nbt_enter_list(reader, &section->entry_type);
    if (count == 0 || count > WICK_SECTION_CELLS || section->entry_count > 0) {
        mc_reader_fail(reader, section->entry_count ? "a section has two palettes"
                               : count              ? "a palette has more than 4,096 entries"
                                                    : "a palette is empty");
        return;
    }
    if (!mc_buffer_reserve(entries, entries->size + count * sizeof(mc_span))) {
        walk->outline->out_of_memory = true;
        mc_reader_fail(reader, "out of memory");
        return;
    }
    section->first_entry = entries->size / sizeof(mc_span);
    section->entry_count = count;
    entries->size += count * sizeof(mc_span);
    mc_span *spans = (mc_span *)entries->bytes + section->first_entry;
    reader->depth++;
    for (size_t i = 0; i < count; i++)
        spans[i] = mc_nbt_skip(reader, section->entry_type);
    reader->depth--;
}

static void outline_block_states(const section_walk *walk, const mc_nbt_tag *container) {
    mc_reader *reader = walk->reader;
    if (!expect_type(reader, container, MC_NBT_COMPOUND, "block_states is not a compound"))
        return;
    reader->depth++;
    for (mc_nbt_tag tag; mc_nbt_next(reader, &tag);) {
        if (is_named(&tag, "palette"))
            outline_palette(walk, &tag);
        else if (is_named(&tag, "data"))
            walk->section->indices = mc_nbt_read(reader, tag.type);
        else
            mc_nbt_skip(reader, tag.type);
    }
    reader->depth--;
    if (walk->section->entry_count == 0)
        mc_reader_fail(reader, "block_states has no palette");
}

static void outline_other(const section_walk *walk, const mc_nbt_tag *tag) {
    mc_nbt_value value = mc_nbt_read(walk->reader, tag->type);
    bool is_sky_state = is_named(tag, "starlight.skylight_state");
    if (is_sky_state)
        walk->section->starlight_sky_state = value;
    if (is_sky_state || is_named(tag, "starlight.blocklight_state"))
        walk->outline->tags.has_starlight_states = true;
}

// Returns its Y.
static mc_nbt_value outline_section(const section_walk *walk) {
    mc_reader *reader = walk->reader;
    mc_section_outline *section = walk->section;
    *section = (mc_section_outline){0};
    mc_nbt_value y = {0};
    for (mc_nbt_tag tag; mc_nbt_next(reader, &tag);) {
        if (is_named(&tag, "block_states"))
            outline_block_states(walk, &tag);
        else if (is_named(&tag, "Palette"))
            outline_palette(walk, &tag);
        else if (is_named(&tag, "Y"))
            y = mc_nbt_read(reader, tag.type);
        else if (is_named(&tag, "BlockStates"))
            section->indices = mc_nbt_read(reader, tag.type);
        else if (is_named(&tag, "BlockLight"))
            section->light[WICK_BLOCK_LIGHT] = mc_nbt_read(reader, tag.type);
        else if (is_named(&tag, "SkyLight"))
            section->light[WICK_SKY_LIGHT] = mc_nbt_read(reader, tag.type);
        else
            outline_other(walk, &tag);
    }
    int64_t number = 0;
    if (!mc_nbt_integer(y, &number) || number < MC_LOWEST_SECTION || number > MC_HIGHEST_SECTION)
        mc_reader_fail(reader, "a section has no Y from -128 to 127");
    section->y = (int32_t)number;
    return y;
}

// Most sections are all air or all stone, and differ from the previous one only in Y, so a memcmp
// replaces parsing them. `previous` is that section's bytes, with its one-byte Y at `y_at`.
static bool skip_if_repeat(mc_reader *reader, mc_span previous, size_t y_at,
                           mc_section_outline *section) {
    const uint8_t *at = reader->at;
    if (previous.size == 0 || previous.size > (size_t)(reader->end - at) ||
        memcmp(at, previous.bytes, y_at) != 0 ||
        memcmp(at + y_at + 1, previous.bytes + y_at + 1, previous.size - y_at - 1) != 0)
        return false;
    *section = section[-1];
    section->y = (at[y_at] ^ 128) - 128;
    section->is_repeat = true;
    reader->at += previous.size;
    return true;
}

static void outline_sections(mc_chunk_outline *outline, mc_reader *reader, const mc_nbt_tag *tag) {
    static const char not_sections[] = "its sections are not a list of compounds";
    if (!expect_type(reader, tag, MC_NBT_LIST, not_sections))
        return;
    mc_nbt_type element;
    size_t count = mc_nbt_enter_list(reader, &element);
    if (count > 0 && element != MC_NBT_COMPOUND)
        mc_reader_fail(reader, not_sections);
    if (count > MC_MAX_SECTIONS - outline->section_count)
        mc_reader_fail(reader, "it has more than 256 sections");
    reader->depth += 2;
    mc_span previous = {0};
    for (size_t y_at = 0; count > 0 && !reader->fault; count--) {
        mc_section_outline *section = &outline->sections[outline->section_count++];
        const uint8_t *start = reader->at;
        if (skip_if_repeat(reader, previous, y_at, section))
            continue;
        mc_nbt_value y = outline_section(&(section_walk){outline, reader, section});
        previous = (mc_span){start, y.type == MC_NBT_BYTE ? (size_t)(reader->at - start) : 0};
        y_at = previous.size ? (size_t)(y.payload.bytes - start) : 0;
    }
    reader->depth -= 2;
}

// The field of `tags` that records this tag, or NULL.
static mc_nbt_value *field_for(struct mc_chunk_tags *tags, const mc_nbt_tag *tag, bool is_level) {
    // Minestom's spelling. The game's own wins where a chunk has both.
    if (is_named(tag, "status") && tag->type == MC_NBT_STRING && tags->status.type == MC_NBT_END)
        return &tags->status;
    return is_named(tag, "DataVersion")               ? &tags->data_version
           : is_named(tag, "Status")                  ? &tags->status
           : is_named(tag, "below_zero_retrogen")     ? &tags->retrogen
           : is_named(tag, "xPos")                    ? &tags->x
           : is_named(tag, "zPos")                    ? &tags->z
           : is_named(tag, "yPos")                    ? &tags->lowest_section
           : is_named(tag, "isLightOn")               ? &tags->light_on[is_level]
           : is_named(tag, "starlight.light_version") ? &tags->starlight_version
           : is_named(tag, "Biomes")                  ? &tags->biomes
                                                      : NULL;
}

// A status that is not listed is an early stage of generation, or a mod's.
static mc_chunk_status status_of(const struct mc_chunk_tags *tags) {
    static const struct {
        const char *name;
        mc_chunk_status status;
    } known[] = {
        {"full", MC_STATUS_FULL},
        {"heightmaps", MC_STATUS_POPULATED},
        {"spawn", MC_STATUS_POPULATED},
        {"light", MC_STATUS_POPULATED},
        {"initialize_light", MC_STATUS_POPULATED},
        {"features", MC_STATUS_POPULATED},
        {"liquid_carvers", MC_STATUS_UNPOPULATED},
        {"carvers", MC_STATUS_UNPOPULATED},
    };
    mc_span name = mc_span_without(mc_nbt_contents(tags->status, MC_NBT_STRING), "minecraft:");
    mc_chunk_status status = MC_STATUS_EARLY;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (mc_span_is(name, known[i].name))
            status = known[i].status;
    bool is_upgraded = status != MC_STATUS_FULL && tags->retrogen.type == MC_NBT_COMPOUND;
    return is_upgraded ? MC_STATUS_UPGRADED : status;
}

// Reads the root, or the Level compound that holds nearly everything before 1.18.
static void outline_members(mc_chunk_outline *outline, mc_reader *reader, bool is_level) {
    struct mc_chunk_tags *tags = &outline->tags;
    reader->depth++;
    for (mc_nbt_tag tag; mc_nbt_next(reader, &tag);) {
        mc_nbt_value *field = field_for(tags, &tag, is_level);
        if (field) {
            *field = mc_nbt_read(reader, tag.type);
        } else if (is_named(&tag, "sections") || is_named(&tag, "Sections")) {
            tags->section_lists[is_level]++;
            outline_sections(outline, reader, &tag);
        } else if (is_named(&tag, "Level") && tag.type == MC_NBT_COMPOUND && !tags->has_level) {
            tags->has_level = true;
            outline_members(outline, reader, true);
        } else {
            mc_nbt_skip(reader, tag.type);
        }
        if (field == &tags->status)
            tags->in_level = is_level;
    }
    reader->depth--;
}

int32_t mc_outline_version(const mc_chunk_outline *outline) {
    int64_t version;
    bool stated = mc_nbt_integer(outline->tags.data_version, &version);
    return stated && version > 0 && version < INT32_MAX ? (int32_t)version : MC_VERSION_UNSTATED;
}

static mc_outcome check_form(const mc_chunk_outline *outline, const char *fault, mc_error *why) {
    const struct mc_chunk_tags *tags = &outline->tags;
    if (fault)
        return mc_damaged(why, "%s", fault);
    int32_t version = mc_outline_version(outline);
    // The game has stated a version since 1.9, and a Status only since 1.13.
    bool is_from_before_1_9 = tags->has_level && tags->status.type == MC_NBT_END;
    if (version == MC_VERSION_UNSTATED && !is_from_before_1_9)
        return mc_damaged(why, "it has no data version (the tag DataVersion), so the meaning "
                               "of its blocks is unknown");
    if (version < MC_VERSION_OLDEST_READ) {
        mc_explain_outdated(version, why);
        return MC_OUTDATED;
    }
    if (tags->status.type != MC_NBT_STRING)
        return mc_damaged(why, "it has no Status");
    if (tags->section_lists[tags->in_level] > 1 || tags->section_lists[!tags->in_level] > 0)
        return mc_damaged(why, "its sections are not in one list beside its Status");
    return MC_OK;
}

mc_outcome mc_outline_chunk(mc_chunk_outline *outline, mc_span nbt, mc_error *why) {
    outline->tags = (struct mc_chunk_tags){0};
    outline->section_count = outline->entries.size = 0;
    outline->out_of_memory = false;
    mc_reader reader = mc_reader_over(nbt);
    mc_nbt_enter_root(&reader);
    outline_members(outline, &reader, false);
    if (outline->out_of_memory)
        return mc_out_of_memory(why);

    mc_outcome outcome = check_form(outline, reader.fault, why);
    outline->status = status_of(&outline->tags);
    bool is_unfinished =
        outline->tags.status.type == MC_NBT_STRING && outline->status < MC_STATUS_UPGRADED;
    // Before 1.14 a finished chunk had other statuses, so a chunk in that form needs its version.
    bool may_be_older =
        outline->tags.has_level && mc_outline_version(outline) < MC_VERSION_OLDEST_READ;
    if (!is_unfinished || may_be_older)
        return outcome;
    if (outcome != MC_OK)
        outline->status = MC_STATUS_EARLY;
    return MC_UNFINISHED;
}
