// Runners: tasks that work through the plan on the engine's workers, between ticks too.

#ifndef WICK_GEN_RUNNERS_H
#define WICK_GEN_RUNNERS_H

#include "gen/pipeline.h"

// Starts as many as the plan can use, releasing the lock meanwhile. False if no worker can run
// them, and this thread must then run jobs within its own budget.
bool runners_start(pipeline *p);

// Drops the plan, and waits for the jobs that are running. It is called without the lock.
void runners_stop(pipeline *p);

#endif
