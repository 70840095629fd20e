// Chooses LZ4, zstd or the host's codec for a chunk part, and zstd's parameters for each stream.

#include "store/coder.h"

#include <lz4.h>
#define ZSTD_STATIC_LINKING_ONLY // for the host's allocator, and the choice of Huffman codes
#include <zstd.h>

enum {
    // Smaller streams than these do not repay the tables of a zstd frame of their own.
    MIN_ARRAY_BYTES = 2048,
    MIN_BODY_BYTES = 256,
    // A flat or empty chunk has less than these. zstd's tables would take most of its time, and
    // save a few dozen bytes.
    LZ4_CONTENT_BYTES = 2048,
    LZ4_LIGHT_BYTES = 320,
    // Terrain is smaller after prediction. More is likely a building, whose patterns repeat.
    MAX_TERRAIN_BYTES = 12288,
    // The highest compression ratio that each format can reach.
    ZSTD_RATIO = 32768,
    LZ4_RATIO = 255,
    // An idle coder keeps no buffer or context that a huge chunk has made larger than this.
    MAX_IDLE_BYTES = 4 << 20,
    MAX_IDLE_SLOTS = 512,
    SIZE_PREFIX = 64,
};

// For ZSTD_c_literalCompressionMode, whose names for them vary with zstd's version.
enum { HUFFMAN = 1, NO_HUFFMAN = 2 };

typedef struct effort {
    int level, hash_bits, min_match; // 0 leaves the last two to zstd
    int huffman_mode;
} effort;

// Small hash tables leave the chunk room in the L1 cache. After prediction light has few repeats
// and blocks hardly any, so only long matches are sought, in long strides. Huffman codes would save
// only an eighth of the masks.
static const effort usual_effort = {1, 11, 7, HUFFMAN};
static const effort light_effort = {-3, 9, 6, HUFFMAN};
static const effort literal_effort = {-100, 7, 7, HUFFMAN};
static const effort mask_effort = {-100, 7, 7, NO_HUFFMAN};
static const effort directory_effort = {1, 16, 7, HUFFMAN};
static const effort high_effort = {19, 0, 0, HUFFMAN};

// zstd does not say how much it frees, so the size goes before the memory.
static void *zstd_alloc(void *services, size_t bytes) {
    char *memory = mem_alloc(services, bytes += SIZE_PREFIX);
    return memory ? (char *)memcpy(memory, &bytes, sizeof bytes) + SIZE_PREFIX : NULL;
}

static void zstd_free(void *services, void *memory) {
    if (!memory)
        return;
    size_t bytes;
    memcpy(&bytes, (char *)memory - SIZE_PREFIX, sizeof bytes);
    mem_free(services, (char *)memory - SIZE_PREFIX, bytes);
}

static ZSTD_customMem zstd_memory(const coder *with) {
    return (ZSTD_customMem){zstd_alloc, zstd_free, (void *)with->services};
}

void coders_init(coder_pool *pool, const host_services *services) {
    *pool = (coder_pool){.services = services};
    mutex_init(&pool->lock);
}

void coders_free(coder_pool *pool) {
    for (coder *next; (next = pool->idle);) {
        pool->idle = next->next_idle;
        ZSTD_freeCCtx(next->compressor);
        ZSTD_freeDCtx(next->decompressor);
        writer_free(&next->plain);
        writer_free(&next->encoded);
        writer_free(&next->masks);
        writer_free(&next->literals);
        names_free(&next->names);
        for (size_t i = 0; i < sizeof next->spares / sizeof(interned_section *); i++)
            interned_discard(pool->services, next->spares[i]);
        mem_free(pool->services, next, sizeof *next);
    }
    mutex_destroy(&pool->lock);
}

coder *coder_borrow(coder_pool *pool) {
    mutex_lock(&pool->lock);
    coder *found = pool->idle;
    if (found)
        pool->idle = found->next_idle;
    mutex_unlock(&pool->lock);
    if (!found && (found = mem_alloc_zeroed(pool->services, sizeof *found)))
        found->services = found->plain.services = found->encoded.services = found->masks.services =
            found->literals.services = found->names.services = pool->services;
    return found;
}

