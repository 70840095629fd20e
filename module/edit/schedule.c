// Nothing is written while any edit is being swept, so the lanes are always in the order of the
// calls. Edits then take turns. One whose chunk has an older piece waiting writes that piece first,
// so it waits for what overlaps it and for nothing else.

#include "edit/schedule.h"

#include "edit/landing.h"
#include "edit/queue.h"

enum {
    CHORES_PER_CLOCK = 32,
    CHORES_PER_UNIT = 1024,
    // The pieces that are written at once: enough to be worth waking a worker for.
    LEAST_BATCH = 8,
    MOST_BATCH = 256,
};

// Counts a small step, and says whether more may follow. One that moved nothing on spends nothing,
// or a tick would go round for as long as light is with a background task.
static bool after_chore(desk *table, budget *allowed, bool progressed, uint32_t *steps) {
    if (progressed && ++table->chores % CHORES_PER_UNIT == 0) {
        allowed->spent++;
        if (!budget_allows(allowed))
            return false;
    }
    return ++*steps % CHORES_PER_CLOCK != 0 || budget_time_left(allowed) > 0;
}

static void start_sweep(edit *job, uint32_t outcome) {
    job->outcome = outcome;
    job->cursor = 0;
    edit_set_stage(job, SWEEPING);
}

static void fail_edit(const piece *part, const wick_error *cause) {
    edit *job = part->owner;
    if (job->outcome != WICK_PHASE_WRITING)
        return;
    job->fault = *cause;
    job->fault_x = part->x;
    job->fault_z = part->z;
    start_sweep(job, WICK_PHASE_FAILED);
}

static void take_requests(desk *table) {
    if (!table->has_requests)
        return;
    mutex_lock(&table->lock);
    for (list *link; (link = list_pop(&table->requests));) {
        edit *job = CONTAINER_OF(link, edit, asked.link);
        const request asked = job->asked;
        job->asked = (request){0};
        if (asked.starts) {
            job->active = true;
            job->shown = (wick_edit_info){.run = asked.run};
            job->run = asked.run;
            job->flags = asked.flags;
            job->skipped = 0;
            start_sweep(job, WICK_PHASE_WRITING);
        }
        if (asked.stops && job->outcome == WICK_PHASE_WRITING)
            start_sweep(job, WICK_PHASE_CANCELLED);
    }
    table->has_requests = false;
    mutex_unlock(&table->lock);
}

static const char *missing_callback(const wick_supplier *supplier, uint32_t needs) {
    if (needs & NEEDS_BLOCKS && !supplier->write_section && !supplier->write_cells)
        return "write_section or write_cells";
    if (needs & NEEDS_BIOMES && !supplier->write_biomes)
        return "write_biomes";
    return needs & NEEDS_PAYLOADS && !supplier->write_payload ? "write_payload" : NULL;
}

// Deals with a queued piece whose chunk is not loaded: asks for the chunk, or fails the edit.
static wick_status miss_chunk(piece *part, const chunk *at, wick_error *error) {
    edit *job = part->owner;
    const bool excluded = at && at->presence == EXCLUDED;
    if (excluded || job->flags & WICK_EDIT_FAIL_IF_UNLOADED) {
        wick_error cause;
        error_set(&cause, WICK_ABSENT, "chunk %d, %d is %s", part->x, part->z,
                  excluded ? "excluded" : "not loaded");
        fail_edit(part, &cause);
        return WICK_OK;
    }
    posted_event *wanted = edit_event(job, WICK_EVENT_EDIT_WANTS_CHUNK, part->x, part->z, 0);
    if (!wanted)
        return fail_memory(error);
    events_post(&job->w->events, wanted);
    piece_park(part);
    edit_review(job);
    edit_show(job);
    return WICK_OK;
}

static wick_status sweep_piece(edit *job, wick_error *error) {
    piece *part = &job->pieces[job->cursor];
    if (piece_queued(part))
        piece_dequeue(part);
    if (job->outcome != WICK_PHASE_WRITING || piece_done(part, job->run)) {
        job->cursor++;
        return WICK_OK;
    }
    const char *missing = missing_callback(&job->w->supplier, job->needs);
    if (missing) {
        wick_error cause;
        error_set(&cause, WICK_UNSUPPORTED, "the edit needs a supplier with %s", missing);
        fail_edit(part, &cause);
        return WICK_OK;
    }
    if (!piece_enqueue(part))
        return fail_memory(error);
    piece_make_ready(part, false);
    job->cursor++;
    const chunk *at = world_chunk(job->w, part->x, part->z);
    return chunk_loaded(at) ? WICK_OK : miss_chunk(part, at, error);
}

