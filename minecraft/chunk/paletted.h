// A paletted container: a section's blocks or biomes as a palette, and indices packed into longs.

#ifndef MC_CHUNK_PALETTED_H
#define MC_CHUNK_PALETTED_H

#include "minecraft/chunk/indices.h"
#include "minecraft/nbt/writer.h"

typedef struct paletted {
    uint32_t cell_count, count;
    uint32_t values[WICK_SECTION_CELLS]; // the palette, in the order of first use
    uint32_t cells[WICK_SECTION_CELLS];  // indices into it
} paletted;

// Takes `cell_count` values in `cells`, and replaces them by indices.
void paletted_build(paletted *section, uint32_t cell_count);

// Gives `count` if the value is not there.
uint32_t index_among(const uint32_t *values, uint32_t count, uint32_t value);

// Writes the indices as a whole tag.
void paletted_put_indices(buffer *out, const char *name, const paletted *section, unsigned bits,
                          bool straddling);

// Packs values as a wick_view has them: little-endian, at any alignment.
void mc_pack_longs(void *longs, const uint32_t *values, size_t count, unsigned bits,
                   bool straddling);
// The same big-endian, and the reverse, which fails unless there are just enough longs.
void longs_put(buffer *out, const uint32_t *values, size_t count, unsigned bits, bool straddling);
bool longs_get(nbt_span words, uint32_t *values, size_t count, unsigned bits, bool straddling);

#endif
