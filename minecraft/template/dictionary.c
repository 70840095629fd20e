#include "minecraft/template/dictionary.h"

#include <stdio.h>

static const char root_name[] = "wick:anvil/1";

typedef struct known_entry {
    nbt_type type;
    size_t offset, size;
    uint32_t state;
    bool is_legacy;
    uint32_t next; // of the same state
} known_entry;

static known_entry *entries_of(const dictionary *all) {
    return (known_entry *)all->entries.bytes;
}

static uint32_t count_of(const dictionary *all) {
    return (uint32_t)(all->entries.size / sizeof(known_entry));
}

void dictionary_free(dictionary *all) {
    buffer_free(&all->settings);
    segments_free(&all->segments);
    buffer_free(&all->entries);
    buffer_free(&all->bytes);
    buffer_free(&all->first_of_state);
}

static uint32_t chain_of(const dictionary *all, uint32_t state) {
    return state < all->first_of_state.size / sizeof state
               ? ((const uint32_t *)all->first_of_state.bytes)[state]
               : DICTIONARY_NONE;
}

uint32_t dictionary_first(const dictionary *all, uint32_t state) {
    for (uint32_t number = chain_of(all, state); number != DICTIONARY_NONE;
         number = entries_of(all)[number].next)
        if (entries_of(all)[number].is_legacy == all->prefers_legacy)
            return number;
    return chain_of(all, state);
}

static uint32_t append(dictionary *all, nbt_value entry, uint32_t state, bool is_legacy) {
    const uint32_t none = DICTIONARY_NONE, number = count_of(all);
    while (all->first_of_state.size / sizeof state <= state)
        if (!buffer_append(&all->first_of_state, &none, sizeof none))
            return none;
    known_entry added = {entry.type, all->bytes.size, entry.payload.size, state, is_legacy, none};
    if (!buffer_append(&all->bytes, entry.payload.bytes, entry.payload.size) ||
        !buffer_append(&all->entries, &added, sizeof added))
        return none;
    uint32_t *link = (uint32_t *)all->first_of_state.bytes + state;
    while (*link != none)
        link = &entries_of(all)[*link].next;
    return *link = number;
}

uint32_t dictionary_add(dictionary *all, nbt_value entry, uint32_t state) {
    for (uint32_t number = chain_of(all, state); number != DICTIONARY_NONE;) {
        const known_entry *known = &entries_of(all)[number];
        if (known->type == entry.type && known->size == entry.payload.size &&
            memcmp(all->bytes.bytes + known->offset, entry.payload.bytes, known->size) == 0)
            return number;
        number = known->next;
    }
    return append(all, entry, state, false);
}

bool dictionary_at(const dictionary *all, uint32_t number, nbt_value *entry, uint32_t *state) {
    if (number >= count_of(all))
        return false;
    const known_entry *known = &entries_of(all)[number];
    *entry = (nbt_value){known->type, {all->bytes.bytes + known->offset, known->size}};
    *state = known->state;
    return true;
}

void dictionary_write(const dictionary *all, const block_table *blocks, buffer *out) {
    nbt_put_tag(out, NBT_COMPOUND, root_name);
    nbt_put_string(out, "dimension", all->dimension);
    if (all->is_namespaced)
        nbt_put_integer(out, NBT_BYTE, "namespaced", 1);
    if (all->data_version > 0)
        nbt_put_integer(out, NBT_INT, "version", all->data_version);
    if (all->settings.size > 0) {
        nbt_put_tag(out, NBT_COMPOUND, "files");
        buffer_append(out, all->settings.bytes, all->settings.size);
    }
    segments_write(&all->segments, out);
    nbt_put_list(out, "entries", NBT_COMPOUND, count_of(all));
    nbt_value entry;
    for (uint32_t number = 0, state; dictionary_at(all, number, &entry, &state); number++) {
        const char *name = block_table_name(blocks, state);
        nbt_put_string(out, "state", name);
        nbt_put_tag(out, entry.type, "entry");
        buffer_append(out, entry.payload.bytes, entry.payload.size);
        nbt_put_end(out);
    }
    nbt_put_end(out);
}

static bool read_entry(dictionary *all, block_table *blocks, nbt_value pair, problem *why) {
    nbt_span name = nbt_contents(nbt_find(pair, "state"), NBT_STRING);
    nbt_value entry = nbt_find(pair, "entry");
    uint32_t state;
    if (!name.bytes || entry.type == NBT_END)
        return problem_set(why, "the list of palette entries is damaged");
    if (!block_table_intern_text(blocks, (block_text){(const char *)name.bytes, name.size},
                                 BLOCK_NEWEST_VERSION, &state, why))
        return false;
    const uint32_t current = block_table_current(blocks, state);
    all->has_legacy_entries |= current != state;
    return append(all, entry, current, current != state) != DICTIONARY_NONE ||
           mc_fail_memory(why, "out of memory");
}

bool dictionary_read(dictionary *all, block_table *blocks, nbt_span data, problem *why) {
    const buffer empty = {.allocator = mc_blocks_allocator(blocks)};
    all->settings = all->entries = all->bytes = all->first_of_state = empty;
    all->segments.bytes = all->segments.ends = empty;
    if (data.size == 0)
        return true;
    nbt_reader reader = nbt_reader_over(data);
    if (!nbt_span_is(nbt_enter_root(&reader), root_name))
        return true;
    nbt_value root;
    if (!nbt_parse(data, &root, why))
        return false;
    nbt_span dimension = nbt_contents(nbt_find(root, "dimension"), NBT_STRING);
    nbt_value entries = nbt_find(root, "entries");
    if (!dimension.bytes || entries.type != NBT_LIST)
        return problem_set(why, "the list of palette entries is damaged");
    snprintf(all->dimension, sizeof all->dimension, "%.*s", (int)dimension.size, dimension.bytes);
    int64_t namespaced, version;
    if (nbt_integer(nbt_find(root, "version"), &version))
        all->data_version = (int32_t)version;
    all->is_namespaced = nbt_integer(nbt_find(root, "namespaced"), &namespaced) && namespaced;
    nbt_value files = nbt_find(root, "files");
    if (files.type == NBT_COMPOUND)
        buffer_append(&all->settings, files.payload.bytes, files.payload.size);
    if (all->settings.failed)
        return mc_fail_memory(why, "out of memory");
    nbt_value item;
    for (nbt_list items = nbt_items(entries); nbt_next_item(&items, &item);)
        if (!read_entry(all, blocks, item, why))
            return false;
    all->was_read = true;
    return segments_read(&all->segments, root, why);
}
