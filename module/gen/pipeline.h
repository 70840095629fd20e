// A generation pipeline. A job runs one step (graph.h) for one cube, and may leave a product for
// neighbours to read. Each step is a pure function of the step before and of products, so all that
// is made is a cache, and the plan of jobs can be dropped and rebuilt at any time. Only the
// requests, the finished and supplied cubes, and the failures cannot be recomputed.
//
// `lock` guards all that changes. The host's call and the workers hold it except while a stage runs
// or a cube is written; the functions of this folder need it held unless they say otherwise.

#ifndef WICK_GEN_PIPELINE_H
#define WICK_GEN_PIPELINE_H

#include "gen/graph.h"
#include "world/world.h"

// The first member of a proto-cube and of a product.
typedef struct cache_item {
    list link; // in an LRU list, unless it is pinned
    cube_ref at;
    bool is_proto;
} cache_item;

typedef struct lru {
    list items; // least recently used first
    uint64_t count, evictions;
    uint64_t bytes, budget; // `bytes` includes pinned items
} lru;

// A cube's contents after `level` steps. A cube has a second one only while an evicted product is
// made again. No two of them have a job for the same step.
typedef struct proto_cube {
    cache_item entry;
    struct proto_cube *next;
    uint32_t level, goal; // its jobs are the steps between the two
    uint32_t empty_level; // up to which it is known to have had no contents
    bool from_supplied;
    uint32_t *contents; // NULL while they are all 0
} proto_cube;

// One block that a stage wrote, from its own cube's corner.
typedef struct deferred_write {
    int16_t x, y, z;
    uint16_t flags;
    uint32_t state, over;
} deferred_write;

// What a step leaves for its readers, immutable: its slab or its writes, and then its note.
typedef struct product {
    cache_item entry;
    struct product *next;
    uint32_t step;
    uint32_t pending; // how many of its readers and its producer have never run
    uint32_t body_bytes, note_bytes;
    _Alignas(16) uint8_t bytes[];
} product;

typedef struct gen_job {
    list link;
    cube_ref at;
    uint32_t step;
    proto_cube *proto; // NULL if it makes a slab alone
} gen_job;

typedef struct step_failure {
    list link;
    struct step_failure *next_in_brick;
    cube_ref at;
    uint32_t step;
    wick_error cause;
} step_failure;

// An ACTIVE request is planned, a MADE one awaits delivery, a PARKED one awaits a chunk, and a
// BLOCKED one has failed and awaits `retry`. The numbers are part of a swap's state.
typedef enum request_phase { QUEUED, ACTIVE, MADE, PARKED, BLOCKED, PHASES } request_phase;

typedef struct gen_request {
    list link; // in the list of its phase
    cube_ref at;
    request_phase phase;
    uint32_t stage, priority;
    uint16_t chunks_written; // a bit for each chunk of its footprint
    bool regenerates;        // its cube was finished, and will be again however this ends
} gen_request;

// The requests that wait for one chunk.
typedef struct chunk_wait {
    list link;
    int32_t x, z;
    list requests;
} chunk_wait;

// The memory that a thread reuses from job to job.
typedef struct job_scratch {
    wick_gen_input *inputs;
    size_t input_capacity;
    writer writes, note;
} job_scratch;

// A task that runs jobs until none is left.
typedef struct runner {
    task base;
    struct pipeline *of;
    bool out; // it has been started, and the host's thread has not seen it end
    job_scratch scratch;
} runner;

typedef struct pipeline {
    world *w;
    const host_services *services;
    wick_handle handle;
    step_graph graph;

    mutex lock;
    cube_map cubes;
    // `cube_cache` has the proto-cubes with contents, and `small_items` the others, the notes and
    // the writes. Those cost as much to make again for far fewer bytes, so they have a share of
    // their own.
    lru cube_cache, small_items, slabs;
    uint64_t protos_in_use;
    uint64_t protos_wanted;   // by the next request, if it did not fit when it was last tried
    uint64_t held[MAX_STEPS]; // the number of cached products of each step
    list failures;

    list queued[WICK_MAX_PRIORITY + 1], active, made, blocked, waits;
    map waits_by_chunk;
    uint64_t requests[PHASES];
    uint64_t final_steps; // a bit for each step that can complete an active request

    list jobs, spare_jobs; // `jobs` is in topological order
    uint64_t job_count, spare_job_count;
    uint32_t running;
    bool out_of_memory; // a job ran out, and no tick has reported it yet

    condvar job_ended, host_needed;
    runner *runners;
    uint32_t runner_count, runners_awake, runners_stalled;
    bool starting, ran_inline; // while `starter` hands a runner to the pool
    uintptr_t starter;
    job_scratch host_scratch;

    uint64_t finished_cubes, peak_bytes;
    wick_stage_stats totals[WICK_MAX_STAGES];
} pipeline;

static inline pipeline *world_pipeline(const world *w) {
    return w->state[FEATURE_GEN];
}

// All that counts against the budget for cubes.
static inline uint64_t pipeline_cube_bytes(const pipeline *p) {
    return p->cube_cache.bytes + p->small_items.bytes;
}

static inline bool request_finishes(const pipeline *p, const gen_request *req) {
    return req->stage == p->graph.stage_count - 1;
}

// These two are called without the lock. The pipeline becomes the world's, and has no handle yet.
wick_status pipeline_create(world *w, const wick_pipeline_options *options, wick_error *error);
void pipeline_destroy(world *w);

// Takes the ABI's values, in which 0 is the default.
void pipeline_set_budgets(pipeline *p, uint64_t cube_budget, uint64_t slab_budget);

// The ABI's `supply`.
wick_status pipeline_supply(pipeline *p, cube_pos where, uint32_t stage_index,
                            const uint32_t *blocks, const uint32_t *biomes, wick_error *error);

// False when memory is refused.
bool pipeline_add_failure(pipeline *p, cube_ref at, uint32_t step_index, const wick_error *cause);
void pipeline_forget_failures(pipeline *p);

extern const world_hooks gen_world_hooks;

uint64_t pipelines_layout(void);
wick_status pipelines_save(wick_engine *engine, writer *out, wick_error *error);
wick_status pipelines_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
