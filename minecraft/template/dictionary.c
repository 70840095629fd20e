#include "minecraft/template/dictionary.h"

#include <stdio.h>

#include "minecraft/nbt/members.h"

static const char root_name[] = "wick:anvil/1";

typedef struct known_entry {
    mc_nbt_type type;
    size_t offset, size;
    uint32_t state;
    bool is_legacy;
    uint32_t next; // of the same state
} known_entry;

static known_entry *entries_of(const mc_dictionary *all) {
    return (known_entry *)all->entries.bytes;
}

static uint32_t count_of(const mc_dictionary *all) {
    return (uint32_t)(all->entries.size / sizeof(known_entry));
}

void mc_dictionary_free(mc_dictionary *all) {
    mc_buffer_free(&all->settings);
    mc_segments_free(&all->segments);
    mc_buffer_free(&all->entries);
    mc_buffer_free(&all->bytes);
    mc_buffer_free(&all->first_of_state);
}

static uint32_t chain_of(const mc_dictionary *all, uint32_t state) {
    return state < all->first_of_state.size / sizeof state
               ? ((const uint32_t *)all->first_of_state.bytes)[state]
               : MC_DICTIONARY_NONE;
}

uint32_t mc_dictionary_first(const mc_dictionary *all, uint32_t state) {
    for (uint32_t number = chain_of(all, state); number != MC_DICTIONARY_NONE;
         number = entries_of(all)[number].next)
        if (entries_of(all)[number].is_legacy == all->prefers_legacy)
            return number;
    return chain_of(all, state);
}

static uint32_t append(mc_dictionary *all, mc_nbt_value entry, uint32_t state, bool is_legacy) {
    const uint32_t none = MC_DICTIONARY_NONE, number = count_of(all);
    while (all->first_of_state.size / sizeof state <= state)
        if (!mc_put_bytes(&all->first_of_state, &none, sizeof none))
            return none;
    known_entry added = {entry.type, all->bytes.size, entry.payload.size, state, is_legacy, none};
    if (!mc_put_span(&all->bytes, entry.payload) ||
        !mc_put_bytes(&all->entries, &added, sizeof added))
        return none;
    uint32_t *link = (uint32_t *)all->first_of_state.bytes + state;
    while (*link != none)
        link = &entries_of(all)[*link].next;
    return *link = number;
}

uint32_t mc_dictionary_add(mc_dictionary *all, mc_nbt_value entry, uint32_t state) {
    for (uint32_t number = chain_of(all, state); number != MC_DICTIONARY_NONE;) {
        const known_entry *known = &entries_of(all)[number];
        if (known->type == entry.type && known->size == entry.payload.size &&
            memcmp(all->bytes.bytes + known->offset, entry.payload.bytes, known->size) == 0)
            return number;
        number = known->next;
    }
    return append(all, entry, state, false);
}

bool mc_dictionary_at(const mc_dictionary *all, uint32_t number, mc_nbt_value *entry,
                      uint32_t *state) {
    if (number >= count_of(all))
        return false;
    const known_entry *known = &entries_of(all)[number];
    *entry = (mc_nbt_value){known->type, {all->bytes.bytes + known->offset, known->size}};
    *state = known->state;
    return true;
}

void mc_dictionary_write(const mc_dictionary *all, const mc_blocks *blocks, mc_buffer *out) {
    mc_put_tag(out, MC_NBT_COMPOUND, root_name);
    mc_put_string(out, "dimension", all->dimension);
    if (all->is_namespaced)
        mc_put_integer(out, MC_NBT_BYTE, "namespaced", 1);
    if (all->data_version > 0)
        mc_put_integer(out, MC_NBT_INT, "version", all->data_version);
    if (all->settings.size > 0) {
        mc_put_tag(out, MC_NBT_COMPOUND, "files");
        mc_put_bytes(out, all->settings.bytes, all->settings.size);
    }
    mc_segments_write(&all->segments, out);
    mc_put_list(out, "entries", MC_NBT_COMPOUND, count_of(all));
    mc_nbt_value entry;
    for (uint32_t number = 0, state; mc_dictionary_at(all, number, &entry, &state); number++) {
        mc_put_string(out, "state", mc_blocks_name(blocks, state));
        mc_put_value(out, "entry", entry);
        mc_put_end(out);
    }
    mc_put_end(out);
}

static bool read_entry(mc_dictionary *all, mc_blocks *blocks, mc_nbt_value pair, mc_error *why) {
    mc_span name = mc_nbt_contents(mc_nbt_find(pair, "state"), MC_NBT_STRING);
    mc_nbt_value entry = mc_nbt_find(pair, "entry");
    uint32_t state;
    if (!name.bytes || entry.type == MC_NBT_END)
        return mc_fail(why, "the list of palette entries is damaged");
    if (!mc_blocks_intern_text(blocks, mc_span_text(name), MC_NEWEST_VERSION, &state, why))
        return false;
    const uint32_t current = mc_blocks_current(blocks, state);
    all->has_legacy_entries |= current != state;
    return append(all, entry, current, current != state) != MC_DICTIONARY_NONE ||
           mc_fail_memory(why, "out of memory");
}

bool mc_dictionary_read(mc_dictionary *all, mc_blocks *blocks, mc_span data, mc_error *why) {
    const mc_buffer empty = {.allocator = mc_blocks_allocator(blocks)};
    all->settings = all->entries = all->bytes = all->first_of_state = empty;
    all->segments.bytes = all->segments.ends = empty;
    if (data.size == 0)
        return true;
    mc_reader reader = mc_reader_over(data);
    if (!mc_span_is(mc_nbt_enter_root(&reader), root_name))
        return true;
    mc_nbt_value root;
    if (!mc_nbt_parse(data, &root, why))
        return false;
    mc_span dimension = mc_nbt_contents(mc_nbt_find(root, "dimension"), MC_NBT_STRING);
    mc_nbt_value entries = mc_nbt_find(root, "entries");
    if (!dimension.bytes || entries.type != MC_NBT_LIST)
        return mc_fail(why, "the list of palette entries is damaged");
    snprintf(all->dimension, sizeof all->dimension, "%.*s", (int)dimension.size, dimension.bytes);
    int64_t namespaced, version;
    if (mc_nbt_integer(mc_nbt_find(root, "version"), &version))
        all->data_version = (int32_t)version;
    all->is_namespaced = mc_nbt_integer(mc_nbt_find(root, "namespaced"), &namespaced) && namespaced;
    mc_nbt_value files = mc_nbt_find(root, "files");
    if (files.type == MC_NBT_COMPOUND)
        mc_put_span(&all->settings, files.payload);
    if (all->settings.failed)
        return mc_fail_memory(why, "out of memory");
    mc_nbt_value item;
    for (mc_nbt_list items = mc_nbt_items(entries); mc_nbt_next_item(&items, &item);)
        if (!read_entry(all, blocks, item, why))
            return false;
    all->was_read = true;
    return mc_segments_read(&all->segments, root, why);
}

bool mc_dictionary_read_segments(mc_span data, mc_segment_table *segments, mc_error *why) {
    mc_reader reader = mc_reader_over(data);
    if (!mc_span_is(mc_nbt_enter_root(&reader), root_name))
        return mc_fail(why, "its data needs the store's, which has been replaced");
    mc_nbt_value root;
    return mc_nbt_parse(data, &root, why) && mc_segments_read(segments, root, why);
}
