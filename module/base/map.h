// A hash map from 64-bit keys to pointers that are not NULL. All zeros is an empty map.

#ifndef WICK_BASE_MAP_H
#define WICK_BASE_MAP_H

#include "base/services.h"

typedef struct map_slot {
    uint64_t key;
    void *value; // NULL in an empty slot
} map_slot;

// Iterate over `slots` up to `capacity`, in no useful order.
typedef struct map {
    map_slot *slots;
    size_t capacity, count;
} map;

static inline uint64_t map_key(int32_t x, int32_t z) {
    return (uint64_t)(uint32_t)z << 32 | (uint32_t)x;
}

void *map_get(const map *table, uint64_t key);
// Starts fetching where the key would be.
void map_prefetch(const map *table, uint64_t key);
// Makes room for `count` keys in all. False when memory is refused.
bool map_reserve(map *table, const host_services *services, size_t count);
// Adds or replaces. False when memory is refused, and the map is then unchanged.
bool map_put(map *table, const host_services *services, uint64_t key, void *value);
// Returns what the key had, or NULL.
void *map_remove(map *table, uint64_t key);
// Gives memory back if removals have left the map nearly empty. Without memory it does nothing.
void map_shrink(map *table, const host_services *services);
// Leaves an empty map. The values are the caller's.
void map_free(map *table, const host_services *services);

// As in handover.h. It covers where a key is put, too.
uint64_t map_layout(void);

#endif
