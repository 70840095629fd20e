#include "gen/plan.h"

#include "gen/kept.h"
#include "gen/requests.h"

typedef struct planner {
    pipeline *p;
    const failure *obstacle;
} planner;

static bool plan_product(planner *work, place at, uint32_t step_index);

static mark mark_of(const job *planned) {
    return planned->onto ? PLANNED : SLAB_PLANNED;
}

// The span's cubes for which a step's product is neither at hand nor on its way.
static uint64_t lacking(const span *s, const step *maker, uint32_t index) {
    return s->mask & ~(span_marked(s, index, READY) | span_marked(s, index, SLAB_PLANNED) |
                       (maker->freezes ? span_marked(s, index, PLANNED) : 0));
}

// The recursion ends, as each level plans an earlier step than the one above it.

static bool plan_need(planner *work, spot reader_at, const need *of) {
    grid *cubes = &work->p->cubes;
    const step *maker = &work->p->how.steps[of->maker];
    for (span s = span_before(region_around(reader_at, &of->makers)); span_next(cubes, &s);) {
        if (!s.at.in && !(s.at = grid_make(cubes, s.first)).in)
            return false;
        for (uint64_t left = lacking(&s, maker, of->maker); left; left &= left - 1)
            if (!plan_product(work, span_place(&s, left), of->maker))
                return false;
    }
    return true;
}

static const failure *find_failure(pipeline *p, place at, uint32_t step_index) {
    LIST_EACH (link, &p->failures) {
        const failure *next = CONTAINER_OF(link, failure, link);
        if (next->at.in == at.in && next->at.index == at.index && next->step == step_index)
            return next;
    }
    return NULL;
}

static bool plan_job(planner *work, place at, uint32_t step_index, draft *onto) {
    pipeline *p = work->p;
    if (place_has(at, step_index, FAILED)) {
        work->obstacle = find_failure(p, at, step_index);
        return false;
    }
    const step *planned = &p->how.steps[step_index];
    for (uint32_t i = 0; i < planned->need_count; i++)
        if (!plan_need(work, place_spot(at), &planned->needs[i]))
            return false;
    list *spare = list_pop(&p->spare_jobs);
    job *added = spare ? CONTAINER_OF(spare, job, link) : mem_alloc(p->services, sizeof *added);
    // As a tenant it makes sure of room for its product.
    if (!added || !grid_occupy(&p->cubes, at)) {
        mem_free(p->services, added, sizeof *added);
        return false;
    }
    *added = (job){.at = at, .step = step_index, .onto = onto};
    list_append(&p->jobs, &added->link);
    p->job_count++;
    place_put(at, step_index, mark_of(added), true);
    return true;
}

static draft *copy_supplied(pipeline *p, const draft *supplied) {
    const size_t bytes = contents_bytes(&p->how);
    uint32_t *contents = mem_alloc(p->services, bytes);
    draft *copy = contents ? draft_create(p, supplied->item.at, supplied->level) : NULL;
    if (!copy) {
        mem_free(p->services, contents, bytes);
        return NULL;
    }
    copy->from_supplied = true;
    draft_adopt(p, copy, memcpy(contents, supplied->contents, bytes));
    return copy;
}

// The draft that will come nearest to `level` without passing it, in use, or a new one. Taking the
// nearest is what keeps two drafts from having a job for the same step.
static draft *choose_draft(pipeline *p, place at, uint32_t level) {
    const cube home = place_peek(at);
    const bool from_supplied = home.supplied && home.supplied->level <= level;
    draft *best = NULL;
    for (draft *d = home.drafts; d; d = d->next)
        if (d->goal <= level && d->from_supplied == from_supplied &&
            (!best || d->goal > best->goal))
            best = d;
    if (!best)
        return from_supplied ? copy_supplied(p, home.supplied) : draft_create(p, at, 0);
    draft_use(p, best);
    return best;
}

// Plans a step that is not planned, and those before it.
static bool plan_steps(planner *work, place at, uint32_t last) {
    draft *onto = choose_draft(work->p, at, last);
    if (!onto)
        return false;
    while (onto->goal <= last && plan_job(work, at, onto->goal, onto))
        onto->goal++;
    const bool planned = onto->goal > last;
    if (onto->goal == onto->level)
        draft_rest(work->p, onto);
    return planned;
}

static bool plan_product(planner *work, place at, uint32_t step_index) {
    const step *maker = &work->p->how.steps[step_index];
    return maker->slab_alone ? plan_job(work, at, step_index, NULL)
                             : plan_steps(work, at, step_index);
}

void plan_end_job(pipeline *p, job *ended) {
    place_put(ended->at, ended->step, mark_of(ended), false);
    grid_vacate(&p->cubes, ended->at);
    list_append(&p->spare_jobs, &ended->link);
}

void plan_cut(pipeline *p, uint64_t count) {
    for (; p->job_count > count; p->job_count--) {
        job *last = CONTAINER_OF(p->jobs.previous, job, link);
        draft *onto = last->onto;
        list_remove(&last->link);
        plan_end_job(p, last);
        if (onto && --onto->goal == onto->level)
            draft_rest(p, onto);
    }
}

bool plan_request(pipeline *p, const request *wanted, const failure **obstacle) {
    const uint32_t last = p->how.stages[wanted->stage].last_step;
    const draft *supplied = place_cube(wanted->at)->supplied;
    *obstacle = NULL;
    if (supplied && supplied->level > last) {
        draft *copy = copy_supplied(p, supplied);
        if (copy)
            draft_rest(p, copy);
        return copy;
    }
    planner work = {.p = p};
    const uint64_t before = p->job_count;
    if (place_has(wanted->at, last, PLANNED) || plan_steps(&work, wanted->at, last))
        return true;
    plan_cut(p, before);
    *obstacle = work.obstacle;
    return false;
}

void plan_drop(pipeline *p) {
    plan_cut(p, 0);
    requests_deactivate(p);
}

static bool can_start(pipeline *p, const job *next) {
    const step *planned = &p->how.steps[next->step];
    // A cube waits for its own slab, so as to build on it.
    if (next->onto &&
        (next->onto->level != next->step || place_has(next->at, next->step, SLAB_PLANNED)))
        return false;
    for (const need *of = planned->needs; of < planned->needs + planned->need_count; of++)
        for (span s = span_before(region_around(place_spot(next->at), &of->makers));
             span_next(&p->cubes, &s);)
            if (span_marked(&s, of->maker, READY) != s.mask)
                return false;
    return true;
}

job *plan_take_job(pipeline *p) {
    LIST_EACH (link, &p->jobs) {
        job *next = CONTAINER_OF(link, job, link);
        // With nothing running, all that the first job waits for is done.
        if (p->running == 0 || can_start(p, next)) {
            list_remove(link);
            p->job_count--;
            return next;
        }
    }
    return NULL;
}
