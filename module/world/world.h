// A live world, where the features meet. Unless a function says otherwise, its caller must have
// entered the world.

#ifndef WICK_WORLD_WORLD_H
#define WICK_WORLD_WORLD_H

#include "base/budget.h"
#include "base/engine.h"
#include "base/events.h"
#include "world/chunk_set.h"
#include "world/deadline.h"
#include "world/notices.h"
#include "world/prefetch.h"
#include "world/published.h"
#include "world/run_queue.h"
#include "world/supplier.h"

// The numbers are part of a swap's state.
typedef enum presence { UNLOADED, LOADED, EXCLUDED } presence;

// The 3x3 chunks around one are numbered by row.
enum { NEIGHBOURHOOD = 9, CENTRE = 4 };

// What the world knows of a chunk. The record lasts while the chunk is loaded, has pending events,
// or is pinned.
typedef struct chunk {
    int32_t x, z;
    presence presence;
    uint32_t priority;
    uint32_t pins;
    struct chunk *neighbours[NEIGHBOURHOOD]; // the records that exist, its own at CENTRE
    list link;                               // among the world's, oldest first
    event_node pending_events;
    event_ref heightmaps;      // the first of those that edits last posted
    _Alignas(16) char light[]; // the light feature's state, zeroed at first
} chunk;

typedef struct workload {
    uint64_t pending, running, waiting; // as in wick_tick_report
} workload;

typedef struct world world;

// What a feature does in each world. All the functions are optional.
typedef struct world_hooks {
    // Makes and frees its entry of `world->state`. A feature that leaves the entry NULL is not
    // called for that world. It may set the entry later, on first use, with the world entered.
    wick_status (*attach)(world *w, wick_error *error);
    void (*detach)(world *w);

    // Adds its work to `total`, in constant time. It is ticked only while it has pending work.
    void (*count_work)(world *w, workload *total);
    // Works while budget_allows, and adds what it has done to `allowed->spent`.
    wick_status (*tick)(world *w, budget *allowed, wick_error *error);

    // A chunk's presence has just changed from `before`. `flags` are WICK_LOAD_*.
    void (*presence_changed)(world *w, chunk *at, presence before, uint32_t flags);
    void (*registry_changed)(world *w);

    // Only in the light feature.
    const struct light_hooks *light;
    // Only in the feature that can hold a world's chunks in place of the host.
    const struct store_hooks *store;
} world_hooks;

typedef struct store_hooks {
    // Makes a new world the store's, and fills in the options and supplier that follow from that.
    wick_status (*adopt)(world *w, wick_world_options *options, wick_supplier *supplier,
                         wick_error *error);
    // Before a chunk is loaded: keeps it at hand, and sets its WICK_LOAD_* flags.
    wick_status (*loading)(world *w, const chunk *at, uint32_t *flags, wick_error *error);
    // Undoes that. A failure changes nothing.
    wick_status (*unloading)(world *w, const chunk *at, bool storable, wick_error *error);
    event_emitter *emit; // replaces that of light_hooks, and calls it
    // As in light_hooks.
    void (*prefetch_change)(const world *w, const chunk *at, int section);
    void (*prefetch_events)(const world *w, const chunk *at);
    // Whether clones may share a section's blocks. If so, it gives them an id that no other blocks
    // have ever had in this engine.
    bool (*identify)(const chunk_lease *lease, int32_t section_y, uint64_t id[2]);
    // For all that it holds, in a world or not.
    void (*registry_changed)(wick_engine *engine);
    const struct chunk_access *chunks; // see stored_chunk.h
} store_hooks;

typedef struct light_hooks {
    size_t (*chunk_state_bytes)(const dimension *extent);
    // Takes a change to a chunk, loaded or not. It may be repeated after a failure.
    wick_status (*changed)(world *w, chunk *at, const change *what, wick_error *error);
    // Queues WICK_EVENT_LIGHT_STALE for a chunk that is not loaded.
    void (*mark_stale)(world *w, chunk *at);
    void (*priority_changed)(world *w, chunk *at);
    bool (*storable)(const world *w, const chunk *at);
    // The number of the oldest change that is still to reach the chunk's light, or UINT64_MAX.
    uint64_t (*oldest_unlit)(const chunk *at);
    event_emitter *emit; // for a chunk's pending events; its context is the world
    // Start fetching what it will read, in the 3x3 chunks around a loaded one, to light a change in
    // a section or to emit their events. In a cold world, waiting for each step is most of the
    // time.
    void (*prefetch_change)(const world *w, const chunk *at, int section);
    void (*prefetch_events)(const world *w, const chunk *at);
    // Runs at the start of each poll, when the data of the last one's events may go.
    void (*on_poll)(world *w);
    // Runs at the end of each call that entered the world.
    void (*on_leave)(world *w);
    // Returns once no background task will call the world's supplier or the registry.
    void (*finish_reads)(world *w);
    // Takes the memory that a swap will need for the light of a chunk; false if it is refused.
    bool (*rehearse)(world *w, chunk *at);
    const published_hooks *published;
} light_hooks;

