// Finds room for chunks in a region file, among the sectors that must stay as they are.

#ifndef HOST_ANVIL_SECTOR_MAP_H
#define HOST_ANVIL_SECTOR_MAP_H

#include "anvil/region.h"

typedef struct sector_map {
    uint8_t *uses; // by sector
    size_t capacity;
    size_t first_free;
    size_t end; // the sectors that the new file needs
} sector_map;

// A sector is free if only replaced chunks claim it, or if it lies past the file and none does.
// `is_replaced` is by slot. After a failure there is nothing to free.
bool sector_map_create(sector_map *map, const region_file *old, const bool *is_replaced,
                       mc_error *why);
void sector_map_free(sector_map *map);

// Takes the first run that is long enough. Returns its location as a header states it, or 0.
uint32_t sector_map_take(sector_map *map, uint32_t sectors);

// Moves `*first` on to the next run of kept sectors, and returns its length, or 0.
size_t sector_map_next_kept(const sector_map *map, size_t *first);

#endif
