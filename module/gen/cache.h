// The LRU caches of proto-cubes and products. A proto-cube is pinned while a job or a request needs
// it, and is otherwise in the cache, where it can be evicted.

#ifndef WICK_GEN_CACHE_H
#define WICK_GEN_CACHE_H

#include "gen/pipeline.h"

// Makes an empty, pinned proto-cube. NULL when memory is refused.
proto_cube *proto_create(pipeline *p, cube_ref at, uint32_t level);
void proto_destroy(pipeline *p, proto_cube *pc);
// Hands `contents`, which may be NULL, to a proto-cube that has none.
void proto_adopt(pipeline *p, proto_cube *pc, uint32_t *contents);
// Does nothing if it is pinned already.
void proto_pin(pipeline *p, proto_cube *pc);
// For a pinned proto-cube without jobs: caches it, or destroys it if no plan could use it.
// False if the proto-cube was redundant, and is destroyed.
bool proto_unpin(pipeline *p, proto_cube *pc);
// The cube's proto-cube that has been through every step, or NULL.
proto_cube *proto_complete(const pipeline *p, cube_ref at);

// Gives a cube a supplied proto-cube whose contents are all 0. NULL when memory is refused.
proto_cube *supplied_create(pipeline *p, cube_ref at, uint32_t level);

// These two need no lock. The bytes are not filled in, and NULL is ignored.
product *product_create(const pipeline *p, size_t body_bytes, size_t note_bytes);
void product_destroy(const pipeline *p, product *made);

// Takes over a retained cube's product, or NULL for none, and keeps it if it will be read.
void product_keep(pipeline *p, cube_ref at, uint32_t step_index, product *made);
product *product_find(cube_ref at, uint32_t step_index);

// After a step's job: records that the step has run, if `ran`, and frees the products that nothing
// awaits any more.
void cache_step_ended(pipeline *p, cube_ref at, uint32_t step_index, bool ran);

// Records that a cube is finished, and frees its proto-cubes that are not pinned.
void cache_finish_cube(pipeline *p, cube_ref at);

// What the budget for cubes leaves beside the share of the small items.
uint64_t cache_room_for_contents(const pipeline *p);
// Evicts what no job needs, down to the budgets.
void cache_evict(pipeline *p);
// No job may be left.
void cache_free_all(pipeline *p);

#endif
