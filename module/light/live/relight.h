// Relight jobs: full propagation over areas of dirty chunks, in the background where there are
// workers. A job is planned, run, and then committed by a tick.

#ifndef WICK_LIGHT_LIVE_RELIGHT_H
#define WICK_LIGHT_LIVE_RELIGHT_H

#include "light/build_masks.h"
#include "light/live/live.h"

typedef struct relight_job relight_job;

// Makes a job for `first`, which is loaded and not in flight, and for dirty chunks that adjoin it:
// `max_chunks` in all, or fewer if the time runs out; `allowed` may be NULL. The job owns all that
// it reads, and must be given to relight_run.
wick_status relight_plan(world *w, chunk *first, uint32_t max_chunks, const budget *allowed,
                         mask_builder *builder, relight_job **out, wick_error *error);
// Runs a job here, or if `background` starts it.
void relight_run(world *w, relight_job *planned, bool background);

uint32_t job_chunk_count(const relight_job *job);
uint32_t job_column_count(const relight_job *job);
// False if it computes only sky light, as the change was far from any block light.
bool job_has_block_light(const relight_job *job);
bool job_done(relight_job *job);
relight_job *job_at(list *link);

// Waits for a job if need be, takes its results and frees it. After a failure its chunks are dirty.
wick_status relight_commit(world *w, relight_job *job, wick_error *error);

// Whether a chunk that is in flight will come back complete.
bool relight_is_surrounded(const chunk *at);
// Drops the result for a chunk that is in flight.
void relight_forget(world *w, chunk *at);
// Ends every job of a world, with no results.
void relight_cancel_all(world *w);

#endif
