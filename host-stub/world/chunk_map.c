#include "world/chunk_map.h"

#include <stdlib.h>

#define FIRST_CAPACITY 64U

static size_t home_of(const chunk_map *map, int32_t x, int32_t z) {
    const uint64_t key = (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
    return key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - __builtin_ctzll(map->capacity));
}

// The chunk's slot, or the free one where it would go.
static chunk_slot *probe(const chunk_map *map, int32_t x, int32_t z) {
    size_t at = home_of(map, x, z);
    while (map->slots[at].chunk && (map->slots[at].x != x || map->slots[at].z != z))
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static bool grow(chunk_map *map) {
    chunk_map grown = {.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY,
                       .count = map->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].chunk)
            *probe(&grown, map->slots[i].x, map->slots[i].z) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

host_chunk *chunk_map_find(const chunk_map *map, int32_t x, int32_t z) {
    return map->count ? probe(map, x, z)->chunk : NULL;
}

bool chunk_map_add(chunk_map *map, host_chunk *chunk) {
    if (2 * map->count >= map->capacity && !grow(map))
        return false;
    *probe(map, chunk->x, chunk->z) = (chunk_slot){chunk->x, chunk->z, chunk};
    map->count++;
    return true;
}

// The rest of the run is placed again, so that no probe stops short at the gap.
void chunk_map_remove(chunk_map *map, const host_chunk *chunk) {
    const size_t mask = map->capacity - 1;
    chunk_slot *gap = probe(map, chunk->x, chunk->z);
    gap->chunk = NULL;
    map->count--;
    for (size_t at = (gap - map->slots + 1) & mask; map->slots[at].chunk; at = (at + 1) & mask) {
        const chunk_slot moved = map->slots[at];
        map->slots[at].chunk = NULL;
        *probe(map, moved.x, moved.z) = moved;
    }
}

host_chunk *chunk_map_next(const chunk_map *map, size_t *cursor) {
    while (*cursor < map->capacity) {
        host_chunk *chunk = map->slots[(*cursor)++].chunk;
        if (chunk)
            return chunk;
    }
    return NULL;
}

void chunk_map_free(chunk_map *map) {
    free(map->slots);
    *map = (chunk_map){0};
}