static void empty(writer *buffer) {
    if (buffer->failed || buffer->capacity > MAX_IDLE_BYTES)
        writer_free(buffer);
    buffer->length = 0;
}

static void empty_names(name_table *names) {
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++) {
        map *numbers = &names->kinds[kind].numbers;
        if (numbers->capacity > MAX_IDLE_SLOTS)
            map_free(numbers, names->services);
        map_clear(numbers);
        names->kinds[kind].count = 0;
    }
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
    empty(&used->masks);
    empty(&used->literals);
    empty_names(&used->names);
    if (ZSTD_sizeof_CCtx(used->compressor) > MAX_IDLE_BYTES)
        drop_compressor(used);
    mutex_lock(&pool->lock);
    used->next_idle = pool->idle;
    pool->idle = used;
    mutex_unlock(&pool->lock);
}

// With room for the worst case, only memory can fail it.
static bool add_frame(coder *with, const uint8_t *bytes, size_t count, effort how) {
    const size_t bound = ZSTD_compressBound(count);
    uint8_t *room = write_span(&with->encoded, bound);
    if (!with->compressor)
        with->compressor = ZSTD_createCCtx_advanced(zstd_memory(with));
    if (!room || !with->compressor)
        return false;
    ZSTD_CCtx_setParameter(with->compressor, ZSTD_c_compressionLevel, how.level);
    ZSTD_CCtx_setParameter(with->compressor, ZSTD_c_hashLog, how.hash_bits);
    ZSTD_CCtx_setParameter(with->compressor, ZSTD_c_minMatch, how.min_match);
    ZSTD_CCtx_setParameter(with->compressor, ZSTD_c_literalCompressionMode, how.huffman_mode);
    const size_t length = ZSTD_compress2(with->compressor, room, bound, bytes, count);
    if (ZSTD_isError(length)) {
        drop_compressor(with);
        return false;
    }
    with->encoded.length -= bound - length;
    return true;
}

// True for light, and for content that has only blocks.
static bool is_mostly_arrays(const coder *with) {
    return with->plain.length - with->masks.length - with->literals.length < MIN_BODY_BYTES;
}

static bool compress_zstd(coder *with, uint32_t level) {
    const writer *plain = &with->plain, *masks = &with->masks, *literals = &with->literals;
    const size_t arrays = masks->length + literals->length;
    if (level == WICK_PACK_SMALL)
        return add_frame(with, plain->bytes, plain->length, high_effort);
    if (is_mostly_arrays(with))
        return add_frame(with, plain->bytes, plain->length, light_effort);
    if (arrays < MIN_ARRAY_BYTES || arrays > MAX_TERRAIN_BYTES)
        return add_frame(with, plain->bytes, plain->length, usual_effort);
    return add_frame(with, plain->bytes, plain->length - arrays, usual_effort) &&
           add_frame(with, masks->bytes, masks->length, mask_effort) &&
           add_frame(with, literals->bytes, literals->length, literal_effort);
}

static bool compress_lz4(coder *with) {
    const int length = (int)with->plain.length, bound = LZ4_compressBound(length);
    char *room = (char *)write_span(&with->encoded, bound);
    if (room)
        with->encoded.length =
            LZ4_compress_default((const char *)with->plain.bytes, room, length, bound);
    return room != NULL;
}

static bool suits_lz4(const coder *with, uint32_t level) {
    const size_t limit = is_mostly_arrays(with) ? LZ4_LIGHT_BYTES : LZ4_CONTENT_BYTES;
    return level == WICK_PACK_FAST || (level == WICK_PACK_DEFAULT && with->plain.length < limit);
}

static wick_status take_encoded(void *context, const void *bytes, uint64_t length) {
    writer *out = context;
    write_bytes(out, bytes, length);
    return out->failed ? WICK_NO_MEMORY : WICK_OK;
}

