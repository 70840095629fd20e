// Gathering deliveries into the host's buffers.

#include "base/sized.h"
#include "layers/tick.h"

enum { BYTES_WORTH_A_SHARE = 256 << 10 };

typedef struct copy_work {
    const wick_delivery *deliveries;
    const wick_destination *buffers;
    uint32_t count, stride;
    size_t shares;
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

static wick_status copy_share(void *context, size_t share, wick_error *error) {
    (void)error;
    const copy_work *work = context;
    const size_t end = work->count * (share + 1) / work->shares;
    for (size_t i = work->count * share / work->shares; i < end; i++) {
        uint8_t *to = buffer_at(work, i).bytes;
        if (to)
            gather(to, &work->deliveries[i]);
    }
    return WICK_OK;
}

wick_status deliveries_copy(audience *crowd, uint32_t first, const wick_destination *buffers,
                            uint32_t count, uint32_t stride, wick_error *error) {
    TRY(strided_check(buffers, count, stride, sizeof *buffers, "buffers", error));
    if ((uint64_t)first + count > crowd->delivery_count)
        return fail(error, WICK_INVALID, "%u deliveries from number %u are asked for, of %u", count,
                    first, crowd->delivery_count);
    if (count == 0)
        return WICK_OK;
    copy_work work = {crowd->deliveries + first, buffers, count, stride, 1};
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const wick_destination buffer = buffer_at(&work, i);
        const uint64_t needed = buffer.bytes ? work.deliveries[i].byte_count : 0;
        if (needed > buffer.capacity)
            return fail(error, WICK_LIMIT, "delivery %u has %llu bytes, and its buffer holds %llu",
                        first + i, (unsigned long long)needed, (unsigned long long)buffer.capacity);
        bytes += needed;
    }
    work.shares = share_count(crowd, bytes, BYTES_WORTH_A_SHARE);
    return tasks_fan_out(&crowd->engine->tasks, work.shares, copy_share, &work, error);
}
