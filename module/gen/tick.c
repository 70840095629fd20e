// A pipeline's part of its world's tick: it plans requests, starts jobs, and delivers the cubes
// that are made. Only this thread posts events or calls the supplier.

#include "gen/cache.h"
#include "gen/deliver.h"
#include "gen/execute.h"
#include "gen/plan.h"
#include "gen/requests.h"
#include "gen/runners.h"

// Enough to keep a worker busy from one tick to the next, and still cheap to plan again.
enum { JOBS_AHEAD_PER_WORKER = 1024 };
#define LONGEST_WAIT_NANOSECONDS 1000000000U

static posted_event *prepare_event(pipeline *p, const gen_request *req, uint32_t kind,
                                   size_t data_bytes) {
    posted_event *event = events_prepare(&p->w->events, kind, (uint32_t)data_bytes);
    if (event) {
        const cube_pos at = cube_position(req->at);
        event->event.subject = p->handle;
        event->event.detail = req->stage;
        event->event.x = at.x, event->event.y = at.y, event->event.z = at.z;
    }
    return event;
}

static wick_status fail_request(pipeline *p, gen_request *req, uint32_t stage_index,
                                const wick_error *cause, wick_error *error) {
    const size_t bytes = strlen(cause->message) + 1;
    posted_event *event = prepare_event(p, req, WICK_EVENT_CUBE_FAILED, bytes);
    if (!event)
        return fail_memory(error);
    event->event.detail = stage_index;
    event->event.value = (uint64_t)cause->status;
    memcpy(event->bytes, cause->message, bytes);
    events_post(&p->w->events, event);
    request_block(p, req);
    return WICK_OK;
}

// Parks a request if any of its chunks is not loaded, having asked for them all.
static wick_status await_chunks(pipeline *p, gen_request *req, const footprint *area,
                                wick_error *error) {
    for (uint32_t i = 0; i < area->chunk_count; i++)
        if (area->chunks[i].use == CHUNK_AWAITED && !(req->chunks_written >> i & 1) &&
            !request_park(p, req, area->chunks[i].x, area->chunks[i].z, true)) {
            request_queue(p, req);
            return fail_memory(error);
        }
    return WICK_OK;
}

static uint64_t protos_in_budget(const pipeline *p) {
    return cache_room_for_contents(p) / (contents_bytes(&p->graph) + sizeof(proto_cube));
}

// How many proto-cubes a request pins is known only once it is planned. If it does not fit beside
// the active requests, its jobs are removed and its size is remembered.
static bool take_back_if_too_large(pipeline *p, uint64_t jobs_before) {
    const uint64_t with_it = p->protos_in_use;
    const bool fits = p->requests[ACTIVE] == 0 || with_it <= protos_in_budget(p);
    if (!fits)
        plan_truncate(p, jobs_before);
    p->protos_wanted = with_it - p->protos_in_use;
    return !fits;
}

static wick_status admit(pipeline *p, gen_request *req, wick_error *error) {
    if (request_check_made(p, req))
        return WICK_OK;
    if (request_finishes(p, req)) {
        footprint area;
        deliver_footprint(p, cube_position(req->at), &area);
        TRY(await_chunks(p, req, &area, error));
        if (req->phase == PARKED)
            return WICK_OK;
    }
    const step_failure *blocker;
    const uint64_t jobs_before = p->job_count;
    if (!plan_request(p, req, &blocker))
        return blocker ? fail_request(p, req, p->graph.steps[blocker->step].stage, &blocker->cause,
                                      error)
                       : fail_memory(error);
    if (!take_back_if_too_large(p, jobs_before) && !request_check_made(p, req))
        request_activate(p, req);
    return WICK_OK;
}

// Whether one more request may be planned: its cubes must fit the budget beside those in use.
static bool has_room(const pipeline *p) {
    if (p->requests[ACTIVE] == 0)
        return true;
    return p->job_count < (uint64_t)p->runner_count * JOBS_AHEAD_PER_WORKER &&
           p->protos_in_use + p->protos_wanted <= protos_in_budget(p);
}

// A supplier that fails may do better later, but a cube that does not fit its layout never will.
static wick_status defer_or_fail(pipeline *p, gen_request *req, const wick_error *cause,
                                 wick_error *error) {
    if (cause->status != WICK_HOST_FAILED && cause->status != WICK_NO_MEMORY)
        return fail_request(p, req, req->stage, cause, error);
    request_defer(p, req);
    return fail(error, cause->status, "%s", cause->message);
}

