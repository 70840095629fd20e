// Taking requests, and scanning their edits.

#include "edit/scan.h"

#include "edit/chunk_write.h"
#include "edit/queue.h"
#include "edit/requests.h"

enum { STEPS_PER_CLOCK = 32, STEPS_PER_UNIT = 1024 };

bool count_step(edit_queue *queue, budget *allowed, bool progressed, uint32_t *steps) {
    if (progressed && ++queue->steps % STEPS_PER_UNIT == 0) {
        allowed->spent++;
        if (!budget_allows(allowed))
            return false;
    }
    if (++*steps % STEPS_PER_CLOCK != 0)
        return true;
    return *steps / STEPS_PER_UNIT <= allowed->units && budget_time_left(allowed) > 0;
}

static void start_scan(edit *e, uint32_t outcome) {
    e->outcome = outcome;
    e->cursor = 0;
    edit_set_stage(e, SCANNING);
}

void fail_edit(const chunk_edit *part, const wick_error *cause) {
    edit *e = part->owner;
    if (e->outcome != WICK_PHASE_WRITING)
        return;
    e->failure = *cause;
    e->failure_x = part->x;
    e->failure_z = part->z;
    start_scan(e, WICK_PHASE_FAILED);
}

// Needs the edit queue's lock.
static void apply_request(edit *e) {
    const edit_request request = e->request;
    request_remove(e);
    if (request.starts) {
        e->active = true;
        e->status = (wick_edit_info){.run = request.run};
        e->run = request.run;
        e->flags = request.flags;
        e->number = request.number;
        e->skipped = 0;
        start_scan(e, WICK_PHASE_WRITING);
    }
    if (request.stops && e->outcome == WICK_PHASE_WRITING)
        start_scan(e, WICK_PHASE_CANCELLED);
}

void take_request(edit *e) {
    if (!e->has_request)
        return;
    edit_queue *queue = queue_of(e->w);
    mutex_lock(&queue->lock);
    apply_request(e);
    mutex_unlock(&queue->lock);
}

// Only the world's thread removes requests, so one that it has seen is still there.
static void take_oldest_request(edit_queue *queue) {
    mutex_lock(&queue->lock);
    apply_request(CONTAINER_OF(queue->requests.next, edit, request.link));
    mutex_unlock(&queue->lock);
}

static void take_earlier_requests(const edit *e) {
    edit_queue *queue = queue_of(e->w);
    if (!queue->has_requests)
        return;
    list found;
    list_init(&found);
    mutex_lock(&queue->lock);
    requests_find_earlier(e, &found);
    while (!list_empty(&found))
        apply_request(CONTAINER_OF(found.next, edit, request.link));
    mutex_unlock(&queue->lock);
}

static const char *missing_callback(const wick_supplier *supplier, uint32_t needs) {
    if (needs & NEEDS_BLOCKS && !supplier->write_section && !supplier->write_cells)
        return "write_section or write_cells";
    if (needs & NEEDS_BIOMES && !supplier->write_biomes)
        return "write_biomes";
    return needs & NEEDS_PAYLOADS && !supplier->write_payload ? "write_payload" : NULL;
}

wick_status request_chunk(chunk_edit *part, const chunk *at, wick_error *error) {
    edit *e = part->owner;
    const bool excluded = at ? at->presence == EXCLUDED : world_excludes(e->w, part->x, part->z);
    if (excluded || e->flags & WICK_EDIT_FAIL_IF_UNLOADED) {
        wick_error cause;
        error_set(&cause, WICK_ABSENT, "chunk %d, %d is %s", part->x, part->z,
                  excluded ? "excluded" : "not loaded");
        fail_edit(part, &cause);
        return WICK_OK;
    }
    posted_event *event = edit_event(e, WICK_EVENT_EDIT_WANTS_CHUNK, part->x, part->z, 0);
    if (!event)
        return fail_memory(error);
    events_post(&e->w->events, event);
    chunk_edit_park(part);
    edit_reschedule(e);
    edit_update_status(e);
    return WICK_OK;
}

static wick_status scan_chunk(edit *e, wick_error *error) {
    chunk_edit *part = &e->chunks[e->cursor];
    if (chunk_edit_queued(part))
        chunk_edit_dequeue(part);
    if (e->outcome != WICK_PHASE_WRITING || chunk_edit_done(part, e->run)) {
        e->cursor++;
        return WICK_OK;
    }
    const char *missing = missing_callback(&e->w->supplier, e->needs);
    if (missing) {
        wick_error cause;
        error_set(&cause, WICK_UNSUPPORTED, "the edit needs a supplier with %s", missing);
        fail_edit(part, &cause);
        return WICK_OK;
    }
    if (!chunk_edit_enqueue(part))
        return fail_memory(error);
    chunk_edit_make_ready(part, false);
    e->cursor++;
    const chunk *at = world_chunk(e->w, part->x, part->z);
    return chunk_loaded(at) ? WICK_OK : request_chunk(part, at, error);
}

// Scans the edit's next chunk, or ends its scan.
static wick_status scan_step(edit *e, wick_error *error) {
    if (e->cursor < e->count && (e->outcome == WICK_PHASE_WRITING || e->queued > 0))
        return scan_chunk(e, error);
    edit_set_stage(e, WRITING);
    edit_update_status(e);
    return WICK_OK;
}

wick_status scan_all(edit_queue *queue, budget *allowed, bool *complete, wick_error *error) {
    *complete = false;
    for (uint32_t steps = 0; !list_empty(&queue->scanning) || queue->has_requests;) {
        if (list_empty(&queue->scanning)) {
            take_oldest_request(queue);
        } else {
            edit *e = CONTAINER_OF(queue->scanning.next, edit, work_link);
            take_request(e);
            TRY(scan_step(e, error));
        }
        if (!count_step(queue, allowed, true, &steps))
            return WICK_OK;
    }
    *complete = true;
    return WICK_OK;
}

static wick_status scan_whole(edit *e, wick_error *error) {
    take_request(e);
    while (e->stage == SCANNING)
        TRY(scan_step(e, error));
    return WICK_OK;
}

wick_status scan_for_sync(edit *e, bool first, wick_error *error) {
    const bool restarts = e->has_request;
    take_request(e);
    if ((first || restarts) && e->outcome == WICK_PHASE_WRITING)
        take_earlier_requests(e);
    list *scanning = &queue_of(e->w)->scanning;
    for (list *link = scanning->next; link != scanning;) {
        edit *other = CONTAINER_OF(link, edit, work_link);
        link = link->next;
        if (other != e && areas_overlap(&other->area, &e->area))
            TRY(scan_whole(other, error));
    }
    while (e->stage == SCANNING)
        TRY(scan_step(e, error));
    return WICK_OK;
}
