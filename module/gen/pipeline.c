// Creating and destroying a pipeline, its budgets and failures, and cubes that the host supplies.

#include "gen/pipeline.h"

#include "gen/cache.h"
#include "gen/execute.h"
#include "gen/plan.h"
#include "gen/requests.h"
#include "gen/runners.h"

enum { DEFAULT_CUBE_BUDGET = 256 << 20, DEFAULT_SLAB_BUDGET = 64 << 20, SMALL_ITEMS_SHARE = 4 };

static uint64_t budget_from(uint64_t asked, uint64_t usual) {
    return asked == WICK_NO_CACHE ? 0 : asked ? asked : usual;
}

void pipeline_set_budgets(pipeline *p, uint64_t cube_budget, uint64_t slab_budget) {
    p->cube_cache.budget = budget_from(cube_budget, DEFAULT_CUBE_BUDGET);
    p->small_items.budget = p->cube_cache.budget / SMALL_ITEMS_SHARE;
    p->slabs.budget = budget_from(slab_budget, DEFAULT_SLAB_BUDGET);
    cache_evict(p);
}

static void init_parts(pipeline *p) {
    condvar_init(&p->host_needed);
    condvar_init(&p->job_ended);
    mutex_init(&p->lock);
    cube_map_init(&p->cubes, p->services, p->graph.step_count);
    list *const lists[] = {&p->cube_cache.items,
                           &p->small_items.items,
                           &p->slabs.items,
                           &p->failures,
                           &p->active,
                           &p->made,
                           &p->blocked,
                           &p->waits,
                           &p->jobs,
                           &p->spare_jobs};
    for (size_t i = 0; i < sizeof lists / sizeof(list *); i++)
        list_init(lists[i]);
    for (uint32_t priority = 0; priority <= WICK_MAX_PRIORITY; priority++)
        list_init(&p->queued[priority]);
    scratch_init(&p->host_scratch, p->services);
    for (uint32_t i = 0; i < p->runner_count; i++) {
        p->runners[i].of = p;
        scratch_init(&p->runners[i].scratch, p->services);
    }
}

wick_status pipeline_create(world *w, const wick_pipeline_options *options, wick_error *error) {
    if (world_pipeline(w))
        return fail(error, WICK_LIMIT, "the world has a pipeline already");
    const host_services *services = &w->engine->services;
    pipeline *p = mem_alloc_zeroed(services, sizeof *p);
    if (!p)
        return fail_memory(error);
    p->w = w;
    p->services = services;
    p->runner_count = w->engine->tasks.workers;
    wick_status status = graph_read(&p->graph, options, &w->extent, error);
    if (status == WICK_OK &&
        !(p->runners = mem_alloc_zeroed(services, p->runner_count * sizeof(runner))))
        status = fail_memory(error);
    if (status != WICK_OK) {
        mem_free(services, p, sizeof *p);
        return status;
    }
    init_parts(p);
    pipeline_set_budgets(p, options->cube_bytes, options->slab_bytes);
    w->state[FEATURE_GEN] = p;
    return WICK_OK;
}

void pipeline_destroy(world *w) {
    pipeline *p = world_pipeline(w);
    runners_stop(p);
    handle_drop(&w->engine->handles, p->handle);
    requests_free_all(p);
    pipeline_forget_failures(p);
    cache_free_all(p);
    cube_map_free(&p->cubes);
    for (list *link; (link = list_pop(&p->spare_jobs));)
        mem_free(p->services, CONTAINER_OF(link, gen_job, link), sizeof(gen_job));
    scratch_free(&p->host_scratch, p->services);
    for (uint32_t i = 0; i < p->runner_count; i++)
        scratch_free(&p->runners[i].scratch, p->services);
    mem_free(p->services, p->runners, p->runner_count * sizeof(runner));
    condvar_destroy(&p->host_needed);
    condvar_destroy(&p->job_ended);
    mutex_destroy(&p->lock);
    w->state[FEATURE_GEN] = NULL;
    mem_free(p->services, p, sizeof *p);
}

bool pipeline_add_failure(pipeline *p, cube_ref at, uint32_t step_index, const wick_error *cause) {
    step_failure *added = mem_alloc(p->services, sizeof *added);
    if (!added)
        return false;
    *added = (step_failure){
        .next_in_brick = at.in->failures, .at = at, .step = step_index, .cause = *cause};
    at.in->failures = added;
    list_append(&p->failures, &added->link);
    cube_set(at, step_index, FAILED, true);
    return true;
}

void pipeline_forget_failures(pipeline *p) {
    for (list *link; (link = list_pop(&p->failures));) {
        step_failure *next = CONTAINER_OF(link, step_failure, link);
        cube_set(next->at, next->step, FAILED, false);
        next->at.in->failures = NULL;
        mem_free(p->services, next, sizeof *next);
    }
}

// Whether a job for a step from `first` on has run, or is running now that the plan is dropped.
static bool has_begun(const pipeline *p, cube_ref at, uint32_t first) {
    for (uint32_t index = first; index < p->graph.step_count; index++)
        if (cube_has(at, index, RAN) || cube_has(at, index, PLANNED))
            return true;
    return false;
}

static wick_status keep_supplied(pipeline *p, cube_ref at, uint32_t level, const uint32_t *blocks,
                                 const uint32_t *biomes, wick_error *error) {
    const cube_pos where = cube_position(at);
    if (cube_finished(at) || cube_peek(at).supplied || has_begun(p, at, level))
        return fail(error, WICK_INVALID,
                    "cube %d, %d, %d is finished or supplied, or has begun a later stage", where.x,
                    where.y, where.z);
    proto_cube *supplied = supplied_create(p, at, level);
    if (!supplied)
        return fail_memory(error);
    const size_t cells = cube_cells(&p->graph);
    memcpy(supplied->contents, blocks, cells * sizeof *blocks);
    if (biomes)
        memcpy(supplied->contents + cells, biomes, cells / 64 * sizeof *biomes);
    return WICK_OK;
}

wick_status pipeline_supply(pipeline *p, cube_pos where, uint32_t stage_index,
                            const uint32_t *blocks, const uint32_t *biomes, wick_error *error) {
    TRY(graph_check_cube(&p->graph, where, error));
    TRY(graph_check_stage(&p->graph, &stage_index, error));
    const uint32_t level = p->graph.stages[stage_index].last_step + 1;
    if (!blocks && level < p->graph.step_count)
        return fail(error, WICK_INVALID, "a cube that is not finished needs its blocks");
    const cube_ref at = cube_map_ensure(&p->cubes, where);
    if (!at.in)
        return fail_memory(error);
    // The plan and the request may count on proto-cubes that this one replaces.
    const cube home = cube_peek(at);
    if (home.protos)
        plan_drop(p);
    if (home.request && home.request->phase == MADE)
        request_queue(p, home.request);
    if (blocks)
        TRY(keep_supplied(p, at, level, blocks, biomes, error));
    else
        cache_finish_cube(p, at);
    for (uint32_t index = 0; index < level; index++)
        cache_step_ended(p, at, index, true);
    // Chunks from an earlier, failed delivery hold other blocks, so they must be written again.
    if (home.request)
        home.request->chunks_written = 0;
    if (home.request && home.request->phase != QUEUED)
        request_queue(p, home.request);
    return WICK_OK;
}
