#include "plane/shadowcast.h"

#include <libtcod/fov.h>

static void *crop(map_kind kind, int x, int y, int radius) {
    const int side = 2 * radius + 1;
    TCOD_Map *map = TCOD_map_new(side, side);
    for (int i = 0; map && i < side * side; i++) {
        const bool clear = !map_is_opaque(kind, x - radius + i % side, y - radius + i / side);
        TCOD_map_set_properties(map, i % side, i / side, clear, clear);
    }
    return map;
}

static bool cast(void *cropped, int radius) {
    return TCOD_map_compute_fov(cropped, radius, radius, radius, true, FOV_SYMMETRIC_SHADOWCAST) >=
           0;
}

static bool is_seen(const void *cropped, int x, int y) {
    return TCOD_map_is_in_fov(cropped, x, y);
}

static void free_map(void *cropped) {
    TCOD_map_delete(cropped);
}

const shadowcaster *const shadowcast = &(const shadowcaster){crop, cast, is_seen, free_map};
