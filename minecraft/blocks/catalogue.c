#include "minecraft/blocks/catalogue.h"

#include "minecraft/base/brace_expansion.h"
#include "minecraft/blocks/property_schema.h"
#include "minecraft/blocks/suggestion.h"
#include "minecraft/blocks/vanilla.h"

typedef struct file_row {
    struct file_row *older; // in its group
    uint32_t file, number;  // both rise as rows are added
    wick_block_info info;
    size_t count;
    mc_property properties[];
} file_row;

// The rows of one block that name the same properties. At most one set of values in a group
// fits a state, so a lookup costs a hash for each group, however many rows there are.
typedef struct row_group {
    struct row_group *next;
    file_row *newest;
} row_group;

typedef struct known_block {
    const mc_vanilla_family *family; // NULL for a block that only files describe
    row_group *groups;
} known_block;

static known_block *find_block(const mc_catalogue *catalogue, mc_text name) {
    const mc_name_entry *entry = mc_names_find(&catalogue->blocks, name);
    return entry ? entry->value : NULL;
}

bool mc_catalogue_has_block(const mc_catalogue *catalogue, mc_text name) {
    return find_block(catalogue, name) != NULL;
}

static known_block *add_block(mc_catalogue *catalogue, mc_text name,
                              const mc_vanilla_family *family, mc_error *why) {
    known_block *block = mc_arena_allocate(catalogue->arena, sizeof *block, why);
    if (!block)
        return NULL;
    block->family = family;
    return mc_names_add(&catalogue->blocks, catalogue->arena, name, block, why) ? block : NULL;
}

typedef struct family_job {
    mc_catalogue *catalogue;
    const mc_vanilla_family *family;
    mc_error *why;
} family_job;

static bool add_family_member(void *context, mc_text name) {
    family_job *job = context;
    return add_block(job->catalogue, name, job->family, job->why) != NULL;
}

bool mc_catalogue_open(mc_catalogue *catalogue, mc_arena *arena, mc_error *why) {
    *catalogue = (mc_catalogue){.arena = arena};
    for (size_t i = 0; i < mc_vanilla_family_count; i++) {
        family_job job = {catalogue, &mc_vanilla_families[i], why};
        if (!mc_brace_expand(job.family->names, add_family_member, &job))
            return false;
    }
    return true;
}

// Error messages.

static bool refuse_block(const mc_catalogue *catalogue, mc_text name, mc_error *why) {
    const mc_name_entry *nearest = mc_suggest_name(&catalogue->blocks, name);
    if (nearest)
        return mc_fail(why, "unknown block \"%.*s\"; did you mean \"%s\"?", MC_SHOWN(name),
                       nearest->name);
    return mc_fail(why, "unknown block \"%.*s\"", MC_SHOWN(name));
}

static bool refuse_property(const mc_state *state, mc_text property, mc_error *why) {
    return mc_fail(why, "%.*s has no property \"%.*s\"", MC_SHOWN(state->name), MC_SHOWN(property));
}

static bool refuse_value(const mc_state *state, const mc_property_schema *definition, mc_text value,
                         mc_error *why) {
    return mc_fail(why, "%.*s of %.*s cannot be \"%.*s\": it takes %.*s",
                   MC_SHOWN(definition->name), MC_SHOWN(state->name), MC_SHOWN(value),
                   (int)definition->values.length, definition->values.bytes);
}

static bool refuse_state(const mc_state *state, mc_error *why) {
    mc_state_name name;
    return mc_state_format(state, &name, why) &&
           mc_fail(why, "no row of a blocks file describes %s", name.bytes);
}

// Rows.

static bool gives_every_property(const mc_vanilla_family *family, const mc_state *row) {
    mc_property_schema definition;
    for (mc_text list = mc_text_of(family->properties); mc_schema_next(&list, &definition);)
        if (!definition.optional && !mc_state_find(row, definition.name))
            return false;
    return true;
}

// A mod or a newer game may give a vanilla block more properties and values. A dump of either lists
// every property, so in a row that omits some, an unknown property or value is taken for a typo.
static bool check_vanilla_row(const mc_vanilla_family *family, const mc_state *row, mc_error *why) {
    bool complete = gives_every_property(family, row);
    for (size_t i = 0; i < row->count; i++) {
        mc_property given = row->properties[i];
        mc_property_schema definition;
        if (!mc_schema_find(family->properties, given.name, &definition)) {
            if (!complete)
                return refuse_property(row, given.name, why);
        } else if (!mc_schema_allows(&definition, given.value) &&
                   (!complete || mc_schema_allows(&definition, mc_text_of("true")))) {
            return refuse_value(row, &definition, given.value, why);
        }
    }
    return true;
}

