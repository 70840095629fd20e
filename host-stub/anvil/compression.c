#include "anvil/compression.h"

#include <libdeflate.h>
#include <lz4.h>
#include <xxhash.h>

#include "anvil/lz4_stream.h"
#include "minecraft/base/bytes.h"
#include "support/file.h"

#define FIRST_CAPACITY ((size_t)256 << 10)
#define LZ4_BEST_RATIO 255U // a byte adds at most so much to the length of a match

static mc_outcome too_large(size_t limit, mc_error *why) {
    return mc_damaged(why, "it inflates past the limit of %zu MiB", limit >> 20);
}

// The stream does not say how long its contents are, so a guess that is too small costs a retry.
static mc_outcome inflate_deflate(anvil_inflater *inflater, bool gzip, mc_span stored, size_t limit,
                                  mc_error *why) {
    if (!inflater->deflate)
        inflater->deflate = libdeflate_alloc_decompressor();
    mc_buffer *output = &inflater->output;
    size_t room = output->capacity > FIRST_CAPACITY ? output->capacity : FIRST_CAPACITY;
    for (;; room *= 4) {
        room = room < limit ? room : limit;
        if (!inflater->deflate || !mc_buffer_reserve(output, room))
            return mc_out_of_memory(why);
        enum libdeflate_result result =
            (gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
                inflater->deflate, stored.bytes, stored.size, output->bytes, room, &output->size);
        if (result == LIBDEFLATE_SUCCESS)
            return MC_OK;
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
            return mc_damaged(why, "the %s stream is damaged", gzip ? "gzip" : "zlib");
        if (room == limit)
            return too_large(limit, why);
    }
}

static bool unpack_lz4_block(unsigned method, mc_span block, uint8_t *target, size_t size) {
    if (method == LZ4_STREAM_RAW && block.size == size) {
        memcpy(target, block.bytes, size);
        return true;
    }
    return method == LZ4_STREAM_PACKED && block.size <= LZ4_MAX_INPUT_SIZE &&
           size <= LZ4_MAX_INPUT_SIZE &&
           LZ4_decompress_safe((const char *)block.bytes, (char *)target, (int)block.size,
                               (int)size) == (int)size;
}

static mc_outcome inflate_lz4(mc_buffer *output, mc_span stored, size_t limit, mc_error *why) {
    output->size = 0;
    for (size_t at = 0; stored.size - at >= LZ4_STREAM_HEADER_BYTES;) {
        const uint8_t *header = stored.bytes + at;
        if (memcmp(header, LZ4_STREAM_MAGIC, LZ4_STREAM_TOKEN) != 0)
            return mc_damaged(why, "an LZ4 block does not start with " LZ4_STREAM_MAGIC);
        mc_span block = {header + LZ4_STREAM_HEADER_BYTES,
                         mc_load_le32(header + LZ4_STREAM_STORED)};
        size_t size = mc_load_le32(header + LZ4_STREAM_ORIGINAL);
        at += LZ4_STREAM_HEADER_BYTES;
        if (block.size > stored.size - at)
            break;
        if (size > limit - output->size)
            return too_large(limit, why);
        if (size / LZ4_BEST_RATIO > block.size)
            return mc_damaged(why, "an LZ4 block is damaged: it is too short for its contents");
        if (!mc_buffer_reserve(output, output->size + size))
            return mc_out_of_memory(why);
        if (size == 0 && block.size == 0)
            return MC_OK;
        uint8_t *target = output->bytes + output->size;
        if (!unpack_lz4_block(header[LZ4_STREAM_TOKEN] & 0xF0U, block, target, size))
            return mc_damaged(why, "an LZ4 block is damaged");
        if ((XXH32(target, size, LZ4_STREAM_SEED) & LZ4_STREAM_CHECKSUM_MASK) !=
            mc_load_le32(header + LZ4_STREAM_CHECKSUM))
            return mc_damaged(why, "an LZ4 block fails its checksum");
        output->size += size;
        at += block.size;
    }
    return mc_damaged(why, "the LZ4 stream is cut short");
}

mc_outcome anvil_inflate(anvil_inflater *inflater, unsigned compression, mc_span stored,
                         size_t limit, mc_span *inflated, mc_error *why) {
    mc_outcome outcome;
    switch (compression) {
    case ANVIL_UNCOMPRESSED:
        *inflated = stored;
        return stored.size <= limit ? MC_OK : too_large(limit, why);
    case ANVIL_GZIP:
    case ANVIL_ZLIB:
        outcome = inflate_deflate(inflater, compression == ANVIL_GZIP, stored, limit, why);
        break;
    case ANVIL_LZ4:
        outcome = inflate_lz4(&inflater->output, stored, limit, why);
        break;
    default:
        return mc_damaged(why, "compression %u is unknown", compression);
    }
    *inflated = (mc_span){inflater->output.bytes, inflater->output.size};
    return outcome;
}

void anvil_inflater_free(anvil_inflater *inflater) {
    libdeflate_free_decompressor(inflater->deflate);
    mc_buffer_free(&inflater->output);
    inflater->deflate = NULL;
}

static bool gunzip_in_place(mc_buffer *contents, size_t limit, mc_error *why) {
    anvil_inflater inflater = {0};
    mc_span stored = {contents->bytes, contents->size};
    bool done = inflate_deflate(&inflater, true, stored, limit, why) == MC_OK;
    mc_buffer inflated = inflater.output;
    inflater.output = *contents;
    *contents = inflated;
    anvil_inflater_free(&inflater);
    return done;
}

bool nbt_load_file(const char *path, size_t limit, mc_buffer *contents, mc_nbt_value *root,
                   mc_error *why) {
    bool done = file_read_all(path, limit, contents, why);
    if (done && contents->size >= 2 && mc_load_be16(contents->bytes) == 0x1F8B)
        done = gunzip_in_place(contents, limit, why);
    done = done && mc_nbt_parse((mc_span){contents->bytes, contents->size}, root, why);
    return done || mc_error_prefix(why, "%s", path);
}