// Leaves some edits unswept only if the budget runs out.
static wick_status sweep(desk *table, budget *allowed, wick_error *error) {
    for (uint32_t steps = 0; !list_empty(&table->sweeping);) {
        edit *job = CONTAINER_OF(table->sweeping.next, edit, turn);
        if (job->cursor == job->count || (job->outcome != WICK_PHASE_WRITING && job->queued == 0)) {
            edit_set_stage(job, WRITING);
            edit_show(job);
            continue;
        }
        TRY(sweep_piece(job, error));
        if (!after_chore(table, allowed, true, &steps))
            break;
    }
    return WICK_OK;
}

// Pieces of different chunks, and the threads that write them.
typedef struct batch {
    world *w;
    const budget *allowed;
    landing *landings;
    size_t count, capacity;
    atomic_size_t next;
    atomic_bool failed;
} batch;

// The edit's next piece is likely to follow, and finding its blocks takes several steps.
ALWAYS_INLINE const column *prefetch_next(const edit *job) {
    if (list_empty(&job->ready))
        return NULL;
    const piece *next = CONTAINER_OF(job->ready.next, piece, turn);
    const column *targets = piece_targets(next);
    for (uint32_t i = 0; i < column_count(targets); i++)
        __builtin_prefetch(targets->slots[i].blocks);
    return targets;
}

// Adds the first piece in the lane of the edit's next, unless that is in the batch already.
static wick_status take_turn(batch *work, edit *job, bool *moved, wick_error *error) {
    piece *next = CONTAINER_OF(job->ready.next, piece, turn);
    const chunk *at = world_chunk(work->w, next->x, next->z);
    *moved = true;
    if (!chunk_loaded(at))
        return miss_chunk(next, at, error);
    piece *first =
        list_empty(&next->lane) ? next : lane_first(world_desk(work->w), next->x, next->z);
    *moved = list_linked(&first->turn);
    if (*moved) {
        piece_take(first);
        const column *following = prefetch_next(first->owner);
        // In a batch, another thread may be changing it.
        work->landings[work->count].following = work->capacity == 1 ? following : NULL;
        edit_review(first->owner);
        work->landings[work->count].part = first;
        work->landings[work->count++].attempted = false;
    }
    return WICK_OK;
}

// `only` is the edit whose turn it always is, or NULL.
static wick_status choose(batch *work, edit *only, wick_error *error) {
    desk *table = world_desk(work->w);
    const edit *stuck = NULL; // the first to find its lane taken, since any has moved
    for (uint32_t turns = 0; turns < MOST_BATCH && work->count < work->capacity; turns++) {
        if (!list_empty(&table->sweeping) || list_empty(only ? &only->ready : &table->writing))
            break;
        edit *job = only ? only : CONTAINER_OF(table->writing.next, edit, turn);
        if (job == stuck)
            break;
        edit_set_stage(job, WRITING);
        bool moved;
        TRY(take_turn(work, job, &moved, error));
        stuck = moved ? NULL : stuck ? stuck : job;
    }
    return WICK_OK;
}

// The first piece is always written, and the rest while there is time.
static void land_some(batch *work, workspace *space) {
    for (size_t index; (index = work->next++) < work->count;) {
        if (index > 0 && (work->failed || budget_time_left(work->allowed) == 0))
            return;
        land(&work->landings[index], space);
        if (work->landings[index].status != WICK_OK)
            work->failed = true;
    }
}

static wick_status help_to_land(void *context, size_t thread, wick_error *error) {
    (void)thread;
    batch *work = context;
    workspace *space = workspace_borrow(work->w->engine);
    if (!space)
        return fail_memory(error);
    land_some(work, space);
    workspace_return(work->w->engine, space);
    return WICK_OK;
}

// Trying again cannot help when the edit asks for what the supplier cannot hold.
static bool is_lasting(wick_status status) {
    return status == WICK_LIMIT || status == WICK_UNSUPPORTED;
}

static void finish_piece(piece *part, posted_event *progress) {
    edit *job = part->owner;
    progress->event.value = ++job->done[job->run];
    progress->event.total = job->count;
    piece_dequeue(part);
    if (!job->keeps_undo) {
        column_drop(&job->w->engine->services, part->wanted);
        part->wanted = NULL;
    }
}

