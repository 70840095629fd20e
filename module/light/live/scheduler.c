// Light's hooks in a live world: turns loads, unloads and changes into queued work, and does that
// work within each tick's budget.

#include "light/live/scheduler.h"

#include "light/live/cache.h"
#include "light/live/dynamic_lights.h"
#include "light/live/pending_events.h"
#include "light/live/queries.h"
#include "light/live/queue.h"
#include "light/live/relight.h"
#include "light/live/update.h"

// Enough to keep a worker busy from one tick to the next, and no more, as each holds on to masks.
enum { CHUNKS_IN_FLIGHT_PER_WORKER = 1024, FIRST_ESTIMATE_NANOSECONDS_PER_SECTION = 1000 };

static wick_status attach(world *w, wick_error *error) {
    if (w->flags & WICK_WORLD_UNLIT)
        return WICK_OK;
    live_world *live = mem_alloc_zeroed(&w->engine->services, sizeof *live);
    if (!live)
        return fail_memory(error);
    live->section_count = w->extent.section_count + 2;
    live->kinds = w->extent.sky ? 2 : 1;
    live->chunk_nanoseconds =
        (uint64_t)live->section_count * FIRST_ESTIMATE_NANOSECONDS_PER_SECTION;
    live->oldest = UINT64_MAX;
    for (uint32_t priority = 0; priority <= WICK_MAX_PRIORITY; priority++)
        list_init(&live->by_priority[priority]);
    list_init(&live->by_age);
    list_init(&live->jobs);
    list_init(&live->lru);
    w->state[FEATURE_LIGHT] = live;
    return WICK_OK;
}

static void detach(world *w) {
    relight_cancel_all(w);
    LIST_EACH (link, &w->all_chunks) {
        chunk *at = CONTAINER_OF(link, chunk, link);
        // A swap's pause is mostly this loop.
        if (link->next != &w->all_chunks)
            cache_prefetch(w, light_of(CONTAINER_OF(link->next, chunk, link))->cache);
        at->pins++; // or removing its last dynamic light would free it
        while (light_of(at)->dynamic_lights)
            dynamic_light_destroy(light_of(at)->dynamic_lights);
        cache_drop(w, at);
    }
    packet_free(w);
    mem_free(&w->engine->services, live_of(w), sizeof(live_world));
}

static size_t chunk_state_bytes(const dimension *extent) {
    return sizeof(chunk_light) + 2 * ((size_t)extent->section_count + 2) * sizeof(uint64_t);
}

static wick_status changed(world *w, chunk *at, const change *what, wick_error *error) {
    TRY(pending_add_stale_around(w, at, error));
    if (chunk_loaded(at)) {
        change_merge(&light_of(at)->changed, what);
        mark_changed(w, at);
    } else {
        mark_dirty_around(w, at, w->change_number);
    }
    return WICK_OK;
}

static void mark_stale(world *w, chunk *at) {
    light_of(at)->stale = true;
    events_mark(&w->events, &at->pending_events);
}

// The host may not have polled the event that its light is stale, and stored light never includes
// dynamic lights.
static bool may_trust(const world *w, const chunk *at) {
    return chunk_settled(w, at) && !light_of(at)->stale && !dynamic_lights_reach(w, at);
}

static void on_load(world *w, chunk *at, bool trusted) {
    chunk_light *state = light_of(at);
    state->lit = state->complete = trusted && may_trust(w, at);
    for (int i = 0; i < 2 * live_of(w)->section_count; i++)
        state->digests[i] = (uint32_t)i % 2 >= live_of(w)->kinds ? 0
                            : state->lit                         ? DIGEST_TRUSTED
                                                                 : DIGEST_UNKNOWN;
    if (!state->lit)
        mark_dirty(w, at, w->change_number);
}

