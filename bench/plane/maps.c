#include "plane/maps.h"

#include <stdlib.h>

#include <xxhash.h>

#include "harness/memory.h"
#include "light/falco_sections.h"

const char *map_name(map_kind kind) {
    return (const char *[]){"open", "roomed", "objects"}[kind];
}

uint32_t map_noise(uint32_t a, uint32_t b) {
    return (uint32_t)XXH3_64bits_withSeed(&a, sizeof a, b);
}

static bool map_has_object(map_kind kind, int x, int y) {
    return kind == MAP_OBJECTS && map_noise(x, y) % 100 < 2;
}

static uint32_t type_at(map_kind kind, int x, int y) {
    return kind == MAP_ROOMED ? (x / MAP_ROOM_TILES + y / MAP_ROOM_TILES) % 2 : 0;
}

// For a tile's west or north side.
static bool is_parted(map_kind kind, int x, int y, uint32_t side) {
    return type_at(kind, x, y) !=
           type_at(kind, x - (side == WICK_SIDE_WEST), y - (side == WICK_SIDE_NORTH));
}

static uint32_t door_at(map_kind kind, int x, int y, uint32_t side) {
    const int along = side == WICK_SIDE_WEST ? y : x;
    if (!is_parted(kind, x, y, side) || along % MAP_ROOM_TILES != MAP_ROOM_TILES / 2)
        return WICK_DOOR_NONE;
    return map_noise(x, y) % 2 ? WICK_DOOR_OPEN : WICK_DOOR_CLOSED;
}

static bool is_shut(map_kind kind, int x, int y, uint32_t side) {
    return is_parted(kind, x, y, side) && door_at(kind, x, y, side) != WICK_DOOR_OPEN;
}

bool map_is_opaque(map_kind kind, int x, int y) {
    const int n = MAP_CELLS_PER_TILE;
    return map_has_object(kind, x, y) ||
           (x % n == 0 && is_shut(kind, x / n, y / n, WICK_SIDE_WEST)) ||
           (y % n == 0 && is_shut(kind, x / n, y / n, WICK_SIDE_NORTH));
}

static bool make_plane(bench_map *map, map_kind kind, int tiles, mc_error *why) {
    uint32_t *types = bench_allocate((size_t)tiles * tiles, sizeof *types);
    for (int i = 0; i < tiles * tiles; i++)
        types[i] = type_at(kind, i % tiles, i / tiles);
    const wick_plane_options options = {sizeof options, tiles, tiles, MAP_CELLS_PER_TILE, types};
    const bool made = MAP_CALL(map, why, create_plane, &options, &map->plane);
    free(types);
    return made;
}

static bool furnish(bench_map *map, map_kind kind, int tiles, mc_error *why) {
    for (int i = 0; i < tiles * tiles; i++)
        for (uint32_t side = WICK_SIDE_WEST; side <= WICK_SIDE_NORTH; side++) {
            const uint32_t door = door_at(kind, i % tiles, i / tiles, side);
            if (door && !MAP_CALL(map, why, set_door, map->plane, i % tiles, i / tiles, side, door))
                return false;
        }
    for (int y = 0; y < map->side; y++)
        for (int x = 0; x < map->side; x++)
            if (map_has_object(kind, x, y) && !MAP_CALL(map, why, set_object, map->plane, x, y, 1))
                return false;
    return true;
}

bool map_open(bench_map *map, const bench *run, map_kind kind, int tiles, mc_error *why) {
    *map = (bench_map){.side = tiles * MAP_CELLS_PER_TILE};
    if (!bench_open(run, &map->wick, &falco_registry, 0, false, why))
        return false;
    if (session_bind(&map->wick, WICK_PLANE_API, &map->api, sizeof map->api, why) &&
        make_plane(map, kind, tiles, why) && furnish(map, kind, tiles, why))
        return true;
    map_close(map);
    return false;
}

void map_close(bench_map *map) {
    session_close(&map->wick);
}
