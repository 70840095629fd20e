#include "minecraft/blocks/block_table.h"

#include "minecraft/blocks/blocks_file.h"
#include "minecraft/blocks/history.h"

struct block_table {
    block_catalogue catalogue;
    unknown_blocks assumption;
    wick_registry registry;

    mc_lock *lock;
    void *mutex; // held to add to the arena or an index
    block_arena arena;
    name_index states; // by full name; the values are table_states
    name_index cache;  // by cache_key; the values are entries of `states`
    name_index unknown_names;
    name_index biomes;
};

typedef struct table_state {
    state_description description;
    uint32_t current; // its own number, unless it is a legacy state
} table_state;

// The arguments of one lookup, unparsed. A world repeats a few thousand lookups millions of times,
// so each is resolved once and from then on costs a copy and a hash.
typedef struct cache_key {
    size_t length; // past the capacity if they did not fit, and then the lookup is not cached
    char bytes[BLOCK_MAX_NAME_BYTES];
} cache_key;

typedef enum request_form { FORM_PALETTE, FORM_SAVED_TEXT, FORM_TYPED_TEXT } request_form;

static void cache_key_init(cache_key *key, request_form form, int32_t data_version) {
    key->bytes[0] = (char)form;
    key->bytes[1] = (char)history_version_range(data_version);
    key->length = 2;
}

// Each word has a length prefix, so that no two requests share a key whatever bytes they hold.
static void cache_key_add(cache_key *key, block_text word) {
    size_t start = key->length;
    uint16_t length = (uint16_t)word.length;
    key->length += sizeof length + word.length;
    if (key->length > sizeof key->bytes)
        return;
    memcpy(key->bytes + start, &length, sizeof length);
    if (length > 0)
        memcpy(key->bytes + start + sizeof length, word.bytes, length);
}

static bool find_in_cache(const block_table *table, const cache_key *key, uint32_t *state) {
    if (key->length > sizeof key->bytes)
        return false;
    const name_entry *seen = name_index_find(&table->cache, (block_text){key->bytes, key->length});
    if (seen)
        *state = ((const name_entry *)seen->value)->number;
    return seen != NULL;
}

// A block that is known in other states is listed with the properties that made this one unknown.
static bool list_unknown(block_table *table, const parsed_state *words, block_text name,
                         problem *why) {
    if (!catalogue_has_block(&table->catalogue, words->name))
        name = text_take(&name, '[');
    return name_index_add(&table->unknown_names, &table->arena, name, NULL, why) != NULL;
}

// `current` is NULL except for a legacy state.
static const name_entry *add_state(block_table *table, const parsed_state *words, block_text key,
                                   const state_description *description, const name_entry *current,
                                   problem *why) {
    const name_entry *entry = name_index_find(&table->states, key);
    if (entry)
        return entry;
    table_state *added = block_arena_allocate(&table->arena, sizeof *added, why);
    if (!added || (description->unknown && !list_unknown(table, words, text_of(key.bytes), why)))
        return NULL;
    *added =
        (table_state){*description, current ? current->number : name_index_count(&table->states)};
    return name_index_add(&table->states, &table->arena, key, added, why);
}

// The key is the name, a NUL and the qualifier: distinct from the current state's key, but the same
// when read as a C string.
static const name_entry *add_legacy_state(block_table *table, const parsed_state *words,
                                          block_text qualifier,
                                          const state_description *description,
                                          const name_entry *current, problem *why) {
    char key[BLOCK_MAX_NAME_BYTES + STATE_MAX_WORD_BYTES];
    memcpy(key, current->name, current->length + 1);
    memcpy(key + current->length + 1, qualifier.bytes, qualifier.length);
    return add_state(table, words, (block_text){key, current->length + 1 + qualifier.length},
                     description, current, why);
}

