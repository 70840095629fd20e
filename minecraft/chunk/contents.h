// Takes a finished chunk's NBT apart, into its contents and its skeleton (skeleton.h), for a
// receiver that has its own numbers for states and biomes.

#ifndef MC_CHUNK_CONTENTS_H
#define MC_CHUNK_CONTENTS_H

#include "minecraft/chunk/indices.h"
#include "minecraft/chunk/outline.h"

// What a callback is given is valid during the call. One that fails says why.
typedef struct mc_chunk_sink {
    void *context;
    int32_t x, z;           // where the chunk goes, whatever its tags state
    mc_height height;       // only blocks are offered outside this
    int32_t biomes_version; // whose names to use for the numbered biomes before 1.18
    uint32_t blank_biome;   // for a number that the game never used

    bool (*state_of)(void *context, mc_nbt_value entry, uint32_t *state, mc_error *why);
    bool (*biome_of)(void *context, mc_text name, uint32_t *biome, mc_error *why);
    // Each is called at most once for a section. A later payload of a cell replaces an earlier one.
    bool (*take_blocks)(void *context, int32_t y, const wick_view *blocks, mc_error *why);
    bool (*take_biomes)(void *context, int32_t y, const uint32_t *biomes, mc_error *why);
    bool (*take_payload)(void *context, int32_t y, uint32_t cell, mc_span payload, mc_error *why);
} mc_chunk_sink;

// For one thread at a time, and too large for a stack. It needs no zeroing.
typedef struct mc_chunk_splitter {
    mc_chunk_outline outline;
    uint32_t palette[WICK_SECTION_CELLS];
    uint64_t words[WICK_SECTION_CELLS * MC_INDICES_MAX_BITS / 64];
} mc_chunk_splitter;

// Adds the skeleton, a whole document, to `skeleton`, whose allocator gives all memory. A failure
// of the sink counts as MC_DAMAGED.
mc_outcome mc_split_chunk(mc_chunk_splitter *splitter, mc_span nbt, const mc_chunk_sink *sink,
                          mc_buffer *skeleton, mc_error *why);

#endif
