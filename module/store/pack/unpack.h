// What the two halves of unpacking share.

#ifndef WICK_STORE_PACK_UNPACK_H
#define WICK_STORE_PACK_UNPACK_H

#include "store/pack/record.h"
#include "store/store.h"

typedef struct unpacker {
    directory pack;
    wick_unpack_options options; // with the area settled; `codec` is NULL unless the pack has one
    wick_codec codec;
    store *made;
} unpacker;

// Whether a chunk is in the area, or within `margin` of it.
static inline bool unpack_wants(const unpacker *job, const entry *at, int32_t margin) {
    const wick_unpack_options *area = &job->options;
    return at->x + margin >= area->min_chunk_x && at->x - margin <= area->max_chunk_x &&
           at->z + margin >= area->min_chunk_z && at->z - margin <= area->max_chunk_z;
}

// Gives a store one part of a chunk, cold and with the pack's numbers. It needs the lock.
wick_status unpack_part(const unpacker *job, store *into, const entry *at, part_kind which,
                        chunk_part **out, wick_error *error);

// Gives the new store the light of a pack that holds only what cannot be computed.
wick_status unpack_computed_light(const unpacker *job, wick_error *error);

#endif
