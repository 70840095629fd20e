// Plans an area: chunks that are lit from darkness together, and the chunks around them that take
// part.

#ifndef WICK_LIGHT_LIVE_AREA_H
#define WICK_LIGHT_LIVE_AREA_H

#include "light/build_masks.h"
#include "light/live/live.h"

// In the builder's arena. Each chunk has its `role`, a cache entry, and all that its role needs,
// except that a member which has only arrived has no masks yet.
typedef struct area_plan {
    chunk **chunks; // the members first
    uint32_t member_count, count;
    bool sky_only; // the members' block light is right
} area_plan;

// A job that has claimed one of the 3x3 chunks, or NULL.
static inline struct relight_job *job_around(const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (at->neighbours[i] && live_of(at->neighbours[i])->job)
            return live_of(at->neighbours[i])->job;
    return NULL;
}

// Plans for `first`, which has WORK_RELIGHT and no job around it, and for such chunks that adjoin
// it: `max_members` in all, or fewer if the time runs out. `allowed` may be NULL.
wick_status area_plan_around(world *w, chunk *first, uint32_t max_members, const budget *allowed,
                             mask_builder *builder, area_plan *out, wick_error *error);

// For a plan that will not become a job. Its members will be tried one by one.
void area_abandon(const area_plan *plan);

#endif
