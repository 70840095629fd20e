#include "minecraft/chunk/outline.h"

#include "minecraft/chunk/versions.h"

// A section as it is being read.
typedef struct section_walk {
    chunk_outline *outline;
    nbt_reader *reader;
    section_outline *section;
} section_walk;

static bool is_named(const nbt_tag *tag, const char *name) {
    return nbt_span_is(tag->name, name);
}

static bool expect_type(nbt_reader *reader, const nbt_tag *tag, nbt_type type, const char *fault) {
    if (tag->type != type)
        nbt_fail(reader, fault);
    return tag->type == type;
}

static void outline_palette(const section_walk *walk, const nbt_tag *tag) {
    nbt_reader *reader = walk->reader;
    section_outline *section = walk->section;
    buffer *entries = &walk->outline->entries;
    if (!expect_type(reader, tag, NBT_LIST, "a palette is not a list"))
        return;
    size_t count = nbt_enter_list(reader, &section->entry_type);
    if (count == 0 || count > WICK_SECTION_CELLS || section->entry_count > 0) {
        nbt_fail(reader, section->entry_count ? "a section has two palettes"
                         : count              ? "a palette has more than 4,096 entries"
                                              : "a palette is empty");
        return;
    }
    if (!buffer_reserve(entries, entries->size + count * sizeof(nbt_span))) {
        walk->outline->out_of_memory = true;
        nbt_fail(reader, "out of memory");
        return;
    }
    section->first_entry = entries->size / sizeof(nbt_span);
    section->entry_count = count;
    entries->size += count * sizeof(nbt_span);
    nbt_span *spans = (nbt_span *)entries->bytes + section->first_entry;
    reader->depth++;
    for (size_t i = 0; i < count; i++)
        spans[i] = nbt_skip(reader, section->entry_type);
    reader->depth--;
}

static void outline_block_states(const section_walk *walk, const nbt_tag *container) {
    nbt_reader *reader = walk->reader;
    if (!expect_type(reader, container, NBT_COMPOUND, "block_states is not a compound"))
        return;
    reader->depth++;
    for (nbt_tag tag; nbt_next(reader, &tag);) {
        if (is_named(&tag, "palette"))
            outline_palette(walk, &tag);
        else if (is_named(&tag, "data"))
            walk->section->indices = nbt_read(reader, tag.type);
        else
            nbt_skip(reader, tag.type);
    }
    reader->depth--;
    if (walk->section->entry_count == 0)
        nbt_fail(reader, "block_states has no palette");
}

static void outline_other(const section_walk *walk, const nbt_tag *tag) {
    nbt_value value = nbt_read(walk->reader, tag->type);
    bool is_sky_state = is_named(tag, "starlight.skylight_state");
    if (is_sky_state)
        walk->section->starlight_sky_state = value;
    if (is_sky_state || is_named(tag, "starlight.blocklight_state"))
        walk->outline->tags.has_starlight_states = true;
}

// Returns its Y.
static nbt_value outline_section(const section_walk *walk) {
    nbt_reader *reader = walk->reader;
    section_outline *section = walk->section;
    *section = (section_outline){0};
    nbt_value y = {0};
    for (nbt_tag tag; nbt_next(reader, &tag);) {
        if (is_named(&tag, "block_states"))
            outline_block_states(walk, &tag);
        else if (is_named(&tag, "Palette"))
            outline_palette(walk, &tag);
        else if (is_named(&tag, "Y"))
            y = nbt_read(reader, tag.type);
        else if (is_named(&tag, "BlockStates"))
            section->indices = nbt_read(reader, tag.type);
        else if (is_named(&tag, "BlockLight"))
            section->light[WICK_BLOCK_LIGHT] = nbt_read(reader, tag.type);
        else if (is_named(&tag, "SkyLight"))
            section->light[WICK_SKY_LIGHT] = nbt_read(reader, tag.type);
        else
            outline_other(walk, &tag);
    }
    int64_t number = 0;
    if (!nbt_integer(y, &number) || number < ANVIL_LOWEST_SECTION || number > ANVIL_HIGHEST_SECTION)
        nbt_fail(reader, "a section has no Y from -128 to 127");
    section->y = (int32_t)number;
    return y;
}

