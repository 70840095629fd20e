// Compresses a chunk in any of the game's ways.

#ifndef HOST_ANVIL_COMPRESSOR_H
#define HOST_ANVIL_COMPRESSOR_H

#include "anvil/compression.h"
#include "anvil/deflate/deflater.h"

// For one thread at a time. Zeroed, it is ready.
typedef struct anvil_compressor {
    deflater *deflate;
    buffer output;
    anvil_inflater checker;
} anvil_compressor;

// Each stream is read back and compared before it is given out, as it may replace the only copy.
// `*stream` lasts until the compressor's next use, and no longer than `plain`.
bool anvil_compress(anvil_compressor *compressor, unsigned compression, nbt_span plain,
                    nbt_span *stream, problem *why);

void anvil_compressor_free(anvil_compressor *compressor);

#endif
