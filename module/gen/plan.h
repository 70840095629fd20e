// The plan: the jobs that the active requests need, in topological order. A job's PLANNED flag
// keeps the products that it reads from being freed.

#ifndef WICK_GEN_PLAN_H
#define WICK_GEN_PLAN_H

#include "gen/pipeline.h"

// Adds the jobs that a request still needs. On failure the plan is unchanged, and `*blocker` is the
// failed step that it needs, or NULL if memory was refused.
bool plan_request(pipeline *p, const gen_request *req, const step_failure **blocker);

// Takes back the latest jobs, down to `count`. No active request may need them.
void plan_truncate(pipeline *p, uint64_t count);
// Drops every job that has not started, and puts the active requests back at the head of the queue.
void plan_drop(pipeline *p);

// Takes the first job that can start off the plan, or returns NULL.
gen_job *plan_take_job(pipeline *p);
// Clears the job's flag and frees it.
void plan_end_job(pipeline *p, gen_job *ended);

#endif
