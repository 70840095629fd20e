// The state of live light: for each chunk, each world and the engine.
//
// Light obeys one equation in each cell: the rule of wick/light.h, given the six cells beside it.
// That has one solution, so light is exact wherever the equation holds for 16 cells around. It may
// be broken in three kinds of place only, and all of live light is about keeping it so:
//
// - where a chunk's `work` records it, until that work is done;
// - near a change that the module has read before its notice came, until that does: see `reading`;
// - at borders, by light from chunks that are missing: see `departed`, and kernel/stand_ins.c.

#ifndef WICK_LIGHT_LIVE_LIVE_H
#define WICK_LIGHT_LIVE_LIVE_H

#include "light/kernel/kernels.h"
#include "light/live/free_lists.h"
#include "light/live/section_light.h"
#include "light/live/shared_masks.h"
#include "world/world.h"

// A digest identifies a section's light, cached or not: a uniform level, a hash, or one of these.
enum {
    DIGEST_TRUSTED = 16, // whatever the host loaded
    DIGEST_UNKNOWN = 17, // the host's copy cannot be relied on
};

static inline bool digest_is_level(uint64_t digest) {
    return digest < 16;
}

// A set of the 3x3 chunks has a bit for each, numbered as in a chunk's `neighbours`. The four that
// share a side with the centre have the odd numbers.
enum { WHOLE_NEIGHBOURHOOD = (1U << NEIGHBOURHOOD) - 1 };

// A chunk's own bit in the sets of its neighbour `index`.
static inline unsigned bit_seen_from(int index) {
    return 1U << (NEIGHBOURHOOD - 1 - index);
}

// In `departed`: the chunk has light that the module did not compute from the loaded chunks, as
// after a trusted load.
enum { LIT_ELSEWHERE = 1U << CENTRE };

// A slot is one kind of light in one section. In all of light, a `section` counts up from 0 for the
// one below the world, and a `section_y` is the host's coordinate.
static inline int slot_of(int section, uint32_t kind) {
    return section * 2 + (int)kind;
}

// What a chunk's light is worth. Only chunk_state.c changes it; docs/live-worlds.md has the
// diagram. The numbers of this and the next two types are part of a swap's state.
typedef enum light_state {
    STATE_UNLOADED,
    STATE_ARRIVED,  // loaded, with no light yet; to its neighbours it is still missing
    STATE_WITHHELD, // partial, and not shown to a host that wants only complete light
    STATE_PARTIAL,
    STATE_COMPLETE,
} light_state;

// What a chunk is queued for. Several may be pending.
enum {
    WORK_RELIGHT = 1 << 0, // full propagation, from darkness
    WORK_BLOCKS = 1 << 1,  // apply the notices in `changed`
    WORK_DYNAMIC = 1 << 2, // apply the changes to its dynamic lights
    WORK_REPAIR = 1 << 3,  // incremental propagation anywhere in the sections `unchecked`
    WORK_BORDERS = 1 << 4, // the same, where only its borders with other chunks can be wrong
    WORK_PUBLISH = 1 << 5, // borrow its trusted light for readers
    WORK_CHANGES = WORK_BLOCKS | WORK_DYNAMIC,
    WORK_CHECKS = WORK_REPAIR | WORK_BORDERS,
};

// A notice may come ticks after its change, so blocks that are read afresh may hold changes that
// the module has not heard of. This says what such a change could have done to the light so far.
typedef enum block_reading {
    READ_NEVER,
    READ_ONCE,     // nothing: all light nearby comes from one reading, and the changes since
    READ_IN_PARTS, // left the light wrong at the changed cell, in the entry's `unverified` sections
    READ_AHEAD,    // gone into some chunks' light and not into others'
} block_reading;

// A chunk's part in the job that has claimed it, or that is being planned.
typedef enum job_role {
    ROLE_NONE,
    ROLE_MEMBER, // it is lit from darkness
    ROLE_RING,   // likewise, but only for the members' sake, as its own light is of no use
    ROLE_RISING, // it keeps its light, and takes more from the members
    ROLE_BORDER, // its light is complete, and is only read
} job_role;

// What is cached for one chunk.
typedef struct cache_entry {
    list lru_link; // not linked while it is evicted, or claimed by a job
    uint64_t last_used_tick;
    uint32_t bytes;
    bool evicted;              // it holds only light that would be lost, outside the budget
    bool has_compressed;       // some of its light may be compressed
    bool holds_all;            // every slot that is not uniform has its planes, uncompressed
    bool has_all_masks;        // no section's are NULL
    bool borrowed;             // it has been counted among the borrowed chunks
    uint8_t updates;           // that have used it, up to 2
    const block_masks **masks; // by section: a snapshot of the host's blocks, or NULL
    section_light **light;     // by slot; NULL where the light is uniform, or left to the host
    uint64_t *host_digests;    // by slot: what the host still has, while an event waits
    section_set unverified;    // see READ_IN_PARTS
    chunk *owner;
    posted_event *packed; // see packed_arrays.h; or NULL

    // In a published world.
    uint64_t version;   // 0 until readers can see it
    uint64_t *versions; // by slot
    list version_link;
} cache_entry;

