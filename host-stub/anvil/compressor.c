#include "anvil/compressor.h"

#include <stdlib.h>

#include <libdeflate.h>
#include <lz4.h>
#include <xxhash.h>

#include "anvil/lz4_stream.h"
#include "support/bytes.h"

static bool deflate_all(anvil_compressor *compressor, bool gzip, nbt_span plain) {
    static const uint8_t zlib_head[] = {0x78, 0x9C};
    static const uint8_t gzip_head[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF};
    uint8_t tail[8];
    if (gzip) {
        store_le32(tail, libdeflate_crc32(0, plain.bytes, plain.size));
        store_le32(tail + 4, (uint32_t)plain.size);
    } else {
        store_be32(tail, libdeflate_adler32(1, plain.bytes, plain.size));
    }
    if (!compressor->deflate)
        compressor->deflate = deflater_create();
    buffer *output = &compressor->output;
    output->size = 0;
    return compressor->deflate &&
           buffer_append(output, gzip ? gzip_head : zlib_head,
                         gzip ? sizeof gzip_head : sizeof zlib_head) &&
           deflater_run(compressor->deflate, plain.bytes, plain.size, output) &&
           buffer_append(output, tail, gzip ? 8 : 4);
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

static bool check_stream(anvil_inflater *checker, unsigned compression, nbt_span plain,
                         nbt_span stream, problem *why) {
    nbt_span again;
    anvil_outcome outcome = anvil_inflate(checker, compression, stream, plain.size, &again, why);
    return (outcome == ANVIL_OK && nbt_span_equals(again, plain)) ||
           (outcome != ANVIL_FAILED &&
            problem_set(why,
                        "a chunk did not read back as it was compressed, so it is not written"));
}

bool anvil_compress(anvil_compressor *compressor, unsigned compression, nbt_span plain,
                    nbt_span *stream, problem *why) {
    bool done;
    switch (compression) {
    case ANVIL_UNCOMPRESSED:
        *stream = plain;
        return true;
    case ANVIL_GZIP:
    case ANVIL_ZLIB:
        done = deflate_all(compressor, compression == ANVIL_GZIP, plain);
        break;
    case ANVIL_LZ4:
        done = pack_lz4(&compressor->output, plain);
        break;
    default:
        return problem_set(why, "compression %u is unknown", compression);
    }
    *stream = (nbt_span){compressor->output.bytes, compressor->output.size};
    return done ? check_stream(&compressor->checker, compression, plain, *stream, why)
                : problem_set(why, "out of memory");
}

void anvil_compressor_free(anvil_compressor *compressor) {
    free(compressor->deflate);
    anvil_inflater_free(&compressor->checker);
    buffer_free(&compressor->output);
    compressor->deflate = NULL;
}
