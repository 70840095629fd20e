// The lists of requests by phase and priority.

#include "gen/requests.h"

#include "base/sized.h"
#include "gen/cache.h"
#include "gen/plan.h"

static gen_request *request_of(list *link) {
    return CONTAINER_OF(link, gen_request, link);
}

// Puts it before `next`, which may be a list's head.
static void move(pipeline *p, gen_request *req, request_phase phase, list *next) {
    p->requests[req->phase]--;
    p->requests[req->phase = phase]++;
    list_remove(&req->link);
    list_append(next, &req->link);
}

// Lets go of the jobs or the proto-cube that a request holds.
static void withdraw(pipeline *p, gen_request *req) {
    if (req->phase == ACTIVE)
        plan_drop(p);
    proto_cube *complete = req->phase == MADE ? proto_complete(p, req->at) : NULL;
    if (complete && !list_linked(&complete->entry.link))
        proto_unpin(p, complete);
}

gen_request *request_create(pipeline *p, cube_ref at) {
    gen_request *req = mem_alloc(p->services, sizeof *req);
    cube *home = req ? cube_retain(&p->cubes, at) : NULL;
    if (!home) {
        mem_free(p->services, req, sizeof *req);
        return NULL;
    }
    *req = (gen_request){.at = at, .phase = QUEUED};
    list_append(&p->queued[0], &req->link);
    p->requests[QUEUED]++;
    return home->request = req;
}

void request_destroy(pipeline *p, gen_request *req) {
    withdraw(p, req);
    p->requests[req->phase]--;
    list_remove(&req->link);
    cube_data(req->at)->request = NULL;
    cube_release(&p->cubes, req->at);
    if (req->regenerates)
        cache_finish_cube(p, req->at);
    mem_free(p->services, req, sizeof *req);
}

void request_queue(pipeline *p, gen_request *req) {
    withdraw(p, req);
    if (!list_empty(&p->active) && request_of(p->active.previous)->priority < req->priority)
        plan_drop(p);
    move(p, req, QUEUED, &p->queued[req->priority]);
}

void request_defer(pipeline *p, gen_request *req) {
    withdraw(p, req);
    move(p, req, QUEUED, &p->queued[0]);
}

gen_request *requests_next(const pipeline *p) {
    for (int priority = WICK_MAX_PRIORITY; priority >= 0; priority--)
        if (!list_empty(&p->queued[priority]))
            return request_of(p->queued[priority].next);
    return NULL;
}

void request_activate(pipeline *p, gen_request *req) {
    p->final_steps |= UINT64_C(1) << p->graph.stages[req->stage].last_step;
    move(p, req, ACTIVE, &p->active);
}

void requests_deactivate(pipeline *p) {
    while (!list_empty(&p->active)) {
        gen_request *last = request_of(p->active.previous);
        move(p, last, QUEUED, p->queued[last->priority].next);
    }
}

bool request_check_made(pipeline *p, gen_request *req) {
    const cube_ref at = req->at;
    if (request_finishes(p, req) && !cube_finished(at)) {
        proto_cube *complete = proto_complete(p, at);
        if (!complete)
            return false;
        proto_pin(p, complete);
    } else if (!cube_finished(at) && !cube_has(at, p->graph.stages[req->stage].last_step, RAN)) {
        return false;
    }
    move(p, req, MADE, &p->made);
    return true;
}

void request_block(pipeline *p, gen_request *req) {
    withdraw(p, req);
    move(p, req, BLOCKED, &p->blocked);
}

static void queue_all(pipeline *p, list *from) {
    while (!list_empty(from))
        request_queue(p, request_of(from->next));
}

void requests_retry(pipeline *p) {
    queue_all(p, &p->blocked);
}

static chunk_wait *create_wait(pipeline *p, int32_t x, int32_t z, bool post) {
    event_queue *events = &p->w->events;
    posted_event *event = events_prepare(events, WICK_EVENT_CUBE_WANTS_CHUNK, 0);
    chunk_wait *wait = event ? mem_alloc(p->services, sizeof *wait) : NULL;
    if (!wait || !map_put(&p->waits_by_chunk, p->services, map_key(x, z), wait)) {
        mem_free(p->services, wait, sizeof *wait);
        events_discard(events, event);
        return NULL;
    }
    event->event.subject = p->handle;
    event->event.x = wait->x = x;
    event->event.z = wait->z = z;
    list_init(&wait->requests);
    list_append(&p->waits, &wait->link);
    if (post)
        events_post(events, event);
    else
        events_discard(events, event);
    return wait;
}

