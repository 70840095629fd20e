// Runs one job: prepares the stage's task, calls the stage, and keeps what it produced.

#ifndef WICK_GEN_EXECUTE_H
#define WICK_GEN_EXECUTE_H

#include "gen/pipeline.h"

// Runs and ends a job that was taken off the plan, releasing the lock meanwhile. A failure drops
// the plan, so that the next plan avoids the failed step.
void execute_job(pipeline *p, gen_job *taken, job_scratch *scratch);

void scratch_init(job_scratch *scratch, const host_services *services);
void scratch_free(job_scratch *scratch, const host_services *services);

#endif
