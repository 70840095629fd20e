// The lifetime of an edit, and the requests and status that pass between threads.

#include "edit/edit.h"

#include "edit/box_edits.h"
#include "edit/requests.h"

wick_status edit_queue_attach(world *w, wick_error *error) {
    edit_queue *queue = mem_alloc(&w->engine->services, sizeof *queue);
    if (!queue)
        return fail_memory(error);
    *queue = (edit_queue){0};
    mutex_init(&queue->lock);
    list *const lists[] = {&queue->all, &queue->requests, &queue->scanning, &queue->writing,
                           &queue->ending};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        list_init(lists[i]);
    w->state[FEATURE_EDIT] = queue;
    return WICK_OK;
}

void edit_queue_detach(world *w) {
    edit_queue *queue = queue_of(w);
    for (list *link; (link = list_pop(&queue->all));) {
        edit *e = CONTAINER_OF(link, edit, link);
        handle_drop(&w->engine->handles, e->handle);
        edit_free(e);
    }
    map_free(&queue->by_chunk, &w->engine->services);
    map_free(&queue->by_square, &w->engine->services);
    mutex_destroy(&queue->lock);
    mem_free(&w->engine->services, queue, sizeof *queue);
}

static size_t edit_bytes(uint32_t capacity) {
    return sizeof(edit) + capacity * sizeof(chunk_edit);
}

edit *edit_create(world *w, uint32_t capacity, bool keeps_undo) {
    edit *e = mem_alloc(&w->engine->services, edit_bytes(capacity));
    if (e) {
        *e = (edit){.kind = EDIT_OBJECT, .w = w, .keeps_undo = keeps_undo, .capacity = capacity};
        list_init(&e->ready);
    }
    return e;
}

static uint32_t needs_of(const chunk_patch *sections) {
    uint32_t needs = 0;
    for (uint32_t i = 0; i < patch_count(sections); i++) {
        const section_patch *section = &sections->patches[i];
        needs |= (section->blocks ? NEEDS_BLOCKS : 0) | (section->biomes ? NEEDS_BIOMES : 0) |
                 (section->payloads ? NEEDS_PAYLOADS : 0);
    }
    return needs;
}

// A failure names a cell that the section sets.
static wick_status check_section(const wick_box *bounds, const chunk_edit *part,
                                 const section_patch *section, wick_error *error) {
    const int64_t x = (int64_t)part->x * 16, y = (int64_t)section->y * 16,
                  z = (int64_t)part->z * 16;
    if (box_contains(bounds, x, y, z))
        return WICK_OK;
    const uint32_t cell =
        section->blocks ? bit_plane_next(block_patch_cells(section->blocks), 0) : 0;
    return fail_outside(bounds, x + (cell & 15), y + (cell >> 8), z + (cell >> 4 & 15), error);
}

wick_status edit_add_chunk(edit *e, const chunk_edit *model, wick_error *error) {
    const chunk_patch *after = model->after;
    if (after) {
        const wick_box bounds = world_bounds(e->w);
        TRY(check_section(&bounds, model, &after->patches[0], error));
        TRY(check_section(&bounds, model, &after->patches[after->count - 1], error));
    }
    chunk_area *area = &e->area;
    const bool first = e->count == 0;
    area->min_x = first || model->x < area->min_x ? model->x : area->min_x;
    area->min_z = first || model->z < area->min_z ? model->z : area->min_z;
    area->max_x = first || model->x > area->max_x ? model->x : area->max_x;
    area->max_z = first || model->z > area->max_z ? model->z : area->max_z;
    e->needs |= needs_of(after) | needs_of(model->before);
    e->done[model->run] += model->complete;
    e->chunks[e->count++] = (chunk_edit){.owner = e,
                                         .x = model->x,
                                         .z = model->z,
                                         .after = ref_retain(model->after),
                                         .before = ref_retain(model->before),
                                         .run = model->run,
                                         .complete = model->complete,
                                         .cursor = model->cursor};
    return WICK_OK;
}

void edit_free(edit *e) {
    if (!e)
        return;
    const host_services *services = &e->w->engine->services;
    for (uint32_t i = 0; i < e->count; i++) {
        chunk_patch_release(services, e->chunks[i].after);
        chunk_patch_release(services, e->chunks[i].before);
    }
    if (e->read)
        buffer_release(e->w->engine, e->read->target);
    mem_free(services, e->read, sizeof *e->read);
    mem_free(services, e, edit_bytes(e->capacity));
}

