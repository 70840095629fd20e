#include "edit/edit.h"

#include "edit/boxes.h"

wick_status desk_attach(world *w, wick_error *error) {
    desk *table = mem_alloc(&w->engine->services, sizeof *table);
    if (!table)
        return fail_memory(error);
    *table = (desk){0};
    mutex_init(&table->lock);
    list *const lists[] = {&table->all, &table->requests, &table->sweeping, &table->writing,
                           &table->ending};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        list_init(lists[i]);
    w->state[FEATURE_EDIT] = table;
    return WICK_OK;
}

void desk_detach(world *w) {
    desk *table = world_desk(w);
    for (list *link; (link = list_pop(&table->all));) {
        edit *job = CONTAINER_OF(link, edit, link);
        handle_drop(&w->engine->handles, job->handle);
        edit_free(job);
    }
    for (int i = 0; i < LANE_MAPS; i++)
        map_free(&table->lanes[i], &w->engine->services);
    mutex_destroy(&table->lock);
    mem_free(&w->engine->services, table, sizeof *table);
}

static size_t edit_bytes(uint32_t capacity) {
    return sizeof(edit) + capacity * sizeof(piece);
}

edit *edit_make(world *w, uint32_t capacity, bool keeps_undo) {
    edit *job = mem_alloc(&w->engine->services, edit_bytes(capacity));
    if (job) {
        *job = (edit){.kind = EDIT_OBJECT, .w = w, .keeps_undo = keeps_undo, .capacity = capacity};
        list_init(&job->ready);
    }
    return job;
}

static uint32_t needs_of(const column *sections) {
    uint32_t needs = 0;
    for (uint32_t i = 0; i < column_count(sections); i++) {
        const slot *section = &sections->slots[i];
        needs |= (section->blocks ? NEEDS_BLOCKS : 0) | (section->biomes ? NEEDS_BIOMES : 0) |
                 (section->payloads ? NEEDS_PAYLOADS : 0);
    }
    return needs;
}

// A failure names a cell that the section sets.
static wick_status check_slot(const wick_box *bounds, const piece *part, const slot *section,
                              wick_error *error) {
    const int64_t x = (int64_t)part->x * 16, y = (int64_t)section->y * 16,
                  z = (int64_t)part->z * 16;
    if (box_contains(bounds, x, y, z))
        return WICK_OK;
    const uint32_t cell = section->blocks ? bit_plane_next(patch_cells(section->blocks), 0) : 0;
    return refuse_outside(bounds, x + (cell & 15), y + (cell >> 8), z + (cell >> 4 & 15), error);
}

wick_status edit_add_piece(edit *job, const piece *model, wick_error *error) {
    const column *wanted = model->wanted;
    if (wanted) {
        const wick_box bounds = world_bounds(job->w);
        TRY(check_slot(&bounds, model, &wanted->slots[0], error));
        TRY(check_slot(&bounds, model, &wanted->slots[wanted->count - 1], error));
    }
    job->needs |= needs_of(wanted) | needs_of(model->found);
    job->done[model->run] += model->complete;
    job->pieces[job->count++] = (piece){.owner = job,
                                        .x = model->x,
                                        .z = model->z,
                                        .wanted = ref_retain(model->wanted),
                                        .found = ref_retain(model->found),
                                        .run = model->run,
                                        .complete = model->complete,
                                        .cursor = model->cursor};
    return WICK_OK;
}

void edit_free(edit *job) {
    if (!job)
        return;
    const host_services *services = &job->w->engine->services;
    for (uint32_t i = 0; i < job->count; i++) {
        column_drop(services, job->pieces[i].wanted);
        column_drop(services, job->pieces[i].found);
    }
    mem_free(services, job, edit_bytes(job->capacity));
}

wick_status edit_find(wick_engine *engine, wick_handle handle, edit **out, wick_error *error) {
    TRY(engine_check(engine, error));
    *out = object_peek(engine, handle, EDIT_OBJECT);
    return *out ? WICK_OK : fail_stale_handle(handle, "edit", error);
}

// The next three need the desk's lock.

static void show(edit *job) {
    const bool ended = job->stage == AT_REST || job->stage == LIGHTING;
    job->shown = (wick_edit_info){.run = job->run,
                                  .phase = ended ? job->outcome : WICK_PHASE_WRITING,
                                  .lit = job->stage == AT_REST,
                                  .chunks_waiting = job->parked,
                                  .skipped_cells = job->skipped};
    memcpy(job->shown_done, job->done, sizeof job->done);
}

static void leave_request(desk *table, edit *job, const request *next) {
    list_remove(&job->asked.link);
    job->asked = *next;
    list_append(&table->requests, &job->asked.link);
    list_remove(&job->link);
    list_append(&table->all, &job->link);
    table->has_requests = true;
}

static bool is_abandoned(const edit *job) {
    return job->released && !job->asked.starts;
}

wick_status edit_publish(edit *job, wick_status status, const request *first, wick_handle *handle,
                         wick_error *error) {
    if (status == WICK_OK && handle)
        status = handle_make(&job->w->engine->handles, HANDLE_EDIT, job, &job->handle, error);
    if (status != WICK_OK) {
        edit_free(job);
        return status;
    }
    if (handle)
        *handle = job->handle;
    desk *table = world_desk(job->w);
    mutex_lock(&table->lock);
    job->released = !handle;
    show(job);
    list_append(&table->all, &job->link);
    if (first)
        leave_request(table, job, first);
    mutex_unlock(&table->lock);
    return WICK_OK;
}

void edit_request(edit *job, const request *next) {
    desk *table = world_desk(job->w);
    mutex_lock(&table->lock);
    if (!next->starts && list_linked(&job->asked.link))
        job->asked.stops = true;
    else if (next->starts || job->shown.phase == WICK_PHASE_WRITING)
        leave_request(table, job, next);
    mutex_unlock(&table->lock);
}

wick_edit_info edit_describe(edit *job) {
    desk *table = world_desk(job->w);
    mutex_lock(&table->lock);
    wick_edit_info info = job->asked.starts ? (wick_edit_info){.run = job->asked.run} : job->shown;
    info.chunks = job->count;
    info.chunks_done = job->shown_done[info.run];
    mutex_unlock(&table->lock);
    return info;
}

void edit_show(edit *job) {
    desk *table = world_desk(job->w);
    mutex_lock(&table->lock);
    show(job);
    mutex_unlock(&table->lock);
}

// Ends the locked section of whichever lets go, and frees the edit if that was the last.
static void let_go(desk *table, edit *job) {
    const bool unused = is_abandoned(job) && !job->active;
    if (unused)
        list_remove(&job->link);
    mutex_unlock(&table->lock);
    if (unused)
        edit_free(job);
}

void edit_release(edit *job) {
    desk *table = world_desk(job->w);
    handle_drop(&job->w->engine->handles, job->handle);
    mutex_lock(&table->lock);
    job->released = true;
    let_go(table, job);
}

void edit_retire(edit *job) {
    desk *table = world_desk(job->w);
    mutex_lock(&table->lock);
    show(job);
    job->active = false;
    // A cancel that came too late has nothing left to stop.
    if (!job->asked.starts)
        list_remove(&job->asked.link);
    let_go(table, job);
}

bool edit_is_abandoned(edit *job) {
    desk *table = world_desk(job->w);
    mutex_lock(&table->lock);
    const bool abandoned = is_abandoned(job);
    mutex_unlock(&table->lock);
    return abandoned;
}
