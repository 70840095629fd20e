#include "gen/grid.h"

void grid_init(grid *g, const host_services *services, uint32_t steps) {
    *g = (grid){.services = services,
                .brick_bytes = sizeof(brick) + steps * sizeof(uint64_t[MARKS][BRICK_WORDS])};
    list_init(&g->bricks);
}

void grid_free(grid *g) {
    for (list *link; (link = list_pop(&g->bricks));) {
        brick *next = CONTAINER_OF(link, brick, link);
        mem_free(g->services, next->cubes, BRICK_CUBES * sizeof(cube));
        mem_free(g->services, next, g->brick_bytes);
    }
    map_free(&g->by_origin, g->services);
}

// The limits on coordinates and margins leave 20 bits enough for x and z, and 24 for y.
static uint64_t key_of(spot origin) {
    return (uint64_t)(uint32_t)origin.y << 40 | (uint64_t)(origin.z >> 4 & 0xFFFFF) << 20 |
           (uint64_t)(origin.x >> 4 & 0xFFFFF);
}

brick *grid_look_up(grid *g, spot origin) {
    brick *found = map_get(&g->by_origin, key_of(origin));
    if (found)
        *grid_recent(g, origin) = found;
    return found;
}

place grid_make(grid *g, spot at) {
    place found = grid_find(g, at);
    if (found.in)
        return found;
    const spot origin = {at.x & ~15, at.y, at.z & ~15};
    brick *made = mem_alloc_zeroed(g->services, g->brick_bytes);
    if (!made || !map_put(&g->by_origin, g->services, key_of(origin), made)) {
        mem_free(g->services, made, g->brick_bytes);
        return found;
    }
    made->origin = origin;
    list_append(&g->bricks, &made->link);
    return (place){made, found.index};
}

cube *grid_occupy(grid *g, place at) {
    if (!at.in->cubes)
        at.in->cubes = mem_alloc_zeroed(g->services, BRICK_CUBES * sizeof(cube));
    if (!at.in->cubes)
        return NULL;
    at.in->tenants++;
    return place_cube(at);
}

void grid_vacate(grid *g, place at) {
    if (--at.in->tenants > 0)
        return;
    mem_free(g->services, at.in->cubes, BRICK_CUBES * sizeof(cube));
    at.in->cubes = NULL;
}