wick_status edit_find(wick_engine *engine, wick_handle handle, edit **out, wick_error *error) {
    TRY(engine_check(engine, error));
    *out = object_peek(engine, handle, EDIT_OBJECT);
    return *out ? WICK_OK : fail_stale_handle(handle, "edit", error);
}

// The next three need the edit queue's lock.

static void copy_status(edit *e) {
    const bool ended = e->stage == IDLE || e->stage == LIGHTING;
    e->status = (wick_edit_info){.run = e->run,
                                 .phase = ended ? e->outcome : WICK_PHASE_WRITING,
                                 .lit = e->stage == IDLE,
                                 .chunks_waiting = e->parked,
                                 .skipped_cells = e->skipped};
    memcpy(e->status_done, e->done, sizeof e->done);
}

static wick_status queue_request(edit_queue *queue, edit *e, const edit_request *next,
                                 wick_error *error) {
    if (!request_add(e, next))
        return fail_memory(error);
    list_remove(&e->link);
    list_append(&queue->all, &e->link);
    world_wake(e->w);
    return WICK_OK;
}

static bool is_abandoned(const edit *e) {
    return e->released && !e->request.starts;
}

wick_status edit_publish(edit *e, wick_status status, const edit_request *first,
                         wick_handle *handle, wick_error *error) {
    if (status == WICK_OK && handle)
        status = handle_make(&e->w->engine->handles, HANDLE_EDIT, e, &e->handle, error);
    if (status == WICK_OK) {
        edit_queue *queue = queue_of(e->w);
        mutex_lock(&queue->lock);
        e->released = !handle;
        copy_status(e);
        if (first)
            status = queue_request(queue, e, first, error);
        else
            list_append(&queue->all, &e->link);
        if (status == WICK_OK && handle)
            *handle = e->handle;
        mutex_unlock(&queue->lock);
    }
    if (status != WICK_OK && e) {
        handle_drop(&e->w->engine->handles, e->handle);
        edit_free(e);
    }
    return status;
}

wick_status edit_submit(edit *e, const edit_request *next, wick_error *error) {
    edit_queue *queue = queue_of(e->w);
    wick_status status = WICK_OK;
    mutex_lock(&queue->lock);
    if (!next->starts && e->has_request)
        e->request.stops = true;
    else if (next->starts || e->status.phase == WICK_PHASE_WRITING)
        status = queue_request(queue, e, next, error);
    mutex_unlock(&queue->lock);
    return status;
}

wick_edit_info edit_describe(edit *e) {
    edit_queue *queue = queue_of(e->w);
    mutex_lock(&queue->lock);
    wick_edit_info info = e->request.starts ? (wick_edit_info){.run = e->request.run} : e->status;
    info.chunks = e->count;
    info.chunks_done = e->status_done[info.run];
    mutex_unlock(&queue->lock);
    return info;
}

void edit_update_status(edit *e) {
    edit_queue *queue = queue_of(e->w);
    mutex_lock(&queue->lock);
    copy_status(e);
    mutex_unlock(&queue->lock);
}

// Unlocks the queue, and frees the edit if both the host and the world are done with it.
static void unlock_and_collect(edit_queue *queue, edit *e) {
    const bool unused = is_abandoned(e) && !e->active;
    if (unused)
        list_remove(&e->link);
    mutex_unlock(&queue->lock);
    if (unused)
        edit_free(e);
}

void edit_release(edit *e) {
    edit_queue *queue = queue_of(e->w);
    handle_drop(&e->w->engine->handles, e->handle);
    mutex_lock(&queue->lock);
    e->released = true;
    unlock_and_collect(queue, e);
}

void edit_retire(edit *e) {
    edit_queue *queue = queue_of(e->w);
    mutex_lock(&queue->lock);
    copy_status(e);
    e->active = false;
    // A cancel that came too late has nothing left to stop.
    if (e->has_request && !e->request.starts)
        request_remove(e);
    unlock_and_collect(queue, e);
}

bool edit_is_abandoned(edit *e) {
    edit_queue *queue = queue_of(e->w);
    mutex_lock(&queue->lock);
    const bool abandoned = is_abandoned(e);
    mutex_unlock(&queue->lock);
    return abandoned;
}
