#include "store/coder.h"

#include <lz4.h>
#define ZSTD_STATIC_LINKING_ONLY // for contexts that use the host's allocator
#include <zstd.h>

enum {
    USUAL_ZSTD_LEVEL = 1,
    USUAL_HASH_BITS = 11, // a table that leaves the chunk room in the first-level cache
    HIGH_ZSTD_LEVEL = 19,
    // The most that one byte of each format can stand for.
    ZSTD_RATIO = 32768,
    LZ4_RATIO = 255,
    // An idle coder keeps no buffer or context that a huge chunk has made larger than this.
    KEPT_BYTES = 4 << 20,
    SIZE_PREFIX = 64,
};

// zstd does not say how much it frees, so the size goes before the memory.
static void *take_for_zstd(void *lent, size_t bytes) {
    char *memory = memory_take(lent, bytes += SIZE_PREFIX);
    return memory ? (char *)memcpy(memory, &bytes, sizeof bytes) + SIZE_PREFIX : NULL;
}

static void give_for_zstd(void *lent, void *memory) {
    if (!memory)
        return;
    size_t bytes;
    memcpy(&bytes, (char *)memory - SIZE_PREFIX, sizeof bytes);
    memory_give(lent, (char *)memory - SIZE_PREFIX, bytes);
}

static ZSTD_customMem zstd_memory(const coder *with) {
    return (ZSTD_customMem){take_for_zstd, give_for_zstd, (void *)with->lent};
}

void coders_init(coder_pool *pool, const services *lent) {
    *pool = (coder_pool){.lent = lent};
    pthread_mutex_init(&pool->lock, NULL);
}

void coders_free(coder_pool *pool) {
    for (coder *next; (next = pool->idle);) {
        pool->idle = next->next_idle;
        ZSTD_freeCCtx(next->compressor);
        ZSTD_freeDCtx(next->decompressor);
        writer_free(&next->plain);
        writer_free(&next->encoded);
        for (size_t i = 0; i < sizeof next->spares / sizeof(piece *); i++)
            piece_discard(pool->lent, next->spares[i]);
        memory_give(pool->lent, next, sizeof *next);
    }
    pthread_mutex_destroy(&pool->lock);
}

coder *coder_borrow(coder_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    coder *found = pool->idle;
    if (found)
        pool->idle = found->next_idle;
    pthread_mutex_unlock(&pool->lock);
    if (!found && (found = memory_take_zeroed(pool->lent, sizeof *found)))
        found->lent = found->plain.lent = found->encoded.lent = pool->lent;
    return found;
}

static void empty(writer *buffer) {
    if (buffer->failed || buffer->capacity > KEPT_BYTES)
        writer_free(buffer);
    buffer->length = 0;
}

static void drop_compressor(coder *with) {
    ZSTD_freeCCtx(with->compressor);
    with->compressor = NULL;
}

void coder_return(coder_pool *pool, coder *used) {
    if (!used)
        return;
    empty(&used->plain);
    empty(&used->encoded);
    if (ZSTD_sizeof_CCtx(used->compressor) > KEPT_BYTES)
        drop_compressor(used);
    pthread_mutex_lock(&pool->lock);
    used->next_idle = pool->idle;
    pool->idle = used;
    pthread_mutex_unlock(&pool->lock);
}

