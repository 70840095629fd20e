#include "anvil/compressor.h"

#include <libdeflate.h>
#include <lz4.h>
#include <xxhash.h>

#include "anvil/lz4_stream.h"
#include "anvil/region.h"
#include "support/bytes.h"

// On terrain, level 5 is within 1% of the size that the game writes, and a sixth faster than its 6.
// Level 1 is slower than 2 on the long runs that small chunks are made of.
enum { THOROUGH_LEVEL = 5, QUICK_LEVEL = 2 };

static bool deflate_at(struct libdeflate_compressor **deflater, int level, bool gzip,
                       nbt_span plain, buffer *output) {
    if (!*deflater)
        *deflater = libdeflate_alloc_compressor(level);
    // gzip has the longer wrapping of the two.
    if (!*deflater ||
        !buffer_reserve(output, libdeflate_gzip_compress_bound(*deflater, plain.size)))
        return false;
    output->size = (gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress)(
        *deflater, plain.bytes, plain.size, output->bytes, output->capacity);
    return output->size > 0;
}

// A chunk takes a whole sector however small it is.
static bool deflate_all(anvil_compressor *compressor, bool gzip, nbt_span plain, size_t old_size) {
    buffer *output = &compressor->output;
    if (old_size <= REGION_SECTOR_BYTES / 2 &&
        deflate_at(&compressor->quick, QUICK_LEVEL, gzip, plain, output) &&
        REGION_CHUNK_HEAD_BYTES + output->size <= REGION_SECTOR_BYTES)
        return true;
    return deflate_at(&compressor->thorough, THOROUGH_LEVEL, gzip, plain, output);
}

static bool append_lz4_block(buffer *output, const uint8_t *plain, size_t size) {
    if (!buffer_reserve(output, output->size + LZ4_STREAM_HEADER_BYTES + size))
        return false;
    uint8_t *header = output->bytes + output->size;
    uint8_t *body = header + LZ4_STREAM_HEADER_BYTES;
    // Given less room than the original takes, LZ4 answers 0 for a block that does not shrink.
    int packed =
        size ? LZ4_compress_default((const char *)plain, (char *)body, (int)size, (int)size - 1)
             : 0;
    size_t stored = packed > 0 ? (size_t)packed : size;
    if (packed <= 0)
        memcpy(body, plain, size);
    memcpy(header, LZ4_STREAM_MAGIC, LZ4_STREAM_TOKEN);
    header[LZ4_STREAM_TOKEN] =
        (packed > 0 ? LZ4_STREAM_PACKED : LZ4_STREAM_RAW) | LZ4_STREAM_BLOCK_SIZE_CODE;
    store_le32(header + LZ4_STREAM_STORED, (uint32_t)stored);
    store_le32(header + LZ4_STREAM_ORIGINAL, (uint32_t)size);
    store_le32(header + LZ4_STREAM_CHECKSUM,
               size ? XXH32(plain, size, LZ4_STREAM_SEED) & LZ4_STREAM_CHECKSUM_MASK : 0);
    output->size += LZ4_STREAM_HEADER_BYTES + stored;
    return true;
}

static bool pack_lz4(buffer *output, nbt_span plain) {
    output->size = 0;
    for (size_t at = 0; at < plain.size; at += LZ4_STREAM_BLOCK_BYTES) {
        size_t left = plain.size - at;
        if (!append_lz4_block(output, plain.bytes + at,
                              left < LZ4_STREAM_BLOCK_BYTES ? left : LZ4_STREAM_BLOCK_BYTES))
            return false;
    }
    return append_lz4_block(output, plain.bytes, 0);
}

bool anvil_compress(anvil_compressor *compressor, unsigned compression, nbt_span plain,
                    nbt_span *stream, problem *why) {
    return anvil_recompress(compressor, compression, plain, SIZE_MAX, stream, why);
}

bool anvil_recompress(anvil_compressor *compressor, unsigned compression, nbt_span plain,
                      size_t old_size, nbt_span *stream, problem *why) {
    bool done;
    switch (compression) {
    case ANVIL_UNCOMPRESSED:
        *stream = plain;
        return true;
    case ANVIL_GZIP:
    case ANVIL_ZLIB:
        done = deflate_all(compressor, compression == ANVIL_GZIP, plain, old_size);
        break;
    case ANVIL_LZ4:
        done = pack_lz4(&compressor->output, plain);
        break;
    default:
        return problem_set(why, "compression %u is unknown", compression);
    }
    *stream = (nbt_span){compressor->output.bytes, compressor->output.size};
    return done || problem_set(why, "out of memory");
}

void anvil_compressor_free(anvil_compressor *compressor) {
    libdeflate_free_compressor(compressor->thorough);
    libdeflate_free_compressor(compressor->quick);
    buffer_free(&compressor->output);
    *compressor = (anvil_compressor){0};
}