// Takes in what a landing has done.
static wick_status commit(landing *result, wick_error *error) {
    piece *part = result->part;
    edit *job = part->owner;
    job->done[!job->run] -= result->turned;
    job->skipped += result->skipped;
    if (result->status == WICK_OK)
        finish_piece(part, CONTAINER_OF(result->events.previous, posted_event, node.link));
    else
        piece_make_ready(part, false);
    for (list *link; (link = list_pop(&result->events));)
        events_post(&job->w->events, CONTAINER_OF(link, posted_event, node.link));
    const bool lasting = is_lasting(result->status);
    if (lasting)
        fail_edit(part, &result->error);
    else if (result->status != WICK_OK && error)
        *error = result->error;
    edit_review(job);
    edit_show(job);
    return lasting ? WICK_OK : result->status;
}

static wick_status commit_all(batch *work, budget *allowed, wick_status status, wick_error *error) {
    for (size_t i = work->count; i > 0; i--) {
        piece *part = work->landings[i - 1].part;
        if (!work->landings[i - 1].attempted) {
            piece_make_ready(part, true);
            edit_review(part->owner);
        }
    }
    for (size_t i = 0; i < work->count; i++) {
        if (!work->landings[i].attempted)
            continue;
        allowed->spent++;
        const wick_status next = commit(&work->landings[i], status == WICK_OK ? error : NULL);
        status = status == WICK_OK ? next : status;
    }
    return status == WICK_OK ? world_drain_notices(work->w, error) : status;
}

static size_t batch_size(const world *w, const edit *only, const budget *allowed) {
    const uint32_t both = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    if ((w->supplier.flags & both) != both || w->engine->tasks.workers == 0)
        return 1;
    uint64_t size = only ? only->queued - only->parked : world_desk(w)->ready;
    size = size < budget_units_left(allowed) ? size : budget_units_left(allowed);
    return size < LEAST_BATCH ? 1 : size < MOST_BATCH ? size : MOST_BATCH;
}

static wick_status write_batch(world *w, edit *only, workspace *space, budget *allowed,
                               wick_error *error) {
    wick_engine *engine = w->engine;
    landing alone;
    batch work = {.w = w, .allowed = allowed, .capacity = batch_size(w, only, allowed)};
    work.landings = work.capacity == 1
                        ? &alone
                        : arena_peek(space->memory, work.capacity * sizeof *work.landings);
    if (!work.landings)
        return fail_memory(error);
    wick_status status = choose(&work, only, error);
    if (status == WICK_OK && work.count > 1)
        status = tasks_parallel_for(&engine->tasks, engine->tasks.workers + 1, help_to_land, &work,
                                    error);
    else if (status == WICK_OK && work.count == 1)
        land(work.landings, space);
    // Asking for chunks is work too.
    allowed->spent += work.count == 0;
    return commit_all(&work, allowed, status, error);
}

static wick_status write_pieces(world *w, edit *only, budget *allowed, wick_error *error) {
    desk *table = world_desk(w);
    workspace *space = NULL;
    wick_status status;
    do {
        take_requests(table);
        status = sweep(table, allowed, error);
        if (status != WICK_OK || !list_empty(&table->sweeping) ||
            list_empty(only ? &only->ready : &table->writing))
            break;
        space = space ? space : workspace_borrow(w->engine);
        status = space ? write_batch(w, only, space, allowed, error) : fail_memory(error);
    } while (status == WICK_OK && budget_allows(allowed));
    workspace_return(w->engine, space);
    return status;
}

static wick_status tell_ending(edit *job, wick_error *error) {
    static const uint32_t kinds[] = {[WICK_PHASE_WRITTEN] = WICK_EVENT_EDIT_WRITTEN,
                                     [WICK_PHASE_CANCELLED] = WICK_EVENT_EDIT_CANCELLED,
                                     [WICK_PHASE_FAILED] = WICK_EVENT_EDIT_FAILED};
    TRY(world_drain_notices(job->w, error));
    const bool failed = job->outcome == WICK_PHASE_FAILED;
    const uint32_t length = failed ? (uint32_t)strlen(job->fault.message) + 1 : 0;
    posted_event *ending = edit_event(job, kinds[job->outcome], failed ? job->fault_x : 0,
                                      failed ? job->fault_z : 0, length);
    if (!ending)
        return fail_memory(error);
    memcpy(ending->bytes, job->fault.message, length);
    const bool cancelled = job->outcome == WICK_PHASE_CANCELLED;
    ending->event.value = failed      ? (uint64_t)job->fault.status
                          : cancelled ? job->done[job->run]
                                      : job->skipped;
    ending->event.total = cancelled ? job->count : 0;
    events_post(&job->w->events, ending);
    job->change_number = job->w->change_number;
    job->cursor = 0;
    job->stage = LIGHTING;
    edit_show(job);
    return WICK_OK;
}