struct world {
    // A tick or a poll of a dormant world touches only these, which share a cache line.
    atomic_bool entered;  // by a call of the host's
    atomic_bool borrowed; // by another world's call, which holds `lock` meanwhile
    atomic_bool dormant;  // it is known to have no work and no events, and to have lent no data
    deadline_claim claim;
    uint64_t tick_number, ticks, last_tick_time;

    // These do not change, and any thread may read them.
    wick_engine *engine;
    wick_handle handle;
    dimension extent;
    uint32_t flags; // WICK_WORLD_*
    int32_t min_x, min_z, max_x, max_z;
    uint32_t area_chunks;
    const light_hooks *light; // NULL in an unlit world
    size_t chunk_bytes;

    mutex lock;
    run_entry run;
    list link; // among the engine's worlds, under their lock
    inbox notices;

    wick_supplier supplier;
    atomic_bool any_thread;   // tick_worlds may call the supplier from a worker
    atomic_bool lends_light;  // the supplier has view_light
    const store_hooks *store; // NULL if the supplier is the host's
    map chunks;
    list all_chunks;
    _Atomic uint32_t loaded_count; // any thread may read it
    chunk_set excluded;
    chunk_set stale;         // chunks without a record whose WICK_EVENT_LIGHT_STALE is pending
    event_node stale_events; // their marker
    event_queue events;
    uint64_t change_number; // of the latest change or load that the world has applied
    uint64_t longest_tick_time, total_tick_time;
    void *state[FEATURE_COUNT];
};

// The state of FEATURE_WORLD.
typedef struct world_list {
    mutex lock;
    list all;               // oldest first
    _Atomic uint32_t count; // any thread may read it
    uint32_t peak_count;    // since idle memory was last given back
    run_queue run;
    deadline_table deadlines;
} world_list;

static inline world_list *engine_worlds(const wick_engine *engine) {
    return engine->state[FEATURE_WORLD];
}

// Work on more worlds than this leaves nothing of another in the processor's caches.
enum { MANY_WORLDS = 64 };

// Any thread.
static inline bool world_is_one_of_many(const world *w) {
    return atomic_load_explicit(&engine_worlds(w->engine)->count, memory_order_relaxed) >
           MANY_WORLDS;
}

// A feature's hooks if it is at work in this world, or NULL.
static inline const world_hooks *world_hooks_of(const world *w, int id) {
    return w->state[id] ? w->engine->features[id]->hooks : NULL;
}

// Checks a rectangle of chunks, both corners included. Any thread.
wick_status chunk_bounds_check(int32_t min_x, int32_t min_z, int32_t max_x, int32_t max_z,
                               wick_error *error);

// Makes a world that has no handle yet, and adds it to the engine's list.
wick_status world_create(wick_engine *engine, const wick_world_options *options, world **out,
                         wick_error *error);
// The caller must not have entered it, and nobody else may.
void world_destroy(world *w);
// For the end of an engine, and for a changed registry. No world may be entered.
void worlds_destroy_all(wick_engine *engine);
void worlds_finish_reads(wick_engine *engine);
void worlds_registry_changed(wick_engine *engine);

// Finds a world without entering it. Any thread.
wick_status world_find(wick_engine *engine, wick_handle handle, world **out, wick_error *error);
// Gives the caller the world to itself until world_leave, or WICK_BUSY.
wick_status world_enter(wick_engine *engine, wick_handle handle, world **out, wick_error *error);
// Returns `status`, so that a call can end in one statement.
wick_status world_leave(world *w, wick_status status);

// Lets a call on another world evict from this one, unless it is entered. A call of the host's then
// waits for world_give_back, and does not get WICK_BUSY. Any thread.
bool world_try_borrow(world *w);
void world_give_back(world *w);
// For whoever has just set `entered`.
static inline void world_await_borrower(world *w) {
    if (!w->borrowed)
        return;
    mutex_lock(&w->lock);
    mutex_unlock(&w->lock);
}

// world_enter, for a world that has been found.
static inline wick_status world_enter_found(world *w, wick_error *error) {
    if (atomic_exchange(&w->entered, true))
        return fail(error, WICK_BUSY, "another call is using this world");
    world_await_borrower(w);
    return WICK_OK;
}

