// Light's hooks in a live world, and the order of its work. A piece of work waits while a job has
// claimed a chunk that it needs, or a neighbour's light is about to be computed again. Waiting
// never changes what the piece is, so a backlog cannot make more work.

#include "light/live/scheduler.h"

#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/dynamic_lights.h"
#include "light/live/events.h"
#include "light/live/eviction.h"
#include "light/live/fetch.h"
#include "light/live/job.h"
#include "light/live/packet.h"
#include "light/live/publication.h"
#include "light/live/queue.h"
#include "light/live/readers.h"
#include "light/live/state.h"
#include "light/live/update.h"

// Enough to keep a worker busy from one tick to the next, and no more, as each holds on to masks.
enum { CHUNKS_IN_FLIGHT_PER_WORKER = 1024, FIRST_ESTIMATE_NANOSECONDS_PER_SECTION = 1000 };

static wick_status attach(world *w, wick_error *error) {
    if (w->flags & WICK_WORLD_UNLIT)
        return WICK_OK;
    if (w->store && w->flags & WICK_WORLD_NO_LIGHT_EVENTS)
        return fail(error, WICK_INVALID,
                    "a store takes its light from the events, so its world cannot have "
                    "WICK_WORLD_NO_LIGHT_EVENTS");
    live_world *world_light = mem_alloc_zeroed(&w->engine->services, sizeof *world_light);
    if (!world_light)
        return fail_memory(error);
    world_light->owner = w;
    world_light->section_count = w->extent.section_count + 2;
    world_light->kinds = w->extent.sky ? 2 : 1;
    world_light->chunk_nanoseconds =
        (uint64_t)world_light->section_count * FIRST_ESTIMATE_NANOSECONDS_PER_SECTION;
    for (uint32_t priority = 0; priority <= WICK_MAX_PRIORITY; priority++)
        list_init(&world_light->by_priority[priority]);
    list_init(&world_light->by_age);
    list_init(&world_light->jobs);
    list_init(&world_light->lru);
    w->state[FEATURE_LIGHT] = world_light;
    live_engine_of(w->engine)->world_count++;
    if (!(w->flags & WICK_WORLD_PUBLISHED))
        return WICK_OK;
    world_light->published = publication_create(&w->engine->services);
    return world_light->published ? WICK_OK : fail_memory(error);
}

static void detach(world *w) {
    live_engine *engine_light = live_engine_of(w->engine);
    live_world *world_light = live_world_of(w);
    eviction_forget(w);
    jobs_cancel(w);
    if (w->engine->closing)
        engine_light->memory.closed = true;
    LIST_EACH (link, &w->all_chunks) {
        chunk *at = CONTAINER_OF(link, chunk, link);
        cache_prefetch_after(w, at);
        at->pins++; // or removing its last dynamic light would free it
        while (live_of(at)->dynamic_lights)
            dynamic_light_destroy(live_of(at)->dynamic_lights);
        dynamic_sources_replace(w, at, NULL, 0);
        cache_entry_free(w, live_of(at)->cache);
    }
    packet_free(w);
    release_event_arrays(w);
    publication_destroy(world_light->published, &w->engine->services);
    mem_free(&w->engine->services, world_light, sizeof *world_light);
    engine_light->world_count--;
    free_lists_trim(&engine_light->memory);
}

static size_t chunk_state_bytes(const dimension *extent) {
    return sizeof(live_chunk) + 2 * ((size_t)extent->section_count + 2) * sizeof(uint64_t);
}

// No light from before will be left, so each chunk starts afresh.
static void registry_changed(world *w) {
    jobs_cancel(w);
    LIST_EACH (link, &w->all_chunks) {
        chunk *at = CONTAINER_OF(link, chunk, link);
        if (!chunk_loaded(at))
            continue;
        cache_drop_masks(w, at);
        const uint64_t oldest = w->light->oldest_unlit(at);
        work_add(w, at, WORK_RELIGHT, oldest < w->change_number ? oldest : w->change_number);
        work_remove(w, at, WORK_BLOCKS | WORK_CHECKS);
        live_of(at)->reading = READ_NEVER;
        live_of(at)->departed = 0;
    }
}

static void count_work(world *w, workload *total) {
    total->pending += live_world_of(w)->queued + live_world_of(w)->in_flight;
    total->running += live_world_of(w)->in_flight;
}

