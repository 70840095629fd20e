// Makes an mc_chunk from a chunk's NBT.

#ifndef MC_CHUNK_DECODE_H
#define MC_CHUNK_DECODE_H

#include "minecraft/chunk/outline.h"
#include "minecraft/chunk/palette.h"

// For one thread at a time. Set `blocks`, and the height if the world declares one; zero the rest.
typedef struct mc_decoder {
    mc_blocks *blocks;
    mc_height declared_height;
    mc_palette_cache *palettes;
    mc_chunk_outline outline;
} mc_decoder;

// Decodes the chunk that is stored for x and z. `keep` is MC_KEEP_*. It sets `*chunk` after
// MC_OK, and for a sound chunk that MC_KEEP_POPULATED asks for, which has only its blocks.
// The caller frees it, and it does not point into `nbt`.
mc_outcome mc_decode_chunk(mc_decoder *decoder, mc_span nbt, int32_t x, int32_t z, unsigned keep,
                           mc_chunk **chunk, mc_error *why);

void mc_decoder_free(mc_decoder *decoder);

// Two steps of that. The first checks a section's indices and sets its `bits`. Unless that is 0,
// the second fills mc_indices_word_count(bits) words, and makes them the section's.
bool mc_plan_indices(const mc_section_outline *stored, bool straddling, mc_section *section,
                     mc_error *why);
bool mc_read_indices(const mc_section_outline *stored, bool straddling, mc_section *section,
                     uint64_t *words, mc_error *why);

#endif
