// A clone group: a store and its clones. They share chunk parts, interned sections, an LRU cache of
// decoded parts, and the lock that guards all of these.
//
// Locks are taken in this order: a world or a store's `write_lock`, the store_shared, a clone
// group, and then any of the registry, an inbox and the pools.

#ifndef WICK_STORE_CLONE_GROUP_H
#define WICK_STORE_CLONE_GROUP_H

#include "store/coder.h"
#include "store/pack/names.h"
#include "world/world.h"

// The engine's state for FEATURE_STORE.
typedef struct store_shared {
    mutex lock;
    list groups; // oldest first
    uint64_t last_serial;
    coder_pool coders;
    stand_ins unknown;
} store_shared;

static inline store_shared *store_shared_of(const wick_engine *engine) {
    return engine->state[FEATURE_STORE];
}

typedef struct clone_group {
    // These do not change.
    wick_engine *engine;
    uint64_t serial;            // a number that no other group of the engine has had
    wick_store_options options; // with bounds and budget settled; `codec` is NULL or the one below
    wick_codec codec;
    dimension extent;
    chunk_part blank[PARTS]; // what is read where nothing was written

    list link; // in the store_shared's `groups`
    mutex lock;
    uint32_t lock_depth;
    part_schema schema;
    list stores;
    list idle; // least recently used first
    uint64_t store_count, idle_bytes, part_bytes, cold_bytes, encodes, decodes;
} clone_group;

// Makes a clone group with no store, which must get one or be destroyed.
wick_status group_create(wick_engine *engine, const wick_store_options *options, clone_group **out,
                         wick_error *error);
void group_destroy(clone_group *group);

// Reads a codec of the host's, and points `*codec` at the copy. NULL stays NULL.
wick_status codec_read(wick_codec *copy, const wick_codec **codec, wick_error *error);

void group_lock(clone_group *group);
// Evicts down to the budget as far as memory allows, unlocks, and returns `status`.
wick_status group_unlock(clone_group *group, wick_status status);

// Encodes a decoded part that cannot change meanwhile. It needs no lock.
wick_status part_encode(clone_group *group, const chunk_part *from, uint32_t level,
                        const wick_chunk_light *computed, cold_frame **out, wick_error *error);

// The rest need the lock.

// Each makes a part with one owner, or returns NULL. `from` is decoded; `cold` is taken over.
chunk_part *part_copy(clone_group *group, const chunk_part *from);
chunk_part *part_of_frame(clone_group *group, part_kind which, cold_frame *cold);
// NULL is ignored.
void part_release(clone_group *group, chunk_part *held);

// Decodes the part if it is cold, and marks it recently used. It stays decoded until the unlock.
wick_status part_decode(clone_group *group, chunk_part *used, wick_error *error);
// Decodes light that was encoded against `computed`, and forgets those bytes.
wick_status part_decode_computed(clone_group *group, chunk_part *used,
                                 const wick_chunk_light *computed, wick_error *error);

// The part must be decoded. Both ignore NULL.
void part_pin(clone_group *group, chunk_part *pinned);
void part_unpin(clone_group *group, chunk_part *pinned);

// Call after each change. `resized` is false if the part's size in memory is unchanged.
void part_changed(clone_group *group, chunk_part *changed, bool resized);
// The same after one interned section of light or biomes has replaced another. Either may be NULL.
void part_exchanged(clone_group *group, chunk_part *changed, const interned_section *before,
                    const interned_section *after);
// Takes over a frame of what the part holds now, in place of its own.
void part_set_frame(clone_group *group, chunk_part *encoded, cold_frame *cold);

wick_status group_compact(clone_group *group, wick_error *error);

#endif