static bool copy_text(mc_arena *arena, mc_text *text, mc_error *why) {
    char *copy = mc_arena_allocate(arena, text->length, why);
    if (copy)
        text->bytes = memcpy(copy, text->bytes, text->length);
    return copy != NULL;
}

void mc_catalogue_begin_file(mc_catalogue *catalogue) {
    catalogue->files++;
}

typedef struct mention {
    char bytes[3 * (MC_MAX_WORD_BYTES + 1)];
} mention;

static char *append(char *end, mc_text text) {
    return (char *)memcpy(end, text.bytes, text.length) + text.length;
}

static mc_text mention_of(mc_text block, mc_text property, const mc_text *value, mention *key) {
    char *end = append(append(append(key->bytes, block), mc_text_of("[")), property);
    if (value)
        end = append(append(end, mc_text_of("=")), *value);
    return (mc_text){key->bytes, (size_t)(end - key->bytes)};
}

static bool add_mention(mc_catalogue *catalogue, mc_text block, mc_text property,
                        const mc_text *value, mc_error *why) {
    mention key;
    return mc_names_add(&catalogue->mentions, catalogue->arena,
                        mention_of(block, property, value, &key), NULL, why);
}

// Whether some row of the block names this property, and with this value if one is given.
static bool rows_mention(const mc_catalogue *catalogue, mc_text block, mc_text property,
                         const mc_text *value) {
    mention key;
    return mc_names_find(&catalogue->mentions, mention_of(block, property, value, &key));
}

// Copies those properties of `state` that the group names. Returns whether it has them all.
static bool project(const mc_state *state, const row_group *group, mc_state *part) {
    part->name = state->name;
    for (part->count = 0; part->count < group->newest->count; part->count++) {
        const mc_property *given =
            mc_state_find(state, group->newest->properties[part->count].name);
        if (!given)
            return false;
        part->properties[part->count] = *given;
    }
    return true;
}

static row_group *find_or_add_group(mc_arena *arena, known_block *block, const mc_state *row,
                                    mc_error *why) {
    mc_state part;
    row_group *group = block->groups;
    while (group && !(group->newest->count == row->count && project(row, group, &part)))
        group = group->next;
    if (!group && (group = mc_arena_allocate(arena, sizeof *group, why))) {
        group->next = block->groups;
        block->groups = group;
    }
    return group;
}

static file_row *copy_row(mc_catalogue *catalogue, const mc_state *row, const wick_block_info *info,
                          mc_error *why) {
    file_row *copy =
        mc_arena_allocate(catalogue->arena, sizeof *copy + row->count * sizeof(mc_property), why);
    if (!copy)
        return NULL;
    copy->file = catalogue->files;
    copy->number = catalogue->row_count++;
    copy->info = *info;
    copy->count = row->count;
    for (size_t i = 0; i < row->count; i++) {
        mc_property *property = &copy->properties[i];
        *property = row->properties[i];
        if (!copy_text(catalogue->arena, &property->name, why) ||
            !copy_text(catalogue->arena, &property->value, why) ||
            !add_mention(catalogue, row->name, property->name, NULL, why) ||
            !add_mention(catalogue, row->name, property->name, &property->value, why))
            return NULL;
    }
    return copy;
}

bool mc_catalogue_add_row(mc_catalogue *catalogue, const mc_state *row, const wick_block_info *info,
                          mc_error *why) {
    known_block *block = find_block(catalogue, row->name);
    block = block ? block : add_block(catalogue, row->name, NULL, why);
    mc_state_name name;
    if (!block || (block->family && !check_vanilla_row(block->family, row, why)) ||
        !mc_state_format(row, &name, why))
        return false;
    file_row *copy = copy_row(catalogue, row, info, why);
    row_group *group = copy ? find_or_add_group(catalogue->arena, block, row, why) : NULL;
    if (!group)
        return false;
    copy->older = group->newest;
    group->newest = copy;
    const mc_name_entry *entry =
        mc_names_add(&catalogue->rows, catalogue->arena, mc_state_name_text(&name), copy, why);
    if (entry)
        ((mc_name_entry *)entry)->value = copy; // nobody reads the index until all rows are added
    return entry != NULL;
}

static bool outranks(const file_row *a, const file_row *b) {
    return a->file != b->file     ? a->file > b->file
           : a->count != b->count ? a->count > b->count
                                  : a->number > b->number;
}

