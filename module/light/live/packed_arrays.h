// A new chunk's light as the game's arrays, packed by a worker so that the poll need not. They are
// found by digest, so it does no harm if the light changes before the poll.

#ifndef WICK_LIGHT_LIVE_PACKED_ARRAYS_H
#define WICK_LIGHT_LIVE_PACKED_ARRAYS_H

#include "light/live/live.h"

// An event that is never posted, so that the queue can keep it as it keeps other events' data. Its
// data is the arrays and then their digests, and its `value` their number.
typedef posted_event packed_arrays;

// Any thread. NULL without memory.
static inline packed_arrays *packed_arrays_make(const world *w, const section_light *const *cached,
                                                const uint64_t *digests, uint32_t count) {
    packed_arrays *packed =
        events_prepare(&w->events, 0, count * (WICK_LIGHT_BYTES + (uint32_t)sizeof *digests));
    if (!packed)
        return NULL;
    packed->event.value = count;
    uint8_t *next = packed->bytes;
    for (uint32_t i = 0; i < count; i++, next += WICK_LIGHT_BYTES)
        live_engine_of(w->engine)->planes->pack(planes_of(cached[i]), next);
    memcpy(next, digests, count * sizeof *digests);
    return packed;
}

// `packed` may be NULL. Returns NULL if it has no such light.
static inline const uint8_t *packed_arrays_find(const packed_arrays *packed, uint64_t digest) {
    const size_t count = packed ? packed->event.value : 0;
    for (size_t i = 0; i < count; i++)
        if (memcmp(packed->bytes + count * WICK_LIGHT_BYTES + i * sizeof digest, &digest,
                   sizeof digest) == 0)
            return packed->bytes + i * WICK_LIGHT_BYTES;
    return NULL;
}

#endif
