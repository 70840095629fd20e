// Allocating bricks and finding them by position.

#include "gen/cube_map.h"

void cube_map_init(cube_map *g, const host_services *services, uint32_t steps) {
    *g = (cube_map){.services = services,
                    .brick_bytes =
                        sizeof(brick) + steps * sizeof(uint64_t[STEP_FLAGS][BRICK_WORDS])};
    list_init(&g->bricks);
}

void cube_map_free(cube_map *g) {
    for (list *link; (link = list_pop(&g->bricks));) {
        brick *next = CONTAINER_OF(link, brick, link);
        mem_free(g->services, next->cubes, BRICK_CUBES * sizeof(cube));
        mem_free(g->services, next, g->brick_bytes);
    }
    map_free(&g->by_origin, g->services);
}

// The limits on coordinates and margins leave 20 bits enough for x and z, and 24 for y.
static uint64_t key_of(cube_pos origin) {
    return (uint64_t)(uint32_t)origin.y << 40 | (uint64_t)(origin.z >> 4 & 0xFFFFF) << 20 |
           (uint64_t)(origin.x >> 4 & 0xFFFFF);
}

brick *cube_map_look_up(cube_map *g, cube_pos origin) {
    brick *found = map_get(&g->by_origin, key_of(origin));
    if (found)
        *cube_map_recent(g, origin) = found;
    return found;
}

cube_ref cube_map_ensure(cube_map *g, cube_pos at) {
    cube_ref found = cube_map_find(g, at);
    if (found.in)
        return found;
    const cube_pos origin = {at.x & ~15, at.y, at.z & ~15};
    brick *made = mem_alloc_zeroed(g->services, g->brick_bytes);
    if (!made || !map_put(&g->by_origin, g->services, key_of(origin), made)) {
        mem_free(g->services, made, g->brick_bytes);
        return found;
    }
    made->origin = origin;
    list_append(&g->bricks, &made->link);
    return (cube_ref){made, found.index};
}

cube *cube_retain(cube_map *g, cube_ref at) {
    if (!at.in->cubes)
        at.in->cubes = mem_alloc_zeroed(g->services, BRICK_CUBES * sizeof(cube));
    if (!at.in->cubes)
        return NULL;
    at.in->refs++;
    return cube_data(at);
}

void cube_release(cube_map *g, cube_ref at) {
    if (--at.in->refs > 0)
        return;
    mem_free(g->services, at.in->cubes, BRICK_CUBES * sizeof(cube));
    at.in->cubes = NULL;
}
