// One store: its page table, its pins, and the right to change it, which a call takes by entering.

#ifndef WICK_STORE_STORE_H
#define WICK_STORE_STORE_H

#include "store/page_table.h"
#include "world/world.h"

// Why a chunk is pinned. A lease needs only its content decoded.
typedef enum pin_cause { PIN_BY_HOST, PIN_BY_WORLD, PIN_BY_LEASE, PIN_CAUSES } pin_cause;

typedef struct pin {
    int32_t x, z;
    uint32_t counts[PIN_CAUSES];
    chunk_part *parts[PARTS]; // those of the page table that it keeps decoded, or NULL
} pin;

typedef struct store {
    clone_group *group;
    wick_handle handle; // 0 for a snapshot, which the host never sees
    world *live;        // or NULL
    mutex write_lock;   // held by a call that has entered, if there is no world

    // The rest are under the group's lock. Only a call that has entered changes the contents.
    list link;
    page_table pages;
    map pins;
    payload *data;
} store;

// Makes an empty store in a new group, or in `group`, which must be locked or not yet shared.
wick_status store_create(wick_engine *engine, const wick_store_options *options, store **out,
                         wick_error *error);
store *store_join(clone_group *group);
// Takes the lock itself. The clone group ends with its last store. NULL is ignored.
void store_destroy(store *ended);
// Gives a store its handle after `status` WICK_OK, and destroys it after any failure.
wick_status store_publish(store *made, wick_status status, wick_handle *handle, wick_error *error);

wick_status store_find(wick_engine *engine, wick_handle handle, store **out, wick_error *error);
// Gives the caller the right to change the store, and the clone group's lock.
wick_status store_enter(wick_engine *engine, wick_handle handle, store **out, wick_error *error);
// The same for a change to the light of a chunk. That of a loaded one is its world's to write.
wick_status store_enter_unloaded(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                 store **out, wick_error *error);
// Returns `status`.
wick_status store_leave(store *entered, wick_status status);

// Makes a clone with no handle. It enters the store itself.
wick_status store_snapshot(wick_engine *engine, wick_handle handle, store **out, wick_error *error);

// Each needs no lock. `margin` allows so many sections outside the world.
bool store_holds(const store *s, int32_t x, int32_t z);
wick_status store_check_chunk(const store *s, int32_t x, int32_t z, wick_error *error);
wick_status store_check_section(const store *s, int32_t section_y, int32_t margin,
                                wick_error *error);
wick_status light_check_place(const store *s, uint32_t kind, int32_t section_y, wick_error *error);
wick_status heightmap_check_kind(uint32_t kind, wick_error *error);

static inline int section_index(const store *s, int32_t section_y) {
    return section_y - s->group->extent.min_section;
}

static inline int light_index(const store *s, uint32_t kind, int32_t section_y) {
    return (int)kind * (s->group->extent.section_count + 2) + section_index(s, section_y) + 1;
}

// Names the chunk in the message of a failure, and returns `status`.
wick_status blame_chunk(wick_status status, int32_t x, int32_t z, wick_error *error);

// The rest need the lock, and take chunks within the bounds.

// A decoded part, which is the blank one where nothing was written.
wick_status store_read(store *s, int32_t x, int32_t z, part_kind which, const chunk_part **out,
                       wick_error *error);
// A decoded part that may be changed: it and its page are first copied if they are shared.
wick_status store_unshare(store *s, int32_t x, int32_t z, part_kind which, chunk_part **out,
                          wick_error *error);
// Takes over a part, or NULL, in place of another on a page that this store has to itself. If the
// chunk is pinned the part must be decoded.
void store_place(store *s, page *own, int32_t x, int32_t z, part_kind which, chunk_part *fresh);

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
// Moves a pin to the parts that a page table has for it, which must be decoded.
void pin_follow(clone_group *group, pin *held, const page_table *pages);

// The swap state (state.c).
wick_status stores_save(wick_engine *engine, writer *out, wick_error *error);
wick_status stores_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
