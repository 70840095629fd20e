// The game numbers states block by block. Within a block, a state is a mixed-radix number with a
// digit for each property, in alphabetical order. So the order of blocks and values gives ids.

#include "minecraft/protocol/block_ids.h"

#include "minecraft/base/brace_expansion.h"
#include "minecraft/blocks/property_schema.h"
#include "minecraft/blocks/vanilla.h"
#include "minecraft/protocol/game_order.h"

typedef struct game_block {
    const vanilla_family *family;
    uint32_t state_count;
    uint32_t first;
    bool in_game;
} game_block;

// One property's digit: `count` is the radix, and `place` the digit's value.
typedef struct digit {
    property_definition definition;
    block_text value;
    uint32_t count, place; // a value that the game lacks has the last place
    bool placed;
} digit;

static bool count_value(void *context, block_text value) {
    digit *counted = context;
    if (!property_allows(&counted->definition, value))
        return true;
    if (!counted->placed)
        counted->place = counted->count;
    counted->placed |= text_equal(value, counted->value);
    counted->count++;
    return true;
}

static digit digit_for(property_definition definition, block_text value) {
    digit best = {.definition = definition, .count = 1};
    for (const char *const *values = game_values; *values; values++) {
        digit next = {.definition = definition, .value = value};
        brace_expand(*values, count_value, &next);
        if (next.count > best.count)
            best = next;
    }
    return best;
}

typedef struct numbering {
    block_ids *ids;
    game_block like;
    uint32_t next;
    problem *why;
} numbering;

static bool add_block(void *context, block_text name) {
    numbering *job = context;
    game_block *added = block_arena_allocate(&job->ids->arena, sizeof *added, job->why);
    if (added)
        *added = job->like;
    return added && name_index_add(&job->ids->blocks, &job->ids->arena, name, added, job->why);
}

static bool add_family(numbering *job, const vanilla_family *family) {
    job->like = (game_block){.family = family, .state_count = 1};
    property_definition definition;
    for (block_text rest = text_of(family->properties); property_schema_next(&rest, &definition);)
        job->like.state_count *= digit_for(definition, text_of("")).count;
    return brace_expand(family->names, add_block, job);
}

static bool number_block(void *context, block_text name) {
    numbering *job = context;
    const name_entry *entry = name_index_find(&job->ids->blocks, name);
    if (!entry)
        return problem_set(job->why, "the block table lacks %.*s", TEXT_SHOWN(name));
    game_block *block = entry->value;
    block->in_game = true;
    block->first = job->next;
    job->next += block->state_count;
    return true;
}

bool block_ids_init(block_ids *ids, block_table *table, problem *why) {
    *ids = (block_ids){.table = table};
    ids->arena.allocator = ids->found.allocator = mc_blocks_allocator(table);
    numbering job = {.ids = ids, .why = why};
    for (size_t i = 0; i < vanilla_family_count; i++)
        if (!add_family(&job, &vanilla_families[i]))
            return false;
    for (const char *const *names = game_blocks; *names; names++)
        if (!brace_expand(*names, number_block, &job))
            return false;
    return true;
}

void block_ids_free(block_ids *ids) {
    block_arena_free(&ids->arena);
    buffer_free(&ids->found);
}

static const game_block *find_block(const block_ids *ids, block_text name) {
    const name_entry *entry = name_index_find(&ids->blocks, name);
    const game_block *block = entry ? entry->value : NULL;
    return block && block->in_game ? block : NULL;
}

static block_text last_word(block_text name) {
    while (text_has(name, '_'))
        text_take(&name, '_');
    return name;
}

// A vanilla block that is newer than the client is sent as one of the same family and kind, which
// has the same properties and light: poplar_stairs as oak_stairs. NULL if there is none.
static const game_block *find_substitute(const block_ids *ids, block_text name) {
    const name_entry *newer = name_index_find(&ids->blocks, name);
    for (uint32_t i = 0; newer && i < name_index_count(&ids->blocks); i++) {
        const name_entry *entry = name_index_at(&ids->blocks, i);
        const game_block *block = entry->value;
        if (block->in_game && block->family == ((const game_block *)newer->value)->family &&
            text_equal(last_word(text_of(entry->name)), last_word(name)))
            return block;
    }
    return NULL;
}

static uint32_t offset_in_block(const game_block *block, const parsed_state *state) {
    uint32_t place = 0, states = 1;
    for (size_t i = 0; i < state->count; i++) {
        const block_property given = state->properties[i];
        property_definition definition;
        if (!property_schema_find(block->family->properties, given.name, &definition))
            continue;
        const digit next = digit_for(definition, given.value);
        // In 1.21.4 it was called `active`, and so came first.
        place = text_is(given.name, "creaking_heart_state") ? next.place * states + place
                                                            : place * next.count + next.place;
        states *= next.count;
    }
    return place;
}

static const char *fallback_block(const block_ids *ids, uint32_t state) {
    static const wick_block_info plain = {0};
    wick_block_info info = {.size = sizeof info};
    block_table_describe(ids->table, state, &info);
    if (info.opacity == 15 || memcmp(info.faces, plain.faces, sizeof info.faces) != 0)
        return info.emission ? "glowstone" : "stone";
    return info.emission ? "torch" : info.opacity ? "water" : "air";
}

static uint32_t compute_id(const block_ids *ids, uint32_t state) {
    parsed_state words;
    const game_block *block = NULL;
    if (parsed_state_parse(&words, text_of(block_table_name(ids->table, state)), NULL)) {
        block = find_block(ids, words.name);
        block = block ? block : find_substitute(ids, words.name);
    }
    return block ? block->first + offset_in_block(block, &words)
                 : find_block(ids, text_of(fallback_block(ids, state)))->first;
}

uint32_t block_id(block_ids *ids, uint32_t state) {
    while (ids->found.size <= state * sizeof(uint16_t))
        if (!buffer_append(&ids->found, &(uint16_t){0}, sizeof(uint16_t)))
            return compute_id(ids, state);
    uint16_t *found = (uint16_t *)ids->found.bytes + state;
    if (*found == 0)
        *found = (uint16_t)(compute_id(ids, state) + 1);
    return *found - 1U;
}
