// A paletted container: a section's blocks or biomes as a palette, and indices packed into longs.

#ifndef MC_CHUNK_PALETTED_H
#define MC_CHUNK_PALETTED_H

#include "minecraft/chunk/indices.h"
#include "minecraft/nbt/writer.h"

typedef struct mc_paletted {
    uint32_t cell_count, count;
    uint32_t values[WICK_SECTION_CELLS]; // the palette, in the order of first use
    uint32_t cells[WICK_SECTION_CELLS];  // indices into it
} mc_paletted;

// Takes `cell_count` values in `cells`, and replaces them by indices.
void mc_paletted_build(mc_paletted *section, uint32_t cell_count);

// Gives `count` if the value is not there.
uint32_t mc_index_of(const uint32_t *values, uint32_t count, uint32_t value);

// Writes the indices as a whole tag.
void mc_put_indices(mc_buffer *out, const char *name, const mc_paletted *section, unsigned bits,
                    bool straddling);

// Packs values as a wick_view has them: little-endian, at any alignment.
void mc_pack_longs(void *longs, const uint32_t *values, size_t count, unsigned bits,
                   bool straddling);
// The same big-endian, and the reverse, which fails unless there are just enough longs.
void mc_put_longs(mc_buffer *out, const uint32_t *values, size_t count, unsigned bits,
                  bool straddling);
bool mc_unpack_longs(mc_span words, uint32_t *values, size_t count, unsigned bits, bool straddling);

#endif