static bool resolve_and_add(block_table *table, const cache_key *key, parsed_state *words,
                            int32_t data_version, bool typed, uint32_t *state, problem *why) {
    state_description description;
    history_upgrade(words, data_version);
    if (!catalogue_resolve(&table->catalogue, words, typed, &description, why))
        return false;
    state_description today = description;
    state_name name;
    const block_text qualifier = history_remove_qualifier(words);
    if ((qualifier.length > 0 &&
         !catalogue_resolve(&table->catalogue, words, typed, &today, why)) ||
        !parsed_state_format(words, &name, why))
        return false;
    table->lock(table->mutex, true);
    const name_entry *entry = add_state(table, words, state_name_text(&name), &today, NULL, why);
    if (entry && memcmp(&description.info, &today.info, sizeof description.info) != 0)
        entry = add_legacy_state(table, words, qualifier, &description, entry, why);
    // A failure to cache the lookup is harmless: it is resolved again next time.
    if (entry && key->length <= sizeof key->bytes)
        name_index_add(&table->cache, &table->arena, (block_text){key->bytes, key->length},
                       (void *)entry, NULL);
    table->lock(table->mutex, false);
    if (entry)
        *state = entry->number;
    return entry != NULL;
}

bool block_table_intern(block_table *table, block_text name, const block_property *properties,
                        size_t property_count, int32_t data_version, uint32_t *state,
                        problem *why) {
    cache_key key;
    cache_key_init(&key, FORM_PALETTE, data_version);
    cache_key_add(&key, name);
    for (size_t i = 0; i < property_count; i++) {
        cache_key_add(&key, properties[i].name);
        cache_key_add(&key, properties[i].value);
    }
    if (find_in_cache(table, &key, state))
        return true;
    parsed_state words;
    if (!parsed_state_init(&words, name, why))
        return false;
    for (size_t i = 0; i < property_count; i++)
        if (!parsed_state_add(&words, properties[i], why))
            return problem_prefix(why, "%.*s", TEXT_SHOWN(name));
    return resolve_and_add(table, &key, &words, data_version, false, state, why);
}

static bool intern_text(block_table *table, block_text text, request_form form,
                        int32_t data_version, uint32_t *state, problem *why) {
    cache_key key;
    cache_key_init(&key, form, data_version);
    cache_key_add(&key, text);
    if (find_in_cache(table, &key, state))
        return true;
    parsed_state words;
    return parsed_state_parse(&words, text, why) &&
           resolve_and_add(table, &key, &words, data_version, form == FORM_TYPED_TEXT, state, why);
}

bool block_table_intern_text(block_table *table, block_text text, int32_t data_version,
                             uint32_t *state, problem *why) {
    return intern_text(table, text, FORM_SAVED_TEXT, data_version, state, why);
}

bool block_table_parse(block_table *table, const char *text, uint32_t *state, problem *why) {
    return intern_text(table, text_of(text), FORM_TYPED_TEXT, BLOCK_NEWEST_VERSION, state, why);
}

// Queries.

static table_state *state_at(const block_table *table, uint32_t state) {
    return name_index_at(&table->states, state)->value;
}

static const state_description *description_of(const block_table *table, uint32_t state) {
    return &state_at(table, state)->description;
}

uint32_t block_table_state_count(const block_table *table) {
    return name_index_count(&table->states);
}

const char *block_table_name(const block_table *table, uint32_t state) {
    return name_index_at(&table->states, state)->name;
}

bool block_table_name_in_version(const block_table *table, uint32_t state, int32_t data_version,
                                 char name[BLOCK_MAX_NAME_BYTES]) {
    const char *today = block_table_name(table, state);
    memcpy(name, today, strlen(today) + 1);
    parsed_state words;
    if (!parsed_state_parse(&words, text_of(today), NULL) ||
        !history_has_block(words.name, data_version))
        return false;
    history_downgrade(&words, data_version);
    state_name old;
    if (parsed_state_format(&words, &old, NULL))
        memcpy(name, old.bytes, old.length + 1);
    return true;
}

uint32_t block_table_current(const block_table *table, uint32_t state) {
    return state_at(table, state)->current;
}

bool block_table_is_air(const block_table *table, uint32_t state) {
    return description_of(table, state)->info.flags & WICK_BLOCK_AIR;
}

bool block_table_is_unknown(const block_table *table, uint32_t state) {
    return description_of(table, state)->unknown;
}

void block_table_describe(const block_table *table, uint32_t state, wick_block_info *info) {
    const state_description *description = description_of(table, state);
    bool assumed_opaque = description->unknown && table->assumption == UNKNOWN_BLOCKS_OPAQUE;
    info->emission = description->info.emission;
    info->opacity = assumed_opaque ? 15 : description->info.opacity;
    info->flags = description->info.flags;
    memcpy(info->faces, description->info.faces, sizeof info->faces);
}

