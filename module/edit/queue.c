// The queue of each chunk, and the lists of edits by stage.

#include "edit/queue.h"

#include "edit/rings.h"

bool chunk_edit_enqueue(chunk_edit *part) {
    world *w = part->owner->w;
    map *by_chunk = &queue_of(w)->by_chunk;
    const uint64_t key = map_key(part->x, part->z);
    list *own = &part->same_chunk;
    if (!ring_append(by_chunk, &w->engine->services, key, own))
        return false;
    part->owner->queued++;
    // Later runs are here already only if their requests were taken out of turn.
    for (list *first = own->next; own != first;) {
        list *ahead = own->previous;
        if (CONTAINER_OF(ahead, chunk_edit, same_chunk)->owner->number < part->owner->number)
            break;
        list_remove(own);
        list_append(ahead, own);
        if (ahead == first)
            ring_set_first(by_chunk, &w->engine->services, key, first = own);
    }
    return true;
}

void chunk_edit_dequeue(chunk_edit *part) {
    world *w = part->owner->w;
    map *by_chunk = &queue_of(w)->by_chunk;
    chunk_edit_take(part);
    ring_remove(by_chunk, &w->engine->services, map_key(part->x, part->z), &part->same_chunk);
    rings_trim(by_chunk, &w->engine->services);
    part->owner->queued--;
}

void chunk_edit_take(chunk_edit *part) {
    edit_queue *queue = queue_of(part->owner->w);
    queue->ready -= list_linked(&part->work_link);
    list_remove(&part->work_link);
    queue->parked -= part->parked;
    part->owner->parked -= part->parked;
    part->parked = false;
}

void chunk_edit_make_ready(chunk_edit *part, bool first) {
    chunk_edit_take(part);
    list *ready = &part->owner->ready;
    list_append(first ? ready->next : ready, &part->work_link);
    queue_of(part->owner->w)->ready++;
}

void chunk_edit_park(chunk_edit *part) {
    chunk_edit_take(part);
    part->parked = true;
    part->owner->parked++;
    queue_of(part->owner->w)->parked++;
}

void chunk_queue_wake(edit_queue *queue, int32_t x, int32_t z) {
    chunk_edit *first = chunk_queue_first(queue, x, z);
    for (chunk_edit *part = first; part;) {
        if (part->parked) {
            chunk_edit_make_ready(part, false);
            edit_reschedule(part->owner);
            edit_update_status(part->owner);
        }
        part = CONTAINER_OF(part->same_chunk.next, chunk_edit, same_chunk);
        part = part == first ? NULL : part;
    }
}

void edit_reschedule(edit *e) {
    edit_queue *queue = queue_of(e->w);
    if (e->stage == WRITING && e->queued == 0) {
        e->outcome = e->outcome == WICK_PHASE_WRITING ? WICK_PHASE_WRITTEN : e->outcome;
        e->stage = ENDING;
        list_remove(&e->work_link);
    }
    if (e->stage == IDLE || (e->stage == WRITING && list_empty(&e->ready)))
        list_remove(&e->work_link);
    else if (!list_linked(&e->work_link))
        list_append(e->stage == SCANNING  ? &queue->scanning
                    : e->stage == WRITING ? &queue->writing
                                          : &queue->ending,
                    &e->work_link);
}

void edit_set_stage(edit *e, edit_stage next) {
    list_remove(&e->work_link);
    e->stage = next;
    edit_reschedule(e);
}