// world_leave, for a call that has made no work or events, and changed nothing in the cache.
static inline void world_leave_unchanged(world *w) {
    atomic_store_explicit(&w->entered, false, memory_order_release);
}

// Tells the ticks of work that was added without entering the world, once count_work can see it.
// Any thread.
void world_wake(world *w);

void world_set_supplier(world *w, const wick_supplier *supplier);

// These three need no entering.
static inline bool world_in_bounds(const world *w, int32_t x, int32_t z) {
    return x >= w->min_x && x <= w->max_x && z >= w->min_z && z <= w->max_z;
}
wick_status world_check_chunk(const world *w, int32_t x, int32_t z, wick_error *error);
wick_status world_check_section(const world *w, int32_t section_y, wick_error *error);

// A section's index in a section_set.
static inline int world_section_index(const world *w, int32_t section_y) {
    return section_y - w->extent.min_section + 1;
}

// A chunk's record, or NULL.
static inline chunk *world_chunk(const world *w, int32_t x, int32_t z) {
    return map_get(&w->chunks, map_key(x, z));
}

static inline bool chunk_loaded(const chunk *at) {
    return at && at->presence == LOADED;
}

// Whether a chunk is known never to exist.
static inline bool world_excludes(const world *w, int32_t x, int32_t z) {
    return !world_in_bounds(w, x, z) ||
           (w->excluded.tiles > 0 && chunk_set_has(&w->excluded, x, z));
}

// Whether neighbour `index` of a chunk is known never to exist.
static inline bool chunk_side_excluded(const world *w, const chunk *at, int index) {
    return at->neighbours[index] ? at->neighbours[index]->presence == EXCLUDED
                                 : world_excludes(w, at->x + index % 3 - 1, at->z + index / 3 - 1);
}

// Finds or makes a record, within the bounds, and pins it. NULL when memory is refused.
chunk *world_pin_chunk(world *w, int32_t x, int32_t z);
// Removes a pin, and frees the record if nothing else needs it.
void world_unpin_chunk(world *w, chunk *at);

wick_status world_load(world *w, int32_t x, int32_t z, uint32_t flags, uint32_t priority,
                       wick_error *error);
wick_status world_unload(world *w, int32_t x, int32_t z, bool *storable, wick_error *error);
wick_status world_exclude(world *w, int32_t x, int32_t z, wick_error *error);
wick_status world_include(world *w, int32_t x, int32_t z, wick_error *error);
// The step of those four that cannot fail. The record must be pinned, and notices near it drained.
void world_set_presence(world *w, chunk *at, presence now, uint32_t flags);

// Acquires a loaded chunk from the supplier. If that does not have it, the host has failed.
wick_status world_lease_chunk(world *w, int32_t x, int32_t z, uint32_t access, chunk_lease *out,
                              wick_error *error);

// Reports a change from any thread, with no entering. It is numbered when it is drained.
wick_status world_notice(world *w, int32_t x, int32_t z, const change *what, wick_error *error);
// Passes all notices to the light feature. Afterwards none has a number above `w->change_number`.
wick_status world_drain_notices(world *w, wick_error *error);
// The same for up to `most` of the oldest, and for at least those of the 3x3 chunks around one.
// Unlike draining all, these take a time that does not grow with the host's load.
wick_status world_drain_some_notices(world *w, size_t most, wick_error *error);
wick_status world_drain_notices_near(world *w, int32_t x, int32_t z, wick_error *error);
// Does so for a change that a feature has just made to a loaded chunk. After a failure, repeat it.
wick_status world_apply_change(world *w, chunk *at, const change *what, wick_error *error);
// Whether the changes to a chunk up to that number have reached the light of every loaded chunk.
// Their light events are then in the queue.
bool world_is_lit(const world *w, int32_t x, int32_t z, uint64_t change_number);

workload world_workload(world *w);
// A tick of the host's is counted once, and then has one turn or several.
void world_begin_tick(world *w);
wick_status world_turn(world *w, budget *allowed, workload *left, wick_error *error);
void world_add_tick_time(world *w, uint64_t nanoseconds);

// These two leave the world.
wick_status world_tick(world *w, const wick_tick *tick, wick_tick_report *report,
                       wick_error *error);
wick_status world_poll(world *w, wick_event *events, uint32_t capacity, uint32_t stride,
                       uint32_t *count, wick_error *error);

// The worlds' part of a swap's state.
wick_status worlds_save(wick_engine *engine, writer *out, wick_error *error);
wick_status worlds_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);
// Reads a chunk's x and z from a swap's state, and pins its record.
wick_status world_restore_chunk(world *w, reader *in, chunk **out, wick_error *error);

#endif