// If a chunk is unloaded before the host has polled all changes to its light, the light that the
// host has stored for it is stale.
static void on_unload(world *w, chunk *at) {
    chunk_light *state = light_of(at);
    if (state->lit && (state->lit_pending || !chunk_settled(w, at)))
        mark_stale(w, at);
    if (state->has_change)
        clear_changed(w, at, true);
    relight_forget(w, at);
    pending_drop_light(w, at);
    cache_drop(w, at);
    state->dirty = false;
    queue_update(w, at);
    *state = (chunk_light){.dynamic_lights = state->dynamic_lights, .stale = state->stale};
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (chunk_loaded(at->neighbours[i]))
            light_of(at->neighbours[i])->unloaded_neighbours |= 1U << (NEIGHBOURHOOD - 1 - i);
}

// A load or an exclusion relights the partial neighbours. Complete ones are already right, unless
// they were lit with the blocks of a chunk that is now excluded.
static void presence_changed(world *w, chunk *at, presence before, uint32_t flags) {
    if (before == LOADED)
        on_unload(w, at);
    if (at->presence == UNLOADED)
        return;
    if (at->presence == LOADED)
        on_load(w, at, flags & WICK_LOAD_TRUSTED && before != EXCLUDED);
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        chunk *next = at->neighbours[i];
        if (i == CENTRE || !chunk_loaded(next))
            continue;
        const chunk_light *state = light_of(next);
        const bool deleted =
            at->presence == EXCLUDED && state->unloaded_neighbours >> (NEIGHBOURHOOD - 1 - i) & 1;
        if (deleted || !(state->job ? relight_is_surrounded(next) : state->complete))
            mark_dirty(w, next, w->change_number);
    }
}

static void registry_changed(world *w) {
    LIST_EACH (link, &w->all_chunks) {
        chunk *at = CONTAINER_OF(link, chunk, link);
        cache_drop_masks(w, at);
        mark_dirty(w, at, w->change_number);
    }
}

static void count_work(world *w, workload *total) {
    total->pending += live_of(w)->queued + live_of(w)->in_flight;
    total->running += live_of(w)->in_flight;
}

// The largest area that is likely to take, ring included, half of the time that is left. Areas thus
// shrink towards the end of a tick, and a wrong guess there costs little.
static uint32_t area_limit(const world *w, const budget *allowed) {
    const uint64_t columns = budget_time_left(allowed) / 2 / (live_of(w)->chunk_nanoseconds + 1);
    uint64_t side = 1;
    while (side * side < w->area_chunks && (side + 3) * (side + 3) <= columns)
        side++;
    const uint64_t max_chunks = side * side < w->area_chunks ? side * side : w->area_chunks;
    const uint64_t units = budget_units_left(allowed);
    return (uint32_t)(units >= max_chunks ? max_chunks : units > 0 ? units : 1);
}

static wick_status start_area(world *w, chunk *first, mask_builder *builder, budget *allowed,
                              wick_error *error) {
    const uint64_t start = clock_now(&w->engine->services);
    relight_job *planned;
    TRY(relight_plan(w, first, area_limit(w, allowed), allowed, builder, &planned, error));
    allowed->spent += job_chunk_count(planned) - 1;
    const uint32_t columns = job_column_count(planned);
    relight_run(w, planned, true);
    const wick_status status = job_done(planned) ? relight_commit(w, planned, error) : WICK_OK;
    // Cheap and costly areas alternate, so the estimate rises at once and falls slowly.
    const uint64_t took = (clock_now(&w->engine->services) - start) / columns;
    uint64_t *estimate = &live_of(w)->chunk_nanoseconds;
    *estimate = took > *estimate ? took : (*estimate * 15 + took) / 16;
    return status;
}

static wick_status work_on(world *w, chunk *at, budget *allowed, wick_error *error) {
    arena *scratch = arena_borrow(&w->engine->arenas);
    mask_builder *builder = scratch ? mask_builder_create(w->engine, scratch) : NULL;
    const chunk_light *state = light_of(at);
    const wick_status status = !builder ? fail_memory(error)
                               : state->dirty && !state->job
                                   ? start_area(w, at, builder, allowed, error)
                                   : update_chunk(w, at, builder, error);
    allowed->spent++;
    arena_return(&w->engine->arenas, scratch);
    return status;
}

