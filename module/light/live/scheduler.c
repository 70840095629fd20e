#include "light/live/scheduler.h"

#include "light/live/cache.h"
#include "light/live/lamps.h"
#include "light/live/news.h"
#include "light/live/packet.h"
#include "light/live/queue.h"
#include "light/live/relight.h"
#include "light/live/update.h"

// Enough to keep a worker busy from one tick to the next, and no more, as each pins its terrain.
enum { CHUNKS_IN_FLIGHT_PER_WORKER = 1024, FIRST_GUESS_NANOSECONDS_PER_SECTION = 1000 };

static wick_status attach(world *w, wick_error *error) {
    if (w->flags & WICK_WORLD_UNLIT)
        return WICK_OK;
    live_world *live = mem_alloc_zeroed(&w->engine->services, sizeof *live);
    if (!live)
        return fail_memory(error);
    live->section_count = w->extent.section_count + 2;
    live->kinds = w->extent.sky ? 2 : 1;
    live->column_time = (uint64_t)live->section_count * FIRST_GUESS_NANOSECONDS_PER_SECTION;
    live->oldest = UINT64_MAX;
    for (uint32_t priority = 0; priority <= WICK_MAX_PRIORITY; priority++)
        list_init(&live->by_priority[priority]);
    list_init(&live->by_age);
    list_init(&live->jobs);
    list_init(&live->by_recency);
    w->state[FEATURE_LIGHT] = live;
    return WICK_OK;
}

static void detach(world *w) {
    relight_cancel_all(w);
    LIST_EACH (link, &w->all_chunks) {
        chunk *at = CONTAINER_OF(link, chunk, link);
        // A swap's pause is mostly this loop.
        if (link->next != &w->all_chunks)
            cache_prefetch(w, record_of(CONTAINER_OF(link->next, chunk, link))->cache);
        at->pins++; // so that its last lamp does not take it out of the list
        while (record_of(at)->lamps)
            lamp_destroy(record_of(at)->lamps);
        cache_drop(w, at);
    }
    packet_free(w);
    mem_free(&w->engine->services, live_of(w), sizeof(live_world));
}

static size_t record_bytes(const dimension *extent) {
    return sizeof(record) + 2 * ((size_t)extent->section_count + 2) * sizeof(uint64_t);
}

static wick_status changed(world *w, chunk *at, const change *what, wick_error *error) {
    TRY(news_of_stale_around(w, at, error));
    if (chunk_loaded(at)) {
        change_merge(&record_of(at)->changed, what);
        mark_changed(w, at);
    } else {
        mark_dirty_around(w, at, w->change_number);
    }
    return WICK_OK;
}

// The host may not have polled the news that its light is stale, and lamps are never in it.
static bool may_trust(const world *w, const chunk *at) {
    return chunk_settled(w, at) && !record_of(at)->stale && !lamps_reach(w, at);
}

static void loaded(world *w, chunk *at, bool trusted) {
    record *r = record_of(at);
    r->lit = r->complete = trusted && may_trust(w, at);
    for (int i = 0; i < 2 * live_of(w)->section_count; i++)
        r->digests[i] = (uint32_t)i % 2 >= live_of(w)->kinds ? 0
                        : r->lit                             ? DIGEST_TRUSTED
                                                             : DIGEST_UNKNOWN;
    if (!r->lit)
        mark_dirty(w, at, w->change_number);
}

// If it leaves before a change has reached the host's copy, what the host stored earlier is stale.
static void unloaded(world *w, chunk *at) {
    record *r = record_of(at);
    if (r->lit && (r->chunk_untold || !chunk_settled(w, at))) {
        r->stale = true;
        events_mark(&w->events, &at->pending_events);
    }
    if (r->has_change)
        clear_changed(w, at, true);
    relight_forget(w, at);
    news_abandon(w, at);
    cache_drop(w, at);
    r->dirty = false;
    queue_review(w, at);
    *r = (record){.lamps = r->lamps, .stale = r->stale};
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (chunk_loaded(at->neighbours[i]))
            record_of(at->neighbours[i])->departed |= 1U << (NEIGHBOURHOOD - 1 - i);
}

// An arrival lights the partial neighbours again. It is no change to the complete ones, unless they
// have seen blocks where now there never are any.
static void presence_changed(world *w, chunk *at, presence before, uint32_t flags) {
    if (before == LOADED)
        unloaded(w, at);
    if (at->presence == UNLOADED)
        return;
    if (at->presence == LOADED)
        loaded(w, at, flags & WICK_LOAD_TRUSTED && before != EXCLUDED);
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        chunk *next = at->neighbours[i];
        if (i == CENTRE || !chunk_loaded(next))
            continue;
        const record *r = record_of(next);
        const bool deleted = at->presence == EXCLUDED && r->departed >> (NEIGHBOURHOOD - 1 - i) & 1;
        if (deleted || !(r->job ? relight_is_surrounded(next) : r->complete))
            mark_dirty(w, next, w->change_number);
    }
}