static wick_status finish_cube(pipeline *p, gen_request *req, wick_error *error) {
    const cube_ref at = req->at;
    footprint area;
    deliver_footprint(p, cube_position(at), &area);
    TRY(await_chunks(p, req, &area, error));
    if (req->phase == PARKED)
        return WICK_OK;
    proto_cube *complete = proto_complete(p, at);
    const size_t data_bytes = complete->contents && !area.whole ? contents_bytes(&p->graph) : 0;
    posted_event *event = prepare_event(p, req, WICK_EVENT_CUBE_READY, data_bytes);
    if (!event)
        return fail_memory(error);
    mutex_unlock(&p->lock);
    if (data_bytes)
        memcpy(event->bytes, complete->contents, data_bytes);
    wick_error cause;
    const wick_status status =
        deliver_cube(p, &area, complete->contents, &req->chunks_written, &cause);
    mutex_lock(&p->lock);
    if (status != WICK_OK) {
        events_discard(&p->w->events, event);
        return defer_or_fail(p, req, &cause, error);
    }
    events_post(&p->w->events, event);
    request_destroy(p, req);
    cache_finish_cube(p, at);
    p->finished_cubes++;
    return WICK_OK;
}

static wick_status complete_request(pipeline *p, gen_request *req, wick_error *error) {
    if (request_finishes(p, req) && !cube_finished(req->at))
        return finish_cube(p, req, error);
    posted_event *event = prepare_event(p, req, WICK_EVENT_CUBE_READY, 0);
    if (!event)
        return fail_memory(error);
    event->event.value = cube_finished(req->at);
    events_post(&p->w->events, event);
    request_destroy(p, req);
    return WICK_OK;
}

static void wait_for_workers(pipeline *p, const budget *allowed) {
    const uint64_t left = budget_time_left(allowed);
    condvar_wait_for(&p->host_needed, &p->lock,
                     left < LONGEST_WAIT_NANOSECONDS ? left : LONGEST_WAIT_NANOSECONDS);
}

// Keeps the plan running, and says whether this tick has more to do. A tick that may wait runs jobs
// itself while any runner has yet to start.
static bool advance_plan(pipeline *p, budget *allowed) {
    const bool delegated = runners_start(p);
    if (delegated && !allowed->wait)
        return false;
    gen_job *next = !delegated || p->runners_awake < p->runner_count ? plan_take_job(p) : NULL;
    if (next) {
        execute_job(p, next, &p->host_scratch);
        allowed->spent++;
        return true;
    }
    if (!allowed->wait || budget_time_left(allowed) == 0)
        return false;
    // runners_start released the lock, so their signal may have been sent already.
    if (p->requests[ACTIVE] > 0 && p->requests[MADE] == 0)
        wait_for_workers(p, allowed);
    return true;
}

static wick_status work(pipeline *p, budget *allowed, wick_error *error) {
    while (!p->out_of_memory && budget_allows(allowed)) {
        gen_request *next = has_room(p) ? requests_next(p) : NULL;
        if (p->requests[MADE] > 0) {
            allowed->spent++;
            TRY(complete_request(p, CONTAINER_OF(p->made.next, gen_request, link), error));
        } else if (next) {
            const uint64_t before = p->job_count;
            TRY(admit(p, next, error));
            // A job counts when it is given to the workers, or else when it runs here.
            allowed->spent += p->runner_count && p->job_count > before ? p->job_count - before : 1;
        } else if (p->requests[ACTIVE] == 0 || !advance_plan(p, allowed)) {
            break;
        }
    }
    if (!p->out_of_memory)
        return WICK_OK;
    p->out_of_memory = false;
    return fail_memory(error);
}

static wick_status tick(world *w, budget *allowed, wick_error *error) {
    pipeline *p = world_pipeline(w);
    mutex_lock(&p->lock);
    const wick_status status = work(p, allowed, error);
    cache_evict(p);
    runners_start(p);
    mutex_unlock(&p->lock);
    return status;
}

static void count_work(world *w, workload *total) {
    pipeline *p = world_pipeline(w);
    mutex_lock(&p->lock);
    total->pending += p->requests[QUEUED] + p->requests[ACTIVE] + p->requests[MADE];
    total->running += p->runner_count ? p->requests[ACTIVE] : 0;
    total->waiting += p->requests[PARKED];
    mutex_unlock(&p->lock);
}

static void presence_changed(world *w, chunk *at, presence before, uint32_t flags) {
    (void)before, (void)flags;
    pipeline *p = world_pipeline(w);
    mutex_lock(&p->lock);
    requests_unpark(p, at->x, at->z);
    mutex_unlock(&p->lock);
}

const world_hooks gen_world_hooks = {.detach = pipeline_destroy,
                                     .count_work = count_work,
                                     .tick = tick,
                                     .presence_changed = presence_changed};
