#include "minecraft/blocks/block_table.h"

#include "minecraft/blocks/blocks_file.h"
#include "minecraft/blocks/history.h"

struct mc_blocks {
    mc_catalogue catalogue;
    mc_unknown_blocks assumption;
    wick_registry registry;

    mc_lock *lock;
    void *mutex; // held to add to the arena or an index
    mc_arena arena;
    mc_names states; // by full name; the values are table_states
    mc_names cache;  // by cache_key; the values are entries of `states`
    mc_names unknown_names;
    mc_names biomes;
};

typedef struct table_state {
    mc_state_info description;
    uint32_t current; // its own number, unless it is a legacy state
} table_state;

// The arguments of one lookup, unparsed. A world repeats a few thousand lookups millions of times,
// so each is resolved once and from then on costs a copy and a hash.
typedef struct cache_key {
    size_t length; // past the capacity if they did not fit, and then the lookup is not cached
    char bytes[MC_MAX_NAME_BYTES];
} cache_key;

typedef enum request_form { FORM_PALETTE, FORM_SAVED_TEXT, FORM_TYPED_TEXT } request_form;

static void cache_key_init(cache_key *key, request_form form, int32_t data_version) {
    key->bytes[0] = (char)form;
    key->bytes[1] = (char)mc_version_range(data_version);
    key->length = 2;
}

// Each word has a length prefix, so that no two requests share a key whatever bytes they hold.
static void cache_key_add(cache_key *key, mc_text word) {
    size_t start = key->length;
    uint16_t length = (uint16_t)word.length;
    key->length += sizeof length + word.length;
    if (key->length > sizeof key->bytes)
        return;
    memcpy(key->bytes + start, &length, sizeof length);
    if (length > 0)
        memcpy(key->bytes + start + sizeof length, word.bytes, length);
}

static bool find_in_cache(const mc_blocks *table, const cache_key *key, uint32_t *state) {
    if (key->length > sizeof key->bytes)
        return false;
    const mc_name_entry *seen = mc_names_find(&table->cache, (mc_text){key->bytes, key->length});
    if (seen)
        *state = ((const mc_name_entry *)seen->value)->number;
    return seen != NULL;
}

// A block that is known in other states is listed with the properties that made this one unknown.
static bool list_unknown(mc_blocks *table, const mc_state *words, mc_text name, mc_error *why) {
    if (!mc_catalogue_has_block(&table->catalogue, words->name))
        name = mc_text_take(&name, '[');
    return mc_names_add(&table->unknown_names, &table->arena, name, NULL, why) != NULL;
}

// `current` is NULL except for a legacy state.
static const mc_name_entry *add_state(mc_blocks *table, const mc_state *words, mc_text key,
                                      const mc_state_info *description,
                                      const mc_name_entry *current, mc_error *why) {
    const mc_name_entry *entry = mc_names_find(&table->states, key);
    if (entry)
        return entry;
    table_state *added = mc_arena_allocate(&table->arena, sizeof *added, why);
    if (!added || (description->unknown && !list_unknown(table, words, mc_text_of(key.bytes), why)))
        return NULL;
    *added =
        (table_state){*description, current ? current->number : mc_names_count(&table->states)};
    return mc_names_add(&table->states, &table->arena, key, added, why);
}

// The key is the name, a NUL and the qualifier: distinct from the current state's key, but the same
// when read as a C string.
static const mc_name_entry *add_legacy_state(mc_blocks *table, const mc_state *words,
                                             mc_text qualifier, const mc_state_info *description,
                                             const mc_name_entry *current, mc_error *why) {
    char key[MC_MAX_NAME_BYTES + MC_MAX_WORD_BYTES];
    memcpy(key, current->name, current->length + 1);
    memcpy(key + current->length + 1, qualifier.bytes, qualifier.length);
    return add_state(table, words, (mc_text){key, current->length + 1 + qualifier.length},
                     description, current, why);
}

