// All the finished chunks of a dimension, in memory. To stream a world of any size, see window.h.

#ifndef HOST_ANVIL_LOADED_H
#define HOST_ANVIL_LOADED_H

#include "anvil/dimension.h"

typedef struct anvil_loaded {
    mc_chunk **chunks; // by z and then x
    size_t chunk_count;
    mc_height height; // holds that of every chunk
    bool has_sky;
} anvil_loaded;

// Loads the first dimension of the world at `path`. `keep` is MC_KEEP_*. Fails on a damaged chunk,
// and if no chunk is finished. After a failure there is nothing to free.
bool anvil_load(anvil_loaded *loaded, const char *path, mc_blocks *blocks, unsigned keep,
                mc_error *why);

void anvil_loaded_free(anvil_loaded *loaded);

// NULL if there is no such chunk.
const mc_chunk *anvil_loaded_chunk(const anvil_loaded *loaded, int32_t x, int32_t z);

#endif
