// A map drawn in characters. Each is one tile, and its bytes are the tile's type.

#ifndef HOST_COMMANDS_PLANE_TILE_MAP_H
#define HOST_COMMANDS_PLANE_TILE_MAP_H

#include "blocks/text.h"
#include "support/buffer.h"

// Zeroed, it has no rows.
typedef struct tile_map {
    buffer types; // of uint32_t
    uint32_t width, height;
} tile_map;

// Takes one character of UTF-8, with its accents, from text that is not empty.
uint32_t tile_type_take(block_text *text);

bool tile_map_add_row(tile_map *map, block_text row, problem *why);

bool tile_map_has_type(const tile_map *map, uint32_t type);

static inline uint32_t tile_map_type(const tile_map *map, int x, int y) {
    return ((const uint32_t *)map->types.bytes)[(size_t)y * map->width + x];
}

#endif