// With room for the worst case, only memory can fail it.
static bool compress_zstd(coder *with, int level) {
    const size_t bound = ZSTD_compressBound(with->plain.length);
    uint8_t *room = write_room(&with->encoded, bound);
    if (!with->compressor)
        with->compressor = ZSTD_createCCtx_advanced(zstd_memory(with));
    if (!room || !with->compressor)
        return false;
    ZSTD_CCtx_setParameter(with->compressor, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(with->compressor, ZSTD_c_hashLog,
                           level == USUAL_ZSTD_LEVEL ? USUAL_HASH_BITS : 0);
    const size_t length =
        ZSTD_compress2(with->compressor, room, bound, with->plain.bytes, with->plain.length);
    if (ZSTD_isError(length)) {
        drop_compressor(with);
        return false;
    }
    with->encoded.length = length;
    return true;
}

static bool compress_lz4(coder *with) {
    const int length = (int)with->plain.length, bound = LZ4_compressBound(length);
    char *room = (char *)write_room(&with->encoded, bound);
    if (room)
        with->encoded.length =
            LZ4_compress_default((const char *)with->plain.bytes, room, length, bound);
    return room != NULL;
}

static wick_status take_encoded(void *context, const void *bytes, uint64_t length) {
    writer *out = context;
    write_bytes(out, bytes, length);
    return out->failed ? WICK_NO_MEMORY : WICK_OK;
}

static wick_status compress_by_host(coder *with, const wick_codec *codec, wick_error *error) {
    wick_status status;
    CALL_HOST(with->lent->marks, CALLBACK_CODEC,
              status = codec->encode(codec->context, with->plain.bytes, with->plain.length,
                                     take_encoded, &with->encoded));
    if (with->encoded.failed)
        return fail_memory(error);
    if (status != WICK_OK || with->encoded.length > 2 * (size_t)WICK_MAX_CHUNK_BYTES)
        return fail(error, WICK_HOST_FAILED,
                    "the codec failed to encode %zu bytes (status %d, %zu bytes written)",
                    with->plain.length, status, with->encoded.length);
    return WICK_OK;
}

wick_status coder_compress(coder *with, const wick_codec *codec, uint32_t level,
                           wick_error *error) {
    with->encoded.length = 0;
    if (with->plain.failed)
        return fail_memory(error);
    if (with->plain.length > WICK_MAX_CHUNK_BYTES)
        return fail(error, WICK_LIMIT, "%zu bytes are more than the limit of %u",
                    with->plain.length, WICK_MAX_CHUNK_BYTES);
    if (with->plain.length == 0)
        return WICK_OK;
    if (codec)
        return compress_by_host(with, codec, error);
    const bool done = level == WICK_PACK_FAST    ? compress_lz4(with)
                      : level == WICK_PACK_SMALL ? compress_zstd(with, HIGH_ZSTD_LEVEL)
                                                 : compress_zstd(with, USUAL_ZSTD_LEVEL);
    return done ? WICK_OK : fail_memory(error);
}

bool coder_lengths_agree(const wick_codec *codec, uint32_t level, const uint8_t *bytes,
                         size_t length, size_t plain_length) {
    if (plain_length == 0 || plain_length > WICK_MAX_CHUNK_BYTES ||
        length > 2 * (size_t)WICK_MAX_CHUNK_BYTES)
        return false;
    if (codec)
        return true;
    if (level == WICK_PACK_FAST)
        return plain_length <= length * LZ4_RATIO;
    return plain_length <= length * ZSTD_RATIO &&
           ZSTD_getFrameContentSize(bytes, length) == plain_length;
}

wick_status coder_decompress(coder *with, const wick_codec *codec, uint32_t level,
                             const uint8_t *bytes, size_t length, size_t plain_length, reader *out,
                             wick_error *error) {
    if (!coder_lengths_agree(codec, level, bytes, length, plain_length))
        return fail(error, WICK_DAMAGED, "%zu compressed bytes cannot hold the %zu that they claim",
                    length, plain_length);
    with->plain.length = 0;
    uint8_t *room = write_room(&with->plain, plain_length);
    if (!room)
        return fail_memory(error);
    *out = (reader){.next = room, .left = plain_length};
    if (codec) {
        wick_status status;
        CALL_HOST(with->lent->marks, CALLBACK_CODEC,
                  status = codec->decode(codec->context, bytes, length, room, plain_length));
        return status == WICK_OK ? WICK_OK
                                 : fail(error, WICK_HOST_FAILED,
                                        "the codec failed to decode (status %d)", status);
    }
    size_t got;
    if (level == WICK_PACK_FAST) {
        got =
            LZ4_decompress_safe((const char *)bytes, (char *)room, (int)length, (int)plain_length);
    } else {
        if (!with->decompressor &&
            !(with->decompressor = ZSTD_createDCtx_advanced(zstd_memory(with))))
            return fail_memory(error);
        got = ZSTD_decompressDCtx(with->decompressor, room, plain_length, bytes, length);
    }
    return got == plain_length ? WICK_OK
                               : fail(error, WICK_DAMAGED, "the compressed bytes are damaged");
}