static bool resolve_and_add(mc_blocks *table, const cache_key *key, mc_state *words,
                            int32_t data_version, bool typed, uint32_t *state, mc_error *why) {
    mc_state_info description;
    mc_upgrade(words, data_version);
    if (!mc_catalogue_resolve(&table->catalogue, words, typed, &description, why))
        return false;
    mc_state_info today = description;
    mc_state_name name;
    const mc_text qualifier = mc_remove_qualifier(words);
    if ((qualifier.length > 0 &&
         !mc_catalogue_resolve(&table->catalogue, words, typed, &today, why)) ||
        !mc_state_format(words, &name, why))
        return false;
    table->lock(table->mutex, true);
    const mc_name_entry *entry =
        add_state(table, words, mc_state_name_text(&name), &today, NULL, why);
    if (entry && memcmp(&description.info, &today.info, sizeof description.info) != 0)
        entry = add_legacy_state(table, words, qualifier, &description, entry, why);
    // A failure to cache the lookup is harmless: it is resolved again next time.
    if (entry && key->length <= sizeof key->bytes)
        mc_names_add(&table->cache, &table->arena, (mc_text){key->bytes, key->length},
                     (void *)entry, NULL);
    table->lock(table->mutex, false);
    if (entry)
        *state = entry->number;
    return entry != NULL;
}

bool mc_blocks_intern(mc_blocks *table, mc_text name, const mc_property *properties,
                      size_t property_count, int32_t data_version, uint32_t *state, mc_error *why) {
    cache_key key;
    cache_key_init(&key, FORM_PALETTE, data_version);
    cache_key_add(&key, name);
    for (size_t i = 0; i < property_count; i++) {
        cache_key_add(&key, properties[i].name);
        cache_key_add(&key, properties[i].value);
    }
    if (find_in_cache(table, &key, state))
        return true;
    mc_state words;
    if (!mc_state_init(&words, name, why))
        return false;
    for (size_t i = 0; i < property_count; i++)
        if (!mc_state_add(&words, properties[i], why))
            return mc_error_prefix(why, "%.*s", MC_SHOWN(name));
    return resolve_and_add(table, &key, &words, data_version, false, state, why);
}

static bool intern_text(mc_blocks *table, mc_text text, request_form form, int32_t data_version,
                        uint32_t *state, mc_error *why) {
    cache_key key;
    cache_key_init(&key, form, data_version);
    cache_key_add(&key, text);
    if (find_in_cache(table, &key, state))
        return true;
    mc_state words;
    return mc_state_parse(&words, text, why) &&
           resolve_and_add(table, &key, &words, data_version, form == FORM_TYPED_TEXT, state, why);
}

bool mc_blocks_intern_text(mc_blocks *table, mc_text text, int32_t data_version, uint32_t *state,
                           mc_error *why) {
    return intern_text(table, text, FORM_SAVED_TEXT, data_version, state, why);
}

bool mc_blocks_parse(mc_blocks *table, const char *text, uint32_t *state, mc_error *why) {
    return intern_text(table, mc_text_of(text), FORM_TYPED_TEXT, MC_NEWEST_VERSION, state, why);
}

// Queries.

static table_state *state_at(const mc_blocks *table, uint32_t state) {
    return mc_names_at(&table->states, state)->value;
}

static const mc_state_info *description_of(const mc_blocks *table, uint32_t state) {
    return &state_at(table, state)->description;
}

uint32_t mc_blocks_state_count(const mc_blocks *table) {
    return mc_names_count(&table->states);
}

const char *mc_blocks_name(const mc_blocks *table, uint32_t state) {
    return mc_names_at(&table->states, state)->name;
}

bool mc_blocks_name_in_version(const mc_blocks *table, uint32_t state, int32_t data_version,
                               char name[MC_MAX_NAME_BYTES]) {
    const char *today = mc_blocks_name(table, state);
    memcpy(name, today, strlen(today) + 1);
    mc_state words;
    if (!mc_state_parse(&words, mc_text_of(today), NULL) || !mc_has_block(words.name, data_version))
        return false;
    mc_downgrade(&words, data_version);
    mc_state_name old;
    if (mc_state_format(&words, &old, NULL))
        memcpy(name, old.bytes, old.length + 1);
    return true;
}

uint32_t mc_blocks_current(const mc_blocks *table, uint32_t state) {
    return state_at(table, state)->current;
}

bool mc_blocks_is_air(const mc_blocks *table, uint32_t state) {
    return description_of(table, state)->info.flags & WICK_BLOCK_AIR;
}

bool mc_blocks_is_unknown(const mc_blocks *table, uint32_t state) {
    return description_of(table, state)->unknown;
}

void mc_blocks_describe(const mc_blocks *table, uint32_t state, wick_block_info *info) {
    const mc_state_info *description = description_of(table, state);
    bool assumed_opaque = description->unknown && table->assumption == MC_UNKNOWN_OPAQUE;
    info->emission = description->info.emission;
    info->opacity = assumed_opaque ? 15 : description->info.opacity;
    info->flags = description->info.flags;
    memcpy(info->faces, description->info.faces, sizeof info->faces);
}

