// What the chunks of a saved world share, which is kept as the store's data. Above all that is its
// palette entries, as the game wrote them. The block table upgrades old names and drops unknown
// properties, so a state alone cannot give its entry back.

#ifndef MC_TEMPLATE_DICTIONARY_H
#define MC_TEMPLATE_DICTIONARY_H

#include "minecraft/blocks/block_table.h"
#include "minecraft/template/segments.h"

#define MC_DICTIONARY_NONE UINT32_MAX

// Zero it, and begin with mc_dictionary_read, which gives it the block table's allocator.
typedef struct mc_dictionary {
    char dimension[256];  // that the chunks came from, or empty
    bool is_namespaced;   // its folder was under `dimensions`
    mc_buffer settings;   // of their world, as a compound of files, or empty
    int32_t data_version; // the newest among the chunks, or 0
    bool was_read;        // from a store's data
    // Packs of 1.0 keep a state apart where its light differed in old versions, so it has two
    // "first" entries. The second flag says which of them mc_dictionary_first gives.
    bool has_legacy_entries, prefers_legacy;
    mc_segment_table segments;
    mc_buffer entries, bytes;
    mc_buffer first_of_state;
} mc_dictionary;

void mc_dictionary_free(mc_dictionary *all);

// `state` is a current one. Gives the entry's number, which is MC_DICTIONARY_NONE without memory.
uint32_t mc_dictionary_add(mc_dictionary *all, mc_nbt_value entry, uint32_t state);
// The number of the first entry that was added for a state, or MC_DICTIONARY_NONE.
uint32_t mc_dictionary_first(const mc_dictionary *all, uint32_t state);
// False if there is no such number. The entry lasts until the next is added.
bool mc_dictionary_at(const mc_dictionary *all, uint32_t number, mc_nbt_value *entry,
                      uint32_t *state);

// As a store's data. Data of another program reads as an empty dictionary.
void mc_dictionary_write(const mc_dictionary *all, const mc_blocks *blocks, mc_buffer *out);
bool mc_dictionary_read(mc_dictionary *all, mc_blocks *blocks, mc_span data, mc_error *why);

// Reads only the shared segments, into an empty table. Fails on another program's data.
bool mc_dictionary_read_segments(mc_span data, mc_segment_table *segments, mc_error *why);

#endif