// The largest area that is likely to take, surroundings included, half of the time that is left.
// Areas thus shrink towards the end of a tick, and a wrong guess there costs little.
static uint32_t area_limit(const world *w, const budget *allowed) {
    const uint64_t columns =
        budget_time_left(allowed) / 2 / (live_world_of(w)->chunk_nanoseconds + 1);
    uint64_t side = 1;
    while (side * side < w->area_chunks && (side + 3) * (side + 3) <= columns)
        side++;
    const uint64_t max_chunks = side * side < w->area_chunks ? side * side : w->area_chunks;
    const uint64_t units = budget_units_left(allowed);
    return (uint32_t)(units >= max_chunks ? max_chunks : units > 0 ? units : 1);
}

// Without a budget it lights no more than the 3x3 chunks, on this thread.
static wick_status start_area(world *w, chunk *first, mask_builder *builder, budget *allowed,
                              wick_error *error) {
    live_world *world_light = live_world_of(w);
    const bool timed = allowed && allowed->deadline != UNLIMITED;
    const uint64_t start = timed ? clock_now(&w->engine->services) : 0;
    area_plan plan;
    TRY(area_plan_around(w, first, allowed ? area_limit(w, allowed) : NEIGHBOURHOOD, allowed,
                         builder, &plan, error));
    relight_job *job = job_start(w, &plan, allowed && !world_light->starved, allowed, builder);
    if (!job) {
        area_abandon(&plan);
        return fail_memory(error);
    }
    if (allowed)
        allowed->spent += plan.member_count - 1;
    const wick_status status = job_done(job) ? job_commit(w, job, error) : WICK_OK;
    if (timed) {
        // Cheap and costly areas alternate, so the estimate rises at once and falls slowly.
        const uint64_t took = (clock_now(&w->engine->services) - start) / plan.count;
        uint64_t *estimate = &world_light->chunk_nanoseconds;
        *estimate = took > *estimate ? took : (*estimate * 15 + took) / 16;
    }
    return status;
}

static wick_status publish_trusted(world *w, chunk *at, wick_error *error) {
    const wick_status status =
        cache_get(w, at) ? fetch_all_light(w, at, false, error) : fail_memory(error);
    if (status == WICK_NOT_READY)
        work_add(w, at, WORK_RELIGHT, live_of(at)->work_since);
    else if (status == WICK_OK)
        publication_show(w, live_of(at)->cache);
    else
        return status;
    work_remove(w, at, WORK_PUBLISH);
    return WICK_OK;
}

// The chunk whose work must be done next for this one's sake: a neighbour that waits to be relit
// comes before an update.
static chunk *first_in_line(const world *w, chunk *at) {
    if (live_of(at)->work & (WORK_RELIGHT | WORK_PUBLISH) ||
        (live_of(at)->work && live_world_of(w)->queued == 1))
        return at;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (has_light(at->neighbours[i]) && live_of(at->neighbours[i])->work & WORK_RELIGHT)
            return at->neighbours[i];
    return at;
}

// No job may be around the chunk. `allowed` may be NULL.
static wick_status do_piece(world *w, chunk *at, budget *allowed, wick_error *error) {
    const unsigned work = live_of(at)->work;
    if (work & WORK_PUBLISH && !(work & WORK_RELIGHT))
        return publish_trusted(w, at, error);
    free_lists *memory = &live_engine_of(w->engine)->memory;
    const bool held = free_lists_hold(memory);
    arena *scratch = arena_borrow(&w->engine->arenas);
    mask_builder *builder =
        scratch ? mask_builder_create(w->engine, w->extent.entered_face, scratch) : NULL;
    const wick_status status = !builder              ? fail_memory(error)
                               : work & WORK_RELIGHT ? start_area(w, at, builder, allowed, error)
                                                     : update_chunk(w, at, builder, error);
    arena_return(&w->engine->arenas, scratch);
    free_lists_release(memory, held);
    return status;
}

