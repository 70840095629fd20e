// Converts between the NBT entries of a palette and the block table's states.
//
// A world repeats a few thousand entries millions of times, so they are cached by their bytes,
// in a hash table of fixed size for each thread.

#ifndef MC_CHUNK_PALETTE_H
#define MC_CHUNK_PALETTE_H

#include "minecraft/blocks/block_table.h"
#include "minecraft/nbt/writer.h"

typedef struct mc_palette_cache mc_palette_cache;

// What a palette holds.
#define MC_PALETTE_AIR 1U
#define MC_PALETTE_BLOCKS 2U
#define MC_PALETTE_UNKNOWN 4U

// Returns NULL without memory. Freeing ignores NULL.
mc_palette_cache *mc_palette_cache_create(mc_blocks *blocks);
void mc_palette_cache_free(mc_palette_cache *cache);

// `entries` are checked payloads of one type. Fills `states`, and sets `*holds` to MC_PALETTE_*.
bool mc_palette_resolve(mc_palette_cache *cache, mc_nbt_type type, const mc_span *entries,
                        size_t count, int32_t data_version, uint32_t *states, unsigned *holds,
                        mc_error *why);

// Finds the state of one entry, in any of the game's forms, with no cache.
bool mc_intern_entry(mc_blocks *blocks, mc_nbt_value entry, int32_t data_version, uint32_t *state,
                     mc_error *why);

// Reads an entry as it is spelt. `state` points into it.
bool mc_parse_entry(mc_nbt_value entry, mc_state *state, mc_error *why);

// The tag of an entry that has the block's name.
const char *mc_palette_entry_name_tag(int32_t data_version);

// Writes the payload of the compound for `name[key=value,...]`, which has under 65,536 bytes.
void mc_put_entry(mc_buffer *out, const char *state, int32_t data_version);

#endif
