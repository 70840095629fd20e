// Creating and destroying planes and their shared tables, and checking arguments.

#include "plane/tile_plane.h"

#include "plane/ambients.h"
#include "plane/lights.h"

wick_status plane_shared_create(wick_engine *engine, wick_error *error) {
    plane_shared *shared = mem_alloc_zeroed(&engine->services, sizeof *shared);
    if (!shared)
        return fail_memory(error);
    mutex_init(&shared->lock);
    list_init(&shared->planes);
    engine->state[FEATURE_PLANE] = shared;
    return WICK_OK;
}

void plane_shared_destroy(wick_engine *engine) {
    plane_shared *shared = shared_of(engine);
    if (!shared)
        return;
    for (list *link; (link = list_pop(&shared->planes));)
        tile_plane_destroy(CONTAINER_OF(link, tile_plane, link));
    for (unsigned radius = 0; radius < RADII; radius++)
        mem_free(&engine->services, shared->falloffs[radius], falloff_bytes(radius));
    mem_free(&engine->services, shared->rays, sizeof *shared->rays);
    mutex_destroy(&shared->lock);
    mem_free(&engine->services, shared, sizeof *shared);
}

const uint8_t *plane_shared_falloff(wick_engine *engine, unsigned radius) {
    plane_shared *shared = shared_of(engine);
    mutex_lock(&shared->lock);
    uint8_t *alphas = shared->falloffs[radius];
    if (!alphas) {
        alphas = shared->falloffs[radius] = mem_alloc(&engine->services, falloff_bytes(radius));
        if (alphas)
            falloff_fill(alphas, radius);
    }
    mutex_unlock(&shared->lock);
    return alphas;
}

static bool register_plane(tile_plane *p) {
    plane_shared *shared = shared_of(p->engine);
    mutex_lock(&shared->lock);
    if (!shared->rays) {
        shared->rays = mem_alloc(&p->engine->services, sizeof *shared->rays);
        if (shared->rays)
            ray_table_fill(shared->rays);
    }
    p->rays = shared->rays;
    list_append(&shared->planes, &p->link);
    mutex_unlock(&shared->lock);
    return p->rays != NULL;
}

static bool alloc_arrays(tile_plane *p) {
    const host_services *services = &p->engine->services;
    if (!cell_grid_init(&p->grid, services, p->width * p->cells_per_tile,
                        p->height * p->cells_per_tile))
        return false;
    p->bins = mem_alloc_zeroed(services, bin_count(p) * sizeof *p->bins);
    for (size_t i = 0; p->bins && i < bin_count(p); i++)
        list_init(&p->bins[i].lights);
    p->types = mem_alloc_zeroed(services, tile_count(p) * sizeof *p->types);
    p->doors = mem_alloc_zeroed(services, tile_count(p));
    p->room_changed_in = mem_alloc_zeroed(services, tile_count(p) * sizeof *p->room_changed_in);
    return p->bins && p->types && p->doors && p->room_changed_in &&
           components_init(&p->rooms, services, p->width, p->height) &&
           components_init(&p->zones, services, p->width, p->height);
}

wick_status tile_plane_create(wick_engine *engine, uint32_t width, uint32_t height,
                              uint32_t cells_per_tile, tile_plane **out, wick_error *error) {
    if ((double)width * height * cells_per_tile * cells_per_tile > WICK_MAX_PLANE_CELLS)
        return fail(error, WICK_LIMIT,
                    "%u by %u tiles of %u by %u cells are more than the limit of %u cells", width,
                    height, cells_per_tile, cells_per_tile, WICK_MAX_PLANE_CELLS);
    tile_plane *p = mem_alloc(&engine->services, sizeof *p);
    if (!p)
        return fail_memory(error);
    *p = (tile_plane){.engine = engine,
                      .width = (int)width,
                      .height = (int)height,
                      .cells_per_tile = (int)cells_per_tile,
                      .epoch = 1};
    list_init(&p->ambients);
    events_init(&p->events, &engine->services);
    if (!register_plane(p) || !alloc_arrays(p)) {
        tile_plane_destroy(p);
        return fail_memory(error);
    }
    *out = p;
    return WICK_OK;
}

void tile_plane_destroy(tile_plane *p) {
    const host_services *services = &p->engine->services;
    plane_shared *shared = shared_of(p->engine);
    handle_drop(&p->engine->handles, p->handle);
    mutex_lock(&shared->lock);
    list_remove(&p->link);
    mutex_unlock(&shared->lock);
    for (size_t i = 0; p->bins && i < bin_count(p); i++)
        for (list *link; (link = list_pop(&p->bins[i].lights));)
            plane_light_remove(CONTAINER_OF(link, plane_light, base.link));
    for (list *link; (link = list_pop(&p->ambients));)
        ambient_remove(CONTAINER_OF(link, ambient, base.link));
    events_free(&p->events);
    mem_free(services, p->scratch, p->scratch_words * sizeof *p->scratch);
    mem_free(services, p->bins, bin_count(p) * sizeof *p->bins);
    mem_free(services, p->types, tile_count(p) * sizeof *p->types);
    mem_free(services, p->doors, tile_count(p));
    mem_free(services, p->room_changed_in, tile_count(p) * sizeof *p->room_changed_in);
    components_free(&p->rooms, services);
    components_free(&p->zones, services);
    cell_grid_free(&p->grid, services);
    mem_free(services, p, sizeof *p);
}

wick_status tile_plane_check_tile(const tile_plane *p, int x, int y, wick_error *error) {
    if (has_tile(p, x, y))
        return WICK_OK;
    return fail(error, WICK_INVALID, "tile (%d, %d) is outside the plane of %d by %d tiles", x, y,
                p->width, p->height);
}

wick_status tile_plane_check_cell(const tile_plane *p, int x, int y, wick_error *error) {
    if (box_has_cell(cell_grid_box(&p->grid), x, y))
        return WICK_OK;
    return fail(error, WICK_INVALID, "cell (%d, %d) is outside the plane of %d by %d cells", x, y,
                p->grid.width, p->grid.height);
}

wick_status plane_check_radius(uint32_t radius, wick_error *error) {
    if (radius <= WICK_MAX_PLANE_RADIUS)
        return WICK_OK;
    return fail(error, WICK_LIMIT, "a radius of %u is more than the limit of %u", radius,
                WICK_MAX_PLANE_RADIUS);
}

wick_status plane_check_colour(uint32_t colour, wick_error *error) {
    if (colour <= 0xFFFFFF)
        return WICK_OK;
    return fail(error, WICK_INVALID, "the colour 0x%X is not of the form 0xRRGGBB", colour);
}

wick_status tile_plane_reserve(tile_plane *p, unsigned radius, wick_error *error) {
    const size_t words = sweep_scratch_words(radius);
    if (words <= p->scratch_words || mem_reserve(&p->engine->services, &p->scratch,
                                                 &p->scratch_words, words, sizeof *p->scratch))
        return WICK_OK;
    return fail_memory(error);
}

wick_status plane_assign_handle(wick_engine *engine, handle_kind kind, void *object,
                                wick_handle *handle, wick_error *error) {
    if (*handle == 0)
        return handle_make(&engine->handles, kind, object, handle, error);
    if (handle_claim(&engine->handles, *handle, kind, object))
        return WICK_OK;
    *handle = 0;
    return fail(error, WICK_DAMAGED, "a handle in the state of a plane is damaged");
}
