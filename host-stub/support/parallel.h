// Spreads numbered jobs over threads.

#ifndef HOST_SUPPORT_PARALLEL_H
#define HOST_SUPPORT_PARALLEL_H

#include <stddef.h>

#include "minecraft/base/error.h"

// `worker` is below the number of threads, and no two jobs with the same one run at once.
typedef bool parallel_job(void *context, unsigned worker, size_t index, mc_error *why);

// Runs jobs 0 to `count` - 1 on at most `threads` threads, the caller's among them, and waits for
// them. After a failure no more jobs start, and `why` is that of the lowest job that failed.
bool parallel_run(size_t count, unsigned threads, parallel_job *job, void *context, mc_error *why);

#endif
