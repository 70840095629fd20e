// What light knows of a live world and of each of its chunks.
//
// A chunk's kept terrain is a shadow of the host's blocks: it moves on only when a reported change
// is examined, and at that moment the light around is either mended or marked dirty. So the light
// of every clean, complete chunk is exactly that of the shadow.

#ifndef WICK_LIGHT_LIVE_LIVE_H
#define WICK_LIGHT_LIVE_LIVE_H

#include "light/kernel/kernels.h"
#include "world/world.h"

// A digest stands for a section's light, kept or not: a level, a hash, or one of these.
enum {
    DIGEST_TRUSTED = 16, // whatever the host loaded
    DIGEST_UNKNOWN = 17, // the host's copy cannot be relied on
};

static inline bool digest_is_level(uint64_t digest) {
    return digest < 16;
}

// The cache of one chunk. Its arrays have an entry for each section, the outer two included.
typedef struct kept {
    list recency; // not linked while light waits to be polled, as that must not be evicted
    chunk *owner;
    uint64_t used; // the engine's clock at its last use
    bool has_terrain, has_light;
    // Every neighbour has been lit again since this terrain was read. Otherwise it may hold a
    // change that was not reported yet, and that the neighbours' light lacks.
    bool proven;
    uint32_t spark_count;
    spark *sparks;           // the shadow of the chunk's lights without a block
    const terrain **terrain; // if has_terrain
    uint64_t *told;  // by section, then kind: for an untold section, the digest that the host has
    glow **light[2]; // if has_light
} kept;

// Lives in a chunk's record. What it says of an unloaded chunk is only `stale` and `lamps`.
typedef struct record {
    list by_priority, by_age; // in the work queue
    kept *cache;
    struct job *job; // that is computing it
    uint32_t job_slot;
    struct lamp *lamps;

    change changed;  // reported, and not examined yet
    bool has_change; // that, or lamps_moved
    bool lamps_moved;
    bool dirty;       // it must be lit from its blocks
    bool block_dirty; // and not only by the sky
    bool lit, complete;
    bool surveyed;     // its blocks have been read since it was loaded
    bool suspect;      // an area that held it has failed, so it is lit alone
    bool planned;      // it is in the area that is being formed
    uint16_t departed; // the neighbours that were unloaded while it was loaded
    // The numbers of the oldest changes behind `changed`, `dirty` and `job`.
    uint64_t changed_since, dirty_since, job_since;

    uint64_t failed_at; // the engine's clock when work on it last failed

    bool stale, chunk_untold; // events that wait to be polled, with `untold`
    section_set untold[2];
    section_set unsent[2]; // changed since the last packet of changes
    uint64_t digests[];    // by section, then kind
} record;

typedef struct live_counters {
    uint64_t computed, updates, hits, misses, evictions, borrowed, told;
} live_counters;

// A world's entry for FEATURE_LIGHT.
typedef struct live_world {
    int section_count; // with the outer two
    uint32_t kinds;    // 1 without a sky, else 2

    list by_priority[WICK_MAX_PRIORITY + 1], by_age;
    uint64_t queued, picks;
    list jobs;
    uint64_t in_flight;   // chunks
    uint64_t column_time; // nanoseconds of the tick that a chunk of an area may take

    list by_recency;         // least recently used first
    _Atomic uint64_t oldest; // when the first of those was used, for other worlds to see
    uint64_t kept_bytes;
    uint32_t kept_chunks;

    uint32_t lamp_count;
    struct packet_room *packet; // or NULL
    live_counters counters;
} live_world;

// The engine's entry for FEATURE_LIGHT.
typedef struct live_engine {
    uniform_glows shared;
    const glow_kernels *glows;
    _Atomic uint64_t kept_bytes;
    _Atomic uint64_t clock; // counts ticks of all worlds
} live_engine;

static inline live_engine *live_of_engine(const wick_engine *engine) {
    return engine->state[FEATURE_LIGHT];
}

static inline live_world *live_of(const world *w) {
    return w->state[FEATURE_LIGHT];
}

static inline record *record_of(const chunk *at) {
    return (record *)at->light;
}

static inline chunk *chunk_of(const record *r) {
    return CONTAINER_OF(r, chunk, light);
}

static inline uint64_t *digest_of(const chunk *at, int section, uint32_t kind) {
    return &record_of(at)->digests[section * 2 + kind];
}

static inline bool has_terrain(const chunk *at) {
    return record_of(at)->cache && record_of(at)->cache->has_terrain;
}

// Whether no pending work can reach the chunk.
static inline bool chunk_settled(const world *w, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD && live_of(w)->queued > 0; i++)
        if (at->neighbours[i] && record_of(at->neighbours[i])->has_change)
            return false;
    return !record_of(at)->dirty && !record_of(at)->job;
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
