// The finished chunks of a dimension as zlib streams in memory, and as regions in a scratch folder.

#ifndef BENCH_TOOLS_SAMPLE_CHUNKS_H
#define BENCH_TOOLS_SAMPLE_CHUNKS_H

#include "anvil/compression.h"
#include "anvil/region.h"
#include "terrain/terrain.h"

#define SAMPLE_DEFLATE_LEVEL 6

typedef struct sample_chunk {
    int32_t x, z;
    mc_buffer stream;
} sample_chunk;

// Zeroed, it is empty.
typedef struct sample_chunks {
    sample_chunk *chunks;
    size_t count;
    size_t largest; // inflated
    bool has_sky;
    struct libdeflate_compressor *compressor;
    mc_buffer scratch;
} sample_chunks;

bool samples_add_terrain(sample_chunks *samples, const terrain *land, mc_error *why);

// Adds the first dimension. `unlit` takes the marks off that say a chunk is lit, but not its light.
bool samples_add_world(sample_chunks *samples, const char *world, bool unlit, mc_error *why);

// Makes these chunks all that the folder holds.
bool samples_save(const sample_chunks *samples, const char *folder, mc_error *why);

void samples_free(sample_chunks *samples);

// Removes the files in a folder.
bool samples_clear_folder(const char *folder, mc_error *why);

#endif
