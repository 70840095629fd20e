// The plan: the jobs that the active requests need, each after all that it waits for. A job's marks
// keep the products that it reads from being freed.

#ifndef WICK_GEN_PLAN_H
#define WICK_GEN_PLAN_H

#include "gen/pipeline.h"

// Adds the jobs that a request still needs. If it needs a step that has failed, it sets `*obstacle`
// and returns false; so it does, with NULL, when memory is refused. The plan is then as it was.
bool plan_request(pipeline *p, const request *wanted, const failure **obstacle);

// Takes back the latest jobs, down to `count`. No active request may need them.
void plan_cut(pipeline *p, uint64_t count);
// Drops every job that has not started, and puts the active requests back at the head of the queue.
void plan_drop(pipeline *p);

// Takes the first job that can start off the plan, or returns NULL.
job *plan_take_job(pipeline *p);
// Clears the job's mark and frees it.
void plan_end_job(pipeline *p, job *ended);

#endif
