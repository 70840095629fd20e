// Undoes the compressions that the game uses, within a limit.

#ifndef HOST_ANVIL_COMPRESSION_H
#define HOST_ANVIL_COMPRESSION_H

#include "minecraft/base/buffer.h"
#include "minecraft/chunk/chunk.h"

// As a region file numbers them.
enum { ANVIL_GZIP = 1, ANVIL_ZLIB = 2, ANVIL_UNCOMPRESSED = 3, ANVIL_LZ4 = 4 };

// No chunk may be larger, stored or inflated. An ordinary one takes 50 KiB.
#define ANVIL_MAX_CHUNK_BYTES ((size_t)64 << 20)

// For one thread at a time. Zeroed, it is ready.
typedef struct anvil_inflater {
    struct libdeflate_decompressor *deflate;
    mc_buffer output;
} anvil_inflater;

// `*inflated` lasts until the inflater's next use, and no longer than `stored`.
mc_outcome anvil_inflate(anvil_inflater *inflater, unsigned compression, mc_span stored,
                         size_t limit, mc_span *inflated, mc_error *why);

void anvil_inflater_free(anvil_inflater *inflater);

// Reads and checks a file of NBT, gzipped or plain, of up to `limit` bytes either way. `*root`
// points into `contents`, which the caller frees even after a failure.
bool nbt_load_file(const char *path, size_t limit, mc_buffer *contents, mc_nbt_value *root,
                   mc_error *why);

#endif
