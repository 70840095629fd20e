// Compresses a chunk in any of the game's ways.

#ifndef HOST_ANVIL_COMPRESSOR_H
#define HOST_ANVIL_COMPRESSOR_H

#include "anvil/compression.h"

// On terrain, this is within 1% of the size that the game writes, and a sixth faster than level 6.
#define ANVIL_DEFLATE_LEVEL 5

// For one thread at a time. Zeroed, it is ready.
typedef struct anvil_compressor {
    struct libdeflate_compressor *deflate;
    buffer output;
} anvil_compressor;

// `*stream` lasts until the compressor's next use, and no longer than `plain`.
bool anvil_compress(anvil_compressor *compressor, unsigned compression, nbt_span plain,
                    nbt_span *stream, problem *why);

void anvil_compressor_free(anvil_compressor *compressor);

#endif
