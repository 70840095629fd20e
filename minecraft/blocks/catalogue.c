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
    block_property properties[];
} file_row;

// The rows of one block that name the same properties. At most one set of values in a group
// fits a state, so a lookup costs a hash for each group, however many rows there are.
typedef struct row_group {
    struct row_group *next;
    file_row *newest;
} row_group;

typedef struct known_block {
    const vanilla_family *family; // NULL for a block that only files describe
    row_group *groups;
} known_block;

static known_block *find_block(const block_catalogue *catalogue, block_text name) {
    const name_entry *entry = name_index_find(&catalogue->blocks, name);
    return entry ? entry->value : NULL;
}

bool catalogue_has_block(const block_catalogue *catalogue, block_text name) {
    return find_block(catalogue, name) != NULL;
}

static known_block *add_block(block_catalogue *catalogue, block_text name,
                              const vanilla_family *family, problem *why) {
    known_block *block = block_arena_allocate(catalogue->arena, sizeof *block, why);
    if (!block)
        return NULL;
    block->family = family;
    return name_index_add(&catalogue->blocks, catalogue->arena, name, block, why) ? block : NULL;
}

typedef struct family_job {
    block_catalogue *catalogue;
    const vanilla_family *family;
    problem *why;
} family_job;

static bool add_family_member(void *context, block_text name) {
    family_job *job = context;
    return add_block(job->catalogue, name, job->family, job->why) != NULL;
}

bool catalogue_open(block_catalogue *catalogue, block_arena *arena, problem *why) {
    *catalogue = (block_catalogue){.arena = arena};
    for (size_t i = 0; i < vanilla_family_count; i++) {
        family_job job = {catalogue, &vanilla_families[i], why};
        if (!brace_expand(job.family->names, add_family_member, &job))
            return false;
    }
    return true;
}

// Error messages.

static bool refuse_block(const block_catalogue *catalogue, block_text name, problem *why) {
    const name_entry *nearest = suggest_name(&catalogue->blocks, name);
    if (nearest)
        return problem_set(why, "unknown block \"%.*s\"; did you mean \"%s\"?", TEXT_SHOWN(name),
                           nearest->name);
    return problem_set(why, "unknown block \"%.*s\"", TEXT_SHOWN(name));
}

static bool refuse_property(const parsed_state *state, block_text property, problem *why) {
    return problem_set(why, "%.*s has no property \"%.*s\"", TEXT_SHOWN(state->name),
                       TEXT_SHOWN(property));
}

static bool refuse_value(const parsed_state *state, const property_definition *definition,
                         block_text value, problem *why) {
    return problem_set(why, "%.*s of %.*s cannot be \"%.*s\": it takes %.*s",
                       TEXT_SHOWN(definition->name), TEXT_SHOWN(state->name), TEXT_SHOWN(value),
                       (int)definition->values.length, definition->values.bytes);
}

static bool refuse_state(const parsed_state *state, problem *why) {
    state_name name;
    return parsed_state_format(state, &name, why) &&
           problem_set(why, "no row of a blocks file describes %s", name.bytes);
}

// Rows.

static bool gives_every_property(const vanilla_family *family, const parsed_state *row) {
    property_definition definition;
    for (block_text list = text_of(family->properties); property_schema_next(&list, &definition);)
        if (!definition.optional && !parsed_state_find(row, definition.name))
            return false;
    return true;
}

// A mod or a newer game may give a vanilla block more properties and values. A dump of either lists
// every property, so in a row that omits some, an unknown property or value is taken for a typo.
static bool check_vanilla_row(const vanilla_family *family, const parsed_state *row, problem *why) {
    bool complete = gives_every_property(family, row);
    for (size_t i = 0; i < row->count; i++) {
        block_property given = row->properties[i];
        property_definition definition;
        if (!property_schema_find(family->properties, given.name, &definition)) {
            if (!complete)
                return refuse_property(row, given.name, why);
        } else if (!property_allows(&definition, given.value) &&
                   (!complete || property_allows(&definition, text_of("true")))) {
            return refuse_value(row, &definition, given.value, why);
        }
    }
    return true;
}

