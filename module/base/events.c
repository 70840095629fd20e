// Posting, polling and saving events.

#include "base/events.h"

void events_init(event_queue *queue, const host_services *services) {
    *queue = (event_queue){.services = services};
    list_init(&queue->waiting);
    list_init(&queue->polled);
}

static void discard_all(event_queue *queue, list *nodes) {
    for (list *link; (link = list_pop(nodes));)
        if (CONTAINER_OF(link, event_node, link)->posted)
            events_discard(queue, CONTAINER_OF(link, posted_event, node.link));
}

void events_free(event_queue *queue) {
    discard_all(queue, &queue->waiting);
    discard_all(queue, &queue->polled);
}

posted_event *events_prepare(const event_queue *queue, uint32_t kind, uint32_t data_bytes) {
    posted_event *made = mem_alloc(queue->services, sizeof *made + data_bytes);
    if (made)
        *made = (posted_event){.node.posted = true,
                               .event = {.kind = kind,
                                         .data_bytes = data_bytes,
                                         .data = data_bytes ? made->bytes : NULL}};
    return made;
}

void events_post(event_queue *queue, posted_event *prepared) {
    list_append(&queue->waiting, &prepared->node.link);
    queue->post_count++;
}

void events_withdraw(event_queue *queue, posted_event *posted) {
    list_remove(&posted->node.link);
    queue->post_count--;
    events_discard(queue, posted);
}

void events_discard(const event_queue *queue, posted_event *prepared) {
    if (prepared)
        mem_free(queue->services, prepared, sizeof *prepared + prepared->event.data_bytes);
}

wick_status events_poll(event_queue *queue, event_emitter *emit, void *context, wick_event *events,
                        uint32_t capacity, uint32_t stride, uint32_t *count, wick_error *error) {
    TRY(events_check_array(events, capacity, stride, count, error));
    discard_all(queue, &queue->polled);
    event_batch batch = {.queue = queue, .events = events, .capacity = capacity, .stride = stride};
    bool refused = false;
    while (!refused && !batch_full(&batch) && !list_empty(&queue->waiting)) {
        event_node *node = CONTAINER_OF(queue->waiting.next, event_node, link);
        if (node->posted) {
            batch_add(&batch, &CONTAINER_OF(node, posted_event, node)->event);
            list_append(&queue->polled, list_pop(&queue->waiting));
            queue->poll_count++;
        } else {
            refused = !emit(context, node, &batch);
        }
    }
    *count = batch.count;
    // What was refused is still first in the queue, for the next poll to tell or to fail on.
    return refused && batch.count == 0 ? fail_memory(error) : WICK_OK;
}

void event_save(const posted_event *posted, writer *out) {
    const wick_event *event = &posted->event;
    write_u32(out, event->kind);
    write_u32(out, event->data_bytes);
    write_u32(out, event->detail);
    write_i32(out, event->x);
    write_i32(out, event->y);
    write_i32(out, event->z);
    write_u64(out, event->subject);
    write_u64(out, event->value);
    write_u64(out, event->total);
    write_bytes(out, posted->bytes, event->data_bytes);
}

wick_status event_restore(event_queue *queue, reader *in, wick_error *error) {
    const uint32_t kind = read_u32(in);
    posted_event *posted = events_prepare(queue, kind, read_count(in, 1));
    if (!posted)
        return fail_memory(error);
    wick_event *event = &posted->event;
    event->detail = read_u32(in);
    event->x = read_i32(in);
    event->y = read_i32(in);
    event->z = read_i32(in);
    event->subject = read_u64(in);
    event->value = read_u64(in);
    event->total = read_u64(in);
    read_bytes(in, posted->bytes, event->data_bytes);
    events_post(queue, posted);
    return reader_status(in, "an event", error);
}