static void registry_changed(world *w) {
    LIST_EACH (link, &w->all_chunks) {
        chunk *at = CONTAINER_OF(link, chunk, link);
        cache_drop_terrain(w, at);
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
    const uint64_t columns = budget_time_left(allowed) / 2 / (live_of(w)->column_time + 1);
    uint64_t side = 1;
    while (side * side < w->area_chunks && (side + 3) * (side + 3) <= columns)
        side++;
    const uint64_t most = side * side < w->area_chunks ? side * side : w->area_chunks;
    const uint64_t units = budget_units_left(allowed);
    return (uint32_t)(units >= most ? most : units > 0 ? units : 1);
}

static wick_status start_area(world *w, chunk *first, surveyor *work, budget *allowed,
                              wick_error *error) {
    const uint64_t start = clock_now(&w->engine->services);
    job *planned;
    TRY(relight_plan(w, first, area_limit(w, allowed), allowed, work, &planned, error));
    allowed->spent += job_chunk_count(planned) - 1;
    const uint32_t columns = job_column_count(planned);
    relight_run(w, planned, true);
    const wick_status status = job_done(planned) ? relight_commit(w, planned, error) : WICK_OK;
    // Cheap and dear areas alternate, so the guess follows a dear one at once and forgets it
    // slowly.
    const uint64_t took = (clock_now(&w->engine->services) - start) / columns;
    uint64_t *guess = &live_of(w)->column_time;
    *guess = took > *guess ? took : (*guess * 15 + took) / 16;
    return status;
}

static wick_status work_on(world *w, chunk *at, budget *allowed, wick_error *error) {
    arena *scratch = arena_borrow(&w->engine->arenas);
    surveyor *work = scratch ? surveyor_take(w->engine, scratch) : NULL;
    const record *r = record_of(at);
    const wick_status status = !work                 ? fail_memory(error)
                               : r->dirty && !r->job ? start_area(w, at, work, allowed, error)
                                                     : update_chunk(w, at, work, error);
    allowed->spent++;
    arena_return(&w->engine->arenas, scratch);
    return status;
}

static job *finished_job(live_world *live) {
    LIST_EACH (link, &live->jobs)
        if (job_done(job_at(link)))
            return job_at(link);
    return NULL;
}

// Work that fails goes to the back, and the rest goes on until that comes round again. The job to
// wait for is the newest, which is the likeliest not to have started: running it here puts this
// thread to work too.
static wick_status tick(world *w, budget *allowed, wick_error *error) {
    live_world *live = live_of(w);
    const uint64_t most_in_flight =
        (uint64_t)w->engine->tasks.workers * CHUNKS_IN_FLIGHT_PER_WORKER;
    const uint64_t now =
        1 + atomic_fetch_add_explicit(&live_of_engine(w->engine)->clock, 1, memory_order_relaxed);
    wick_status result = WICK_OK;
    while ((live->queued > 0 || !list_empty(&live->jobs)) && budget_allows(allowed)) {
        wick_error *cause = result == WICK_OK ? error : NULL;
        job *next = finished_job(live);
        if (!next && live->queued > 0 && live->in_flight <= most_in_flight) {
            chunk *at = queue_pick(w);
            if (record_of(at)->failed_at == now)
                break;
            const wick_status status = work_on(w, at, allowed, cause);
            if (status != WICK_OK) {
                record_of(at)->failed_at = now;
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

static wick_status settle_with(world *w, chunk *at, bool recompute, surveyor *work,
                               wick_error *error) {
    const record *r = record_of(at);
    if (r->job)
        TRY(relight_commit(w, r->job, error));
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        TRY(update_chunk(w, at->neighbours[i], work, error));
    if (!r->dirty && !(recompute && !(r->cache && r->cache->has_light)))
        return WICK_OK;
    job *planned;
    TRY(relight_plan(w, at, 1, NULL, work, &planned, error));
    relight_run(w, planned, false);
    return relight_commit(w, planned, error);
}

wick_status settle_chunk(world *w, chunk *at, bool recompute, wick_error *error) {
    TRY(world_drain_notices(w, error));
    arena *scratch = arena_borrow(&w->engine->arenas);
    surveyor *work = scratch ? surveyor_take(w->engine, scratch) : NULL;
    const wick_status status =
        work ? settle_with(w, at, recompute, work, error) : fail_memory(error);
    arena_return(&w->engine->arenas, scratch);
    return status;
}

static bool storable(const world *w, const chunk *at) {
    return chunk_flags(w, at) & WICK_CHUNK_STORABLE;
}

static uint64_t oldest_unlit(const chunk *at) {
    const record *r = record_of(at);
    uint64_t oldest = r->job ? r->job_since : UINT64_MAX;
    oldest = r->dirty && r->dirty_since < oldest ? r->dirty_since : oldest;
    return r->has_change && r->changed_since < oldest ? r->changed_since : oldest;
}

static const light_hooks light = {
    .record_bytes = record_bytes,
    .changed = changed,
    .priority_changed = queue_priority_changed,
    .storable = storable,
    .oldest_unlit = oldest_unlit,
    .emit = news_tell,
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
