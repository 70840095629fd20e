// Drafts and products: how long they are kept, and their eviction.

#ifndef WICK_GEN_KEPT_H
#define WICK_GEN_KEPT_H

#include "gen/pipeline.h"

// Makes an empty draft that is in use. NULL when memory is refused.
draft *draft_create(pipeline *p, place at, uint32_t level);
void draft_destroy(pipeline *p, draft *d);
// Gives a draft that has no contents some, or NULL. It owns them from now on.
void draft_adopt(pipeline *p, draft *d, uint32_t *contents);
// Takes a draft off its shelf, if it is there.
void draft_use(pipeline *p, draft *d);
// For a draft in use that has no jobs: shelves it, or destroys it if it can lead to nothing.
void draft_rest(pipeline *p, draft *d);
// The cube's draft that has been through every step, or NULL.
draft *draft_complete(const pipeline *p, place at);

// Gives a cube a supplied draft whose contents are all 0. NULL when memory is refused.
draft *supplied_create(pipeline *p, place at, uint32_t level);
// A cube without one is ignored.
void supplied_destroy(pipeline *p, place at);

// These two need no lock. The bytes are not filled in, and NULL is ignored.
product *product_create(const pipeline *p, size_t body_bytes, size_t note_bytes);
void product_destroy(const pipeline *p, product *made);

// Takes what a step froze, or NULL for nothing, and keeps it if it will be read. The cube must have
// a tenant.
void product_keep(pipeline *p, place at, uint32_t step_index, product *made);
product *product_find(place at, uint32_t step_index);

// After a step's job: records that the step has run, if `ran`, and frees the products that nothing
// awaits any more.
void kept_step_ended(pipeline *p, place at, uint32_t step_index, bool ran);

// Records that a cube is finished, and frees its drafts that are at rest.
void kept_finish_cube(pipeline *p, place at);

// Evicts what no job needs, down to the budgets.
void kept_trim(pipeline *p);
// No job may be left.
void kept_free_all(pipeline *p);

#endif
