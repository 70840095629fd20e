// Gathering deliveries into the host's buffers.

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/sized.h"
#include "layers/message_buffer.h"
#include "layers/tick.h"

enum { BYTES_PER_SHARD = 256 << 10, LINE = 64 };
// Non-temporal stores are for calls too large to stay in the cache, but not for short deliveries.
enum { MIN_STREAMED_CALL = 16 << 20, MIN_STREAMED_DELIVERY = 16 * LINE };
_Static_assert((int)LINE <= MESSAGE_PADDING, "a whole line can be read from any span");

typedef struct copy_work {
    const wick_delivery *deliveries;
    const wick_destination *buffers;
    uint32_t count, stride;
    size_t shards;
    bool streams;
} copy_work;

static wick_destination buffer_at(const copy_work *work, size_t index) {
    wick_destination buffer;
    strided_read(&buffer, sizeof buffer, work->buffers, index, work->stride);
    return buffer;
}

static void gather(uint8_t *to, const wick_delivery *from) {
    for (uint32_t i = 0; i < from->span_count; i++) {
        memcpy(to, from->spans[i].bytes, from->spans[i].length);
        to += from->spans[i].length;
    }
}

// A non-temporal store, which saves reading the line first.
static void stream_line(uint8_t *to, const uint8_t *from) {
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int i = 0; i < LINE; i += 16)
        _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
#else
    memcpy(to, from, LINE);
#endif
}

static void finish_streaming(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

// A line that several spans share is put together first, as streaming a part of one is very slow.
static void gather_streaming(uint8_t *to, const wick_delivery *from) {
    uint8_t line[2 * LINE];
    size_t skipped = (uintptr_t)to % LINE; // of the first line, which starts before the buffer
    size_t filled = skipped;
    for (const wick_span *span = from->spans; span < from->spans + from->span_count; span++) {
        const uint8_t *next = span->bytes, *end = next + span->length;
        memcpy(line + filled, next, LINE);
        if (filled + span->length < LINE) {
            filled += span->length;
            continue;
        }
        if (skipped)
            memcpy(to, line + skipped, LINE - skipped);
        else
            stream_line(to, line);
        to += LINE - skipped;
        skipped = 0;
        for (next += LINE - filled; end - next >= LINE; next += LINE, to += LINE)
            stream_line(to, next);
        memcpy(line, next, LINE);
        filled = (size_t)(end - next);
    }
    memcpy(to, line + skipped, filled - skipped);
}

static wick_status copy_shard(void *context, size_t index, wick_error *error) {
    (void)error;
    const copy_work *work = context;
    const size_t end = work->count * (index + 1) / work->shards;
    for (size_t i = work->count * index / work->shards; i < end; i++) {
        uint8_t *to = buffer_at(work, i).bytes;
        if (to && work->streams && work->deliveries[i].byte_count >= MIN_STREAMED_DELIVERY)
            gather_streaming(to, &work->deliveries[i]);
        else if (to)
            gather(to, &work->deliveries[i]);
    }
    finish_streaming();
    return WICK_OK;
}

wick_status deliveries_copy(audience *a, uint32_t first, const wick_destination *buffers,
                            uint32_t count, uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(buffers, count, stride, capacity, "buffers", error));
    if ((uint64_t)first + count > a->delivery_count)
        return fail(error, WICK_INVALID, "%u deliveries from number %u are asked for, of %u", count,
                    first, a->delivery_count);
    if (count == 0)
        return WICK_OK;
    copy_work work = {a->deliveries + first, buffers, count, stride, 1, false};
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const wick_destination buffer = buffer_at(&work, i);
        const uint64_t needed = buffer.bytes ? work.deliveries[i].byte_count : 0;
        if (needed > buffer.capacity)
            return fail(error, WICK_INVALID,
                        "delivery %u has %llu bytes, and its buffer holds %llu", first + i,
                        (unsigned long long)needed, (unsigned long long)buffer.capacity);
        bytes += needed;
    }
    work.streams = bytes >= MIN_STREAMED_CALL;
    work.shards = count_shards(a, bytes, BYTES_PER_SHARD);
    return tasks_parallel_for(&a->engine->tasks, work.shards, copy_shard, &work, error);
}
