// Running one job: what a stage is given, and what is kept of its work.

#ifndef WICK_GEN_ATTEMPT_H
#define WICK_GEN_ATTEMPT_H

#include "gen/pipeline.h"

// Runs a job that was taken off the plan, without the lock meanwhile, and ends it. A failure drops
// the plan, so that the next one goes around it.
void attempt_job(pipeline *p, job *taken, scratch *room);

void scratch_init(scratch *room, const host_services *services);
void scratch_free(scratch *room, const host_services *services);

#endif
