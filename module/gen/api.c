// wick.gen/1: the table, and the checks on what the host passes to it.

#include "base/sized.h"
#include "gen/cache.h"
#include "gen/deliver.h"
#include "gen/requests.h"
#include "gen/runners.h"

// Finds a pipeline and enters its world, without taking the pipeline's lock.
static wick_status enter_world(wick_engine *engine, wick_handle handle, pipeline **out,
                               wick_error *error) {
    TRY(engine_check(engine, error));
    *out = handle_peek(&engine->handles, handle, HANDLE_PIPELINE);
    if (!*out)
        return fail_stale_handle(handle, "pipeline", error);
    world *w;
    return world_enter(engine, (*out)->w->handle, &w, error);
}

static wick_status enter(wick_engine *engine, wick_handle handle, pipeline **out,
                         wick_error *error) {
    TRY(enter_world(engine, handle, out, error));
    mutex_lock(&(*out)->lock);
    return WICK_OK;
}

static wick_status leave(pipeline *p, wick_status status) {
    cache_evict(p);
    mutex_unlock(&p->lock);
    return world_leave(p->w, status);
}

static wick_status create_in(world *w, const wick_pipeline_options *theirs, wick_handle *out,
                             wick_error *error) {
    wick_pipeline_options options;
    TRY(sized_read(&options, sizeof options, theirs, "wick_pipeline_options", error));
    if (!out)
        return fail(error, WICK_INVALID, "create_pipeline needs somewhere to put the handle");
    TRY(deliver_check_supplier(w, options.flags, error));
    TRY(pipeline_create(w, &options, error));
    pipeline *p = world_pipeline(w);
    const wick_status status =
        handle_make(&w->engine->handles, HANDLE_PIPELINE, p, &p->handle, error);
    if (status == WICK_OK)
        *out = p->handle;
    else
        pipeline_destroy(w);
    return status;
}

static wick_status create_pipeline(wick_engine *engine, wick_handle world_handle,
                                   const wick_pipeline_options *options, wick_handle *out,
                                   wick_error *error) {
    world *w;
    TRY(world_enter(engine, world_handle, &w, error));
    return world_leave(w, create_in(w, options, out, error));
}

static wick_status destroy_pipeline(wick_engine *engine, wick_handle handle, wick_error *error) {
    pipeline *p;
    TRY(enter_world(engine, handle, &p, error));
    world *w = p->w;
    pipeline_destroy(w);
    return world_leave(w, WICK_OK);
}

static wick_status repoint_stage(pipeline *p, uint32_t index, wick_stage_fn run, void *context,
                                 wick_error *error) {
    TRY(graph_check_stage(&p->graph, &index, error));
    if (!run)
        return fail(error, WICK_INVALID, "set_stage needs a function to run");
    runners_stop(p);
    p->graph.stages[index].given.run = run;
    p->graph.stages[index].given.context = context;
    return WICK_OK;
}

static wick_status set_stage(wick_engine *engine, wick_handle handle, uint32_t index,
                             wick_stage_fn run, void *context, wick_error *error) {
    pipeline *p;
    TRY(enter_world(engine, handle, &p, error));
    return world_leave(p->w, repoint_stage(p, index, run, context, error));
}

static wick_status request_cubes(wick_engine *engine, wick_handle handle,
                                 const wick_cube_request *requests, uint32_t count, uint32_t stride,
                                 wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    return leave(p, requests_add(p, requests, count, stride, error));
}

static wick_status cancel_at(pipeline *p, cube_pos at, wick_error *error) {
    TRY(graph_check_cube(&p->graph, at, error));
    gen_request *req = cube_peek(cube_map_find(&p->cubes, at)).request;
    if (!req)
        return fail(error, WICK_ABSENT, "cube %d, %d, %d has no request", at.x, at.y, at.z);
    request_destroy(p, req);
    // The host may now give up loading its chunks, so a later request must ask for them again.
    footprint area;
    deliver_footprint(p, at, &area);
    for (uint32_t i = 0; i < area.chunk_count; i++)
        requests_forget_chunk(p, area.chunks[i].x, area.chunks[i].z);
    return WICK_OK;
}

