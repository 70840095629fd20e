// Case `plane-edit`: the same edits on a small and a large plane, which should cost the same.

#include "plane/maps.h"

// A tile with a door on its west side, and a cell in it.
enum { TILE_X = 3 * MAP_ROOM_TILES, TILE_Y = TILE_X + MAP_ROOM_TILES / 2 };
enum { CELL_X = TILE_X * MAP_CELLS_PER_TILE + 3, CELL_Y = TILE_Y * MAP_CELLS_PER_TILE + 3 };

enum { ROOM_CELLS = MAP_ROOM_TILES * MAP_CELLS_PER_TILE };

static bool toggle_object(void *context, mc_error *why) {
    bench_map *map = context;
    return MAP_CALL(map, why, set_object, map->plane, CELL_X, CELL_Y, 1) &&
           MAP_CALL(map, why, set_object, map->plane, CELL_X, CELL_Y, 0);
}

static bool toggle_tile(void *context, mc_error *why) {
    bench_map *map = context;
    return MAP_CALL(map, why, set_tile, map->plane, TILE_X + 2, TILE_Y, 2) &&
           MAP_CALL(map, why, set_tile, map->plane, TILE_X + 2, TILE_Y, 0);
}

static bool toggle_door(void *context, mc_error *why) {
    bench_map *map = context;
    return MAP_CALL(map, why, set_door, map->plane, TILE_X, TILE_Y, WICK_SIDE_WEST,
                    WICK_DOOR_OPEN) &&
           MAP_CALL(map, why, set_door, map->plane, TILE_X, TILE_Y, WICK_SIDE_WEST,
                    WICK_DOOR_CLOSED);
}

static bool light_each_room(bench_map *map, mc_error *why) {
    wick_plane_light_options light = {.size = sizeof light, .radius = 20, .colour = 0xFFFFFF};
    wick_handle handle;
    for (light.y = ROOM_CELLS / 2; light.y < map->side; light.y += ROOM_CELLS)
        for (light.x = ROOM_CELLS / 2; light.x < map->side; light.x += ROOM_CELLS)
            if (!MAP_CALL(map, why, add_light, map->plane, &light, &handle))
                return false;
    return true;
}

static bool time_plane(bench *run, int tiles, mc_error *why) {
    static const struct {
        const char *name;
        bench_step run;
    } edits[] = {{"object", toggle_object}, {"tile", toggle_tile}, {"door", toggle_door}};
    bench_map map;
    if (!map_open(&map, run, MAP_ROOMED, tiles, why))
        return false;
    bool done = light_each_room(&map, why);
    for (size_t i = 0; done && i < sizeof edits / sizeof *edits; i++) {
        char label[32];
        snprintf(label, sizeof label, "%s-%d", edits[i].name, tiles);
        const bench_row row = {.label = label,
                               .unit = "us/edit",
                               .items = 2,
                               .seconds = 0.1,
                               .context = &map,
                               .wick.run = edits[i].run};
        done = bench_time(run, &row, NULL, why);
    }
    map_close(&map);
    return done;
}

static bool run_case(bench *run, mc_error *why) {
    return time_plane(run, 30, why) && time_plane(run, 300, why);
}

const bench_case plane_edit_case = {"plane-edit", "edits to a small and to a large plane",
                                    run_case};
