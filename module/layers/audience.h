// An audience with its layers, viewers and entities.
//
// Viewers and entities hold two states: as the last tick left them, and as the host has them now.
// Events are the difference, so nothing records who has seen what.

#ifndef WICK_LAYERS_AUDIENCE_H
#define WICK_LAYERS_AUDIENCE_H

#include "base/engine.h"
#include "base/list.h"
#include "layers/grid.h"

typedef enum epoch { PREV, NOW } epoch;

// A grid has this many buckets for each layer: one for each of these, or one for each epoch.
enum {
    BUCKET_ALL = WICK_TO_ALL,
    BUCKET_CHUNK = WICK_TO_CHUNK,
    BUCKET_RADIUS = WICK_TO_RADIUS,
    BUCKETS
};

// Messages to a radius are indexed by its size, so that a huge one widens no search for small ones.
enum { RADIUS_CLASSES = 4 };

// A layer's messages of one class.
typedef struct radius_class {
    grid_run all;   // among the message buffer's spheres
    uint32_t reach; // of the widest, in chunks
} radius_class;

typedef struct audience audience;

typedef struct layer {
    list link;
    audience *owner;
    wick_handle handle;
    uint32_t kind;
    // Sights and entities name it until audience_sweep, and it stays until a tick has told its
    // loss.
    bool destroyed;
    uint64_t order; // chunk layers first, then by age
    map by_chunk;   // a spatial hash: the list of each chunk's entities

    // Set anew by each tick.
    uint32_t number; // rises with `order`
    grid_run to_all; // in the message buffer
    bool has_messages[BUCKETS], has_movers;
    radius_class radii[RADIUS_CLASSES]; // if it has messages to a radius
} layer;

enum { INLINE_LAYERS = 2 };

typedef struct viewer_sight {
    uint32_t shape;
    uint32_t layer_capacity;
    layer **layers; // by order, so the chunk layer is first; `inline_layers` while they fit there
    size_t layer_count;
    chunk_view view;
    uint64_t own_entity;
    layer *inline_layers[INLINE_LAYERS];
} viewer_sight;

#define CHAIN_END UINT32_MAX

// A linked list of messages in the outbox, latest first.
typedef struct chain {
    uint64_t generation; // the chain is empty unless this equals the outbox's
    uint32_t latest;
} chain;

// What every tick reads comes last, so that it takes few cache lines.
typedef struct viewer {
    size_t number; // its index in `viewers`
    double x, y, z;
    viewer_sight sights[2]; // by epoch; PREV always has room for NOW's layers
    audience *owner;
    wick_handle handle;
    uint64_t tag;
    chain excepted;
    bool changed; // the two sights may differ
} viewer;

typedef struct viewer_ref {
    const viewer *who;
    size_t number; // its index in `viewers` and `deliveries`
} viewer_ref;

typedef struct placement {
    layer *layer; // NULL: the entity does not exist
    chunk_xz pos;
} placement;

typedef struct entity {
    uint64_t id;
    placement at[2];
    bool replaced; // it was removed since the last tick, so whatever has its id now is another
    list mover;    // in `movers`, unless both of `at` equal `indexed_at`
    list chunk_link;
    placement indexed_at; // its key in its layer's `by_chunk`
    chain messages;
} entity;

typedef struct sphere {
    double x, y, z, radius;
} sphere;

typedef struct message {
    union {
        layer *layer;
        entity *entity; // for WICK_TO_ENTITY
    };
    wick_handle except;
    union {
        chunk_xz pos;
        uint32_t earlier_of_entity; // for WICK_TO_ENTITY
    };
    uint32_t earlier_excepted; // of the same viewer
    uint32_t offset, length;   // in the outbox's bytes, where a sphere lies just before its message
    uint32_t to;
} message;

typedef struct outbox {
    message *messages;
    size_t count, capacity;
    writer bytes;
    size_t sent_bytes;   // without the spheres
    uint64_t generation; // from 1; it rises whenever the outbox is emptied
} outbox;

// Viewers are divided among shards, which run in parallel and each have their own output.
enum { MAX_SHARDS = 32 };

typedef struct shard {
    writer events, spans;
    writer chunks, sorting, holes; // scratch for one viewer
    uint64_t byte_count;
    uint64_t spheres_tested;
} shard;

struct audience {
    list link;
    wick_engine *engine;
    wick_handle handle;
    atomic_int callers; // the readers, or -1 for a call that has it alone
    uint32_t tick_bytes;

    list layers[2]; // of chunks and of entities, from the oldest
    uint32_t layer_count;
    uint64_t layers_made;
    size_t lost_viewers;  // since the last audience_sweep
    bool lost_layers;     // likewise
    bool viewers_changed; // any of them may be `changed`
    viewer **viewers;     // from the oldest; NULL for one that is lost
    size_t viewer_count, viewer_capacity;
    // The viewers sorted by position. A stale order is only slower, never wrong.
    viewer_ref *order;
    size_t order_length, order_capacity, changes_since_sort;
    map entities;
    list movers;
    outbox outbox;

    // Built by the last tick, and valid until the next.
    arena scratch;
    spatial_grid message_grid, sphere_grid, mover_grid;
    shard shards[MAX_SHARDS];
    wick_delivery *deliveries;
    uint32_t delivery_count;

    const view_shapes *shapes;
};

// All audiences of an engine.
typedef struct audiences {
    mutex lock;
    list all;
    view_shapes *shapes; // while there are any
} audiences;

// The body must not remove `at`.
#define LAYERS_EACH(at, a)                                                                         \
    for (layer * (at) = layer_after(a, NULL); (at); (at) = layer_after(a, at))

static inline const host_services *audience_services(const audience *a) {
    return &a->engine->services;
}

static inline uint32_t layer_bucket(const layer *of, uint32_t which) {
    return of->number * BUCKETS + which;
}

static inline uint32_t radius_bucket(const layer *of, uint32_t size) {
    return of->number * RADIUS_CLASSES + size;
}

// These make objects without handles, which the caller then makes or claims.
wick_status audience_create(wick_engine *engine, uint32_t tick_bytes, audience **out,
                            wick_error *error);
wick_status layer_create(audience *a, uint32_t kind, layer **out, wick_error *error);

void audience_destroy(audience *a);
// Takes what has been destroyed out of the sights, the entities and the viewers, in one pass for
// all of it. A tick and a swap begin with this.
void audience_sweep(audience *a);
// Iterates in `order`. NULL gives the first layer, and follows the last.
layer *layer_after(const audience *a, const layer *at);
// No sight, entity or message may name it.
void layer_free(layer *gone);
// A `kind` of 0 accepts both.
wick_status layer_find(audience *a, wick_handle handle, uint32_t kind, layer **out,
                       wick_error *error);

// The swap state (state.c).
wick_status audiences_save(wick_engine *engine, writer *out, wick_error *error);
wick_status audiences_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
