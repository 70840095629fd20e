#include "gen/requests.h"

#include "base/sized.h"
#include "gen/kept.h"
#include "gen/plan.h"

static request *request_of(list *link) {
    return CONTAINER_OF(link, request, link);
}

// Puts it before `next`, which may be a list's head.
static void move(pipeline *p, request *wanted, request_phase phase, list *next) {
    p->requests[wanted->phase]--;
    p->requests[wanted->phase = phase]++;
    list_remove(&wanted->link);
    list_append(next, &wanted->link);
}

// Lets go of the jobs or the draft that a request holds.
static void withdraw(pipeline *p, request *wanted) {
    if (wanted->phase == ACTIVE)
        plan_drop(p);
    draft *complete = wanted->phase == MADE ? draft_complete(p, wanted->at) : NULL;
    if (complete && !list_linked(&complete->item.link))
        draft_rest(p, complete);
}

request *request_create(pipeline *p, place at) {
    request *wanted = mem_alloc(p->services, sizeof *wanted);
    cube *home = wanted ? grid_occupy(&p->cubes, at) : NULL;
    if (!home) {
        mem_free(p->services, wanted, sizeof *wanted);
        return NULL;
    }
    *wanted = (request){.at = at, .phase = QUEUED};
    list_append(&p->queued[0], &wanted->link);
    p->requests[QUEUED]++;
    return home->request = wanted;
}

void request_destroy(pipeline *p, request *wanted) {
    withdraw(p, wanted);
    p->requests[wanted->phase]--;
    list_remove(&wanted->link);
    place_cube(wanted->at)->request = NULL;
    grid_vacate(&p->cubes, wanted->at);
    if (wanted->remakes)
        kept_finish_cube(p, wanted->at);
    mem_free(p->services, wanted, sizeof *wanted);
}

void request_queue(pipeline *p, request *wanted) {
    withdraw(p, wanted);
    if (!list_empty(&p->active) && request_of(p->active.previous)->priority < wanted->priority)
        plan_drop(p);
    move(p, wanted, QUEUED, &p->queued[wanted->priority]);
}

void request_put_off(pipeline *p, request *wanted) {
    withdraw(p, wanted);
    move(p, wanted, QUEUED, &p->queued[0]);
}

request *requests_next(const pipeline *p) {
    for (int priority = WICK_MAX_PRIORITY; priority >= 0; priority--)
        if (!list_empty(&p->queued[priority]))
            return request_of(p->queued[priority].next);
    return NULL;
}

void request_activate(pipeline *p, request *wanted) {
    p->meeting_steps |= UINT64_C(1) << p->how.stages[wanted->stage].last_step;
    move(p, wanted, ACTIVE, &p->active);
}

void requests_deactivate(pipeline *p) {
    while (!list_empty(&p->active)) {
        request *last = request_of(p->active.previous);
        move(p, last, QUEUED, p->queued[last->priority].next);
    }
}

bool request_check_made(pipeline *p, request *wanted) {
    const place at = wanted->at;
    if (request_finishes(p, wanted) && !place_finished(at)) {
        draft *complete = draft_complete(p, at);
        if (!complete)
            return false;
        draft_use(p, complete);
    } else if (!place_finished(at) && !place_has(at, p->how.stages[wanted->stage].last_step, RAN)) {
        return false;
    }
    move(p, wanted, MADE, &p->made);
    return true;
}

void request_set_aside(pipeline *p, request *wanted) {
    withdraw(p, wanted);
    move(p, wanted, SET_ASIDE, &p->set_aside);
}

static void queue_all(pipeline *p, list *from) {
    while (!list_empty(from))
        request_queue(p, request_of(from->next));
}

void requests_retry(pipeline *p) {
    queue_all(p, &p->set_aside);
}

