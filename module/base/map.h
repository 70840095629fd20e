// A hash map from 64-bit keys to pointers that are not NULL. All zeros is an empty map.

#ifndef WICK_BASE_MAP_H
#define WICK_BASE_MAP_H

#include "base/services.h"

typedef struct map_slot {
    uint64_t key;
    void *value; // NULL in an empty slot
} map_slot;

// A large one is split into submaps, so that no call moves more than a few thousand keys, and a
// tick's budget holds through a resize.
typedef struct map {
    union {
        map_slot *slots;
        struct map *submaps;
    };
    size_t count;
    uint32_t capacity; // of `slots`; a split map has the greatest that those can have
    bool split;
    uint8_t next_to_shrink;
} map;

static inline uint64_t map_key(int32_t x, int32_t z) {
    return (uint64_t)(uint32_t)z << 32 | (uint32_t)x;
}

void *map_get(const map *table, uint64_t key);
// Starts fetching where the key would be.
void map_prefetch(const map *table, uint64_t key);
// Makes room for about `count` keys in all. False when memory is refused.
bool map_reserve(map *table, const host_services *services, size_t count);
// Adds or replaces. False when memory is refused, and the map is then unchanged.
bool map_put(map *table, const host_services *services, uint64_t key, void *value);
// Returns what the key had, or NULL.
void *map_remove(map *table, uint64_t key);
// Gives memory back if removals have left the map nearly empty, from one submap in each call.
// Without memory it does nothing.
void map_shrink(map *table, const host_services *services);
// Both leave an empty map, and the first keeps its memory. The values are the caller's.
void map_clear(map *table);
void map_free(map *table, const host_services *services);
// `to` must be all zeros, and stays so when memory is refused.
bool map_copy(map *to, const host_services *services, const map *from);

// The slot in use that follows another, or the first for NULL, in no useful order. No key may be
// put or removed in between.
const map_slot *map_next(const map *table, const map_slot *after);
#define MAP_EACH(slot, table)                                                                      \
    for (const map_slot *(slot) = map_next(table, NULL); (slot); (slot) = map_next(table, slot))

// As in handover.h. It covers where a key is put, too.
uint64_t map_layout(void);

#endif