size_t block_table_unknown_names(block_table *table, const char **names, size_t capacity) {
    uint32_t count = name_index_count(&table->unknown_names);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = name_index_at(&table->unknown_names, i)->name;
        size_t place = i < capacity ? i : capacity;
        for (; place > 0 && strcmp(name, names[place - 1]) < 0; place--)
            if (place < capacity)
                names[place] = names[place - 1];
        if (place < capacity)
            names[place] = name;
    }
    return count;
}

// Biomes.

bool block_table_intern_biome(block_table *table, block_text name, uint32_t *biome, problem *why) {
    const name_entry *entry = name.length > 0 ? name_index_find(&table->biomes, name) : NULL;
    if (!entry) {
        parsed_state words;
        state_name full;
        if (!parsed_state_init(&words, name, why) || !parsed_state_format(&words, &full, why))
            return problem_prefix(why, "biome");
        table->lock(table->mutex, true);
        entry = name_index_add(&table->biomes, &table->arena, state_name_text(&full), NULL, why);
        table->lock(table->mutex, false);
    }
    if (entry)
        *biome = entry->number;
    return entry != NULL;
}

const char *block_table_biome_name(const block_table *table, uint32_t biome) {
    const name_entry *entry = name_index_at(&table->biomes, biome);
    return entry ? entry->name : NULL;
}

// The registry's callbacks.

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    const block_table *table = context;
    if (state >= block_table_state_count(table) ||
        (block_table_is_unknown(table, state) && table->assumption == UNKNOWN_BLOCKS_UNDECIDED))
        return WICK_ABSENT;
    block_table_describe(table, state, info);
    return WICK_OK;
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    const block_table *table = context;
    const name_entry *entry = kind == WICK_NAME_STATE   ? name_index_at(&table->states, id)
                              : kind == WICK_NAME_BIOME ? name_index_at(&table->biomes, id)
                                                        : NULL;
    if (!entry)
        return WICK_ABSENT;
    *length = (uint32_t)strlen(entry->name);
    if (capacity > 0)
        memcpy(name, entry->name, *length < capacity ? *length : capacity);
    return WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    block_text text = {name, length};
    bool found = kind == WICK_NAME_STATE
                     ? block_table_intern_text(context, text, BLOCK_NEWEST_VERSION, id, NULL)
                     : kind == WICK_NAME_BIOME && block_table_intern_biome(context, text, id, NULL);
    return found ? WICK_OK : WICK_ABSENT;
}

const wick_registry *block_table_registry(block_table *table) {
    return &table->registry;
}

// Set-up.

static void no_lock(void *mutex, bool take) {
    (void)mutex, (void)take;
}

block_table *mc_blocks_create(const mc_allocator *allocator, mc_lock *lock, void *mutex,
                              problem *why) {
    block_table *table = mc_grow(allocator, NULL, 0, sizeof *table);
    if (!table) {
        mc_fail_memory(why, "no memory for the block table");
        return NULL;
    }
    *table = (block_table){
        .lock = lock ? lock : no_lock, .mutex = mutex, .arena = {.allocator = allocator}};
    table->registry = (wick_registry){.size = sizeof table->registry,
                                      .context = table,
                                      .describe = describe,
                                      .name_of = name_of,
                                      .id_of = id_of};
    uint32_t first;
    if (catalogue_open(&table->catalogue, &table->arena, why) &&
        block_table_parse(table, "air", &first, why) &&
        block_table_intern_biome(table, text_of("plains"), &first, why))
        return table;
    block_table_destroy(table);
    return NULL;
}

void block_table_destroy(block_table *table) {
    if (!table)
        return;
    block_arena_free(&table->arena);
    mc_free(table->arena.allocator, table, sizeof *table);
}

const mc_allocator *mc_blocks_allocator(const block_table *table) {
    return table->arena.allocator;
}

bool block_table_load_text(block_table *table, const char *name, block_text text, problem *why) {
    if (block_table_state_count(table) > 1)
        return problem_set(why, "%s: blocks files must be loaded before any state is used", name);
    // Air has its number already, and the file may have overridden it.
    parsed_state air = {.name = text_of("air")};
    return blocks_file_parse(&table->catalogue, name, text, why) &&
           catalogue_resolve(&table->catalogue, &air, true,
                             &state_at(table, BLOCK_AIR)->description, why);
}

void block_table_assume(block_table *table, unknown_blocks assumption) {
    table->assumption = assumption;
}
