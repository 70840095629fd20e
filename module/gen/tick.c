// A pipeline's part of its world's tick: it plans requests, sees that jobs run, and hands over the
// cubes that are made. Only this thread posts events or calls the supplier.

#include "gen/attempt.h"
#include "gen/deliver.h"
#include "gen/kept.h"
#include "gen/plan.h"
#include "gen/requests.h"
#include "gen/runners.h"

// Enough to keep a worker busy from one tick to the next, and still cheap to plan again.
enum { JOBS_AHEAD_PER_WORKER = 1024 };
#define LONGEST_WAIT_NANOSECONDS 1000000000U

static posted_event *prepare_event(pipeline *p, const request *wanted, uint32_t kind,
                                   size_t data_bytes) {
    posted_event *news = events_prepare(&p->w->events, kind, (uint32_t)data_bytes);
    if (news) {
        const spot at = place_spot(wanted->at);
        news->event.subject = p->handle;
        news->event.detail = wanted->stage;
        news->event.x = at.x, news->event.y = at.y, news->event.z = at.z;
    }
    return news;
}

static wick_status set_aside(pipeline *p, request *wanted, uint32_t stage_index,
                             const wick_error *cause, wick_error *error) {
    const size_t bytes = strlen(cause->message) + 1;
    posted_event *news = prepare_event(p, wanted, WICK_EVENT_CUBE_FAILED, bytes);
    if (!news)
        return fail_memory(error);
    news->event.detail = stage_index;
    news->event.value = (uint64_t)cause->status;
    memcpy(news->bytes, cause->message, bytes);
    events_post(&p->w->events, news);
    request_set_aside(p, wanted);
    return WICK_OK;
}

// Parks a request if any of its chunks is not loaded, having asked for them all.
static wick_status await_chunks(pipeline *p, request *wanted, const footprint *area,
                                wick_error *error) {
    for (uint32_t i = 0; i < area->chunk_count; i++)
        if (area->chunks[i].use == CHUNK_AWAITED && !(wanted->chunks_written >> i & 1) &&
            !request_park(p, wanted, area->chunks[i].x, area->chunks[i].z, true)) {
            request_queue(p, wanted);
            return fail_memory(error);
        }
    return WICK_OK;
}

static uint64_t drafts_in_budget(const pipeline *p) {
    return p->half_made.budget / (contents_bytes(&p->how) + sizeof(draft));
}

// Only planning a request shows how many cubes it adds to those in use. So one that does not fit
// beside the active ones is taken back, and its size is remembered.
static bool take_back_if_too_large(pipeline *p, uint64_t jobs_before) {
    const uint64_t with_it = p->drafts_in_use;
    const bool fits = p->requests[ACTIVE] == 0 || with_it <= drafts_in_budget(p);
    if (!fits)
        plan_cut(p, jobs_before);
    p->drafts_wanted = with_it - p->drafts_in_use;
    return !fits;
}

static wick_status admit(pipeline *p, request *wanted, wick_error *error) {
    if (request_check_made(p, wanted))
        return WICK_OK;
    if (request_finishes(p, wanted)) {
        footprint area;
        deliver_survey(p, place_spot(wanted->at), &area);
        TRY(await_chunks(p, wanted, &area, error));
        if (wanted->phase == PARKED)
            return WICK_OK;
    }
    const failure *obstacle;
    const uint64_t jobs_before = p->job_count;
    if (!plan_request(p, wanted, &obstacle))
        return obstacle ? set_aside(p, wanted, p->how.steps[obstacle->step].stage, &obstacle->cause,
                                    error)
                        : fail_memory(error);
    if (!take_back_if_too_large(p, jobs_before) && !request_check_made(p, wanted))
        request_activate(p, wanted);
    return WICK_OK;
}

// Whether one more request may be planned: its cubes must fit the budget beside those in use.
static bool has_room(const pipeline *p) {
    if (p->requests[ACTIVE] == 0)
        return true;
    return p->job_count < (uint64_t)p->runner_count * JOBS_AHEAD_PER_WORKER &&
           p->drafts_in_use + p->drafts_wanted <= drafts_in_budget(p);
}