static const file_row *winning_row(const mc_catalogue *catalogue, const known_block *block,
                                   const mc_state *state) {
    const file_row *best = NULL;
    for (const row_group *group = block->groups; group; group = group->next) {
        mc_state part;
        mc_state_name name;
        if (!project(state, group, &part) || !mc_state_format(&part, &name, NULL))
            continue;
        const mc_name_entry *entry = mc_names_find(&catalogue->rows, mc_state_name_text(&name));
        if (entry && (!best || outranks(entry->value, best)))
            best = entry->value;
    }
    return best;
}

static bool row_agrees(const file_row *row, const mc_state *state) {
    for (size_t i = 0; i < row->count; i++) {
        const mc_property *given = mc_state_find(state, row->properties[i].name);
        if (given && !mc_text_equal(given->value, row->properties[i].value))
            return false;
    }
    return true;
}

// The first row that names more properties than `state` has, and contradicts it in none.
static const file_row *first_longer_row(const known_block *block, const mc_state *state) {
    const file_row *first = NULL;
    for (const row_group *group = block->groups; group; group = group->next) {
        mc_state part;
        if (project(state, group, &part))
            continue;
        for (const file_row *row = group->newest; row; row = row->older)
            if ((!first || row->number < first->number) && row_agrees(row, state))
                first = row;
    }
    return first;
}

// Resolving.

// A file states no defaults, so they come from the first row that agrees with the rest.
static bool complete_from_rows(const mc_catalogue *catalogue, const known_block *block,
                               mc_state *state, bool typed, mc_error *why) {
    for (size_t i = 0; typed && i < state->count; i++)
        if (!rows_mention(catalogue, state->name, state->properties[i].name, NULL))
            return refuse_property(state, state->properties[i].name, why);
    if (winning_row(catalogue, block, state))
        return true;
    const file_row *first = first_longer_row(block, state);
    for (size_t i = 0; first && i < first->count; i++)
        if (!mc_state_find(state, first->properties[i].name) &&
            !mc_state_add(state, first->properties[i], why))
            return false;
    return true;
}

// Clears `*vanilla` if a value is not the game's, so that only a row can describe the state.
static bool filter_properties(const mc_catalogue *catalogue, const known_block *block,
                              mc_state *state, bool typed, bool *vanilla, mc_error *why) {
    for (size_t i = state->count; i-- > 0;) {
        mc_property given = state->properties[i];
        mc_property_schema definition;
        if (!mc_schema_find(block->family->properties, given.name, &definition)) {
            if (rows_mention(catalogue, state->name, given.name, NULL))
                continue;
            if (typed)
                return refuse_property(state, given.name, why);
            mc_state_remove(state, given.name);
        } else if (!mc_schema_allows(&definition, given.value)) {
            if (typed && !rows_mention(catalogue, state->name, given.name, &given.value))
                return refuse_value(state, &definition, given.value, why);
            *vanilla = false;
        }
    }
    return true;
}

static bool add_defaults(const mc_vanilla_family *family, mc_state *state, mc_error *why) {
    mc_property_schema definition;
    for (mc_text list = mc_text_of(family->properties); mc_schema_next(&list, &definition);)
        if (!definition.optional && !mc_state_find(state, definition.name) &&
            !mc_state_add(state, (mc_property){definition.name, mc_schema_default(&definition)},
                          why))
            return false;
    return true;
}

static bool resolve_known(const mc_catalogue *catalogue, const known_block *block, mc_state *state,
                          bool typed, mc_state_info *description, mc_error *why) {
    bool vanilla = block->family != NULL;
    bool completed = vanilla ? filter_properties(catalogue, block, state, typed, &vanilla, why) &&
                                   add_defaults(block->family, state, why)
                             : complete_from_rows(catalogue, block, state, typed, why);
    if (!completed)
        return false;
    const file_row *row = winning_row(catalogue, block, state);
    if (row)
        description->info = row->info;
    else if (vanilla)
        mc_vanilla_describe(block->family, state, &description->info);
    else if (typed)
        return refuse_state(state, why);
    description->unknown = !row && !vanilla;
    return true;
}

bool mc_catalogue_resolve(const mc_catalogue *catalogue, mc_state *state, bool typed,
                          mc_state_info *description, mc_error *why) {
    *description = (mc_state_info){.unknown = true};
    const known_block *block = find_block(catalogue, state->name);
    if (!block && typed)
        return refuse_block(catalogue, state->name, why);
    if (block && !resolve_known(catalogue, block, state, typed, description, why))
        return false;
    description->info.flags = block && block->family
                                  ? mc_vanilla_flags(block->family, state)
                                  : WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE);
    return true;
}