static wick_status compress_by_host(coder *with, const wick_codec *codec, wick_error *error) {
    wick_status status;
    CALL_HOST(with->services->tracker, CALLBACK_CODEC,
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

static wick_status begin_encoding(coder *with, wick_error *error) {
    with->encoded.length = 0;
    if (with->plain.failed)
        return fail_memory(error);
    if (with->plain.length > WICK_MAX_CHUNK_BYTES)
        return fail(error, WICK_LIMIT, "%zu bytes are more than the limit of %u",
                    with->plain.length, WICK_MAX_CHUNK_BYTES);
    return WICK_OK;
}

wick_status coder_compress(coder *with, const wick_codec *codec, uint32_t level,
                           wick_error *error) {
    TRY(begin_encoding(with, error));
    if (with->plain.length == 0)
        return WICK_OK;
    if (codec)
        return compress_by_host(with, codec, error);
    const bool done = suits_lz4(with, level) ? compress_lz4(with) : compress_zstd(with, level);
    return done ? WICK_OK : fail_memory(error);
}

wick_status coder_compress_directory(coder *with, uint32_t level, wick_error *error) {
    TRY(begin_encoding(with, error));
    return add_frame(with, with->plain.bytes, with->plain.length,
                     level == WICK_PACK_SMALL ? high_effort : directory_effort)
               ? WICK_OK
               : fail_memory(error);
}

// No LZ4 block starts so: it would copy from before its own start.
static bool starts_as_zstd(const uint8_t *bytes, size_t length) {
    return read_u32(&(reader){.next = bytes, .left = length}) == ZSTD_MAGICNUMBER;
}

static bool is_lz4(uint32_t level, const uint8_t *bytes, size_t length) {
    return level == WICK_PACK_FAST ||
           (level == WICK_PACK_DEFAULT && !starts_as_zstd(bytes, length));
}

// Whether the bytes are zstd frames, not legacy ones, whose stated sizes sum to `plain_length`.
static bool frames_hold(const uint8_t *bytes, size_t length, size_t plain_length) {
    for (reader in = {.next = bytes, .left = length}; in.left > 0;) {
        if (!starts_as_zstd(in.next, in.left))
            return false;
        const uint64_t stated = ZSTD_getFrameContentSize(in.next, in.left);
        if (stated > plain_length ||
            !read_span(&in, ZSTD_findFrameCompressedSize(in.next, in.left)))
            return false;
        plain_length -= stated;
    }
    return plain_length == 0;
}

bool coder_lengths_agree(const wick_codec *codec, uint32_t level, const uint8_t *bytes,
                         size_t length, size_t plain_length) {
    if (plain_length == 0 || plain_length > WICK_MAX_CHUNK_BYTES ||
        length > 2 * (size_t)WICK_MAX_CHUNK_BYTES)
        return false;
    if (codec)
        return true;
    if (is_lz4(level, bytes, length))
        return plain_length <= length * LZ4_RATIO;
    return plain_length <= length * ZSTD_RATIO && frames_hold(bytes, length, plain_length);
}

wick_status coder_decompress(coder *with, const wick_codec *codec, uint32_t level,
                             const uint8_t *bytes, size_t length, size_t plain_length, reader *out,
                             wick_error *error) {
    if (!coder_lengths_agree(codec, level, bytes, length, plain_length))
        return fail(error, WICK_DAMAGED, "%zu compressed bytes cannot hold the %zu that they claim",
                    length, plain_length);
    with->plain.length = 0;
    uint8_t *room = write_span(&with->plain, plain_length + PLAIN_SLACK);
    if (!room)
        return fail_memory(error);
    memset(room + plain_length, 0, PLAIN_SLACK);
    *out = (reader){.next = room, .left = plain_length};
    if (codec) {
        wick_status status;
        CALL_HOST(with->services->tracker, CALLBACK_CODEC,
                  status = codec->decode(codec->context, bytes, length, room, plain_length));
        return status == WICK_OK ? WICK_OK
                                 : fail(error, WICK_HOST_FAILED,
                                        "the codec failed to decode (status %d)", status);
    }
    size_t got;
    if (is_lz4(level, bytes, length)) {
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
