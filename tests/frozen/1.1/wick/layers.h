// wick.layers/1: which chunks, entities and bytes each player gets in each tick.
//
// An audience holds layers, viewers and entities. Between ticks the host moves them and sends
// messages, in any order; `tick` then compares the end state with that of the tick before, and
// hands each viewer its events and bytes.
//
// Threads. A call needs its audience to itself: any thread may make it, and a second call meanwhile
// gets WICK_BUSY. Only `copy` and `chunk_viewers` may run beside each other and themselves. No call
// may name what another thread is destroying. Different audiences are independent.
//
// Every call names its audience, even beside a layer or a viewer, as one call can name many of
// those, or none. A layer or viewer of another audience is WICK_STALE_HANDLE.

#ifndef WICK_LAYERS_H
#define WICK_LAYERS_H

#include "base.h"
#include "event.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_LAYERS_API "wick.layers/1"

#define WICK_MAX_LAYERS 262144U          // in one audience; a destroyed one counts until the tick
#define WICK_MAX_VIEW_DISTANCE 127U      // in chunks
#define WICK_MAX_MESSAGE_RADIUS 2000U    // in blocks
#define WICK_MAX_TICK_BYTES 0x40000000U  // the largest `tick_bytes`
#define WICK_MAX_TICK_MESSAGES 0x400000U // sent to one audience between two ticks

typedef struct wick_audience_options {
    uint32_t size;
    // The most bytes that may be sent between two ticks, each message counted once. No viewer gets
    // more in a tick. Default: 64 MiB.
    uint32_t tick_bytes;
} wick_audience_options;

// Kinds of layer. Both carry messages.
#define WICK_LAYER_CHUNKS 1U
#define WICK_LAYER_ENTITIES 2U

// Shapes of a view, in chunks from the one that the viewer stands in.
#define WICK_SIGHT_DISC 0U   // dx * dx + dz * dz <= distance * distance
#define WICK_SIGHT_SQUARE 1U // neither dx nor dz is further than distance

// What a viewer sees. Positions, here and below, are in blocks and finite, with x and z in a chunk
// within WICK_MAX_CHUNK_COORDINATE. A view ends at that limit.
typedef struct wick_sight {
    uint32_t size;
    uint32_t shape;    // WICK_SIGHT_*
    uint32_t distance; // up to WICK_MAX_VIEW_DISTANCE; 0 is the viewer's own chunk
    uint32_t entity_layer_count;
    const wick_handle *entity_layers; // in any order; repeats count once
    wick_handle chunk_layer;          // or 0, for no chunks
    uint64_t own_entity;              // an entity that this viewer never sees, or 0
    double x, y, z;
} wick_sight;

// An element of an array.
typedef struct wick_viewer_move {
    wick_handle viewer;
    double x, y, z;
} wick_viewer_move;

// An element of an array. An entity is visible to those who see its layer and view its chunk.
typedef struct wick_entity {
    uint64_t id;       // the host's choice, not 0, and unique in the audience
    wick_handle layer; // an entity layer, or 0 to remove the entity
    double x, z;
} wick_entity;

// Who gets a message, among the viewers of its layer, by where all stand at the tick.
#define WICK_TO_ALL 0U
#define WICK_TO_CHUNK 1U  // those who view the chunk
#define WICK_TO_RADIUS 2U // those at most `radius` from the point, whatever their views
// Those who saw the entity after the last tick and still do; `layer` is not read. A viewer for whom
// it spawns gets none of that tick's, as the host describes the entity as it is by then.
#define WICK_TO_ENTITY 3U

// An element of an array. Its key is `to`, `layer`, and the fields that `to` names.
typedef struct wick_message {
    uint32_t to; // WICK_TO_*
    uint32_t length;
    const void *bytes;
    wick_handle layer;
    wick_handle except_viewer; // a viewer who does not get it, or 0
    uint64_t entity;
    int32_t chunk_x, chunk_z;
    double x, y, z, radius;
} wick_message;

// A viewer's events come in the order of these kinds. All have a chunk in `x` and `z`, and a layer,
// which may have been destroyed since, in `subject`. An entity's id is in `value`.
#define WICK_EVENT_DESPAWN 0x500U       // by id, with where it was last seen
#define WICK_EVENT_CHUNK_LEFT 0x501U    // by z, then x
#define WICK_EVENT_CHUNK_ENTERED 0x502U // nearest first, then by z and x
#define WICK_EVENT_SPAWN 0x503U         // by id

// Laid out as struct iovec is on 64-bit systems, so it never grows. It is never empty.
typedef struct wick_span {
    const void *bytes;
    uint64_t length;
} wick_span;

// An element of an array: one viewer's share of a tick. The host acts on the events, and then
// passes on the bytes. Those come layer by layer: the chunk layer, then the entity layers from the
// oldest. Within a layer come
//   1. the messages to all,
//   2. those to chunks and to the entities in them, by z and then x,
//   3. those to a radius, by the point's chunk likewise and then by the key's first use.
// Messages of one key keep the order in which they were sent, whomever they except.
typedef struct wick_delivery {
    wick_handle viewer;
    uint64_t tag; // as given to create_viewer
    const wick_event *events;
    const wick_span *spans;
    uint32_t event_count, span_count;
    uint64_t byte_count; // of all the spans
} wick_delivery;