static wick_status cancel(wick_engine *engine, wick_handle handle, int32_t x, int32_t y, int32_t z,
                          wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    return leave(p, cancel_at(p, (cube_pos){x, y, z}, error));
}

static wick_status retry(wick_engine *engine, wick_handle handle, wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    pipeline_forget_failures(p);
    requests_retry(p);
    return leave(p, WICK_OK);
}

static wick_status supply(wick_engine *engine, wick_handle handle, int32_t x, int32_t y, int32_t z,
                          uint32_t stage_index, const uint32_t *blocks, const uint32_t *biomes,
                          wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    return leave(p, pipeline_supply(p, (cube_pos){x, y, z}, stage_index, blocks, biomes, error));
}

static wick_status set_budgets(wick_engine *engine, wick_handle handle, uint64_t cube_budget,
                               uint64_t slab_budget, wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    pipeline_set_budgets(p, cube_budget, slab_budget);
    return leave(p, WICK_OK);
}

static wick_status describe_cube(pipeline *p, cube_pos where, wick_cube_info *theirs,
                                 wick_error *error) {
    TRY(graph_check_cube(&p->graph, where, error));
    const cube_ref at = cube_map_find(&p->cubes, where);
    wick_cube_info info = {.requested = cube_peek(at).request != NULL,
                           .finished = at.in && cube_finished(at)};
    for (uint32_t i = 0; at.in && i < p->graph.stage_count; i++) {
        const gen_stage *next = &p->graph.stages[i];
        info.stages_run |= (uint32_t)cube_has(at, next->last_step, RAN) << i;
        info.stages_failed |= (uint32_t)cube_has(at, next->first_step, FAILED) << i;
        if (next->given.slab_layers)
            info.slabs_held |= (uint32_t)cube_has(at, next->first_step, HELD) << i;
    }
    return sized_write(theirs, &info, sizeof info, "wick_cube_info", error);
}

static wick_status cube_info(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                             int32_t z, wick_cube_info *info, wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    return leave(p, describe_cube(p, (cube_pos){x, y, z}, info, error));
}

static wick_status pipeline_stats(wick_engine *engine, wick_handle handle,
                                  wick_pipeline_stats *theirs, wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    wick_pipeline_stats stats = {.running_tasks = p->running,
                                 .failed_requests = p->requests[BLOCKED],
                                 .finished_cubes = p->finished_cubes,
                                 .cube_bytes = pipeline_cube_bytes(p),
                                 .peak_cube_bytes = p->peak_bytes,
                                 .cube_evictions = p->cube_cache.evictions,
                                 .slabs = p->slabs.count,
                                 .slab_bytes = p->slabs.bytes,
                                 .slab_evictions = p->slabs.evictions};
    for (int phase = 0; phase < PHASES; phase++)
        stats.requests += p->requests[phase];
    return leave(p, sized_write(theirs, &stats, sizeof stats, "wick_pipeline_stats", error));
}

static wick_status stage_stats(wick_engine *engine, wick_handle handle, uint32_t index,
                               wick_stage_stats *theirs, wick_error *error) {
    pipeline *p;
    TRY(enter(engine, handle, &p, error));
    wick_status status = graph_check_stage(&p->graph, &index, error);
    if (status == WICK_OK)
        status = sized_write(theirs, &p->totals[index], sizeof *theirs, "wick_stage_stats", error);
    return leave(p, status);
}

static const wick_gen_api gen_api = {
    .size = sizeof gen_api,
    .create_pipeline = create_pipeline,
    .destroy_pipeline = destroy_pipeline,
    .set_stage = set_stage,
    .request = request_cubes,
    .cancel = cancel,
    .retry = retry,
    .supply = supply,
    .set_budgets = set_budgets,
    .cube_info = cube_info,
    .pipeline_stats = pipeline_stats,
    .stage_stats = stage_stats,
};

const feature gen_feature = {
    .id = FEATURE_GEN,
    .name = WICK_GEN_API,
    .table = &gen_api,
    .state_version = 1,
    .save = pipelines_save,
    .restore = pipelines_restore,
    .layout = pipelines_layout,
    .hooks = &gen_world_hooks,
};