// Most sections are all air or all stone, and differ from the previous one only in Y, so a memcmp
// replaces parsing them. `previous` is that section's bytes, with its one-byte Y at `y_at`.
static bool skip_if_repeat(nbt_reader *reader, nbt_span previous, size_t y_at,
                           section_outline *section) {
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

static void outline_sections(chunk_outline *outline, nbt_reader *reader, const nbt_tag *tag) {
    static const char not_sections[] = "its sections are not a list of compounds";
    if (!expect_type(reader, tag, NBT_LIST, not_sections))
        return;
    nbt_type element;
    size_t count = nbt_enter_list(reader, &element);
    if (count > 0 && element != NBT_COMPOUND)
        nbt_fail(reader, not_sections);
    if (count > ANVIL_MAX_SECTIONS - outline->section_count)
        nbt_fail(reader, "it has more than 256 sections");
    reader->depth += 2;
    nbt_span previous = {0};
    for (size_t y_at = 0; count > 0 && !reader->fault; count--) {
        section_outline *section = &outline->sections[outline->section_count++];
        const uint8_t *start = reader->at;
        if (skip_if_repeat(reader, previous, y_at, section))
            continue;
        nbt_value y = outline_section(&(section_walk){outline, reader, section});
        previous = (nbt_span){start, y.type == NBT_BYTE ? (size_t)(reader->at - start) : 0};
        y_at = previous.size ? (size_t)(y.payload.bytes - start) : 0;
    }
    reader->depth -= 2;
}

// The field of `tags` that records this tag, or NULL.
static nbt_value *field_for(struct chunk_tags *tags, const nbt_tag *tag, bool is_level) {
    // Minestom's spelling. The game's own wins where a chunk has both.
    if (is_named(tag, "status") && tag->type == NBT_STRING && tags->status.type == NBT_END)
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
static anvil_status status_of(const struct chunk_tags *tags) {
    static const struct {
        const char *name;
        anvil_status status;
    } known[] = {
        {"full", ANVIL_STATUS_FULL},
        {"heightmaps", ANVIL_STATUS_POPULATED},
        {"spawn", ANVIL_STATUS_POPULATED},
        {"light", ANVIL_STATUS_POPULATED},
        {"initialize_light", ANVIL_STATUS_POPULATED},
        {"features", ANVIL_STATUS_POPULATED},
        {"liquid_carvers", ANVIL_STATUS_UNPOPULATED},
        {"carvers", ANVIL_STATUS_UNPOPULATED},
    };
    nbt_span name = nbt_span_without(nbt_contents(tags->status, NBT_STRING), "minecraft:");
    anvil_status status = ANVIL_STATUS_EARLY;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (nbt_span_is(name, known[i].name))
            status = known[i].status;
    bool is_upgraded = status != ANVIL_STATUS_FULL && tags->retrogen.type == NBT_COMPOUND;
    return is_upgraded ? ANVIL_STATUS_UPGRADED : status;
}

// Reads the root, or the Level compound that holds nearly everything before 1.18.
static void outline_members(chunk_outline *outline, nbt_reader *reader, bool is_level) {
    struct chunk_tags *tags = &outline->tags;
    reader->depth++;
    for (nbt_tag tag; nbt_next(reader, &tag);) {
        nbt_value *field = field_for(tags, &tag, is_level);
        if (field) {
            *field = nbt_read(reader, tag.type);
        } else if (is_named(&tag, "sections") || is_named(&tag, "Sections")) {
            tags->section_lists[is_level]++;
            outline_sections(outline, reader, &tag);
        } else if (is_named(&tag, "Level") && tag.type == NBT_COMPOUND && !tags->has_level) {
            tags->has_level = true;
            outline_members(outline, reader, true);
        } else {
            nbt_skip(reader, tag.type);
        }
        if (field == &tags->status)
            tags->in_level = is_level;
    }
    reader->depth--;
}

int32_t outline_data_version(const chunk_outline *outline) {
    int64_t version;
    bool stated = nbt_integer(outline->tags.data_version, &version);
    return stated && version > 0 && version < INT32_MAX ? (int32_t)version : VERSION_UNSTATED;
}

static anvil_outcome check_form(const chunk_outline *outline, const char *fault, problem *why) {
    const struct chunk_tags *tags = &outline->tags;
    if (fault)
        return anvil_damaged(why, "%s", fault);
    int32_t version = outline_data_version(outline);
    // The game has stated a version since 1.9, and a Status only since 1.13.
    bool is_from_before_1_9 = tags->has_level && tags->status.type == NBT_END;
    if (version == VERSION_UNSTATED && !is_from_before_1_9)
        return anvil_damaged(why, "it has no data version (the tag DataVersion), so the meaning "
                                  "of its blocks is unknown");
    if (version < VERSION_OLDEST_READ) {
        version_explain_outdated(version, why);
        return ANVIL_OUTDATED;
    }
    if (tags->status.type != NBT_STRING)
        return anvil_damaged(why, "it has no Status");
    if (tags->section_lists[tags->in_level] > 1 || tags->section_lists[!tags->in_level] > 0)
        return anvil_damaged(why, "its sections are not in one list beside its Status");
    return ANVIL_OK;
}

anvil_outcome outline_chunk(chunk_outline *outline, nbt_span nbt, problem *why) {
    outline->tags = (struct chunk_tags){0};
    outline->section_count = outline->entries.size = 0;
    outline->out_of_memory = false;
    nbt_reader reader = nbt_reader_over(nbt);
    nbt_enter_root(&reader);
    outline_members(outline, &reader, false);
    if (outline->out_of_memory)
        return anvil_out_of_memory(why);

    anvil_outcome outcome = check_form(outline, reader.fault, why);
    outline->status = status_of(&outline->tags);
    bool is_unfinished =
        outline->tags.status.type == NBT_STRING && outline->status < ANVIL_STATUS_UPGRADED;
    // Before 1.14 a finished chunk had other statuses, so a chunk in that form needs its version.
    bool may_be_older =
        outline->tags.has_level && outline_data_version(outline) < VERSION_OLDEST_READ;
    if (!is_unfinished || may_be_older)
        return outcome;
    if (outcome != ANVIL_OK)
        outline->status = ANVIL_STATUS_EARLY;
    return ANVIL_UNFINISHED;
}
