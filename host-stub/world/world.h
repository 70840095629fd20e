// The host's own world in memory, kept as a server keeps one. It never calls the module: whoever
// changes it reports the change.
//
// Threads: any number may read, or one may change it, or each may change a chunk that it holds.

#ifndef HOST_WORLD_WORLD_H
#define HOST_WORLD_WORLD_H

#include <wick/event.h>

#include "minecraft/base/error.h"
#include "world/chunk_map.h"

// A chunk that it does not hold is all state 0, and not loaded.
typedef struct host_world {
    int32_t min_section;
    uint32_t section_count;
    chunk_map chunks;
    uint32_t heightmaps; // that its supplier asks for: none, or one kind to keep in each chunk
} host_world;

// The cells from `min` to `max`, both included.
typedef struct block_box {
    wick_block_pos min, max;
} block_box;

// Both arguments are multiples of 16.
host_world host_world_empty(int32_t min_y, uint32_t height);
void host_world_free(host_world *world);

// NULL if the world does not hold the chunk.
static inline host_chunk *host_world_find(const host_world *world, int32_t x, int32_t z) {
    return chunk_map_find(&world->chunks, x, z);
}

// Finds the chunk or makes it. NULL without memory.
host_chunk *host_world_ensure(host_world *world, int32_t x, int32_t z, mc_error *why);

// Frees one of the world's chunks, blocks and all.
void host_world_forget(host_world *world, host_chunk *chunk);

// Blocks, in chunks that are loaded or not. Every y must be within the world. Changing them fails
// only without memory, which may leave a box partly filled.
uint32_t host_world_get(const host_world *world, int32_t x, int32_t y, int32_t z);
bool host_world_set(host_world *world, int32_t x, int32_t y, int32_t z, uint32_t state,
                    uint32_t *old_state, mc_error *why);
bool host_world_fill(host_world *world, const block_box *box, uint32_t state, mc_error *why);

// Removes the payloads in a box, as a server does when it replaces their blocks.
void host_world_drop_payloads(host_world *world, const block_box *box);

// Calls `visit` with the part of the box in each section that it touches, until one call fails.
bool block_box_split(const block_box *box,
                     bool (*visit)(void *context, const block_box *part, mc_error *why),
                     void *context, mc_error *why);
uint64_t block_box_cells(const block_box *box);

// Applies the events of light and of heightmaps, and skips other kinds. Nothing else writes the
// world's light. Fails without memory, and on an event that no module should send.
bool host_world_apply(host_world *world, const wick_event *event, mc_error *why);

// A level or HOST_LIGHT_UNKNOWN. `y` may also be in the section below or above the world.
uint32_t host_world_light(const host_world *world, uint32_t kind, int32_t x, int32_t y, int32_t z);

#endif
