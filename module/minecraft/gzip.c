#include "minecraft/gzip.h"

#include <libdeflate.h>

enum { LEVEL = 6, USUAL_RATIO = 16 };

// The length at the stream's end cannot be trusted, so a guess that is too small costs a retry.
wick_status gzip_inflate(mc_span stream, size_t limit, mc_buffer *out, wick_error *error) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    size_t room = 0;
    while (inflater && result == LIBDEFLATE_INSUFFICIENT_SPACE && room < limit) {
        const uint64_t wanted = room ? (uint64_t)room * 4 : (uint64_t)stream.size * USUAL_RATIO;
        room = wanted < limit ? (size_t)wanted : limit;
        mc_buffer_free(out);
        if (!mc_buffer_reserve(out, room))
            break;
        result = libdeflate_gzip_decompress(inflater, stream.bytes, stream.size, out->bytes, room,
                                            &out->size);
    }
    const bool lacks_memory = !inflater || out->failed;
    libdeflate_free_decompressor(inflater);
    if (lacks_memory)
        return fail_memory(error);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        return fail(error, WICK_LIMIT, "it inflates past the limit of %zu bytes", limit);
    return result == LIBDEFLATE_SUCCESS ? WICK_OK
                                        : fail(error, WICK_DAMAGED, "the gzip stream is damaged");
}

wick_status gzip_deflate(mc_span plain, mc_buffer *out, wick_error *error) {
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(LEVEL);
    if (deflater && mc_buffer_reserve(out, libdeflate_gzip_compress_bound(deflater, plain.size)))
        out->size =
            libdeflate_gzip_compress(deflater, plain.bytes, plain.size, out->bytes, out->capacity);
    libdeflate_free_compressor(deflater);
    return out->size > 0 ? WICK_OK : fail_memory(error);
}
