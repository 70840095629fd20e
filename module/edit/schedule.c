// Takes a world's edits through their stages.
//
// Nothing is written while any edit is scanning, so each chunk's queue is in the order of the
// calls. Edits are then served round-robin. One that finds an older chunk edit ahead of its own
// writes that first, so it waits only for what overlaps it.

#include "edit/chunk_write.h"
#include "edit/queue.h"

enum {
    STEPS_PER_CLOCK = 32,
    STEPS_PER_UNIT = 1024,
    // Chunks written in parallel. Fewer than the minimum are not worth waking a worker for.
    MIN_BATCH = 8,
    MAX_BATCH = 256,
};

// Counts a small step against the budget, and says whether more may follow. A step without progress
// is free, or a tick would spin while a background task computes the light.
static bool count_step(edit_queue *queue, budget *allowed, bool progressed, uint32_t *steps) {
    if (progressed && ++queue->steps % STEPS_PER_UNIT == 0) {
        allowed->spent++;
        if (!budget_allows(allowed))
            return false;
    }
    return ++*steps % STEPS_PER_CLOCK != 0 || budget_time_left(allowed) > 0;
}

static void start_scan(edit *e, uint32_t outcome) {
    e->outcome = outcome;
    e->cursor = 0;
    edit_set_stage(e, SCANNING);
}

static void fail_edit(const chunk_edit *part, const wick_error *cause) {
    edit *e = part->owner;
    if (e->outcome != WICK_PHASE_WRITING)
        return;
    e->failure = *cause;
    e->failure_x = part->x;
    e->failure_z = part->z;
    start_scan(e, WICK_PHASE_FAILED);
}

static void take_requests(edit_queue *queue) {
    if (!queue->has_requests)
        return;
    mutex_lock(&queue->lock);
    for (list *link; (link = list_pop(&queue->requests));) {
        edit *e = CONTAINER_OF(link, edit, request.link);
        const edit_request request = e->request;
        e->request = (edit_request){0};
        if (request.starts) {
            e->active = true;
            e->status = (wick_edit_info){.run = request.run};
            e->run = request.run;
            e->flags = request.flags;
            e->skipped = 0;
            start_scan(e, WICK_PHASE_WRITING);
        }
        if (request.stops && e->outcome == WICK_PHASE_WRITING)
            start_scan(e, WICK_PHASE_CANCELLED);
    }
    queue->has_requests = false;
    mutex_unlock(&queue->lock);
}

static const char *missing_callback(const wick_supplier *supplier, uint32_t needs) {
    if (needs & NEEDS_BLOCKS && !supplier->write_section && !supplier->write_cells)
        return "write_section or write_cells";
    if (needs & NEEDS_BIOMES && !supplier->write_biomes)
        return "write_biomes";
    return needs & NEEDS_PAYLOADS && !supplier->write_payload ? "write_payload" : NULL;
}

