// What the chunks of a saved world share, which is kept as the store's data. Above all that is its
// palette entries, as the game wrote them. The block table upgrades old names and drops unknown
// properties, so a state alone cannot give its entry back.

#ifndef MC_TEMPLATE_DICTIONARY_H
#define MC_TEMPLATE_DICTIONARY_H

#include "minecraft/blocks/block_table.h"
#include "minecraft/template/segments.h"

#define DICTIONARY_NONE UINT32_MAX

// Zero it, and begin with dictionary_read, which gives it the block table's allocator.
typedef struct dictionary {
    char dimension[256];  // that the chunks came from, or empty
    bool is_namespaced;   // its folder was under `dimensions`
    buffer settings;      // of their world, as a compound of files, or empty
    int32_t data_version; // the newest among the chunks, or 0
    bool was_read;        // from a store's data
    // Packs of 1.0 keep a state apart where its light differed in old versions, so it has two
    // "first" entries. The second flag says which of them dictionary_first gives.
    bool has_legacy_entries, prefers_legacy;
    segment_table segments;
    buffer entries, bytes;
    buffer first_of_state;
} dictionary;

void dictionary_free(dictionary *all);

// `state` is a current one. Gives the entry's number, which is DICTIONARY_NONE without memory.
uint32_t dictionary_add(dictionary *all, nbt_value entry, uint32_t state);
// The number of the first entry that was added for a state, or DICTIONARY_NONE.
uint32_t dictionary_first(const dictionary *all, uint32_t state);
// False if there is no such number. The entry lasts until the next is added.
bool dictionary_at(const dictionary *all, uint32_t number, nbt_value *entry, uint32_t *state);

// As a store's data. Data of another program reads as an empty dictionary.
void dictionary_write(const dictionary *all, const block_table *blocks, buffer *out);
bool dictionary_read(dictionary *all, block_table *blocks, nbt_span data, problem *why);

#endif