static bool copy_text(block_arena *arena, block_text *text, problem *why) {
    char *copy = block_arena_allocate(arena, text->length, why);
    if (copy)
        text->bytes = memcpy(copy, text->bytes, text->length);
    return copy != NULL;
}

void catalogue_begin_file(block_catalogue *catalogue) {
    catalogue->files++;
}

typedef struct mention {
    char bytes[3 * (STATE_MAX_WORD_BYTES + 1)];
} mention;

static char *append(char *end, block_text text) {
    return (char *)memcpy(end, text.bytes, text.length) + text.length;
}

static block_text mention_of(block_text block, block_text property, const block_text *value,
                             mention *key) {
    char *end = append(append(append(key->bytes, block), text_of("[")), property);
    if (value)
        end = append(append(end, text_of("=")), *value);
    return (block_text){key->bytes, (size_t)(end - key->bytes)};
}

static bool add_mention(block_catalogue *catalogue, block_text block, block_text property,
                        const block_text *value, problem *why) {
    mention key;
    return name_index_add(&catalogue->mentions, catalogue->arena,
                          mention_of(block, property, value, &key), NULL, why);
}

// Whether some row of the block names this property, and with this value if one is given.
static bool rows_mention(const block_catalogue *catalogue, block_text block, block_text property,
                         const block_text *value) {
    mention key;
    return name_index_find(&catalogue->mentions, mention_of(block, property, value, &key));
}

// Copies those properties of `state` that the group names. Returns whether it has them all.
static bool project(const parsed_state *state, const row_group *group, parsed_state *part) {
    part->name = state->name;
    for (part->count = 0; part->count < group->newest->count; part->count++) {
        const block_property *given =
            parsed_state_find(state, group->newest->properties[part->count].name);
        if (!given)
            return false;
        part->properties[part->count] = *given;
    }
    return true;
}

static row_group *find_or_add_group(block_arena *arena, known_block *block, const parsed_state *row,
                                    problem *why) {
    parsed_state part;
    row_group *group = block->groups;
    while (group && !(group->newest->count == row->count && project(row, group, &part)))
        group = group->next;
    if (!group && (group = block_arena_allocate(arena, sizeof *group, why))) {
        group->next = block->groups;
        block->groups = group;
    }
    return group;
}

static file_row *copy_row(block_catalogue *catalogue, const parsed_state *row,
                          const wick_block_info *info, problem *why) {
    file_row *copy = block_arena_allocate(catalogue->arena,
                                          sizeof *copy + row->count * sizeof(block_property), why);
    if (!copy)
        return NULL;
    copy->file = catalogue->files;
    copy->number = catalogue->row_count++;
    copy->info = *info;
    copy->count = row->count;
    for (size_t i = 0; i < row->count; i++) {
        block_property *property = &copy->properties[i];
        *property = row->properties[i];
        if (!copy_text(catalogue->arena, &property->name, why) ||
            !copy_text(catalogue->arena, &property->value, why) ||
            !add_mention(catalogue, row->name, property->name, NULL, why) ||
            !add_mention(catalogue, row->name, property->name, &property->value, why))
            return NULL;
    }
    return copy;
}

bool catalogue_add_row(block_catalogue *catalogue, const parsed_state *row,
                       const wick_block_info *info, problem *why) {
    known_block *block = find_block(catalogue, row->name);
    block = block ? block : add_block(catalogue, row->name, NULL, why);
    state_name name;
    if (!block || (block->family && !check_vanilla_row(block->family, row, why)) ||
        !parsed_state_format(row, &name, why))
        return false;
    file_row *copy = copy_row(catalogue, row, info, why);
    row_group *group = copy ? find_or_add_group(catalogue->arena, block, row, why) : NULL;
    if (!group)
        return false;
    copy->older = group->newest;
    group->newest = copy;
    const name_entry *entry =
        name_index_add(&catalogue->rows, catalogue->arena, state_name_text(&name), copy, why);
    if (entry)
        ((name_entry *)entry)->value = copy; // nobody reads the index until all rows are added
    return entry != NULL;
}

