// Relight jobs: full propagation over an area, in the background where there are workers. A job
// claims every chunk of its plan until a tick commits it, and reads their cache entries in place.

#ifndef WICK_LIGHT_LIVE_JOB_H
#define WICK_LIGHT_LIVE_JOB_H

#include "light/live/area.h"

typedef struct relight_job relight_job;

// Makes a job of a plan, and reads the blocks of its new members or leaves that to the job. Those
// for which `allowed`, which may be NULL, has no time are left for a later one. Then it runs the
// job here, or if `background` starts it. NULL without memory.
relight_job *job_start(world *w, const area_plan *plan, bool background, const budget *allowed,
                       mask_builder *builder);

bool job_done(relight_job *job);
relight_job *job_at(list *link);
// For the chunks that wait for it.
list *job_parked(relight_job *job);

// Waits for a job if need be, takes its results and frees it. Members that have failed are queued
// again, at the back.
wick_status job_commit(world *w, relight_job *job, wick_error *error);

// For a chunk that is being unloaded. Its job, if it has one, takes over its cache entry.
void job_forget(world *w, chunk *at);
// Ends every job of a world with no results, and queues their members again.
void jobs_cancel(world *w);
// Returns once no job will call the supplier or the registry.
void jobs_finish_reads(world *w);

#endif
