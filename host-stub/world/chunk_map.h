// Finds chunks by position. It owns none of them.

#ifndef HOST_WORLD_CHUNK_MAP_H
#define HOST_WORLD_CHUNK_MAP_H

#include <stddef.h>

#include "world/chunk.h"

typedef struct chunk_slot {
    int32_t x, z;
    host_chunk *chunk; // NULL if the slot is free
} chunk_slot;

// Empty when zeroed.
typedef struct chunk_map {
    chunk_slot *slots;
    size_t capacity, count;
} chunk_map;

host_chunk *chunk_map_find(const chunk_map *map, int32_t x, int32_t z);

// No chunk in the map may have the same position. Fails only without memory.
bool chunk_map_add(chunk_map *map, host_chunk *chunk);

// The chunk must be in the map.
void chunk_map_remove(chunk_map *map, const host_chunk *chunk);

// Returns each chunk in turn and then NULL, from a `*cursor` of 0, while none is added or removed.
host_chunk *chunk_map_next(const chunk_map *map, size_t *cursor);

void chunk_map_free(chunk_map *map);

#endif
