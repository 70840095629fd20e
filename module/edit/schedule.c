// Takes a world's edits through their stages.
//
// A chunk's queue is in the order of the calls, so it must be complete before its head is written.
// A tick therefore writes nothing while any request waits or any edit is scanning, and `sync` first
// scans all that may come before its edit. Edits are served round-robin. One that finds an older
// chunk edit ahead of its own writes that first, so it waits only for what overlaps it.

#include "edit/chunk_write.h"
#include "edit/queue.h"
#include "edit/scan.h"

enum {
    // Chunks written in parallel. Fewer than the minimum are not worth waking a worker for.
    MIN_BATCH = 8,
    MAX_BATCH = 256,
};

// Chunk edits of different chunks, and the threads that write them.
typedef struct write_batch {
    world *w;
    const budget *allowed;
    chunk_write *writes;
    size_t count, capacity;
    bool closed;     // no more may be added
    bool capped;     // nor in a later batch of this tick
    edit *unscanned; // its chunk edit is in the way, but a request or a failure has overtaken it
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

// The blocks and biomes that the chunk edit's run sets in the world.
static uint64_t cells_to_write(const chunk_edit *part) {
    const chunk_patch *targets = chunk_edit_targets(part);
    uint64_t cells = 0;
    for (uint32_t i = 0; i < patch_count(targets); i++) {
        const section_patch *section = &targets->patches[i];
        cells += section->blocks ? section->blocks->count : 0;
        cells += section->biomes ? (uint64_t)__builtin_popcountll(section->biomes->cubes) : 0;
    }
    return cells;
}

// Counts the chunk edit against the tick's cap on cells, if it fits. The tick's first always does.
static bool fits_cap(write_batch *batch, const chunk_edit *part) {
    const uint64_t cap = batch->allowed->edit_cells;
    if (cap == UNLIMITED)
        return true;
    edit_queue *queue = queue_of(batch->w);
    const uint64_t used = queue->tick == batch->w->ticks ? queue->tick_cells : 0;
    const uint64_t cells = cells_to_write(part);
    batch->capped = used > 0 && cells > 0 && used + cells > cap;
    if (!batch->capped) {
        queue->tick = batch->w->ticks;
        queue->tick_cells = used + cells;
    }
    return !batch->capped;
}

// Adds the head of a chunk's queue to the batch, or closes the batch.
static void add_head(write_batch *batch, chunk_edit *head) {
    edit *e = head->owner;
    if (e->has_request || e->stage == SCANNING)
        batch->unscanned = e;
    // A read goes alone, so that a buffer gets its chunks in the same order with any workers.
    batch->closed = batch->unscanned || (e->read && batch->count > 0) || !fits_cap(batch, head);
    if (batch->closed)
        return;
    batch->closed = e->read != NULL;
    chunk_edit_take(head);
    const chunk_patch *next_patch = prefetch_next(e);
    edit_reschedule(e);
    chunk_write *added = &batch->writes[batch->count++];
    added->part = head;
    // In a batch, another thread may be changing it.
    added->next_patch = batch->capacity == 1 ? next_patch : NULL;
    added->attempted = false;
}

// Goes on with the edit's next chunk. `*moved` is false if the batch has that chunk already.
static wick_status take_turn(write_batch *batch, edit *e, bool *moved, wick_error *error) {
    chunk_edit *next = CONTAINER_OF(e->ready.next, chunk_edit, work_link);
    const chunk *at = world_chunk(batch->w, next->x, next->z);
    *moved = true;
    if (!chunk_loaded(at)) {
        edit_set_stage(e, WRITING);
        return request_chunk(next, at, error);
    }
    chunk_edit *head = list_empty(&next->same_chunk)
                           ? next
                           : chunk_queue_first(queue_of(batch->w), next->x, next->z);
    *moved = list_linked(&head->work_link);
    const size_t before = batch->count;
    if (*moved)
        add_head(batch, head);
    // An edit that is turned away keeps its turn, or smaller ones could hold it off for ever.
    if (!*moved || batch->count > before)
        edit_set_stage(e, WRITING);
    return WICK_OK;
}

// The edit whose turn it is, which is `only` unless that is NULL; or NULL if none may write.
static edit *next_to_write(edit_queue *queue, edit *only) {
    if (only)
        return only->stage == WRITING && !list_empty(&only->ready) ? only : NULL;
    return list_empty(&queue->scanning) && !list_empty(&queue->writing)
               ? CONTAINER_OF(queue->writing.next, edit, work_link)
               : NULL;
}

static wick_status fill_batch(write_batch *batch, edit *only, wick_error *error) {
    const edit *stuck = NULL; // the first edit to add nothing since the batch last grew
    for (uint32_t turns = 0; turns < MAX_BATCH && batch->count < batch->capacity && !batch->closed;
         turns++) {
        edit *e = next_to_write(queue_of(batch->w), only);
        if (!e || e == stuck)
            break;
        bool moved;
        TRY(take_turn(batch, e, &moved, error));
        stuck = moved ? NULL : stuck ? stuck : e;
    }
    return WICK_OK;
}

// The first chunk edit is always written, and the rest while there is time.
static void write_share(write_batch *batch, section_scratch *space) {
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
    section_scratch *space = section_scratch_borrow(batch->w->engine);
    if (!space)
        return fail_memory(error);
    write_share(batch, space);
    section_scratch_return(batch->w->engine, space);
    return WICK_OK;
}

// Trying again cannot help when the edit asks for what the supplier cannot hold, or for a read what
// its buffer refuses.
static bool is_permanent(const edit *e, wick_status status) {
    return status == WICK_LIMIT || status == WICK_UNSUPPORTED ||
           (e->read && (status == WICK_INVALID || status == WICK_STALE_HANDLE));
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
    post_write_events(result);
    const bool permanent = is_permanent(e, result->status);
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
            if (allowed->edit_cells != UNLIMITED)
                queue_of(batch->w)->tick_cells -= cells_to_write(part);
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
        const chunk_edit *part = batch->writes[i].part;
        if (status == WICK_OK)
            status = world_drain_notices_near(batch->w, part->x, part->z, error);
        part->owner->undrained |= status != WICK_OK;
    }
    return status;
}