static wick_status take_turn(world *w, chunk *at, budget *allowed, wick_error *error) {
    chunk *first = first_in_line(w, at);
    relight_job *job = list_empty(&live_world_of(w)->jobs) ? NULL : job_around(first);
    if (job) {
        queue_delay(w, at);
        queue_park(w, at, job_parked(job));
        return WICK_OK;
    }
    // A relight is only a delay to a chunk that also has an update to come.
    const bool own_turn = first == at && !(live_of(at)->work & WORK_RELIGHT);
    if (!own_turn)
        queue_delay(w, at);
    const wick_status status = do_piece(w, first, allowed, error);
    allowed->spent++;
    if (own_turn || status != WICK_OK)
        queue_served(w, at);
    if (own_turn && live_of(at)->work & WORK_CHECKS)
        queue_send_to_back(w, at, at->priority);
    return status;
}

static relight_job *finished_job(live_world *world_light) {
    LIST_EACH (link, &world_light->jobs)
        if (job_done(job_at(link)))
            return job_at(link);
    return NULL;
}

// Commits finished jobs and works through the queue. A chunk that fails goes to the back, and the
// tick takes no more from the queue once it comes round again. A tick that waits picks the newest
// job, which is the likeliest not to have started: running it here puts this thread to work too.
static wick_status tick(world *w, budget *allowed, wick_error *error) {
    live_world *world_light = live_world_of(w);
    const uint64_t max_in_flight = (uint64_t)w->engine->tasks.workers * CHUNKS_IN_FLIGHT_PER_WORKER;
    const uint64_t ticks =
        atomic_fetch_add_explicit(&live_engine_of(w->engine)->tick_count, 1, memory_order_relaxed);
    world_light->cold = ticks - world_light->tick > MANY_WORLDS;
    world_light->tick = ticks + 1;
    wick_status result = WICK_OK;
    bool came_round = false;
    while ((world_light->queued > 0 || !list_empty(&world_light->jobs)) && budget_allows(allowed)) {
        wick_error *cause = result == WICK_OK ? error : NULL;
        relight_job *next = finished_job(world_light);
        wick_status status = WICK_OK;
        if (!next && !came_round && world_light->queued > world_light->parked &&
            world_light->in_flight <= max_in_flight) {
            chunk *at = queue_pick(w);
            came_round = live_of(at)->failed_tick == world_light->tick;
            status = came_round ? WICK_OK : take_turn(w, at, allowed, cause);
            if (status != WICK_OK) {
                live_of(at)->failed_tick = world_light->tick;
                queue_send_to_back(w, at, 0);
            }
        } else if (next || (allowed->wait && !list_empty(&world_light->jobs))) {
            allowed->spent++;
            status = job_commit(w, next ? next : job_at(world_light->jobs.previous), cause);
        } else {
            break;
        }
        result = result == WICK_OK ? status : result;
        cache_trim(w);
    }
    return result;
}

wick_status settle_chunk(world *w, chunk *at, wick_error *error) {
    TRY(world_drain_notices_near(w, at->x, at->z, error));
    for (chunk *next; (next = unsettled_by(w, at));) {
        next = first_in_line(w, next);
        relight_job *job = job_around(next);
        TRY(job ? job_commit(w, job, error) : do_piece(w, next, NULL, error));
    }
    return WICK_OK;
}

static bool storable(const world *w, const chunk *at) {
    return chunk_flags(w, at) & WICK_CHUNK_STORABLE;
}

static uint64_t oldest_unlit(const chunk *at) {
    const live_chunk *live = live_of(at);
    uint64_t oldest = live->role == ROLE_MEMBER ? live->job_since : UINT64_MAX;
    oldest = live->work & ~WORK_CHANGES && live->work_since < oldest ? live->work_since : oldest;
    return live->work & WORK_CHANGES && live->changed_since < oldest ? live->changed_since : oldest;
}

static const light_hooks light = {
    .chunk_state_bytes = chunk_state_bytes,
    .changed = state_changed,
    .mark_stale = mark_stale,
    .priority_changed = queue_priority_changed,
    .storable = storable,
    .oldest_unlit = oldest_unlit,
    .emit = emit_light_events,
    .prefetch_change = cache_prefetch_change,
    .prefetch_events = cache_prefetch_events,
    .on_poll = release_event_arrays,
    .on_leave = cache_trim,
    .finish_reads = jobs_finish_reads,
    .rehearse = live_rehearse,
    .published = &reader_hooks,
};

const world_hooks light_world_hooks = {
    .attach = attach,
    .detach = detach,
    .count_work = count_work,
    .tick = tick,
    .presence_changed = state_presence_changed,
    .registry_changed = registry_changed,
    .light = &light,
};
