// The maps that the plane cases run on.

#ifndef BENCH_PLANE_MAPS_H
#define BENCH_PLANE_MAPS_H

#include <wick/plane.h>

#include "harness/bench.h"

typedef enum map_kind {
    MAP_OPEN,
    MAP_ROOMED,  // square rooms, with a door in the middle of each wall, half of them open
    MAP_OBJECTS, // 2% of the cells
    MAP_KINDS
} map_kind;

enum { MAP_CELLS_PER_TILE = 6, MAP_ROOM_TILES = 5 };

typedef struct bench_map {
    session wick;
    wick_plane_api api;
    wick_handle plane;
    int side; // in cells
    wick_error error;
} bench_map;

// True if the call works, and otherwise sets `why`.
#define MAP_CALL(map, why, name, ...)                                                              \
    ((map)->api.name((map)->wick.loader.engine, __VA_ARGS__, &(map)->error) == WICK_OK ||          \
     mc_fail(why, "%s", (map)->error.message))

const char *map_name(map_kind kind);

// The same for the same arguments, on every machine.
uint32_t map_noise(uint32_t a, uint32_t b);

// For engines whose walls are cells: objects, and the cells with a wall to their west or north.
bool map_is_opaque(map_kind kind, int x, int y);

// Makes an engine with one square plane. After a failure there is nothing to close.
bool map_open(bench_map *map, const bench *run, map_kind kind, int tiles, mc_error *why);
void map_close(bench_map *map);

#endif