static size_t batch_size(const world *w, const edit *only, const budget *allowed) {
    const uint32_t both = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    if ((w->supplier.flags & both) != both || w->engine->tasks.workers == 0)
        return 1;
    uint64_t size = only ? only->queued - only->parked : queue_of(w)->ready;
    size = size < budget_units_left(allowed) ? size : budget_units_left(allowed);
    return size < MIN_BATCH ? 1 : size < MAX_BATCH ? size : MAX_BATCH;
}

static wick_status run_batch(world *w, edit *only, section_scratch *space, budget *allowed,
                             bool *capped, wick_error *error) {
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
    allowed->spent += batch.count == 0 && !batch.capped;
    *capped = batch.capped;
    status = commit_all(&batch, allowed, status, error);
    if (batch.unscanned && batch.unscanned != only)
        take_request(batch.unscanned);
    return status;
}

static wick_status write_chunks(world *w, edit *only, budget *allowed, wick_error *error) {
    edit_queue *queue = queue_of(w);
    section_scratch *space = NULL;
    wick_status status = WICK_OK;
    bool capped = false;
    for (bool first = true; first || (status == WICK_OK && !capped && budget_allows(allowed));
         first = false) {
        bool complete = true;
        status =
            only ? scan_for_sync(only, first, error) : scan_all(queue, allowed, &complete, error);
        if (status != WICK_OK || !complete || !next_to_write(queue, only))
            break;
        space = space ? space : section_scratch_borrow(w->engine);
        status = space ? run_batch(w, only, space, allowed, &capped, error) : fail_memory(error);
    }
    section_scratch_return(w->engine, space);
    return status;
}

static wick_status post_end_event(edit *e, wick_error *error) {
    static const uint32_t kinds[] = {[WICK_PHASE_WRITTEN] = WICK_EVENT_EDIT_WRITTEN,
                                     [WICK_PHASE_CANCELLED] = WICK_EVENT_EDIT_CANCELLED,
                                     [WICK_PHASE_FAILED] = WICK_EVENT_EDIT_FAILED};
    for (uint32_t i = 0; e->undrained && i < e->count; i++)
        TRY(world_drain_notices_near(e->w, e->chunks[i].x, e->chunks[i].z, error));
    e->undrained = false;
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
        const bool lit =
            !w->light || e->read || world_is_lit(w, part->x, part->z, e->change_number);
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
        // A run that a request has replaced posts nothing more.
        take_request(e);
        if (e->stage == SCANNING) {
            more &= count_step(queue, allowed, true, &steps);
            continue;
        }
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
