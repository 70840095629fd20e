// Converts between the NBT entries of a palette and the block table's states.
//
// A world repeats a few thousand entries millions of times, so they are cached by their bytes,
// in a hash table of fixed size for each thread.

#ifndef MC_CHUNK_PALETTE_H
#define MC_CHUNK_PALETTE_H

#include "minecraft/blocks/block_table.h"
#include "minecraft/nbt/writer.h"

typedef struct palette_cache palette_cache;

// What a palette holds.
#define PALETTE_AIR 1U
#define PALETTE_BLOCKS 2U
#define PALETTE_UNKNOWN 4U

// Returns NULL without memory. Freeing ignores NULL.
palette_cache *palette_cache_create(block_table *blocks);
void mc_palette_cache_free(palette_cache *cache);

// `entries` are checked payloads of one type. Fills `states`, and sets `*holds` to PALETTE_*.
bool palette_resolve(palette_cache *cache, nbt_type type, const nbt_span *entries, size_t count,
                     int32_t data_version, uint32_t *states, unsigned *holds, problem *why);

// Finds the state of one entry, in any of the game's forms, with no cache.
bool palette_intern_entry(block_table *blocks, nbt_value entry, int32_t data_version,
                          uint32_t *state, problem *why);

// The tag of an entry that has the block's name.
const char *palette_entry_name_tag(int32_t data_version);

// Writes the payload of the compound for `name[key=value,...]`, which has under 65,536 bytes.
void palette_entry_put(buffer *out, const char *state, int32_t data_version);

#endif
