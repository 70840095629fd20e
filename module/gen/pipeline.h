// A pipeline. Every step of every cube is a function of the step before it and of frozen products,
// so all that is made is a cache, and the plan of jobs can be dropped and drawn up again at will.
// Only the requests, the finished and supplied cubes, and the failures are more than that.
//
// `lock` guards all that changes. The host's call and the workers hold it except while a stage runs
// or a cube is written; the functions of this folder need it held unless they say otherwise.

#ifndef WICK_GEN_PIPELINE_H
#define WICK_GEN_PIPELINE_H

#include "gen/recipe.h"
#include "world/world.h"

// What can be evicted.
typedef struct kept {
    list link; // on a shelf
    place at;
    bool is_draft;
} kept;

typedef struct shelf {
    list items; // the longest unused first
    uint64_t count, evictions;
    uint64_t bytes, budget; // with drafts that are in use, and so off the shelf
} shelf;

// A cube's contents after `level` steps. A cube has a second draft only while something that it
// froze is made again. No two of them have a job for the same step.
typedef struct draft {
    kept item;
    struct draft *next;
    uint32_t level, goal; // its jobs are the steps between the two
    bool from_supplied;
    uint32_t *contents; // NULL while they are all 0
} draft;

// One block that a stage wrote, from its own cube's corner.
typedef struct frozen_write {
    int16_t x, y, z;
    uint16_t flags;
    uint32_t state, over;
} frozen_write;

// What one step of a cube froze: its slab or its writes, and then its note.
typedef struct product {
    kept item;
    struct product *next;
    uint32_t step;
    uint32_t awaited; // its readers that have never run, and its maker likewise
    uint32_t body_bytes, note_bytes;
    _Alignas(16) uint8_t bytes[];
} product;

typedef struct job {
    list link;
    place at;
    uint32_t step;
    draft *onto; // NULL if it makes a slab alone
} job;

typedef struct failure {
    list link;
    place at;
    uint32_t step;
    wick_error cause;
} failure;

// The numbers are part of a swap's state.
typedef enum request_phase { QUEUED, ACTIVE, MADE, PARKED, SET_ASIDE, PHASES } request_phase;

typedef struct request {
    list link; // in the list of its phase
    place at;
    request_phase phase;
    uint32_t stage, priority;
    uint16_t chunks_written; // a bit for each of its footprint
    bool remakes;            // its cube was finished, and is so again however the request ends
} request;

// The requests that wait for one chunk.
typedef struct parking {
    list link;
    int32_t x, z;
    list requests;
} parking;

// The memory that a thread reuses from job to job.
typedef struct scratch {
    wick_gen_input *inputs;
    size_t input_capacity;
    writer writes, note;
} scratch;

// A task that runs jobs until none is left.
typedef struct runner {
    task base;
    struct pipeline *of;
    bool out; // it has been started, and the host's thread has not seen it end
    scratch room;
} runner;

typedef struct pipeline {
    world *w;
    const host_services *services;
    wick_handle handle;
    recipe how;

    mutex lock;
    grid cubes;
    shelf half_made, slabs;
    uint64_t drafts_in_use;
    uint64_t drafts_wanted;   // by the next request, if it did not fit when it was last tried
    uint64_t held[MAX_STEPS]; // products
    list failures;

    list queued[WICK_MAX_PRIORITY + 1], active, made, set_aside, parkings;
    map parkings_by_chunk;
    uint64_t requests[PHASES];
    uint64_t meeting_steps; // a bit for each step whose end may meet an active request

    list jobs, spare_jobs; // a job comes after all that it waits for
    uint64_t job_count;
    uint32_t running;
    bool short_of_memory; // a job was, and no tick has said so yet

    condvar job_ended, host_needed;
    runner *runners;
    uint32_t runner_count, runners_awake, runners_stalled;
    bool starting, ran_inline; // while `starter` hands a runner to the pool
    uintptr_t starter;
    scratch host_room;

    uint64_t finished_cubes, peak_bytes;
    wick_stage_stats totals[WICK_MAX_STAGES];
} pipeline;

static inline pipeline *world_pipeline(const world *w) {
    return w->state[FEATURE_GEN];
}

static inline bool request_finishes(const pipeline *p, const request *wanted) {
    return wanted->stage == p->how.stage_count - 1;
}

// These two are called without the lock. The pipeline becomes the world's, and has no handle yet.
wick_status pipeline_create(world *w, const wick_pipeline_options *options, wick_error *error);
void pipeline_destroy(world *w);

// Takes them as the host gives them.
void pipeline_set_budgets(pipeline *p, uint64_t cube_budget, uint64_t slab_budget);

// As the host's call, with the cube and the stage checked.
wick_status pipeline_supply(pipeline *p, spot where, uint32_t stage_index, const uint32_t *blocks,
                            const uint32_t *biomes, wick_error *error);

// False when memory is refused.
bool pipeline_add_failure(pipeline *p, place at, uint32_t step_index, const wick_error *cause);
void pipeline_forget_failures(pipeline *p);

extern const world_hooks gen_in_worlds;

wick_status pipelines_save(wick_engine *engine, writer *out, wick_error *error);
wick_status pipelines_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
