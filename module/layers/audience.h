// An audience with its layers, viewers and entities.
//
// Viewers and entities hold two states: as the last tick left them, and as the host has them now.
// Events are the difference, so nothing records who has seen what.

#ifndef WICK_LAYERS_AUDIENCE_H
#define WICK_LAYERS_AUDIENCE_H

#include "base/engine.h"
#include "base/list.h"
#include "layers/grid.h"

typedef enum moment { WAS, NOW } moment;

// Each layer has this many sheets in a grid: one for each of these, or for each moment.
enum {
    SHEET_ALL = WICK_TO_ALL,
    SHEET_CHUNK = WICK_TO_CHUNK,
    SHEET_RADIUS = WICK_TO_RADIUS,
    SHEETS
};

typedef struct audience audience;

typedef struct layer {
    list link;
    audience *owner;
    wick_handle handle;
    uint32_t kind;
    bool destroyed; // it stays until the next tick has told of its loss
    uint64_t order; // chunk layers first, then by age
    map residents;  // from a chunk to the list of its entities

    // Set anew by each tick.
    uint32_t number; // rises with `order`
    grid_run to_all; // in the bulletin
    double widest_radius;
    bool has_messages[SHEETS], has_movers;
} layer;

typedef struct sight {
    layer **layers; // by order, so the chunk layer is first
    size_t layer_count, layer_capacity;
    chunk_view view;
    uint32_t shape;
    uint64_t own_entity;
} sight;

#define CHAIN_END UINT32_MAX

// Some messages of the outbox, from the latest back.
typedef struct chain {
    uint64_t edition; // unless it is the outbox's, the chain is empty
    uint32_t latest;
} chain;

// What every tick reads comes last, so that it takes few cache lines.
typedef struct viewer {
    double x, y, z;
    sight sights[2]; // the older always has room for the newer's layers
    audience *owner;
    wick_handle handle;
    uint64_t tag;
    chain excepted;
    bool changed; // the two sights may differ
} viewer;

typedef struct route_stop {
    const viewer *who;
    size_t number; // among the viewers, and so of its delivery
} route_stop;

typedef struct placement {
    layer *layer; // NULL: the entity does not exist
    chunk_spot spot;
} placement;

typedef struct entity {
    uint64_t id;
    placement at[2];
    bool replaced; // it was removed since the last tick, so whatever has its id now is another
    list mover;    // linked unless both placements are equal to `home`
    list resident;
    placement home; // where it is among the residents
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
        chunk_spot spot;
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
    size_t sent_bytes; // without the spheres
    uint64_t edition;  // from 1; it rises whenever the outbox is emptied
} outbox;

// The viewers are served in this many shares at most, each with its own memory.
enum { MAX_LANES = 32 };

typedef struct lane {
    writer events, spans;
    writer spots, sorting, holes; // scratch for one viewer
    uint64_t byte_count;
} lane;

struct audience {
    list link;
    wick_engine *engine;
    wick_handle handle;
    atomic_int callers; // the readers, or -1 for a call that has it alone
    uint32_t tick_bytes;

    list layers[2]; // of chunks and of entities, from the oldest
    uint32_t layer_count;
    uint64_t layers_made;
    viewer **viewers; // from the oldest
    size_t viewer_count, viewer_capacity;
    // The order of serving, with neighbours together. Moves only make it less quick.
    route_stop *route;
    size_t route_length, route_capacity, changes_since_route;
    map entities;
    list movers;
    outbox outbox;

    // The last tick's.
    arena *scratch;
    grid message_grid, sphere_grid, mover_grid;
    lane lanes[MAX_LANES];
    wick_delivery *deliveries;
    uint32_t delivery_count;

    view_shapes shapes;
};

// All audiences of an engine.
typedef struct audiences {
    mutex lock;
    list all;
} audiences;

// The body must not remove `at`.
#define LAYERS_EACH(at, crowd)                                                                     \
    for (layer * (at) = layer_after(crowd, NULL); (at); (at) = layer_after(crowd, at))

static inline const host_services *audience_memory(const audience *crowd) {
    return &crowd->engine->services;
}

static inline uint32_t layer_sheet(const layer *of, uint32_t which) {
    return of->number * SHEETS + which;
}

// These make objects without handles, which the caller then makes or claims.
wick_status audience_create(wick_engine *engine, uint32_t tick_bytes, audience **out,
                            wick_error *error);
wick_status layer_create(audience *crowd, uint32_t kind, layer **out, wick_error *error);

void audience_destroy(audience *crowd);
// By order, from NULL to NULL.
layer *layer_after(const audience *crowd, const layer *at);
// No sight, entity or message may name it.
void layer_free(layer *gone);
// A `kind` of 0 accepts both.
wick_status layer_find(audience *crowd, wick_handle handle, uint32_t kind, layer **out,
                       wick_error *error);

#endif
