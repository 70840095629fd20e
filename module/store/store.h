// One store: its atlas, its pins, and who may change it.

#ifndef WICK_STORE_STORE_H
#define WICK_STORE_STORE_H

#include "store/atlas.h"
#include "world/world.h"

// Why a chunk is pinned. A lease needs only its content decoded.
typedef enum pin_cause { PIN_BY_HOST, PIN_BY_WORLD, PIN_BY_LEASE, PIN_CAUSES } pin_cause;

typedef struct pin {
    int32_t x, z;
    uint32_t counts[PIN_CAUSES];
    leaf *leaves[PARTS]; // those of the atlas that it keeps decoded, or NULL
} pin;

typedef struct store {
    family *kin;
    wick_handle handle; // 0 for a snapshot, which the host never sees
    world *live;        // or NULL
    mutex turn;         // what entering takes while there is no world

    // The rest are under the family's lock, and only a call that has entered changes the contents.
    list link;
    atlas pages;
    map pins;
    payload *data;
} store;

// Makes an empty store in a new family, or in `kin`, whose lock must then be held or not needed.
wick_status store_create(wick_engine *engine, const wick_store_options *options, store **out,
                         wick_error *error);
store *store_join(family *kin);
// Takes the lock itself. The family ends with its last store. NULL is ignored.
void store_destroy(store *ended);
// Gives a store its handle after `status` WICK_OK, and destroys it after any failure.
wick_status store_publish(store *made, wick_status status, wick_handle *handle, wick_error *error);

wick_status store_find(wick_engine *engine, wick_handle handle, store **out, wick_error *error);
// Gives the caller the right to change the store, and the family's lock.
wick_status store_enter(wick_engine *engine, wick_handle handle, store **out, wick_error *error);
// Returns `status`.
wick_status store_leave(store *entered, wick_status status);

// Enters and leaves. Makes a clone with no handle.
wick_status store_snapshot(wick_engine *engine, wick_handle handle, store **out, wick_error *error);

// Each needs no lock. `margin` allows so many sections outside the world.
bool store_holds(const store *s, int32_t x, int32_t z);
wick_status store_check_chunk(const store *s, int32_t x, int32_t z, wick_error *error);
wick_status store_check_section(const store *s, int32_t section_y, int32_t margin,
                                wick_error *error);
wick_status light_check_place(const store *s, uint32_t kind, int32_t section_y, wick_error *error);
wick_status heightmap_check_kind(uint32_t kind, wick_error *error);

static inline int section_index(const store *s, int32_t section_y) {
    return section_y - s->kin->extent.min_section;
}

static inline int light_index(const store *s, uint32_t kind, int32_t section_y) {
    return (int)kind * (s->kin->extent.section_count + 2) + section_index(s, section_y) + 1;
}

// Names the chunk in the message of a failure, and returns `status`.
wick_status blame_chunk(wick_status status, int32_t x, int32_t z, wick_error *error);

// The rest need the lock, and take chunks within the bounds.

// A decoded leaf, which is the blank one where nothing was written.
wick_status store_read(store *s, int32_t x, int32_t z, part holds, const leaf **out,
                       wick_error *error);
// A decoded leaf on a page, both of which this store has to itself.
wick_status store_own(store *s, int32_t x, int32_t z, part holds, leaf **out, wick_error *error);
// Takes over a leaf, or NULL, in place of another on a page that this store has to itself. If the
// chunk is pinned the leaf must be decoded.
void store_place(store *s, page *own, int32_t x, int32_t z, part holds, leaf *fresh);

static inline pin *store_pin_at(const store *s, int32_t x, int32_t z) {
    return map_get(&s->pins, map_key(x, z));
}

static inline bool store_chunk_loaded(const store *s, int32_t x, int32_t z) {
    const pin *held = store_pin_at(s, x, z);
    return held && held->counts[PIN_BY_WORLD] > 0;
}

// `out` may be NULL.
wick_status store_pin(store *s, int32_t x, int32_t z, pin_cause cause, pin **out,
                      wick_error *error);
void store_unpin(store *s, pin *held, pin_cause cause);
// Moves a pin to the leaves that an atlas has for it, which must be decoded.
void pin_follow(family *kin, pin *held, const atlas *pages);

#endif
