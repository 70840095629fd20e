// Dynamic lights: sources of block light without a block, such as a torch in a player's hand. The
// host holds handles to them. The kernels see a snapshot, the dynamic_source array of a chunk's
// cache entry, which is updated along with its masks.

#ifndef WICK_LIGHT_LIVE_DYNAMIC_LIGHTS_H
#define WICK_LIGHT_LIVE_DYNAMIC_LIGHTS_H

#include "light/live/live.h"

// A light pins its `home`, so that the world keeps that chunk's record even while it is unloaded.
typedef struct dynamic_light {
    struct dynamic_light *next, **link; // among its chunk's, and what points to it there
    world *world;
    chunk *home;
    wick_handle handle;
    wick_block_pos at;
    uint32_t level;
} dynamic_light;

// Makes a light with no handle, and schedules no work. The position and level are checked.
wick_status dynamic_light_create(world *w, wick_block_pos at, uint32_t level, dynamic_light **out,
                                 wick_error *error);
void dynamic_light_destroy(dynamic_light *light);

// Replaces the entry's dynamic sources by the chunk's lights as they are now. False without memory.
bool dynamic_lights_snapshot(world *w, const chunk *at, cache_entry *cache);

// Whether a dynamic light is near enough to light any cell of the chunk.
bool dynamic_lights_reach(const world *w, const chunk *at);

// The calls of wick.light/1.
wick_status dynamic_light_add(wick_engine *engine, wick_handle world_handle, int32_t x, int32_t y,
                              int32_t z, uint32_t level, wick_handle *handle, wick_error *error);
wick_status dynamic_light_move(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                               int32_t z, wick_error *error);
wick_status dynamic_light_set_level(wick_engine *engine, wick_handle handle, uint32_t level,
                                    wick_error *error);
wick_status dynamic_light_remove(wick_engine *engine, wick_handle handle, wick_error *error);

#endif