size_t mc_blocks_unknown_names(mc_blocks *table, const char **names, size_t capacity) {
    uint32_t count = mc_names_count(&table->unknown_names);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = mc_names_at(&table->unknown_names, i)->name;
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

bool mc_blocks_intern_biome(mc_blocks *table, mc_text name, uint32_t *biome, mc_error *why) {
    const mc_name_entry *entry = name.length > 0 ? mc_names_find(&table->biomes, name) : NULL;
    if (!entry) {
        mc_state words;
        mc_state_name full;
        if (!mc_state_init(&words, name, why) || !mc_state_format(&words, &full, why))
            return mc_error_prefix(why, "biome");
        table->lock(table->mutex, true);
        entry = mc_names_add(&table->biomes, &table->arena, mc_state_name_text(&full), NULL, why);
        table->lock(table->mutex, false);
    }
    if (entry)
        *biome = entry->number;
    return entry != NULL;
}

const char *mc_blocks_biome_name(const mc_blocks *table, uint32_t biome) {
    const mc_name_entry *entry = mc_names_at(&table->biomes, biome);
    return entry ? entry->name : NULL;
}

// The registry's callbacks.

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    const mc_blocks *table = context;
    if (state >= mc_blocks_state_count(table) ||
        (mc_blocks_is_unknown(table, state) && table->assumption == MC_UNKNOWN_UNDECIDED))
        return WICK_ABSENT;
    mc_blocks_describe(table, state, info);
    return WICK_OK;
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    const mc_blocks *table = context;
    const mc_name_entry *entry = kind == WICK_NAME_STATE   ? mc_names_at(&table->states, id)
                                 : kind == WICK_NAME_BIOME ? mc_names_at(&table->biomes, id)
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
    mc_text text = {name, length};
    bool found = kind == WICK_NAME_STATE
                     ? mc_blocks_intern_text(context, text, MC_NEWEST_VERSION, id, NULL)
                     : kind == WICK_NAME_BIOME && mc_blocks_intern_biome(context, text, id, NULL);
    return found ? WICK_OK : WICK_ABSENT;
}

const wick_registry *mc_blocks_registry(mc_blocks *table) {
    return &table->registry;
}

// Set-up.

static void no_lock(void *mutex, bool take) {
    (void)mutex, (void)take;
}

mc_blocks *mc_blocks_create(const mc_allocator *allocator, mc_lock *lock, void *mutex,
                            mc_error *why) {
    mc_blocks *table = mc_grow(allocator, NULL, 0, sizeof *table);
    if (!table) {
        mc_fail_memory(why, "no memory for the block table");
        return NULL;
    }
    *table = (mc_blocks){
        .lock = lock ? lock : no_lock, .mutex = mutex, .arena = {.allocator = allocator}};
    table->registry = (wick_registry){.size = sizeof table->registry,
                                      .context = table,
                                      .describe = describe,
                                      .name_of = name_of,
                                      .id_of = id_of};
    uint32_t first;
    if (mc_catalogue_open(&table->catalogue, &table->arena, why) &&
        mc_blocks_parse(table, "air", &first, why) &&
        mc_blocks_intern_biome(table, mc_text_of("plains"), &first, why))
        return table;
    mc_blocks_destroy(table);
    return NULL;
}

void mc_blocks_destroy(mc_blocks *table) {
    if (!table)
        return;
    mc_arena_free(&table->arena);
    mc_free(table->arena.allocator, table, sizeof *table);
}

const mc_allocator *mc_blocks_allocator(const mc_blocks *table) {
    return table->arena.allocator;
}

bool mc_blocks_load_text(mc_blocks *table, const char *name, mc_text text, mc_error *why) {
    if (mc_blocks_state_count(table) > 1)
        return mc_fail(why, "%s: blocks files must be loaded before any state is used", name);
    // Air has its number already, and the file may have overridden it.
    mc_state air = {.name = mc_text_of("air")};
    return mc_blocks_file_parse(&table->catalogue, name, text, why) &&
           mc_catalogue_resolve(&table->catalogue, &air, true,
                                &state_at(table, MC_AIR)->description, why);
}

void mc_blocks_assume(mc_blocks *table, mc_unknown_blocks assumption) {
    table->assumption = assumption;
}