static parking *open_parking(pipeline *p, int32_t x, int32_t z, bool tell) {
    event_queue *events = &p->w->events;
    posted_event *news = events_prepare(events, WICK_EVENT_CUBE_WANTS_CHUNK, 0);
    parking *lot = news ? mem_alloc(p->services, sizeof *lot) : NULL;
    if (!lot || !map_put(&p->parkings_by_chunk, p->services, map_key(x, z), lot)) {
        mem_free(p->services, lot, sizeof *lot);
        events_discard(events, news);
        return NULL;
    }
    news->event.subject = p->handle;
    news->event.x = lot->x = x;
    news->event.z = lot->z = z;
    list_init(&lot->requests);
    list_append(&p->parkings, &lot->link);
    if (tell)
        events_post(events, news);
    else
        events_discard(events, news);
    return lot;
}

bool request_park(pipeline *p, request *wanted, int32_t x, int32_t z, bool tell) {
    parking *lot = map_get(&p->parkings_by_chunk, map_key(x, z));
    if (!lot && !(lot = open_parking(p, x, z, tell)))
        return false;
    withdraw(p, wanted);
    move(p, wanted, PARKED, &lot->requests);
    return true;
}

void requests_unpark(pipeline *p, int32_t x, int32_t z) {
    parking *lot = map_remove(&p->parkings_by_chunk, map_key(x, z));
    if (!lot)
        return;
    queue_all(p, &lot->requests);
    list_remove(&lot->link);
    mem_free(p->services, lot, sizeof *lot);
}

void requests_unask(pipeline *p, int32_t x, int32_t z) {
    const parking *lot = map_get(&p->parkings_by_chunk, map_key(x, z));
    if (lot && list_empty(&lot->requests))
        requests_unpark(p, x, z);
}

void requests_free_all(pipeline *p) {
    while (!list_empty(&p->parkings)) {
        const parking *lot = CONTAINER_OF(p->parkings.next, parking, link);
        requests_unpark(p, lot->x, lot->z);
    }
    map_free(&p->parkings_by_chunk, p->services);
    queue_all(p, &p->set_aside);
    queue_all(p, &p->made);
    for (request *next; (next = requests_next(p));)
        request_destroy(p, next);
}

// A request that a call has created and not yet filled in.
#define NO_STAGE UINT32_MAX

static wick_status check_request(const pipeline *p, wick_cube_request *asked, wick_error *error) {
    TRY(recipe_check_cube(&p->how, (spot){asked->x, asked->y, asked->z}, error));
    TRY(recipe_check_stage(&p->how, &asked->stage, error));
    if (asked->priority > WICK_MAX_PRIORITY)
        return fail(error, WICK_INVALID, "priority %u is above the highest, %u", asked->priority,
                    WICK_MAX_PRIORITY);
    if (asked->flags & ~WICK_REQUEST_AGAIN)
        return fail(error, WICK_UNSUPPORTED, "a request has the unknown flags 0x%x", asked->flags);
    return WICK_OK;
}

static wick_status reserve(pipeline *p, wick_cube_request *asked, wick_error *error) {
    TRY(check_request(p, asked, error));
    const place at = grid_make(&p->cubes, (spot){asked->x, asked->y, asked->z});
    if (place_peek(at).request)
        return WICK_OK;
    request *wanted = at.in ? request_create(p, at) : NULL;
    if (!wanted)
        return fail_memory(error);
    wanted->stage = NO_STAGE;
    return WICK_OK;
}

static void unreserve_all(pipeline *p) {
    list *lowest = &p->queued[0];
    while (!list_empty(lowest) && request_of(lowest->previous)->stage == NO_STAGE)
        request_destroy(p, request_of(lowest->previous));
}

static void fill_in(pipeline *p, const wick_cube_request *asked) {
    const place at = grid_find(&p->cubes, (spot){asked->x, asked->y, asked->z});
    request *wanted = place_cube(at)->request;
    const uint32_t index = asked->stage == WICK_LAST_STAGE ? p->how.stage_count - 1 : asked->stage;
    const bool again = asked->flags & WICK_REQUEST_AGAIN && place_finished(at);
    wanted->remakes |= again;
    if (again)
        put_bit(at.in->finished, at.index, false);
    if (!again && wanted->stage == index && wanted->priority == asked->priority)
        return;
    // The plan is dropped first, so that the request goes back under its old priority.
    if (wanted->phase == ACTIVE)
        plan_drop(p);
    wanted->stage = index;
    wanted->priority = asked->priority;
    request_queue(p, wanted);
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
