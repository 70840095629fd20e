// The state of live light: for each chunk, each world and the engine.
//
// A chunk's cached masks are a snapshot of the host's blocks. The snapshot moves on only when a
// reported change is applied, and at that moment the light around is either updated incrementally
// or marked dirty. So the light of every clean, complete chunk is exactly that of the snapshot.

#ifndef WICK_LIGHT_LIVE_LIVE_H
#define WICK_LIGHT_LIVE_LIVE_H

#include "light/kernel/kernels.h"
#include "world/world.h"

// A digest identifies a section's light, cached or not: a uniform level, a hash, or one of these.
enum {
    DIGEST_TRUSTED = 16, // whatever the host loaded
    DIGEST_UNKNOWN = 17, // the host's copy cannot be relied on
};

static inline bool digest_is_level(uint64_t digest) {
    return digest < 16;
}

// What is cached for one chunk. Its arrays cover each section, and one more below and above.
typedef struct cache_entry {
    list lru_link; // not linked while light waits to be polled, which must not be evicted
    chunk *owner;
    uint64_t last_used; // the engine's tick_count at its last use
    bool has_masks, has_light;
    // All neighbours have been relit since the masks were built. Otherwise the masks may include a
    // change that the host had not reported yet, and that the neighbours' light lacks.
    bool verified;
    uint32_t dynamic_count;
    dynamic_source *dynamic;   // the snapshot of the chunk's dynamic lights
    const block_masks **masks; // if has_masks
    uint64_t *host_digests;    // by section, then kind: what the host has, where unpolled
    light_planes **light[2];   // if has_light
} cache_entry;

// A chunk's light state, which lives in its record and is never evicted. For an unloaded chunk only
// `stale` and `dynamic_lights` mean anything.
typedef struct chunk_light {
    list by_priority, by_age; // in the work queue
    cache_entry *cache;
    struct relight_job *job; // that is computing it
    uint32_t job_slot;
    struct dynamic_light *dynamic_lights;

    change changed;  // reported, and not applied yet
    bool has_change; // that, or dynamic_changed
    bool dynamic_changed;
    bool dirty;                   // it needs full propagation
    bool block_dirty;             // of its block light too, not only its sky light
    bool lit, complete;           // it has light; that was computed with all its neighbours
    bool blocks_read;             // its blocks have been read since it was loaded
    bool isolated;                // an area that held it has failed, so it is relit alone
    bool planned;                 // it is in the area that is being formed
    uint16_t unloaded_neighbours; // a bit for each that was unloaded while it was loaded
    // The world's change_number at the oldest cause of `changed`, `dirty` and `job`.
    uint64_t changed_since, dirty_since, job_since;

    uint64_t failed_at; // the engine's tick_count when work on it last failed

    bool stale, lit_pending;       // WICK_EVENT_LIGHT_STALE and _CHUNK_LIT are pending
    section_set unpolled[2];       // by kind: sections with a WICK_EVENT_LIGHT pending
    section_set packet_changes[2]; // by kind: changed since the last WICK_PACKET_CHANGES
    uint64_t digests[];            // by section, then kind
} chunk_light;

typedef struct live_counters {
    uint64_t computed, updates, hits, misses, evictions, borrowed, emitted;
} live_counters;

// A world's entry for FEATURE_LIGHT.
typedef struct live_world {
    int section_count; // with one below the world and one above
    uint32_t kinds;    // 1 without a sky, else 2

    list by_priority[WICK_MAX_PRIORITY + 1], by_age;
    uint64_t queued, picks;
    list jobs;
    uint64_t in_flight;         // chunks
    uint64_t chunk_nanoseconds; // estimate of the tick's time for a chunk of an area

    list lru;                // least recently used first
    _Atomic uint64_t oldest; // when the first of those was used, for other worlds to see
    uint64_t cache_bytes;
    uint32_t cached_chunks;

    uint32_t dynamic_light_count;
    struct packet_buffer *packet; // or NULL
    live_counters counters;
} live_world;

// The engine's entry for FEATURE_LIGHT.
typedef struct live_engine {
    uniform_planes shared;
    const light_planes_kernels *planes;
    _Atomic uint64_t cache_bytes;
    _Atomic uint64_t tick_count; // counts ticks of all worlds
} live_engine;

static inline live_engine *live_of_engine(const wick_engine *engine) {
    return engine->state[FEATURE_LIGHT];
}

static inline live_world *live_of(const world *w) {
    return w->state[FEATURE_LIGHT];
}

static inline chunk_light *light_of(const chunk *at) {
    return (chunk_light *)at->light;
}

static inline chunk *chunk_of(const chunk_light *state) {
    return CONTAINER_OF(state, chunk, light);
}

static inline uint64_t *digest_of(const chunk *at, int section, uint32_t kind) {
    return &light_of(at)->digests[section * 2 + kind];
}

static inline bool has_masks(const chunk *at) {
    return light_of(at)->cache && light_of(at)->cache->has_masks;
}

// Whether no pending work can reach the chunk.
static inline bool chunk_settled(const world *w, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD && live_of(w)->queued > 0; i++)
        if (at->neighbours[i] && light_of(at->neighbours[i])->has_change)
            return false;
    return !light_of(at)->dirty && !light_of(at)->job;
}

// Whether each neighbour is loaded or never exists.
static inline bool chunk_surrounded(const world *w, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (!chunk_loaded(at->neighbours[i]) && !chunk_side_excluded(w, at, i))
            return false;
    return true;
}

// As world_enter, for a world that keeps light.
static inline wick_status live_enter(wick_engine *engine, wick_handle handle, world **out,
                                     wick_error *error) {
    TRY(world_find(engine, handle, out, error));
    if (!live_of(*out))
        return fail(error, WICK_INVALID, "the world was made with WICK_WORLD_UNLIT");
    return world_enter(engine, handle, out, error);
}

#endif
