// What a store shares with its clones: leaves, pieces, the budget, and the lock that guards them.
//
// Locks are taken in this order: a world or a store's turn, the depot, a family, and then any of
// the registry, an inbox and the pools.

#ifndef WICK_STORE_FAMILY_H
#define WICK_STORE_FAMILY_H

#include "store/coder.h"
#include "store/pack/names.h"
#include "world/world.h"

// The engine's entry for FEATURE_STORE.
typedef struct depot {
    mutex lock;
    list families; // oldest first
    coder_pool coders;
    stand_ins unknown;
} depot;

static inline depot *depot_of(const wick_engine *engine) {
    return engine->state[FEATURE_STORE];
}

typedef struct family {
    // These do not change.
    wick_engine *engine;
    wick_store_options options; // with bounds and budget settled; `codec` is NULL or the one below
    wick_codec codec;
    dimension extent;
    leaf blank[PARTS]; // what is read where nothing was written

    list link; // among the depot's
    mutex lock;
    uint32_t lock_depth;
    mould form;
    list stores;
    list idle; // least recently used first
    uint64_t store_count, idle_bytes, leaf_bytes, cold_bytes, encodes, decodes;
} family;

// Makes a family with no store, which must get one or be destroyed.
wick_status family_create(wick_engine *engine, const wick_store_options *options, family **out,
                          wick_error *error);
void family_destroy(family *kin);

// Reads a codec of the host's, and points `*codec` at the copy. NULL stays NULL.
wick_status codec_read(wick_codec *copy, const wick_codec **codec, wick_error *error);

void family_lock(family *kin);
// Gets within the budget as far as memory allows, unlocks, and returns `status`.
wick_status family_leave(family *kin, wick_status status);

// Encodes a decoded leaf that cannot change meanwhile. It needs no lock.
wick_status leaf_encode(family *kin, const leaf *from, uint32_t level,
                        const wick_chunk_light *computed, frame **out, wick_error *error);

// The rest need the lock.

// Each makes a leaf with one owner, or returns NULL. `from` is decoded; `cold` is taken over.
leaf *leaf_copy(family *kin, const leaf *from);
leaf *leaf_of_frame(family *kin, part holds, frame *cold);
// NULL is ignored.
void leaf_drop(family *kin, leaf *held);

// Decodes the leaf if it is cold, and counts it as used. It stays so until the lock is left.
wick_status leaf_use(family *kin, leaf *used, wick_error *error);
// Decodes light that was encoded against `computed`, and forgets those bytes.
wick_status leaf_use_computed(family *kin, leaf *used, const wick_chunk_light *computed,
                              wick_error *error);

// The leaf must be decoded. Both ignore NULL.
void leaf_pin(family *kin, leaf *pinned);
void leaf_unpin(family *kin, leaf *pinned);

// Follows each change. `resized` is false if it has left the leaf's memory as it was.
void leaf_changed(family *kin, leaf *changed, bool resized);
// Takes over a frame of what the leaf holds now, in place of its own.
void leaf_keep_frame(family *kin, leaf *encoded, frame *cold);
// Gives the leaf a frame unless it has one.
wick_status leaf_ensure_frame(family *kin, leaf *encoded, wick_error *error);

wick_status family_compact(family *kin, wick_error *error);

#endif
