// wick.light/1: block and sky light, by the rule of Minecraft Java 1.14 and later.
//
// 1. A cell holds at least its emission, even if it is opaque.
// 2. A step into a cell costs that cell's opacity, and at least 1.
// 3. A step is sealed when the two face masks that touch cover the square between them.
// 4. Sky level 15 falls until a cell has any opacity or a step is sealed, and spreads from there.
// 5. One section of air below the world and one above it hold light too.
// 6. No light enters or leaves a chunk that is missing.

#ifndef WICK_LIGHT_H
#define WICK_LIGHT_H

#include "base.h"
#include "supplier.h"

#define WICK_LIGHT_API "wick.light/1"

// The kinds of light.
#define WICK_BLOCK_LIGHT 0U
#define WICK_SKY_LIGHT 1U

// A light array holds two cells a byte, low nibble first, in the order of wick_cell_index.
#define WICK_LIGHT_BYTES 2048U
// In place of a level: the section's cells differ, and it has an array.
#define WICK_LIGHT_MIXED 16U

// The light of one chunk, from the section below the world to the one above it.
typedef struct wick_chunk_light {
    uint32_t size;
    int32_t x, z;
    int32_t first_section;  // the section y of entry 0
    uint32_t section_count; // the world's sections and two more
    // By kind, then by section: the level of all its cells and NULL, or WICK_LIGHT_MIXED and an
    // array. A uniform section never has an array. Without a sky, all sky levels are 0.
    const uint8_t *levels[2];
    const uint8_t *const *arrays[2];
} wick_chunk_light;

// The level of one cell of a light array.
static inline uint32_t wick_nibble(const uint8_t *array, uint32_t cell) {
    return (uint32_t)array[cell >> 1] >> (cell & 1U) * 4U & 15U;
}

// The level at a position in this chunk. `y` must lie within the sections that `light` holds.
static inline uint32_t wick_light_at(const wick_chunk_light *light, uint32_t kind, int32_t x,
                                     int32_t y, int32_t z) {
    int32_t section = (y - light->first_section * 16) / 16;
    const uint8_t *array = light->arrays[kind][section];
    return array ? wick_nibble(array, wick_cell_index(x, y, z)) : light->levels[kind][section];
}

// An element of an array.
typedef struct wick_chunk_pos {
    int32_t x, z;
} wick_chunk_pos;

// A world to light from its blocks alone, and where the results go.
typedef struct wick_light_job {
    uint32_t size;
    uint32_t flags;  // WICK_WORLD_*
    int32_t min_y;   // a multiple of 16
    uint32_t height; // a multiple of 16, from 16 to WICK_MAX_HEIGHT
    const wick_supplier *supplier;
    void *context;
    // Takes one chunk's light. `light` and all that it points to are the module's, and valid only
    // during the call. It runs on the threads that the supplier allows, with no chunk acquired on
    // this one. A failure ends the job with WICK_HOST_FAILED.
    wick_status (*deliver)(void *context, const wick_chunk_light *light);
} wick_light_job;

typedef struct wick_light_api {
    uint32_t size;

    // The next three calls keep nothing. Threads: any number at once, on one engine.

    // Lights one section with nothing around it; for WICK_SKY_LIGHT, open sky falls onto it.
    // `flags` are WICK_WORLD_*. Sets `*level` to the level of all its cells, or to
    // WICK_LIGHT_MIXED; only then is the host's `array` of WICK_LIGHT_BYTES written.
    wick_status (*light_section)(wick_engine *engine, const wick_view *blocks, uint32_t kind,
                                 uint32_t flags, uint8_t *array, uint32_t *level,
                                 wick_error *error);

    // Lights one chunk from its blocks and those of its eight neighbours, and delivers it once.
    // Fails with WICK_ABSENT if the supplier lacks the chunk itself.
    wick_status (*light_chunk)(wick_engine *engine, const wick_light_job *job, int32_t x, int32_t z,
                               wick_error *error);

    // Does the same for a set of any shape, several times faster for each chunk where they adjoin.
    // Each is delivered once, in no set order, even if it is listed twice. Memory does not grow
    // with the set but for a copy of the list. After a failure, what was delivered is still right.
    wick_status (*light_chunks)(wick_engine *engine, const wick_light_job *job,
                                const wick_chunk_pos *chunks, uint32_t count, uint32_t stride,
                                wick_error *error);
} wick_light_api;

#endif