// Lives in a chunk's record, and is never evicted. For an unloaded chunk only `stale` and
// `dynamic_lights` mean anything.
typedef struct live_chunk {
    uint8_t state;   // light_state
    uint8_t work;    // WORK_*
    uint8_t reading; // block_reading
    uint8_t role;    // job_role
    // A bit for each neighbour that has been unloaded, and LIT_ELSEWHERE. With any, it may hold
    // light that no loaded chunk explains.
    uint16_t departed;
    uint16_t job_column;     // its index in the job's columns
    struct relight_job *job; // that has claimed it; nothing else changes its masks or light
    cache_entry *cache;
    dynamic_source *sources; // its dynamic lights as its light has them, in order
    uint32_t source_count;

    uint8_t delays;           // how often its next piece of work has had to wait for other work
    bool sky_only;            // its WORK_RELIGHT can leave its block light as it is
    bool isolated;            // an area that held it has failed, so it is relit alone
    bool unlendable;          // the host has failed to lend its light
    bool may_have_viewers;    // get_packet has given it, or the host came with its light
    list by_priority, by_age; // in the work queue
    // The world's change_number at the oldest cause of WORK_CHANGES, of other work, and of its job.
    uint64_t changed_since, work_since, job_since;
    uint64_t failed_tick; // the world's `tick` when work on it last failed
    struct dynamic_light *dynamic_lights;
    change changed;        // see WORK_BLOCKS
    section_set unchecked; // see WORK_CHECKS

    // Events that wait to be polled.
    bool stale, lit_event;
    section_set unpolled[2];       // by kind
    section_set packet_changes[2]; // by kind: for WICK_PACKET_CHANGES
    uint64_t digests[];            // by slot
} live_chunk;

typedef struct live_counters {
    uint64_t computed, updates, hits, misses, evictions, borrowed, emitted;
} live_counters;

enum { LISTED_EVENT_ARRAYS = 32 };

// A world's entry for FEATURE_LIGHT.
typedef struct live_world {
    uint64_t queued, parked; // chunks with work, and those of them that wait for a job
    uint64_t in_flight;      // members of jobs
    bool cache_changed;      // since the engine last heard of its size and use
    bool cold;               // many worlds had work between its last two ticks
    int section_count;       // with one below the world and one above
    uint32_t kinds;          // 1 without a sky, else 2
    chunk *recent;           // the chunk of the last query, or NULL

    list by_priority[WICK_MAX_PRIORITY + 1], by_age;
    uint64_t picks; // from the queue, so far
    uint64_t tick;  // the engine's tick_count at its latest
    chunk *starved; // has been delayed so often that it goes before all else, or NULL
    list jobs;
    uint64_t chunk_nanoseconds; // estimate of the tick's time for a chunk of an area

    world *owner;
    list lru; // least recently used first
    uint64_t cache_bytes, retained_bytes;
    uint64_t counted_bytes; // its part of the engine's cache_bytes
    uint32_t cached_chunks;
    uint64_t listed_tick; // when it last moved to the end of the engine's list
    list engine_link;

    struct publication *published; // or NULL
    uint32_t dynamic_light_count;
    struct event_array *event_arrays;
    struct packet_buffer *packet; // or NULL
    live_counters counters;
    struct event_array *arrays_by_digest[LISTED_EVENT_ARRAYS]; // some of `event_arrays`
} live_world;

// The engine's entry for FEATURE_LIGHT.
typedef struct live_engine {
    light_planes other_levels[14];
    const light_planes *uniform[16]; // by level
    const light_planes_kernels *planes;
    _Atomic uint64_t cache_bytes;
    _Atomic uint64_t tick_count; // counts ticks of all worlds
    _Atomic uint32_t world_count;
    mutex lock;
    list worlds; // under the lock: those with a cache, least recently used first
    free_lists memory;
    shared_masks masks;
} live_engine;

static inline live_engine *live_engine_of(const wick_engine *engine) {
    return engine->state[FEATURE_LIGHT];
}

static inline live_world *live_world_of(const world *w) {
    return w->state[FEATURE_LIGHT];
}

static inline live_chunk *live_of(const chunk *at) {
    return (live_chunk *)at->light;
}

static inline chunk *chunk_of(const live_chunk *live) {
    return CONTAINER_OF(live, chunk, light);
}

static inline int slot_count(const world *w) {
    return 2 * live_world_of(w)->section_count;
}

// Takes any record or NULL.
static inline bool has_light(const chunk *at) {
    return at && live_of(at)->state >= STATE_WITHHELD;
}

// A slot's planes if they can be read as they are, or NULL.
static inline const light_planes *planes_at_hand(const world *w, const live_chunk *live, int slot) {
    if (digest_is_level(live->digests[slot]))
        return live_engine_of(w->engine)->uniform[live->digests[slot]];
    const cache_entry *cache = live->cache;
    return cache && cache->light[slot] && !cache->has_compressed ? planes_of(cache->light[slot])
                                                                 : NULL;
}

static inline wick_status live_find(wick_engine *engine, wick_handle handle, world **out,
                                    wick_error *error) {
    TRY(world_find(engine, handle, out, error));
    if (!live_world_of(*out))
        return fail(error, WICK_INVALID, "the world was made with WICK_WORLD_UNLIT");
    return WICK_OK;
}

// As world_enter, for a world that keeps light.
static inline wick_status live_enter(wick_engine *engine, wick_handle handle, world **out,
                                     wick_error *error) {
    TRY(live_find(engine, handle, out, error));
    return world_enter_found(*out, error);
}

#endif