bool request_park(pipeline *p, gen_request *req, int32_t x, int32_t z, bool post) {
    chunk_wait *wait = map_get(&p->waits_by_chunk, map_key(x, z));
    if (!wait && !(wait = create_wait(p, x, z, post)))
        return false;
    withdraw(p, req);
    move(p, req, PARKED, &wait->requests);
    return true;
}

void requests_unpark(pipeline *p, int32_t x, int32_t z) {
    chunk_wait *wait = map_remove(&p->waits_by_chunk, map_key(x, z));
    if (!wait)
        return;
    map_shrink(&p->waits_by_chunk, p->services);
    queue_all(p, &wait->requests);
    list_remove(&wait->link);
    mem_free(p->services, wait, sizeof *wait);
}

void requests_forget_chunk(pipeline *p, int32_t x, int32_t z) {
    const chunk_wait *wait = map_get(&p->waits_by_chunk, map_key(x, z));
    if (wait && list_empty(&wait->requests))
        requests_unpark(p, x, z);
}

void requests_free_all(pipeline *p) {
    while (!list_empty(&p->waits)) {
        const chunk_wait *wait = CONTAINER_OF(p->waits.next, chunk_wait, link);
        requests_unpark(p, wait->x, wait->z);
    }
    map_free(&p->waits_by_chunk, p->services);
    queue_all(p, &p->blocked);
    queue_all(p, &p->made);
    for (gen_request *next; (next = requests_next(p));)
        request_destroy(p, next);
}

// A request that a call has created and not yet filled in.
#define NO_STAGE UINT32_MAX

static wick_status check_request(const pipeline *p, wick_cube_request *asked, wick_error *error) {
    TRY(graph_check_cube(&p->graph, (cube_pos){asked->x, asked->y, asked->z}, error));
    TRY(graph_check_stage(&p->graph, &asked->stage, error));
    if (asked->priority > WICK_MAX_PRIORITY)
        return fail(error, WICK_INVALID, "priority %u is above the highest, %u", asked->priority,
                    WICK_MAX_PRIORITY);
    if (asked->flags & ~WICK_REQUEST_AGAIN)
        return fail(error, WICK_UNSUPPORTED, "a request has the unknown flags 0x%x", asked->flags);
    return WICK_OK;
}

static wick_status reserve(pipeline *p, wick_cube_request *asked, wick_error *error) {
    TRY(check_request(p, asked, error));
    const cube_ref at = cube_map_ensure(&p->cubes, (cube_pos){asked->x, asked->y, asked->z});
    if (cube_peek(at).request)
        return WICK_OK;
    gen_request *req = at.in ? request_create(p, at) : NULL;
    if (!req)
        return fail_memory(error);
    req->stage = NO_STAGE;
    return WICK_OK;
}

static void unreserve_all(pipeline *p) {
    list *lowest = &p->queued[0];
    while (!list_empty(lowest) && request_of(lowest->previous)->stage == NO_STAGE)
        request_destroy(p, request_of(lowest->previous));
}

static void fill_in(pipeline *p, const wick_cube_request *asked) {
    const cube_ref at = cube_map_find(&p->cubes, (cube_pos){asked->x, asked->y, asked->z});
    gen_request *req = cube_data(at)->request;
    const uint32_t index =
        asked->stage == WICK_LAST_STAGE ? p->graph.stage_count - 1 : asked->stage;
    const bool again = asked->flags & WICK_REQUEST_AGAIN && cube_finished(at);
    req->regenerates |= again;
    if (again)
        put_bit(at.in->finished, at.index, false);
    if (!again && req->stage == index && req->priority == asked->priority)
        return;
    // The plan is dropped first, so that the request goes back under its old priority.
    if (req->phase == ACTIVE)
        plan_drop(p);
    req->stage = index;
    req->priority = asked->priority;
    request_queue(p, req);
}

wick_status requests_add(pipeline *p, const wick_cube_request *theirs, uint32_t count,
                         uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(theirs, count, stride, flags, "the array of requests", error));
    wick_cube_request asked;
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&asked, sizeof asked, theirs, i, stride);
        const wick_status status = reserve(p, &asked, error);
        if (status != WICK_OK) {
            unreserve_all(p);
            return status;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&asked, sizeof asked, theirs, i, stride);
        fill_in(p, &asked);
    }
    return WICK_OK;
}
