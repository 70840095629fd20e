// One chunk of the host's world: its blocks, and its copy of the light that the module reported.

#ifndef HOST_WORLD_CHUNK_H
#define HOST_WORLD_CHUNK_H

#include <wick/light.h>

#include "world/extras.h"
#include "world/section.h"

// In place of a level: no event has reported the section's light yet.
#define HOST_LIGHT_UNKNOWN WICK_LEVEL_NOT_READY

typedef struct host_chunk {
    int32_t x, z;
    uint32_t section_count;
    bool loaded;
    bool ever_loaded;
    bool excluded; // declared never to exist
    bool trusted;  // it is not loaded, and its light may be loaded again as trusted
    uint8_t priority;
    // As in wick_chunk_light: by kind, then from the section below the world to the one above it.
    uint8_t *levels[2];
    uint8_t **arrays[2];
    host_extras *extras;     // for each section, or NULL while none has any
    int32_t *heightmap;      // as the module last reported it, or NULL
    host_section sections[]; // from the bottom of the world
} host_chunk;

// Returns a chunk of state 0 with no light, or NULL.
host_chunk *host_chunk_create(int32_t x, int32_t z, uint32_t section_count);
void host_chunk_destroy(host_chunk *chunk);

// A section's extras, to be changed. NULL without memory.
host_extras *host_chunk_ensure_extras(host_chunk *chunk, uint32_t index);

static inline const host_extras *host_chunk_extras(const host_chunk *chunk, uint32_t index) {
    return chunk && chunk->extras ? &chunk->extras[index] : &no_extras;
}

// Copies a section's light. `array` is read only if `level` is WICK_LEVEL_MIXED. Fails only without
// memory.
bool host_chunk_store_light(host_chunk *chunk, uint32_t kind, uint32_t index, uint32_t level,
                            const uint8_t *array);

// Whether a section's light is this, given as for host_chunk_store_light.
bool host_chunk_has_light(const host_chunk *chunk, uint32_t kind, uint32_t index, uint32_t level,
                          const uint8_t *array);

void host_chunk_drop_light(host_chunk *chunk);

// Marks the chunk as not loaded. Its blocks stay, and so does its light if that is trusted.
void host_chunk_unload(host_chunk *chunk, bool trusted);

#endif
