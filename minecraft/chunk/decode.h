// Makes an anvil_chunk from a chunk's NBT.

#ifndef MC_CHUNK_DECODE_H
#define MC_CHUNK_DECODE_H

#include "minecraft/chunk/outline.h"
#include "minecraft/chunk/palette.h"

// For one thread at a time. Set `blocks`, and the height if the world declares one; zero the rest.
typedef struct anvil_decoder {
    block_table *blocks;
    anvil_height declared_height;
    palette_cache *palettes;
    chunk_outline outline;
} anvil_decoder;

// Decodes the chunk that is stored for x and z. `keep` is ANVIL_KEEP_*. It sets `*chunk` after
// ANVIL_OK, and for a sound chunk that ANVIL_KEEP_POPULATED asks for, which has only its blocks.
// The caller frees it, and it does not point into `nbt`.
anvil_outcome anvil_decode(anvil_decoder *decoder, nbt_span nbt, int32_t x, int32_t z,
                           unsigned keep, anvil_chunk **chunk, problem *why);

void mc_decoder_free(anvil_decoder *decoder);

#endif
