#include "anvil/sector_map.h"

#include <stdlib.h>

enum { FREE, KEPT, TAKEN };

#define ADDRESSABLE_SECTORS ((size_t)1 << 24)
// A new chunk takes one run. A kept one may claim a run past the file, and spoil the one before it.
#define MOST_ADDED_SECTORS ((size_t)REGION_CHUNKS * REGION_MAX_SECTORS * 2)

static void mark(sector_map *map, uint32_t location, uint8_t use) {
    size_t first = location >> 8;
    for (size_t sector = first; sector < first + (location & 0xFF); sector++)
        if (sector >= REGION_HEADER_SECTORS && sector < map->capacity)
            map->uses[sector] = use;
}

bool sector_map_create(sector_map *map, const region_file *old, const bool *is_replaced,
                       mc_error *why) {
    uint64_t stored = region_sectors_for(old->size);
    if (stored > ADDRESSABLE_SECTORS)
        return mc_fail(why, "%s: larger than a region can be", old->path);
    size_t end = stored > REGION_HEADER_SECTORS ? (size_t)stored : REGION_HEADER_SECTORS;
    size_t capacity = end + MOST_ADDED_SECTORS;
    capacity = capacity < ADDRESSABLE_SECTORS ? capacity : ADDRESSABLE_SECTORS;
    *map = (sector_map){.uses = calloc(capacity, 1), .capacity = capacity, .end = end};
    if (!map->uses)
        return mc_fail(why, "out of memory");
    memset(map->uses, KEPT, end);
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++)
        if (is_replaced[slot])
            mark(map, old->locations[slot], FREE);
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++)
        if (!is_replaced[slot])
            mark(map, old->locations[slot], KEPT);
    while (map->uses[map->end - 1] == FREE)
        map->end--;
    return true;
}

void sector_map_free(sector_map *map) {
    free(map->uses);
    map->uses = NULL;
}

uint32_t sector_map_take(sector_map *map, uint32_t sectors) {
    while (map->first_free < map->capacity && map->uses[map->first_free] != FREE)
        map->first_free++;
    size_t end = map->first_free;
    for (uint32_t run = 0; run < sectors; end++) {
        if (end == map->capacity)
            return 0;
        run = map->uses[end] == FREE ? run + 1 : 0;
    }
    uint32_t location = (uint32_t)(end - sectors) << 8 | sectors;
    mark(map, location, TAKEN);
    map->end = end > map->end ? end : map->end;
    return location;
}

size_t sector_map_next_kept(const sector_map *map, size_t *first) {
    while (*first < map->end && map->uses[*first] != KEPT)
        ++*first;
    size_t end = *first;
    while (end < map->end && map->uses[end] == KEPT)
        end++;
    return end - *first;
}
