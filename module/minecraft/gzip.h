// gzip, as schematic files have it. libdeflate takes its own tables from the C library, as it has
// no way to be given an allocator with a context.

#ifndef WICK_MINECRAFT_GZIP_H
#define WICK_MINECRAFT_GZIP_H

#include "base/error.h"
#include "minecraft/nbt/writer.h"

static inline bool is_gzip(mc_span bytes) {
    return bytes.size >= 2 && bytes.bytes[0] == 0x1F && bytes.bytes[1] == 0x8B;
}

// Both fill `out`, which is empty.
wick_status gzip_inflate(mc_span stream, size_t limit, mc_buffer *out, wick_error *error);
wick_status gzip_deflate(mc_span plain, mc_buffer *out, wick_error *error);

#endif
