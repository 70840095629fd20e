// An ordered queue of events for the host. One thread at a time.
//
// It holds finished events and markers. A marker keeps a place for an object's pending events,
// which are made only when the host polls: so repeated changes merge, and take no memory.

#ifndef WICK_BASE_EVENTS_H
#define WICK_BASE_EVENTS_H

#include <wick/event.h>

#include "base/bytes.h"
#include "base/list.h"
#include "base/sized.h"

// Lives in the object that has pending events. All zeros is a marker that is not queued.
typedef struct event_node {
    list link;
    bool posted; // it is a posted_event, not a marker
} event_node;

typedef struct posted_event {
    event_node node;
    wick_event event; // its data is `bytes`
    _Alignas(16) uint8_t bytes[];
} posted_event;

// Names a posted event, even once it is gone. All zeros names none.
typedef struct event_ref {
    posted_event *event;
    uint64_t number; // the queue's `post_count` before it was posted
} event_ref;

typedef struct event_queue {
    const host_services *services;
    uint64_t post_count, poll_count; // of posted events
    list waiting;
    list polled; // posted events whose data the host may still be reading
} event_queue;

// The host's array during a poll.
typedef struct event_batch {
    event_queue *queue;
    wick_event *events;
    uint32_t capacity, stride, count;
} event_batch;

// Adds a marker's events to the batch, and unmarks it once all are there. It stops only when the
// batch is full, or with false when memory is refused.
typedef bool event_emitter(void *context, event_node *marker, event_batch *batch);

void events_init(event_queue *queue, const host_services *services);
// Markers need not be unmarked first, but their memory must still be there.
void events_free(event_queue *queue);

// Makes an event with room for `data_bytes`, to be filled and then posted or discarded; neither of
// those can fail. NULL when memory is refused. Any thread may prepare and discard.
posted_event *events_prepare(const event_queue *queue, uint32_t kind, uint32_t data_bytes);
void events_post(event_queue *queue, posted_event *prepared);
// Takes back and discards a waiting event. No event_ref may name it, or one that was posted after
// it.
void events_withdraw(event_queue *queue, posted_event *posted);
// NULL is ignored.
void events_discard(const event_queue *queue, posted_event *prepared);

// How many posted events are still to be polled.
static inline uint64_t events_waiting(const event_queue *queue) {
    return queue->post_count - queue->poll_count;
}

// The event if it is still to be polled, or else NULL.
static inline posted_event *events_find(const event_queue *queue, event_ref ref) {
    return ref.number >= queue->poll_count ? ref.event : NULL;
}

// The posted event straight after one that is still to be polled, or NULL.
static inline posted_event *events_next(const event_queue *queue, const posted_event *posted) {
    list *next = posted->node.link.next;
    return next != &queue->waiting && CONTAINER_OF(next, event_node, link)->posted
               ? CONTAINER_OF(next, posted_event, node.link)
               : NULL;
}

// A marker that is queued already keeps its place.
static inline void events_mark(event_queue *queue, event_node *marker) {
    if (!list_linked(&marker->link))
        list_append(&queue->waiting, &marker->link);
}

// Whether none waits, and the host has the data of none.
static inline bool events_are_gone(const event_queue *queue) {
    return list_empty(&queue->waiting) && list_empty(&queue->polled);
}

// The check that a poll starts with.
static inline wick_status events_check_array(const wick_event *events, uint32_t capacity,
                                             uint32_t stride, const uint32_t *count,
                                             wick_error *error) {
    TRY(strided_check(events, capacity, stride, FIELD_END(wick_event, total), "the array of events",
                      error));
    return count ? WICK_OK : fail(error, WICK_INVALID, "polling needs somewhere to put the count");
}

// `emit` may be NULL for a queue without markers.
wick_status events_poll(event_queue *queue, event_emitter *emit, void *context, wick_event *events,
                        uint32_t capacity, uint32_t stride, uint32_t *count, wick_error *error);

static inline bool batch_full(const event_batch *batch) {
    return batch->count == batch->capacity;
}

static inline void batch_add(event_batch *batch, const wick_event *event) {
    sized_put((char *)batch->events + (size_t)batch->count++ * batch->stride, batch->stride, event,
              sizeof *event);
}

// Keeps a prepared event's data until the next poll, and then discards it.
static inline void batch_keep(event_batch *batch, posted_event *prepared) {
    list_append(&batch->queue->polled, &prepared->node.link);
}

// One posted event in a swap's state.
void event_save(const posted_event *posted, writer *out);
wick_status event_restore(event_queue *queue, reader *in, wick_error *error);

#endif