// Deals with a queued chunk edit whose chunk is not loaded: asks for the chunk, or fails the edit.
static wick_status request_chunk(chunk_edit *part, const chunk *at, wick_error *error) {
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

// Leaves some edits unscanned only if the budget runs out.
static wick_status scan(edit_queue *queue, budget *allowed, wick_error *error) {
    for (uint32_t steps = 0; !list_empty(&queue->scanning);) {
        edit *e = CONTAINER_OF(queue->scanning.next, edit, work_link);
        if (e->cursor == e->count || (e->outcome != WICK_PHASE_WRITING && e->queued == 0)) {
            edit_set_stage(e, WRITING);
            edit_update_status(e);
            continue;
        }
        TRY(scan_chunk(e, error));
        if (!count_step(queue, allowed, true, &steps))
            break;
    }
    return WICK_OK;
}

// Chunk edits of different chunks, and the threads that write them.
typedef struct write_batch {
    world *w;
    const budget *allowed;
    chunk_write *writes;
    size_t count, capacity;
    atomic_size_t next;
    atomic_bool failed;
} write_batch;

// Prefetches the edit's next chunk patch, whose blocks are several pointers away.
ALWAYS_INLINE const chunk_patch *prefetch_next(const edit *e) {
    if (list_empty(&e->ready))
        return NULL;
    const chunk_edit *next = CONTAINER_OF(e->ready.next, chunk_edit, work_link);
    const chunk_patch *targets = chunk_edit_targets(next);
    for (uint32_t i = 0; i < patch_count(targets); i++)
        __builtin_prefetch(targets->patches[i].blocks);
    return targets;
}

// Adds to the batch the head of the queue for the edit's next chunk, unless the batch has it.
static wick_status take_turn(write_batch *batch, edit *e, bool *moved, wick_error *error) {
    chunk_edit *next = CONTAINER_OF(e->ready.next, chunk_edit, work_link);
    const chunk *at = world_chunk(batch->w, next->x, next->z);
    *moved = true;
    if (!chunk_loaded(at))
        return request_chunk(next, at, error);
    chunk_edit *first = list_empty(&next->same_chunk)
                            ? next
                            : chunk_queue_first(queue_of(batch->w), next->x, next->z);
    *moved = list_linked(&first->work_link);
    if (*moved) {
        chunk_edit_take(first);
        const chunk_patch *next_patch = prefetch_next(first->owner);
        // In a batch, another thread may be changing it.
        batch->writes[batch->count].next_patch = batch->capacity == 1 ? next_patch : NULL;
        edit_reschedule(first->owner);
        batch->writes[batch->count].part = first;
        batch->writes[batch->count++].attempted = false;
    }
    return WICK_OK;
}

// Takes chunks from the edits in turn, or from `only` unless that is NULL.
static wick_status fill_batch(write_batch *batch, edit *only, wick_error *error) {
    edit_queue *queue = queue_of(batch->w);
    const edit *stuck = NULL; // the first edit to add nothing since the batch last grew
    for (uint32_t turns = 0; turns < MAX_BATCH && batch->count < batch->capacity; turns++) {
        if (!list_empty(&queue->scanning) || list_empty(only ? &only->ready : &queue->writing))
            break;
        edit *e = only ? only : CONTAINER_OF(queue->writing.next, edit, work_link);
        if (e == stuck)
            break;
        edit_set_stage(e, WRITING);
        bool moved;
        TRY(take_turn(batch, e, &moved, error));
        stuck = moved ? NULL : stuck ? stuck : e;
    }
    return WICK_OK;
}

// The first chunk edit is always written, and the rest while there is time.
static void write_share(write_batch *batch, workspace *space) {
    for (size_t index; (index = batch->next++) < batch->count;) {
        if (index > 0 && (batch->failed || budget_time_left(batch->allowed) == 0))
            return;
        write_chunk(&batch->writes[index], space);
        if (batch->writes[index].status != WICK_OK)
            batch->failed = true;
    }
}

static wick_status write_task(void *context, size_t thread, wick_error *error) {
    (void)thread;
    write_batch *batch = context;
    workspace *space = workspace_borrow(batch->w->engine);
    if (!space)
        return fail_memory(error);
    write_share(batch, space);
    workspace_return(batch->w->engine, space);
    return WICK_OK;
}

// Trying again cannot help when the edit asks for what the supplier cannot hold.
static bool is_permanent(wick_status status) {
    return status == WICK_LIMIT || status == WICK_UNSUPPORTED;
}

static void finish_chunk(chunk_edit *part, posted_event *progress) {
    edit *e = part->owner;
    progress->event.value = ++e->done[e->run];
    progress->event.total = e->count;
    chunk_edit_dequeue(part);
    if (!e->keeps_undo) {
        chunk_patch_release(&e->w->engine->services, part->after);
        part->after = NULL;
    }
}

// Applies a write's result to its edit, and posts its events.
static wick_status commit(chunk_write *result, wick_error *error) {
    chunk_edit *part = result->part;
    edit *e = part->owner;
    e->done[!e->run] -= result->reversed;
    e->skipped += result->skipped;
    if (result->status == WICK_OK)
        finish_chunk(part, CONTAINER_OF(result->events.previous, posted_event, node.link));
    else
        chunk_edit_make_ready(part, false);
    for (list *link; (link = list_pop(&result->events));)
        events_post(&e->w->events, CONTAINER_OF(link, posted_event, node.link));
    const bool permanent = is_permanent(result->status);
    if (permanent)
        fail_edit(part, &result->error);
    else if (result->status != WICK_OK && error)
        *error = result->error;
    edit_reschedule(e);
    edit_update_status(e);
    return permanent ? WICK_OK : result->status;
}

static wick_status commit_all(write_batch *batch, budget *allowed, wick_status status,
                              wick_error *error) {
    for (size_t i = batch->count; i > 0; i--) {
        chunk_edit *part = batch->writes[i - 1].part;
        if (!batch->writes[i - 1].attempted) {
            chunk_edit_make_ready(part, true);
            edit_reschedule(part->owner);
        }
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (!batch->writes[i].attempted)
            continue;
        allowed->spent++;
        const wick_status next = commit(&batch->writes[i], status == WICK_OK ? error : NULL);
        status = status == WICK_OK ? next : status;
    }
    return status == WICK_OK ? world_drain_notices(batch->w, error) : status;
}

static size_t batch_size(const world *w, const edit *only, const budget *allowed) {
    const uint32_t both = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    if ((w->supplier.flags & both) != both || w->engine->tasks.workers == 0)
        return 1;
    uint64_t size = only ? only->queued - only->parked : queue_of(w)->ready;
    size = size < budget_units_left(allowed) ? size : budget_units_left(allowed);
    return size < MIN_BATCH ? 1 : size < MAX_BATCH ? size : MAX_BATCH;
}

static wick_status run_batch(world *w, edit *only, workspace *space, budget *allowed,
                             wick_error *error) {
    wick_engine *engine = w->engine;
    chunk_write alone;
    write_batch batch = {.w = w, .allowed = allowed, .capacity = batch_size(w, only, allowed)};
    batch.writes = batch.capacity == 1
                       ? &alone
                       : arena_peek(space->memory, batch.capacity * sizeof *batch.writes);
    if (!batch.writes)
        return fail_memory(error);
    wick_status status = fill_batch(&batch, only, error);
    if (status == WICK_OK && batch.count > 1)
        status = tasks_parallel_for(&engine->tasks, engine->tasks.workers + 1, write_task, &batch,
                                    error);
    else if (status == WICK_OK && batch.count == 1)
        write_chunk(batch.writes, space);
    // Asking for chunks is work too.
    allowed->spent += batch.count == 0;
    return commit_all(&batch, allowed, status, error);
}

static wick_status write_chunks(world *w, edit *only, budget *allowed, wick_error *error) {
    edit_queue *queue = queue_of(w);
    workspace *space = NULL;
    wick_status status;
    do {
        take_requests(queue);
        status = scan(queue, allowed, error);
        if (status != WICK_OK || !list_empty(&queue->scanning) ||
            list_empty(only ? &only->ready : &queue->writing))
            break;
        space = space ? space : workspace_borrow(w->engine);
        status = space ? run_batch(w, only, space, allowed, error) : fail_memory(error);
    } while (status == WICK_OK && budget_allows(allowed));
    workspace_return(w->engine, space);
    return status;
}

static wick_status post_end_event(edit *e, wick_error *error) {
    static const uint32_t kinds[] = {[WICK_PHASE_WRITTEN] = WICK_EVENT_EDIT_WRITTEN,
                                     [WICK_PHASE_CANCELLED] = WICK_EVENT_EDIT_CANCELLED,
                                     [WICK_PHASE_FAILED] = WICK_EVENT_EDIT_FAILED};
    TRY(world_drain_notices(e->w, error));
    const bool failed = e->outcome == WICK_PHASE_FAILED;
    const uint32_t length = failed ? (uint32_t)strlen(e->failure.message) + 1 : 0;
    posted_event *ending = edit_event(e, kinds[e->outcome], failed ? e->failure_x : 0,
                                      failed ? e->failure_z : 0, length);
    if (!ending)
        return fail_memory(error);
    memcpy(ending->bytes, e->failure.message, length);
    const bool cancelled = e->outcome == WICK_PHASE_CANCELLED;
    ending->event.value = failed      ? (uint64_t)e->failure.status
                          : cancelled ? e->done[e->run]
                                      : e->skipped;
    ending->event.total = cancelled ? e->count : 0;
    events_post(&e->w->events, ending);
    e->change_number = e->w->change_number;
    e->cursor = 0;
    e->stage = LIGHTING;
    edit_update_status(e);
    return WICK_OK;
}

// Moves the cursor past the chunks that are lit, and says whether the budget allows more. A
// released edit's patches are freed on the way, so that no tick has to free all of a large one.
static bool skip_lit_chunks(edit *e, budget *allowed, uint32_t *steps) {
    world *w = e->w;
    const bool abandoned = edit_is_abandoned(e);
    while (e->cursor < e->count) {
        chunk_edit *part = &e->chunks[e->cursor];
        const bool lit = !w->light || world_is_lit(w, part->x, part->z, e->change_number);
        if (lit && abandoned) {
            chunk_patch_release(&w->engine->services, part->after);
            chunk_patch_release(&w->engine->services, part->before);
            part->after = part->before = NULL;
        }
        e->cursor += lit;
        if (!count_step(queue_of(w), allowed, lit, steps))
            return false;
        if (!lit)
            break;
    }
    return true;
}

static wick_status finish_run(edit *e, wick_error *error) {
    posted_event *lit = edit_event(e, WICK_EVENT_EDIT_LIT, 0, 0, 0);
    if (!lit)
        return fail_memory(error);
    events_post(&e->w->events, lit);
    edit_set_stage(e, IDLE);
    edit_retire(e);
    return WICK_OK;
}

// Visits each edit that has ended once, or as many as the budget allows.
static wick_status advance_endings(edit_queue *queue, budget *allowed, wick_error *error) {
    const list *last = queue->ending.previous;
    uint32_t steps = 0;
    for (bool more = !list_empty(&queue->ending); more;) {
        edit *e = CONTAINER_OF(queue->ending.next, edit, work_link);
        more = &e->work_link != last;
        if (e->stage == ENDING)
            TRY(post_end_event(e, error));
        more &= skip_lit_chunks(e, allowed, &steps);
        if (e->cursor == e->count)
            TRY(finish_run(e, error));
        else
            list_append(&queue->ending, list_pop(&queue->ending));
    }
    return WICK_OK;
}

static wick_status tick(world *w, budget *allowed, wick_error *error) {
    // A chunk that fails every time must not keep other edits from ending.
    const wick_status status = write_chunks(w, NULL, allowed, error);
    const wick_status ended =
        advance_endings(queue_of(w), allowed, status == WICK_OK ? error : NULL);
    return status == WICK_OK ? ended : status;
}

wick_status edit_sync(edit *e, wick_error *error) {
    budget unlimited = budget_of_tick(&e->w->engine->services, &(wick_tick){0}, 0);
    TRY(write_chunks(e->w, e, &unlimited, error));
    if (e->stage == ENDING)
        TRY(post_end_event(e, error));
    if (e->outcome == WICK_PHASE_FAILED)
        return fail(error, e->failure.status, "%s", e->failure.message);
    if (e->outcome == WICK_PHASE_CANCELLED)
        return fail(error, WICK_INVALID, "the edit was cancelled after %u of its %u chunks",
                    e->done[e->run], e->count);
    for (uint32_t i = 0; i < e->count && e->parked > 0; i++)
        if (e->chunks[i].parked)
            return fail(error, WICK_NOT_READY,
                        "chunk %d, %d is not loaded; the edit waits for %u of its %u chunks",
                        e->chunks[i].x, e->chunks[i].z, e->parked, e->count);
    return WICK_OK;
}

static void count_work(world *w, workload *total) {
    const edit_queue *queue = queue_of(w);
    total->pending += queue->ready + queue->has_requests + !list_empty(&queue->scanning) +
                      !list_empty(&queue->ending);
    total->waiting += queue->parked;
}

static void presence_changed(world *w, chunk *at, presence before, uint32_t flags) {
    (void)before, (void)flags;
    if (at->presence != UNLOADED)
        chunk_queue_wake(queue_of(w), at->x, at->z);
}

const world_hooks edit_world_hooks = {
    .attach = edit_queue_attach,
    .detach = edit_queue_detach,
    .count_work = count_work,
    .tick = tick,
    .presence_changed = presence_changed,
};