static relight_job *finished_job(live_world *live) {
    LIST_EACH (link, &live->jobs)
        if (job_done(job_at(link)))
            return job_at(link);
    return NULL;
}

// Commits finished jobs and works through the queue. A chunk that fails goes to the back, and the
// tick ends when it comes round again. A tick that waits picks the newest job, which is the
// likeliest not to have started: running it here puts this thread to work too.
static wick_status tick(world *w, budget *allowed, wick_error *error) {
    live_world *live = live_of(w);
    const uint64_t max_in_flight = (uint64_t)w->engine->tasks.workers * CHUNKS_IN_FLIGHT_PER_WORKER;
    const uint64_t now = 1 + atomic_fetch_add_explicit(&live_of_engine(w->engine)->tick_count, 1,
                                                       memory_order_relaxed);
    wick_status result = WICK_OK;
    while ((live->queued > 0 || !list_empty(&live->jobs)) && budget_allows(allowed)) {
        wick_error *cause = result == WICK_OK ? error : NULL;
        relight_job *next = finished_job(live);
        if (!next && live->queued > 0 && live->in_flight <= max_in_flight) {
            chunk *at = queue_pick(w);
            if (light_of(at)->failed_at == now)
                break;
            const wick_status status = work_on(w, at, allowed, cause);
            if (status != WICK_OK) {
                light_of(at)->failed_at = now;
                queue_send_to_back(w, at);
                result = result == WICK_OK ? status : result;
            }
        } else if (next || allowed->wait) {
            allowed->spent++;
            const wick_status status =
                relight_commit(w, next ? next : job_at(live->jobs.previous), cause);
            if (status != WICK_OK)
                return result == WICK_OK ? status : result;
        } else {
            break;
        }
        cache_trim(w);
    }
    return result;
}

static wick_status settle_with(world *w, chunk *at, bool recompute, mask_builder *builder,
                               wick_error *error) {
    const chunk_light *state = light_of(at);
    if (state->job)
        TRY(relight_commit(w, state->job, error));
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        TRY(update_chunk(w, at->neighbours[i], builder, error));
    if (!state->dirty && !(recompute && !(state->cache && state->cache->has_light)))
        return WICK_OK;
    relight_job *planned;
    TRY(relight_plan(w, at, 1, NULL, builder, &planned, error));
    relight_run(w, planned, false);
    return relight_commit(w, planned, error);
}

wick_status settle_chunk(world *w, chunk *at, bool recompute, wick_error *error) {
    TRY(world_drain_notices_near(w, at->x, at->z, error));
    arena *scratch = arena_borrow(&w->engine->arenas);
    mask_builder *builder = scratch ? mask_builder_create(w->engine, scratch) : NULL;
    const wick_status status =
        builder ? settle_with(w, at, recompute, builder, error) : fail_memory(error);
    arena_return(&w->engine->arenas, scratch);
    return status;
}

static bool storable(const world *w, const chunk *at) {
    return chunk_flags(w, at) & WICK_CHUNK_STORABLE;
}

static uint64_t oldest_unlit(const chunk *at) {
    const chunk_light *state = light_of(at);
    uint64_t oldest = state->job ? state->job_since : UINT64_MAX;
    oldest = state->dirty && state->dirty_since < oldest ? state->dirty_since : oldest;
    return state->has_change && state->changed_since < oldest ? state->changed_since : oldest;
}

static const light_hooks light = {
    .chunk_state_bytes = chunk_state_bytes,
    .changed = changed,
    .mark_stale = mark_stale,
    .priority_changed = queue_priority_changed,
    .storable = storable,
    .oldest_unlit = oldest_unlit,
    .emit = pending_emit,
    .on_leave = cache_trim,
};

const world_hooks light_world_hooks = {
    .attach = attach,
    .detach = detach,
    .count_work = count_work,
    .tick = tick,
    .presence_changed = presence_changed,
    .registry_changed = registry_changed,
    .light = &light,
};
