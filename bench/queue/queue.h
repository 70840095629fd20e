// The baseline: light by breadth-first search, cell by cell, as the engines in use compute it.
//
// It follows the rule of wick/light.h, takes the module's inputs and gives its outputs, and shares
// no code with it. Its buffers are reused, so a world belongs to one thread at a time.

#ifndef BENCH_QUEUE_QUEUE_H
#define BENCH_QUEUE_QUEUE_H

#include <stdbool.h>
#include <stddef.h>

#include <wick/light.h>
#include <wick/registry.h>

#include "minecraft/base/error.h"

typedef struct queue_world queue_world;

// A rectangle of chunks. Nothing outside it exists.
typedef struct queue_area {
    int32_t x, z; // the lowest chunk coordinates
    uint32_t width, depth;
    int32_t min_y;
    uint32_t height;
    uint32_t flags; // WICK_WORLD_*
} queue_area;

// The registry must outlive the world, and number its states densely. Both return NULL on failure.
queue_world *queue_create(const wick_registry *registry, const queue_area *area, mc_error *why);
// Makes a world of one section with nothing around it, for queue_light_section.
queue_world *queue_create_section(const wick_registry *registry, uint32_t flags, mc_error *why);
// NULL is ignored.
void queue_destroy(queue_world *world);

// Like wick_light_api.light_section.
bool queue_light_section(queue_world *world, const wick_view *blocks, uint32_t kind, uint8_t *array,
                         uint32_t *level, mc_error *why);

// Forgets all blocks and light, reads every chunk that the supplier has, and lights them.
bool queue_light(queue_world *world, const wick_supplier *supplier, mc_error *why);

// Hands each chunk's light to `deliver`, as a wick_light_job does.
bool queue_deliver(queue_world *world, wick_status (*deliver)(void *, const wick_chunk_light *),
                   void *context, mc_error *why);

// Returns the level of all cells of a section, or WICK_LEVEL_MIXED; only then is `array` written.
// The section must lie in the area, or just below or above it.
uint32_t queue_read_light(const queue_world *world, uint32_t kind, int32_t x, int32_t section_y,
                          int32_t z, uint8_t *array);

// Changes a block of a lit world. Light is wrong until queue_update, which takes any number of
// changes as one batch.
bool queue_set_block(queue_world *world, int32_t x, int32_t y, int32_t z, uint32_t state,
                     mc_error *why);

typedef struct queue_change {
    uint32_t kind;
    int32_t x, section_y, z;
} queue_change;

// Clears the light that lost its origin, then propagates what is left. Lists exactly the sections
// whose light differs from before the batch; the list lasts until the next call on this world.
size_t queue_update(queue_world *world, const queue_change **changes);

#endif
