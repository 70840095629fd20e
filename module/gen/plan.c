// Builds the plan by a depth-first search of a request's dependencies.

#include "gen/plan.h"

#include "gen/cache.h"
#include "gen/requests.h"

enum { MAX_SPARE_JOBS = 4096 };

typedef struct planner {
    pipeline *p;
    const step_failure *blocker;
} planner;

static bool plan_product(planner *work, cube_ref at, uint32_t step_index);

static step_flag flag_of(const gen_job *planned) {
    return planned->proto ? PLANNED : SLAB_PLANNED;
}

// The word's cubes for which a step's product is neither available nor planned.
static uint64_t missing_products(const word_iter *s, const step *producer, uint32_t index) {
    return s->mask & ~(word_flagged(s, index, READY) | word_flagged(s, index, SLAB_PLANNED) |
                       (producer->keeps_product ? word_flagged(s, index, PLANNED) : 0));
}

// The recursion ends, as each level plans an earlier step than the one above it.

static bool plan_need(planner *work, cube_pos reader_at, const need *of) {
    cube_map *cubes = &work->p->cubes;
    const step *producer = &work->p->graph.steps[of->producer];
    for (word_iter s = word_iter_begin(box_at(reader_at, &of->producers));
         word_iter_next(cubes, &s);) {
        if (!s.at.in && !(s.at = cube_map_ensure(cubes, s.first)).in)
            return false;
        for (uint64_t left = missing_products(&s, producer, of->producer); left; left &= left - 1)
            if (!plan_product(work, word_cube(&s, left), of->producer))
                return false;
    }
    return true;
}

static const step_failure *find_failure(cube_ref at, uint32_t step_index) {
    const step_failure *next = at.in->failures;
    while (next && (next->at.index != at.index || next->step != step_index))
        next = next->next_in_brick;
    return next;
}

static bool plan_job(planner *work, cube_ref at, uint32_t step_index, proto_cube *proto) {
    pipeline *p = work->p;
    if (cube_has(at, step_index, FAILED)) {
        work->blocker = find_failure(at, step_index);
        return false;
    }
    const step *planned = &p->graph.steps[step_index];
    for (uint32_t i = 0; i < planned->need_count; i++)
        if (!plan_need(work, cube_position(at), &planned->needs[i]))
            return false;
    list *spare = list_pop(&p->spare_jobs);
    p->spare_job_count -= spare != NULL;
    gen_job *added =
        spare ? CONTAINER_OF(spare, gen_job, link) : mem_alloc(p->services, sizeof *added);
    // The job retains its cube's record, so that keeping its product cannot fail.
    if (!added || !cube_retain(&p->cubes, at)) {
        mem_free(p->services, added, sizeof *added);
        return false;
    }
    *added = (gen_job){.at = at, .step = step_index, .proto = proto};
    list_append(&p->jobs, &added->link);
    p->job_count++;
    cube_set(at, step_index, flag_of(added), true);
    return true;
}

static proto_cube *copy_supplied(pipeline *p, const proto_cube *supplied) {
    const size_t bytes = contents_bytes(&p->graph);
    uint32_t *contents = mem_alloc(p->services, bytes);
    proto_cube *copy = contents ? proto_create(p, supplied->entry.at, supplied->level) : NULL;
    if (!copy) {
        mem_free(p->services, contents, bytes);
        return NULL;
    }
    copy->from_supplied = true;
    proto_adopt(p, copy, memcpy(contents, supplied->contents, bytes));
    return copy;
}

// Pins the proto-cube whose goal is nearest to `level` without passing it, or makes one. Taking the
// nearest keeps two of them from having a job for the same step.
static proto_cube *choose_proto(pipeline *p, cube_ref at, uint32_t level) {
    const cube home = cube_peek(at);
    const bool from_supplied = home.supplied && home.supplied->level <= level;
    proto_cube *best = NULL;
    for (proto_cube *pc = home.protos; pc; pc = pc->next)
        if (pc->goal <= level && pc->from_supplied == from_supplied &&
            (!best || pc->goal > best->goal))
            best = pc;
    if (!best)
        return from_supplied ? copy_supplied(p, home.supplied) : proto_create(p, at, 0);
    proto_pin(p, best);
    return best;
}

// Plans a step that is not planned, and those before it.
static bool plan_steps(planner *work, cube_ref at, uint32_t last) {
    proto_cube *proto = choose_proto(work->p, at, last);
    if (!proto)
        return false;
    while (proto->goal <= last && plan_job(work, at, proto->goal, proto))
        proto->goal++;
    const bool planned = proto->goal > last;
    if (proto->goal == proto->level)
        proto_unpin(work->p, proto);
    return planned;
}

static bool plan_product(planner *work, cube_ref at, uint32_t step_index) {
    const step *producer = &work->p->graph.steps[step_index];
    return producer->slab_only ? plan_job(work, at, step_index, NULL)
                               : plan_steps(work, at, step_index);
}

void plan_end_job(pipeline *p, gen_job *ended) {
    cube_set(ended->at, ended->step, flag_of(ended), false);
    cube_release(&p->cubes, ended->at);
    if (p->spare_job_count == MAX_SPARE_JOBS) {
        mem_free(p->services, ended, sizeof *ended);
        return;
    }
    list_append(&p->spare_jobs, &ended->link);
    p->spare_job_count++;
}

void plan_truncate(pipeline *p, uint64_t count) {
    for (; p->job_count > count; p->job_count--) {
        gen_job *last = CONTAINER_OF(p->jobs.previous, gen_job, link);
        proto_cube *proto = last->proto;
        list_remove(&last->link);
        plan_end_job(p, last);
        if (proto && --proto->goal == proto->level)
            proto_unpin(p, proto);
    }
}

bool plan_request(pipeline *p, const gen_request *req, const step_failure **blocker) {
    const uint32_t last = p->graph.stages[req->stage].last_step;
    const proto_cube *supplied = cube_data(req->at)->supplied;
    *blocker = NULL;
    if (supplied && supplied->level > last) {
        proto_cube *copy = copy_supplied(p, supplied);
        if (copy)
            proto_unpin(p, copy);
        return copy;
    }
    planner work = {.p = p};
    const uint64_t before = p->job_count;
    if (cube_has(req->at, last, PLANNED) || plan_steps(&work, req->at, last))
        return true;
    plan_truncate(p, before);
    *blocker = work.blocker;
    return false;
}

void plan_drop(pipeline *p) {
    plan_truncate(p, 0);
    requests_deactivate(p);
}

static bool can_start(pipeline *p, const gen_job *next) {
    const step *planned = &p->graph.steps[next->step];
    // A cube waits for its own slab, so as to build on it.
    if (next->proto &&
        (next->proto->level != next->step || cube_has(next->at, next->step, SLAB_PLANNED)))
        return false;
    for (const need *of = planned->needs; of < planned->needs + planned->need_count; of++)
        for (word_iter s = word_iter_begin(box_at(cube_position(next->at), &of->producers));
             word_iter_next(&p->cubes, &s);)
            if (word_flagged(&s, of->producer, READY) != s.mask)
                return false;
    return true;
}

gen_job *plan_take_job(pipeline *p) {
    LIST_EACH (link, &p->jobs) {
        gen_job *next = CONTAINER_OF(link, gen_job, link);
        // With nothing running, all that the first job waits for is done.
        if (p->running == 0 || can_start(p, next)) {
            list_remove(link);
            p->job_count--;
            return next;
        }
    }
    return NULL;
}
