// Dynamic lights: sources of block light without a block, such as a torch in a player's hand. The
// host holds handles to them. The kernels see a snapshot, a chunk's `sources`, which moves on only
// as its light does.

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
    bool has_shone; // where it now is
} dynamic_light;

// Makes a light with no handle, and schedules no work. The position and level are checked.
wick_status dynamic_light_create(world *w, wick_block_pos at, uint32_t level, dynamic_light **out,
                                 wick_error *error);
void dynamic_light_destroy(dynamic_light *light);

// The order of a chunk's sources, as for qsort.
int dynamic_sources_compare(const void *left, const void *right);
// Lists the chunk's lights as they are now, in the arena. False without memory.
bool dynamic_sources_list(const chunk *at, arena *scratch, dynamic_source **out, uint32_t *count);
// Replaces its `sources` by a copy, or for NULL by room. False without memory, which none needs.
bool dynamic_sources_replace(world *w, chunk *at, const dynamic_source *sources, uint32_t count);

// Copies out its `sources`, placed in `column`, and returns how many there are.
static inline uint32_t dynamic_sources_copy(const chunk *at, int column, dynamic_source *to) {
    for (uint32_t i = 0; i < live_of(at)->source_count; i++) {
        to[i] = live_of(at)->sources[i];
        to[i].column = (uint16_t)column;
    }
    return live_of(at)->source_count;
}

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