// Allocated by the host, which sets `size`. All that it points to is the module's, may be read from
// any thread, and lasts until the next call of `tick`, the audience's end, or a swap.
typedef struct wick_deliveries {
    uint32_t size;
    uint32_t count;                // one for each viewer, from the oldest
    const wick_delivery *items;    // `stride` bytes apart
    uint32_t stride, event_stride; // the second is that of each delivery's `events`
    uint64_t byte_count;           // of all the deliveries
} wick_deliveries;

// An element of an array: the host's memory for one delivery's bytes.
typedef struct wick_destination {
    void *bytes; // NULL skips the delivery
    uint64_t capacity;
} wick_destination;

typedef struct wick_layers_api {
    uint32_t size;

    // Makes an audience, which lasts until it or the engine is destroyed. `options` may be NULL.
    // Thread: any.
    wick_status (*create_audience)(wick_engine *engine, const wick_audience_options *options,
                                   wick_handle *audience, wick_error *error);

    // Drops it with its layers, viewers, entities, messages and deliveries.
    wick_status (*destroy_audience)(wick_engine *engine, wick_handle audience, wick_error *error);

    // `kind` is WICK_LAYER_CHUNKS or WICK_LAYER_ENTITIES. It lasts until it or the audience ends.
    wick_status (*create_layer)(wick_engine *engine, wick_handle audience, uint32_t kind,
                                wick_handle *layer, wick_error *error);

    // Removes its entities and messages, and takes it out of every sight. The next tick tells the
    // viewers what they lost.
    wick_status (*destroy_layer)(wick_engine *engine, wick_handle audience, wick_handle layer,
                                 wick_error *error);

    // Makes a viewer who has seen nothing yet. It lasts until it or the audience is destroyed.
    // `tag` is any number of the host's.
    wick_status (*create_viewer)(wick_engine *engine, wick_handle audience, const wick_sight *sight,
                                 uint64_t tag, wick_handle *viewer, wick_error *error);

    // It gets no more events. Its own entity stays until the host removes it.
    wick_status (*destroy_viewer)(wick_engine *engine, wick_handle audience, wick_handle viewer,
                                  wick_error *error);

    // Replaces the whole sight. With another chunk layer, every chunk leaves and enters; entities
    // that stay visible have no event.
    wick_status (*set_sight)(wick_engine *engine, wick_handle audience, wick_handle viewer,
                             const wick_sight *sight, wick_error *error);

    // Changes only positions, by any distance.
    wick_status (*move_viewers)(wick_engine *engine, wick_handle audience,
                                const wick_viewer_move *moves, uint32_t count, uint32_t stride,
                                wick_error *error);

    // Adds, moves and removes entities, in order. Removing an unknown id does nothing. An id that
    // is removed and placed again is a new entity: the old one despawns, even within one tick.
    wick_status (*place_entities)(wick_engine *engine, wick_handle audience,
                                  const wick_entity *entities, uint32_t count, uint32_t stride,
                                  wick_error *error);

    // Copies messages for the next tick: all of them, or none. Fails with WICK_LIMIT past
    // `tick_bytes` or WICK_MAX_TICK_MESSAGES, and with WICK_ABSENT for an unknown entity.
    wick_status (*send)(wick_engine *engine, wick_handle audience, const wick_message *messages,
                        uint32_t count, uint32_t stride, wick_error *error);

    // Serves every viewer, on this thread and on idle workers, and fills `deliveries`. The module
    // does not tell them again, so the host acts on them before the next tick or swap. After a
    // failure there are no deliveries, and nothing is lost: the next tick has it all.
    wick_status (*tick)(wick_engine *engine, wick_handle audience, wick_deliveries *deliveries,
                        wick_error *error);

    // Copies the bytes of `count` of the last tick's deliveries, from number `first` on, each to
    // the start of its buffer. Large amounts are shared with idle workers. If a buffer is smaller
    // than its delivery's `byte_count`, it fails with WICK_INVALID and writes nothing.
    wick_status (*copy)(wick_engine *engine, wick_handle audience, uint32_t first,
                        const wick_destination *buffers, uint32_t count, uint32_t stride,
                        wick_error *error);

    // Sets `*total` to the number of viewers who, as they stand now, see the layer and view the
    // chunk. The oldest `capacity` of them go into the host's array. It visits every viewer.
    wick_status (*chunk_viewers)(wick_engine *engine, wick_handle audience, wick_handle layer,
                                 int32_t chunk_x, int32_t chunk_z, wick_handle *viewers,
                                 uint32_t capacity, uint32_t *total, wick_error *error);
} wick_layers_api;

#ifdef __cplusplus
}
#endif

#endif