// A supplier that fails may do better later, but a cube that does not fit its layout never will.
static wick_status put_off(pipeline *p, request *wanted, const wick_error *cause,
                           wick_error *error) {
    if (cause->status != WICK_HOST_FAILED && cause->status != WICK_NO_MEMORY)
        return set_aside(p, wanted, wanted->stage, cause, error);
    request_put_off(p, wanted);
    return fail(error, cause->status, "%s", cause->message);
}

static wick_status finish_cube(pipeline *p, request *wanted, wick_error *error) {
    const place at = wanted->at;
    footprint area;
    deliver_survey(p, place_spot(at), &area);
    TRY(await_chunks(p, wanted, &area, error));
    if (wanted->phase == PARKED)
        return WICK_OK;
    draft *complete = draft_complete(p, at);
    const size_t told = complete->contents && !area.whole ? contents_bytes(&p->how) : 0;
    posted_event *news = prepare_event(p, wanted, WICK_EVENT_CUBE_READY, told);
    if (!news)
        return fail_memory(error);
    mutex_unlock(&p->lock);
    if (told)
        memcpy(news->bytes, complete->contents, told);
    wick_error cause;
    const wick_status status =
        deliver_cube(p, &area, complete->contents, &wanted->chunks_written, &cause);
    mutex_lock(&p->lock);
    if (status != WICK_OK) {
        events_discard(&p->w->events, news);
        return put_off(p, wanted, &cause, error);
    }
    events_post(&p->w->events, news);
    request_destroy(p, wanted);
    kept_finish_cube(p, at);
    p->finished_cubes++;
    return WICK_OK;
}

static wick_status hand_over(pipeline *p, request *wanted, wick_error *error) {
    if (request_finishes(p, wanted) && !place_finished(wanted->at))
        return finish_cube(p, wanted, error);
    posted_event *news = prepare_event(p, wanted, WICK_EVENT_CUBE_READY, 0);
    if (!news)
        return fail_memory(error);
    news->event.value = place_finished(wanted->at);
    events_post(&p->w->events, news);
    request_destroy(p, wanted);
    return WICK_OK;
}

static void wait_for_workers(pipeline *p, const budget *allowed) {
    const uint64_t left = budget_time_left(allowed);
    condvar_wait_for(&p->host_needed, &p->lock,
                     left < LONGEST_WAIT_NANOSECONDS ? left : LONGEST_WAIT_NANOSECONDS);
}

// Sees that the plan moves on, and says whether this tick has more to do. A tick that waits stands
// in for workers that have not come.
static bool advance_plan(pipeline *p, budget *allowed) {
    const bool delegated = runners_start(p);
    if (delegated && !allowed->wait)
        return false;
    job *next = !delegated || p->runners_awake < p->runner_count ? plan_take_job(p) : NULL;
    if (next) {
        attempt_job(p, next, &p->host_room);
        allowed->spent++;
        return true;
    }
    if (!allowed->wait || budget_time_left(allowed) == 0)
        return false;
    // Starting the runners let go of the lock, so their signal may have come and gone.
    if (p->requests[ACTIVE] > 0 && p->requests[MADE] == 0)
        wait_for_workers(p, allowed);
    return true;
}

static wick_status work(pipeline *p, budget *allowed, wick_error *error) {
    while (!p->short_of_memory && budget_allows(allowed)) {
        request *next = has_room(p) ? requests_next(p) : NULL;
        if (p->requests[MADE] > 0) {
            allowed->spent++;
            TRY(hand_over(p, CONTAINER_OF(p->made.next, request, link), error));
        } else if (next) {
            const uint64_t before = p->job_count;
            TRY(admit(p, next, error));
            // A job counts when it is given to the workers, or else when it runs here.
            allowed->spent += p->runner_count && p->job_count > before ? p->job_count - before : 1;
        } else if (p->requests[ACTIVE] == 0 || !advance_plan(p, allowed)) {
            break;
        }
    }
    if (!p->short_of_memory)
        return WICK_OK;
    p->short_of_memory = false;
    return fail_memory(error);
}

static wick_status tick(world *w, budget *allowed, wick_error *error) {
    pipeline *p = world_pipeline(w);
    mutex_lock(&p->lock);
    const wick_status status = work(p, allowed, error);
    kept_trim(p);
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

const world_hooks gen_in_worlds = {.detach = pipeline_destroy,
                                   .count_work = count_work,
                                   .tick = tick,
                                   .presence_changed = presence_changed};
