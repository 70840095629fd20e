#include "minecraft/chunk/palette.h"

#include <xxhash.h>

#define VERSION_SHORT_KEYS 5006 // 26.3: a palette entry has `id` and `properties`

// The cache is cleared when half of its slots or all of its key bytes are taken.
#define SLOT_COUNT 16384U
#define KEY_BYTES ((size_t)1 << 20)
#define LONGEST_KEY 4096U

typedef struct cache_slot {
    uint32_t key_offset;
    uint16_t key_size; // 0 in a free slot
    uint8_t type;
    uint8_t holds;
    int32_t data_version;
    uint32_t state;
} cache_slot;

struct mc_palette_cache {
    mc_blocks *blocks;
    size_t slots_taken, key_bytes_taken;
    cache_slot slots[SLOT_COUNT];
    uint8_t keys[KEY_BYTES];
};

mc_palette_cache *mc_palette_cache_create(mc_blocks *blocks) {
    mc_palette_cache *cache = mc_alloc_zeroed(mc_blocks_allocator(blocks), sizeof *cache);
    if (cache)
        cache->blocks = blocks;
    return cache;
}

void mc_palette_cache_free(mc_palette_cache *cache) {
    if (cache)
        mc_free(mc_blocks_allocator(cache->blocks), cache, sizeof *cache);
}

static bool read_properties(mc_nbt_value compound, mc_property *properties, size_t *count,
                            mc_error *why) {
    if (compound.type == MC_NBT_END)
        return true;
    if (compound.type != MC_NBT_COMPOUND)
        return mc_fail(why, "a palette entry's properties are not a compound");
    mc_reader reader = mc_reader_over(compound.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_span value = mc_nbt_contents(mc_nbt_read(&reader, tag.type), MC_NBT_STRING);
        if (!value.bytes)
            return mc_fail(why, "a palette entry has a property that is not a string");
        if (*count == MC_MAX_PROPERTIES)
            return mc_fail(why, "a palette entry has over %u properties", MC_MAX_PROPERTIES);
        properties[(*count)++] = (mc_property){mc_span_text(tag.name), mc_span_text(value)};
    }
    return true;
}

// Fills `words` with no check of their spelling or order.
static bool read_entry(mc_nbt_value entry, mc_state *words, mc_error *why) {
    // From 26.3 a default state may be a bare name. A list that mixes those with compounds wraps
    // each of them in a compound, under the empty name.
    mc_nbt_value name =
        entry.type == MC_NBT_STRING ? entry : mc_nbt_find_either(entry, "Name", "id");
    if (name.type == MC_NBT_END)
        name = mc_nbt_find(entry, "");
    if (name.type != MC_NBT_STRING)
        return mc_fail(why, "a palette entry is of unknown form");
    words->name = mc_span_text(mc_nbt_contents(name, MC_NBT_STRING));
    words->count = 0;
    return read_properties(mc_nbt_find_either(entry, "Properties", "properties"), words->properties,
                           &words->count, why);
}

bool mc_intern_entry(mc_blocks *blocks, mc_nbt_value entry, int32_t data_version, uint32_t *state,
                     mc_error *why) {
    mc_state words = {0};
    return read_entry(entry, &words, why) &&
           mc_blocks_intern(blocks, words.name, words.properties, words.count, data_version, state,
                            why);
}

bool mc_parse_entry(mc_nbt_value entry, mc_state *state, mc_error *why) {
    mc_state words = {0};
    if (!read_entry(entry, &words, why) || !mc_state_init(state, words.name, why))
        return false;
    for (size_t i = 0; i < words.count; i++)
        if (!mc_state_add(state, words.properties[i], why))
            return mc_error_prefix(why, "%.*s", MC_SHOWN(words.name));
    return true;
}

// The slot that holds this entry, or else the free one where it belongs.
static cache_slot *find_slot(mc_palette_cache *cache, mc_nbt_value entry, int32_t data_version) {
    mc_span key = entry.payload;
    for (uint64_t at = XXH3_64bits(key.bytes, key.size) + (uint32_t)data_version;; at++) {
        cache_slot *slot = &cache->slots[at % SLOT_COUNT];
        if (slot->key_size == 0 ||
            (slot->key_size == key.size && slot->data_version == data_version &&
             slot->type == entry.type &&
             memcmp(cache->keys + slot->key_offset, key.bytes, key.size) == 0))
            return slot;
    }
}

static void cache_insert(mc_palette_cache *cache, mc_nbt_value entry, cache_slot answer) {
    mc_span key = entry.payload;
    if (key.size > LONGEST_KEY)
        return;
    if (cache->slots_taken == SLOT_COUNT / 2 || key.size > KEY_BYTES - cache->key_bytes_taken) {
        memset(cache->slots, 0, sizeof cache->slots);
        cache->slots_taken = cache->key_bytes_taken = 0;
    }
    answer.key_offset = (uint32_t)cache->key_bytes_taken;
    answer.key_size = (uint16_t)key.size;
    memcpy(cache->keys + answer.key_offset, key.bytes, key.size);
    *find_slot(cache, entry, answer.data_version) = answer;
    cache->key_bytes_taken += key.size;
    cache->slots_taken++;
}

static bool intern_and_cache(mc_palette_cache *cache, mc_nbt_value entry, int32_t data_version,
                             cache_slot *answer, mc_error *why) {
    *answer = (cache_slot){.type = (uint8_t)entry.type, .data_version = data_version};
    if (!mc_intern_entry(cache->blocks, entry, data_version, &answer->state, why))
        return false;
    answer->holds =
        mc_blocks_is_air(cache->blocks, answer->state) ? MC_PALETTE_AIR : MC_PALETTE_BLOCKS;
    if (mc_blocks_is_unknown(cache->blocks, answer->state))
        answer->holds |= MC_PALETTE_UNKNOWN;
    cache_insert(cache, entry, *answer);
    return true;
}

bool mc_palette_resolve(mc_palette_cache *cache, mc_nbt_type type, const mc_span *entries,
                        size_t count, int32_t data_version, uint32_t *states, unsigned *holds,
                        mc_error *why) {
    *holds = 0;
    for (size_t i = 0; i < count; i++) {
        mc_nbt_value entry = {type, entries[i]};
        cache_slot answer = *find_slot(cache, entry, data_version);
        if (answer.key_size == 0 && !intern_and_cache(cache, entry, data_version, &answer, why))
            return false;
        states[i] = answer.state;
        *holds |= answer.holds;
    }
    return true;
}

const char *mc_palette_entry_name_tag(int32_t data_version) {
    return data_version < VERSION_SHORT_KEYS ? "Name" : "id";
}

void mc_put_entry(mc_buffer *out, const char *state, int32_t data_version) {
    const char *at = state + strcspn(state, "[");
    mc_put_tag(out, MC_NBT_STRING, mc_palette_entry_name_tag(data_version));
    mc_put_text(out, state, (size_t)(at - state));
    if (*at && at[1] != ']') {
        mc_put_tag(out, MC_NBT_COMPOUND,
                   data_version < VERSION_SHORT_KEYS ? "Properties" : "properties");
        while (*at && *at != ']') {
            const char *key = at + 1, *value = key + strcspn(key, "=");
            mc_put_number(out, MC_NBT_STRING, 1);
            mc_put_text(out, key, (size_t)(value - key));
            value += *value == '=';
            at = value + strcspn(value, ",]");
            mc_put_text(out, value, (size_t)(at - value));
        }
        mc_put_end(out);
    }
    mc_put_end(out);
}
