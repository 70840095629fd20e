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

struct palette_cache {
    block_table *blocks;
    size_t slots_taken, key_bytes_taken;
    cache_slot slots[SLOT_COUNT];
    uint8_t keys[KEY_BYTES];
};

palette_cache *palette_cache_create(block_table *blocks) {
    palette_cache *cache = mc_alloc_zeroed(mc_blocks_allocator(blocks), sizeof *cache);
    if (cache)
        cache->blocks = blocks;
    return cache;
}

void mc_palette_cache_free(palette_cache *cache) {
    if (cache)
        mc_free(mc_blocks_allocator(cache->blocks), cache, sizeof *cache);
}

static block_text as_text(nbt_span span) {
    return (block_text){(const char *)span.bytes, span.size};
}

static bool read_properties(nbt_value compound, block_property *properties, size_t *count,
                            problem *why) {
    if (compound.type == NBT_END)
        return true;
    if (compound.type != NBT_COMPOUND)
        return problem_set(why, "a palette entry's properties are not a compound");
    nbt_reader reader = nbt_reader_over(compound.payload);
    for (nbt_tag tag; nbt_next(&reader, &tag);) {
        nbt_span value = nbt_contents(nbt_read(&reader, tag.type), NBT_STRING);
        if (!value.bytes)
            return problem_set(why, "a palette entry has a property that is not a string");
        if (*count == BLOCK_MAX_PROPERTIES)
            return problem_set(why, "a palette entry has over %u properties", BLOCK_MAX_PROPERTIES);
        properties[(*count)++] = (block_property){as_text(tag.name), as_text(value)};
    }
    return true;
}

static nbt_value find_either(nbt_value compound, const char *name, const char *other_name) {
    nbt_value found = nbt_find(compound, name);
    return found.type != NBT_END ? found : nbt_find(compound, other_name);
}

bool palette_intern_entry(block_table *blocks, nbt_value entry, int32_t data_version,
                          uint32_t *state, problem *why) {
    // From 26.3 a default state may be a bare name. A list that mixes those with compounds wraps
    // each of them in a compound, under the empty name.
    nbt_value name = entry.type == NBT_STRING ? entry : find_either(entry, "Name", "id");
    if (name.type == NBT_END)
        name = nbt_find(entry, "");
    if (name.type != NBT_STRING)
        return problem_set(why, "a palette entry is of unknown form");
    block_property properties[BLOCK_MAX_PROPERTIES];
    size_t count = 0;
    return read_properties(find_either(entry, "Properties", "properties"), properties, &count,
                           why) &&
           block_table_intern(blocks, as_text(nbt_contents(name, NBT_STRING)), properties, count,
                              data_version, state, why);
}

// The slot that holds this entry, or else the free one where it belongs.
static cache_slot *find_slot(palette_cache *cache, nbt_value entry, int32_t data_version) {
    nbt_span key = entry.payload;
    for (uint64_t at = XXH3_64bits(key.bytes, key.size) + (uint32_t)data_version;; at++) {
        cache_slot *slot = &cache->slots[at % SLOT_COUNT];
        if (slot->key_size == 0 ||
            (slot->key_size == key.size && slot->data_version == data_version &&
             slot->type == entry.type &&
             memcmp(cache->keys + slot->key_offset, key.bytes, key.size) == 0))
            return slot;
    }
}

static void cache_insert(palette_cache *cache, nbt_value entry, cache_slot answer) {
    nbt_span key = entry.payload;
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

static bool intern_and_cache(palette_cache *cache, nbt_value entry, int32_t data_version,
                             cache_slot *answer, problem *why) {
    *answer = (cache_slot){.type = (uint8_t)entry.type, .data_version = data_version};
    if (!palette_intern_entry(cache->blocks, entry, data_version, &answer->state, why))
        return false;
    answer->holds = block_table_is_air(cache->blocks, answer->state) ? PALETTE_AIR : PALETTE_BLOCKS;
    if (block_table_is_unknown(cache->blocks, answer->state))
        answer->holds |= PALETTE_UNKNOWN;
    cache_insert(cache, entry, *answer);
    return true;
}

bool palette_resolve(palette_cache *cache, nbt_type type, const nbt_span *entries, size_t count,
                     int32_t data_version, uint32_t *states, unsigned *holds, problem *why) {
    *holds = 0;
    for (size_t i = 0; i < count; i++) {
        nbt_value entry = {type, entries[i]};
        cache_slot answer = *find_slot(cache, entry, data_version);
        if (answer.key_size == 0 && !intern_and_cache(cache, entry, data_version, &answer, why))
            return false;
        states[i] = answer.state;
        *holds |= answer.holds;
    }
    return true;
}

const char *palette_entry_name_tag(int32_t data_version) {
    return data_version < VERSION_SHORT_KEYS ? "Name" : "id";
}

void palette_entry_put(buffer *out, const char *state, int32_t data_version) {
    const char *at = state + strcspn(state, "[");
    nbt_put_tag(out, NBT_STRING, palette_entry_name_tag(data_version));
    nbt_put_text(out, state, (size_t)(at - state));
    if (*at && at[1] != ']') {
        nbt_put_tag(out, NBT_COMPOUND,
                    data_version < VERSION_SHORT_KEYS ? "Properties" : "properties");
        while (*at && *at != ']') {
            const char *key = at + 1, *value = key + strcspn(key, "=");
            nbt_put_number(out, NBT_STRING, 1);
            nbt_put_text(out, key, (size_t)(value - key));
            value += *value == '=';
            at = value + strcspn(value, ",]");
            nbt_put_text(out, value, (size_t)(at - value));
        }
        nbt_put_end(out);
    }
    nbt_put_end(out);
}
