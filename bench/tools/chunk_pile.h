// The finished chunks of a dimension as zlib streams in memory, and as regions in a scratch folder.

#ifndef BENCH_TOOLS_CHUNK_PILE_H
#define BENCH_TOOLS_CHUNK_PILE_H

#include "anvil/compression.h"
#include "anvil/region.h"
#include "terrain/terrain.h"

#define PILE_DEFLATE_LEVEL 6

typedef struct piled_chunk {
    int32_t x, z;
    mc_buffer stream;
} piled_chunk;

// Zeroed, it is empty.
typedef struct chunk_pile {
    piled_chunk *chunks;
    size_t count;
    size_t largest; // inflated
    bool has_sky;
    struct libdeflate_compressor *compressor;
    mc_buffer scratch;
} chunk_pile;

bool pile_add_terrain(chunk_pile *pile, const terrain *land, mc_error *why);

// Adds the first dimension. `unlit` takes the marks off that say a chunk is lit, but not its light.
bool pile_add_world(chunk_pile *pile, const char *world, bool unlit, mc_error *why);

// Makes these chunks all that the folder holds.
bool pile_save(const chunk_pile *pile, const char *folder, mc_error *why);

void pile_free(chunk_pile *pile);

// Removes the files in a folder.
bool pile_clear_folder(const char *folder, mc_error *why);

#endif
