// Compresses a chunk in any of the game's ways.

#ifndef HOST_ANVIL_COMPRESSOR_H
#define HOST_ANVIL_COMPRESSOR_H

#include "anvil/compression.h"

// For one thread at a time. Zeroed, it is ready.
typedef struct anvil_compressor {
    struct libdeflate_compressor *thorough, *middle;
    struct quick_deflater *quick;
    mc_buffer output;
} anvil_compressor;

// `*stream` lasts until the compressor's next use, and no longer than `plain`.
bool anvil_compress(anvil_compressor *compressor, unsigned compression, mc_span plain,
                    mc_span *stream, mc_error *why);

// The same for a chunk whose stream had `old_size` bytes. It may be quicker and give more bytes,
// but only within the sectors that those took.
bool anvil_recompress(anvil_compressor *compressor, unsigned compression, mc_span plain,
                      size_t old_size, mc_span *stream, mc_error *why);

void anvil_compressor_free(anvil_compressor *compressor);

#endif
