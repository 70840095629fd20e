#include "anvil/compressor.h"

#include <stdlib.h>

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <lz4.h>
#include <xxhash.h>

#include "anvil/lz4_stream.h"
#include "anvil/region.h"
#include "minecraft/base/bytes.h"

// On terrain, level 5 is within 1% of the size that the game writes, and a sixth faster than its 6.
// Level 2 takes a fifth less time again, and gives 8% more bytes than the game.
enum { THOROUGH_LEVEL = 5, MIDDLE_LEVEL = 2 };

struct quick_deflater {
    struct isal_zstream stream;
    uint8_t work[ISAL_DEF_LVL1_DEFAULT];
};

static bool deflate_at(struct libdeflate_compressor **deflater, int level, bool gzip, mc_span plain,
                       mc_buffer *output) {
    if (!*deflater)
        *deflater = libdeflate_alloc_compressor(level);
    // gzip has the longer wrapping of the two.
    if (!*deflater ||
        !mc_buffer_reserve(output, libdeflate_gzip_compress_bound(*deflater, plain.size)))
        return false;
    output->size = (gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress)(
        *deflater, plain.bytes, plain.size, output->bytes, output->capacity);
    return output->size > 0;
}

// ISA-L takes a quarter of the time and gives a sixth more bytes. Fails if they exceed `room`.
static bool deflate_quickly(anvil_compressor *compressor, bool gzip, mc_span plain, size_t room) {
    if (!compressor->quick)
        compressor->quick = calloc(1, sizeof *compressor->quick);
    if (!compressor->quick || plain.size > UINT32_MAX ||
        !mc_buffer_reserve(&compressor->output, room))
        return false;
    struct isal_zstream *stream = &compressor->quick->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = compressor->quick->work;
    stream->level_buf_size = sizeof compressor->quick->work;
    stream->gzip_flag = gzip ? IGZIP_GZIP : IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = (uint8_t *)plain.bytes;
    stream->avail_in = (uint32_t)plain.size;
    stream->next_out = compressor->output.bytes;
    stream->avail_out = (uint32_t)room;
    if (isal_deflate_stateless(stream) != COMP_OK)
        return false;
    compressor->output.size = stream->total_out;
    return true;
}

// A chunk takes whole sectors, so more bytes cost nothing while they fit in those that it had. The
// size of its old stream tells which of the quicker ways are worth a try.
static bool deflate_all(anvil_compressor *compressor, bool gzip, mc_span plain, size_t old_size) {
    mc_buffer *output = &compressor->output;
    size_t sectors = region_sectors_for(REGION_CHUNK_HEAD_BYTES + old_size);
    size_t room = sectors * REGION_SECTOR_BYTES - REGION_CHUNK_HEAD_BYTES;
    size_t spare = old_size > 0 && sectors <= REGION_MAX_SECTORS ? room - old_size : 0;
    return (spare > old_size / 6 && deflate_quickly(compressor, gzip, plain, room)) ||
           (spare > old_size / 12 && spare < old_size / 4 &&
            deflate_at(&compressor->middle, MIDDLE_LEVEL, gzip, plain, output) &&
            output->size <= room) ||
           deflate_at(&compressor->thorough, THOROUGH_LEVEL, gzip, plain, output);
}

static bool append_lz4_block(mc_buffer *output, const uint8_t *plain, size_t size) {
    if (!mc_buffer_reserve(output, output->size + LZ4_STREAM_HEADER_BYTES + size))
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
    mc_store_le32(header + LZ4_STREAM_STORED, (uint32_t)stored);
    mc_store_le32(header + LZ4_STREAM_ORIGINAL, (uint32_t)size);
    mc_store_le32(header + LZ4_STREAM_CHECKSUM,
                  size ? XXH32(plain, size, LZ4_STREAM_SEED) & LZ4_STREAM_CHECKSUM_MASK : 0);
    output->size += LZ4_STREAM_HEADER_BYTES + stored;
    return true;
}

static bool pack_lz4(mc_buffer *output, mc_span plain) {
    output->size = 0;
    for (size_t at = 0; at < plain.size; at += LZ4_STREAM_BLOCK_BYTES) {
        size_t left = plain.size - at;
        if (!append_lz4_block(output, plain.bytes + at,
                              left < LZ4_STREAM_BLOCK_BYTES ? left : LZ4_STREAM_BLOCK_BYTES))
            return false;
    }
    return append_lz4_block(output, plain.bytes, 0);
}

bool anvil_compress(anvil_compressor *compressor, unsigned compression, mc_span plain,
                    mc_span *stream, mc_error *why) {
    return anvil_recompress(compressor, compression, plain, 0, stream, why);
}

bool anvil_recompress(anvil_compressor *compressor, unsigned compression, mc_span plain,
                      size_t old_size, mc_span *stream, mc_error *why) {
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
        return mc_fail(why, "compression %u is unknown", compression);
    }
    *stream = (mc_span){compressor->output.bytes, compressor->output.size};
    return done || mc_fail(why, "out of memory");
}

void anvil_compressor_free(anvil_compressor *compressor) {
    libdeflate_free_compressor(compressor->thorough);
    libdeflate_free_compressor(compressor->middle);
    free(compressor->quick);
    mc_buffer_free(&compressor->output);
    *compressor = (anvil_compressor){0};
}
