// The game numbers states block by block. Within a block, a state is a mixed-radix number with a
// digit for each property, in alphabetical order. So the order of blocks and values gives ids.

#include "minecraft/protocol/block_ids.h"

#include "minecraft/base/brace_expansion.h"
#include "minecraft/blocks/property_schema.h"
#include "minecraft/blocks/vanilla.h"
#include "minecraft/protocol/game_order.h"

typedef struct game_block {
    const mc_vanilla_family *family;
    uint32_t state_count;
    uint32_t first;
    bool in_game;
} game_block;

// One property's digit: `count` is the radix, and `place` the digit's value.
typedef struct digit {
    mc_property_schema definition;
    mc_text value;
    uint32_t count, place; // a value that the game lacks has the last place
    bool placed;
} digit;

static bool count_value(void *context, mc_text value) {
    digit *counted = context;
    if (!mc_schema_allows(&counted->definition, value))
        return true;
    if (!counted->placed)
        counted->place = counted->count;
    counted->placed |= mc_text_equal(value, counted->value);
    counted->count++;
    return true;
}

static digit digit_for(mc_property_schema definition, mc_text value) {
    digit best = {.definition = definition, .count = 1};
    for (const char *const *values = mc_game_values; *values; values++) {
        digit next = {.definition = definition, .value = value};
        mc_brace_expand(*values, count_value, &next);
        if (next.count > best.count)
            best = next;
    }
    return best;
}

typedef struct numbering {
    mc_block_ids *ids;
    game_block like;
    uint32_t next;
    mc_error *why;
} numbering;

static bool add_block(void *context, mc_text name) {
    numbering *job = context;
    game_block *added = mc_arena_allocate(&job->ids->arena, sizeof *added, job->why);
    if (added)
        *added = job->like;
    return added && mc_names_add(&job->ids->blocks, &job->ids->arena, name, added, job->why);
}

static bool add_family(numbering *job, const mc_vanilla_family *family) {
    job->like = (game_block){.family = family, .state_count = 1};
    mc_property_schema definition;
    for (mc_text rest = mc_text_of(family->properties); mc_schema_next(&rest, &definition);)
        job->like.state_count *= digit_for(definition, mc_text_of("")).count;
    return mc_brace_expand(family->names, add_block, job);
}

static bool number_block(void *context, mc_text name) {
    numbering *job = context;
    const mc_name_entry *entry = mc_names_find(&job->ids->blocks, name);
    if (!entry)
        return mc_fail(job->why, "the block table lacks %.*s", MC_SHOWN(name));
    game_block *block = entry->value;
    block->in_game = true;
    block->first = job->next;
    job->next += block->state_count;
    return true;
}

bool mc_block_ids_init(mc_block_ids *ids, mc_blocks *table, mc_error *why) {
    *ids = (mc_block_ids){.table = table};
    ids->arena.allocator = ids->found.allocator = mc_blocks_allocator(table);
    numbering job = {.ids = ids, .why = why};
    for (size_t i = 0; i < mc_vanilla_family_count; i++)
        if (!add_family(&job, &mc_vanilla_families[i]))
            return false;
    for (const char *const *names = mc_game_blocks; *names; names++)
        if (!mc_brace_expand(*names, number_block, &job))
            return false;
    return true;
}

void mc_block_ids_free(mc_block_ids *ids) {
    mc_arena_free(&ids->arena);
    mc_buffer_free(&ids->found);
}

static const game_block *find_block(const mc_block_ids *ids, mc_text name) {
    const mc_name_entry *entry = mc_names_find(&ids->blocks, name);
    const game_block *block = entry ? entry->value : NULL;
    return block && block->in_game ? block : NULL;
}

static mc_text last_word(mc_text name) {
    while (mc_text_has(name, '_'))
        mc_text_take(&name, '_');
    return name;
}

// A vanilla block that is newer than the client is sent as one of the same family and kind, which
// has the same properties and light: poplar_stairs as oak_stairs. NULL if there is none.
static const game_block *find_substitute(const mc_block_ids *ids, mc_text name) {
    const mc_name_entry *newer = mc_names_find(&ids->blocks, name);
    for (uint32_t i = 0; newer && i < mc_names_count(&ids->blocks); i++) {
        const mc_name_entry *entry = mc_names_at(&ids->blocks, i);
        const game_block *block = entry->value;
        if (block->in_game && block->family == ((const game_block *)newer->value)->family &&
            mc_text_equal(last_word(mc_text_of(entry->name)), last_word(name)))
            return block;
    }
    return NULL;
}

static uint32_t offset_in_block(const game_block *block, const mc_state *state) {
    uint32_t place = 0, states = 1;
    for (size_t i = 0; i < state->count; i++) {
        const mc_property given = state->properties[i];
        mc_property_schema definition;
        if (!mc_schema_find(block->family->properties, given.name, &definition))
            continue;
        const digit next = digit_for(definition, given.value);
        // In 1.21.4 it was called `active`, and so came first.
        place = mc_text_is(given.name, "creaking_heart_state") ? next.place * states + place
                                                               : place * next.count + next.place;
        states *= next.count;
    }
    return place;
}

static const char *fallback_block(const mc_block_ids *ids, uint32_t state) {
    static const wick_block_info plain = {0};
    wick_block_info info = {.size = sizeof info};
    mc_blocks_describe(ids->table, state, &info);
    if (info.opacity == 15 || memcmp(info.faces, plain.faces, sizeof info.faces) != 0)
        return info.emission ? "glowstone" : "stone";
    return info.emission ? "torch" : info.opacity ? "water" : "air";
}

static uint32_t compute_id(const mc_block_ids *ids, uint32_t state) {
    mc_state words;
    const game_block *block = NULL;
    if (mc_state_parse(&words, mc_text_of(mc_blocks_name(ids->table, state)), NULL)) {
        block = find_block(ids, words.name);
        block = block ? block : find_substitute(ids, words.name);
    }
    return block ? block->first + offset_in_block(block, &words)
                 : find_block(ids, mc_text_of(fallback_block(ids, state)))->first;
}

uint32_t mc_block_id(mc_block_ids *ids, uint32_t state) {
    while (ids->found.size <= state * sizeof(uint16_t))
        if (!mc_put_bytes(&ids->found, &(uint16_t){0}, sizeof(uint16_t)))
            return compute_id(ids, state);
    uint16_t *found = (uint16_t *)ids->found.bytes + state;
    if (*found == 0)
        *found = (uint16_t)(compute_id(ids, state) + 1);
    return *found - 1U;
}
