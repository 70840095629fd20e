// Lights areas of dirty chunks from their blocks, in the background where there are workers.

#ifndef WICK_LIGHT_LIVE_RELIGHT_H
#define WICK_LIGHT_LIVE_RELIGHT_H

#include "light/live/live.h"
#include "light/survey.h"

typedef struct job job;

// Makes a job for `first`, which is loaded and not in flight, and for dirty chunks that adjoin it,
// `most` in all, or fewer if the time runs out; `allowed` may be NULL.
// The job owns all that it reads, and must be given to relight_run.
wick_status relight_plan(world *w, chunk *first, uint32_t most, const budget *allowed,
                         surveyor *work, job **out, wick_error *error);
// Runs a job here, or if `background` starts it.
void relight_run(world *w, job *planned, bool background);

uint32_t job_chunk_count(const job *work);
uint32_t job_column_count(const job *work);
// False if the change was in the dark, and it computes only the sky's light.
bool job_has_block_light(const job *work);
bool job_done(job *work);
job *job_at(list *link);

// Waits for a job if need be, takes its results and frees it. After a failure its chunks are dirty.
wick_status relight_commit(world *w, job *work, wick_error *error);

// Whether a chunk that is in flight will come back complete.
bool relight_is_surrounded(const chunk *at);
// Drops the result for a chunk that is in flight.
void relight_forget(world *w, chunk *at);
// Ends every job of a world, with no results.
void relight_cancel_all(world *w);

#endif
