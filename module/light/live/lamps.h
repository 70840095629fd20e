// Lights without a block. A lamp is what the host holds a handle to; a spark is its shadow in a
// chunk's cache, and is what the kernels see.

#ifndef WICK_LIGHT_LIVE_LAMPS_H
#define WICK_LIGHT_LIVE_LAMPS_H

#include "light/live/live.h"

// It holds the record of its chunk.
typedef struct lamp {
    struct lamp *next, **link; // among its chunk's, and what points to it there
    world *world;
    chunk *home;
    wick_handle handle;
    wick_block_pos at;
    uint32_t level;
} lamp;

// Makes a lamp with no handle, and tells nobody. The place and level are checked.
wick_status lamp_create(world *w, wick_block_pos at, uint32_t level, lamp **out, wick_error *error);
void lamp_destroy(lamp *light);

// Replaces the cache's sparks by the chunk's lamps. False when memory is refused.
bool lamps_to_sparks(world *w, const chunk *at, kept *cache);

// Whether a lamp is near enough to light any cell of the chunk.
bool lamps_reach(const world *w, const chunk *at);

// The calls of wick.light/1.
wick_status lamps_add(wick_engine *engine, wick_handle world_handle, int32_t x, int32_t y,
                      int32_t z, uint32_t level, wick_handle *handle, wick_error *error);
wick_status lamps_move(wick_engine *engine, wick_handle handle, int32_t x, int32_t y, int32_t z,
                       wick_error *error);
wick_status lamps_set_level(wick_engine *engine, wick_handle handle, uint32_t level,
                            wick_error *error);
wick_status lamps_remove(wick_engine *engine, wick_handle handle, wick_error *error);

#endif