static bool outranks(const file_row *a, const file_row *b) {
    return a->file != b->file     ? a->file > b->file
           : a->count != b->count ? a->count > b->count
                                  : a->number > b->number;
}

static const file_row *winning_row(const block_catalogue *catalogue, const known_block *block,
                                   const parsed_state *state) {
    const file_row *best = NULL;
    for (const row_group *group = block->groups; group; group = group->next) {
        parsed_state part;
        state_name name;
        if (!project(state, group, &part) || !parsed_state_format(&part, &name, NULL))
            continue;
        const name_entry *entry = name_index_find(&catalogue->rows, state_name_text(&name));
        if (entry && (!best || outranks(entry->value, best)))
            best = entry->value;
    }
    return best;
}

static bool row_agrees(const file_row *row, const parsed_state *state) {
    for (size_t i = 0; i < row->count; i++) {
        const block_property *given = parsed_state_find(state, row->properties[i].name);
        if (given && !text_equal(given->value, row->properties[i].value))
            return false;
    }
    return true;
}

// The first row that names more properties than `state` has, and contradicts it in none.
static const file_row *first_longer_row(const known_block *block, const parsed_state *state) {
    const file_row *first = NULL;
    for (const row_group *group = block->groups; group; group = group->next) {
        parsed_state part;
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
static bool complete_from_rows(const block_catalogue *catalogue, const known_block *block,
                               parsed_state *state, bool typed, problem *why) {
    for (size_t i = 0; typed && i < state->count; i++)
        if (!rows_mention(catalogue, state->name, state->properties[i].name, NULL))
            return refuse_property(state, state->properties[i].name, why);
    if (winning_row(catalogue, block, state))
        return true;
    const file_row *first = first_longer_row(block, state);
    for (size_t i = 0; first && i < first->count; i++)
        if (!parsed_state_find(state, first->properties[i].name) &&
            !parsed_state_add(state, first->properties[i], why))
            return false;
    return true;
}

// Clears `*vanilla` if a value is not the game's, so that only a row can describe the state.
static bool filter_properties(const block_catalogue *catalogue, const known_block *block,
                              parsed_state *state, bool typed, bool *vanilla, problem *why) {
    for (size_t i = state->count; i-- > 0;) {
        block_property given = state->properties[i];
        property_definition definition;
        if (!property_schema_find(block->family->properties, given.name, &definition)) {
            if (rows_mention(catalogue, state->name, given.name, NULL))
                continue;
            if (typed)
                return refuse_property(state, given.name, why);
            parsed_state_remove(state, given.name);
        } else if (!property_allows(&definition, given.value)) {
            if (typed && !rows_mention(catalogue, state->name, given.name, &given.value))
                return refuse_value(state, &definition, given.value, why);
            *vanilla = false;
        }
    }
    return true;
}

static bool add_defaults(const vanilla_family *family, parsed_state *state, problem *why) {
    property_definition definition;
    for (block_text list = text_of(family->properties); property_schema_next(&list, &definition);)
        if (!definition.optional && !parsed_state_find(state, definition.name) &&
            !parsed_state_add(
                state, (block_property){definition.name, property_default(&definition)}, why))
            return false;
    return true;
}

static bool resolve_known(const block_catalogue *catalogue, const known_block *block,
                          parsed_state *state, bool typed, state_description *description,
                          problem *why) {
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
        vanilla_describe(block->family, state, &description->info);
    else if (typed)
        return refuse_state(state, why);
    description->unknown = !row && !vanilla;
    return true;
}

bool catalogue_resolve(const block_catalogue *catalogue, parsed_state *state, bool typed,
                       state_description *description, problem *why) {
    *description = (state_description){.unknown = true};
    const known_block *block = find_block(catalogue, state->name);
    if (!block && typed)
        return refuse_block(catalogue, state->name, why);
    if (block && !resolve_known(catalogue, block, state, typed, description, why))
        return false;
    bool air = block && block->family && block->family->air;
    description->info.flags =
        air ? WICK_BLOCK_AIR : WICK_BLOCK_HEIGHTMAP(BLOCK_HEIGHTMAP_WORLD_SURFACE);
    return true;
}
