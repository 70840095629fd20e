// A map drawn in characters. Each grapheme cluster is one tile, and those that are canonically
// equivalent, such as a letter with its accent composed or apart, are one type of tile.

#ifndef HOST_COMMANDS_PLANE_TILE_MAP_H
#define HOST_COMMANDS_PLANE_TILE_MAP_H

#include "minecraft/base/buffer.h"
#include "minecraft/base/name_index.h"

// Zeroed, it has no rows.
typedef struct tile_map {
    mc_buffer types; // of uint32_t, one for each tile
    uint32_t width, height;
    mc_arena arena;
    mc_names characters; // in NFC; the number of each is its type
} tile_map;

bool tile_map_add_row(tile_map *map, mc_text row, mc_error *why);
void tile_map_free(tile_map *map);

// Fails unless `character` is one character that the map has.
bool tile_map_find_type(const tile_map *map, const char *character, uint32_t *type, mc_error *why);

static inline uint32_t tile_map_type(const tile_map *map, int x, int y) {
    return ((const uint32_t *)map->types.bytes)[(size_t)y * map->width + x];
}

#endif