// Passes the pieces that are lit, and says whether the budget allows more. An edit that nobody can
// use again is freed on the way, so that no tick has to free all of a large one.
static bool pass_lit_pieces(edit *job, budget *allowed, uint32_t *steps) {
    world *w = job->w;
    const bool abandoned = edit_is_abandoned(job);
    while (job->cursor < job->count) {
        piece *part = &job->pieces[job->cursor];
        const bool lit = !w->light || world_is_lit(w, part->x, part->z, job->change_number);
        if (lit && abandoned) {
            column_drop(&w->engine->services, part->wanted);
            column_drop(&w->engine->services, part->found);
            part->wanted = part->found = NULL;
        }
        job->cursor += lit;
        if (!after_chore(world_desk(w), allowed, lit, steps))
            return false;
        if (!lit)
            break;
    }
    return true;
}

static wick_status come_to_rest(edit *job, wick_error *error) {
    posted_event *lit = edit_event(job, WICK_EVENT_EDIT_LIT, 0, 0, 0);
    if (!lit)
        return fail_memory(error);
    events_post(&job->w->events, lit);
    edit_set_stage(job, AT_REST);
    edit_retire(job);
    return WICK_OK;
}

// Visits each edit that has ended once, or as many as the budget allows.
static wick_status follow_endings(desk *table, budget *allowed, wick_error *error) {
    const list *last = table->ending.previous;
    uint32_t steps = 0;
    for (bool more = !list_empty(&table->ending); more;) {
        edit *job = CONTAINER_OF(table->ending.next, edit, turn);
        more = &job->turn != last;
        if (job->stage == ENDING)
            TRY(tell_ending(job, error));
        more &= pass_lit_pieces(job, allowed, &steps);
        if (job->cursor == job->count)
            TRY(come_to_rest(job, error));
        else
            list_append(&table->ending, list_pop(&table->ending));
    }
    return WICK_OK;
}

static wick_status tick(world *w, budget *allowed, wick_error *error) {
    // A chunk that fails every time must not keep other edits from ending.
    const wick_status status = write_pieces(w, NULL, allowed, error);
    const wick_status ended =
        follow_endings(world_desk(w), allowed, status == WICK_OK ? error : NULL);
    return status == WICK_OK ? ended : status;
}

wick_status edit_sync(edit *job, wick_error *error) {
    budget unlimited = budget_of_tick(&job->w->engine->services, &(wick_tick){0}, 0);
    TRY(write_pieces(job->w, job, &unlimited, error));
    if (job->stage == ENDING)
        TRY(tell_ending(job, error));
    if (job->outcome == WICK_PHASE_FAILED)
        return fail(error, job->fault.status, "%s", job->fault.message);
    if (job->outcome == WICK_PHASE_CANCELLED)
        return fail(error, WICK_INVALID, "the edit was cancelled after %u of its %u chunks",
                    job->done[job->run], job->count);
    for (uint32_t i = 0; i < job->count && job->parked > 0; i++)
        if (job->pieces[i].parked)
            return fail(error, WICK_NOT_READY,
                        "chunk %d, %d is not loaded; the edit waits for %u of its %u chunks",
                        job->pieces[i].x, job->pieces[i].z, job->parked, job->count);
    return WICK_OK;
}

static void count_work(world *w, workload *total) {
    const desk *table = world_desk(w);
    total->pending += table->ready + table->has_requests + !list_empty(&table->sweeping) +
                      !list_empty(&table->ending);
    total->waiting += table->parked;
}

static void presence_changed(world *w, chunk *at, presence before, uint32_t flags) {
    (void)before, (void)flags;
    if (at->presence != UNLOADED)
        lane_wake(world_desk(w), at->x, at->z);
}

const world_hooks edit_in_worlds = {
    .attach = desk_attach,
    .detach = desk_detach,
    .count_work = count_work,
    .tick = tick,
    .presence_changed = presence_changed,
};
