// A plane's lights, their spatial bins, and their lazy repainting.

#include "plane/lights.h"

static light_bin *bin_at(const tile_plane *p, int column, int row) {
    return &p->bins[(size_t)row * bins_along(p->grid.width) + column];
}

static size_t canvas_bytes(unsigned radius) {
    return mask_words(radius) * sizeof(uint64_t) +
           square_side(radius) * square_side(radius) * sizeof(uint32_t);
}

static void free_canvas(plane_light *light) {
    mem_free(&light->base.plane->engine->services, light->canvas.mask,
             canvas_bytes(light->canvas.radius));
}

// Gives the light an unpainted canvas in place of any that it has.
static wick_status resize(plane_light *light, unsigned radius, wick_error *error) {
    tile_plane *p = light->base.plane;
    TRY(tile_plane_reserve(p, radius, error));
    const uint8_t *falloff = plane_shared_falloff(p->engine, radius);
    uint64_t *mask = falloff ? mem_alloc(&p->engine->services, canvas_bytes(radius)) : NULL;
    if (!mask)
        return fail_memory(error);
    free_canvas(light);
    light->canvas = (light_canvas){.radius = radius,
                                   .falloff = falloff,
                                   .mask = mask,
                                   .pixels = (uint32_t *)(mask + mask_words(radius))};
    light->seen = box_grown(box_of_cell(0, 0), (int)radius);
    light->unpainted = true;
    return WICK_OK;
}

static void make_stale(plane_light *light) {
    light->stale = true;
    events_mark(&light->base.plane->events, &light->base.pending);
}

static wick_status check_options(const tile_plane *p, const wick_plane_light_options *options,
                                 wick_error *error) {
    TRY(tile_plane_check_cell(p, options->x, options->y, error));
    TRY(plane_check_radius(options->radius, error));
    return plane_check_colour(options->colour, error);
}

static void apply_options(plane_light *light, const wick_plane_light_options *options) {
    light->x = options->x;
    light->y = options->y;
    light->colour = options->colour;
    list_remove(&light->base.link);
    light_bin *bin = bin_at(light->base.plane, light->x / BIN_SIDE, light->y / BIN_SIDE);
    list_append(&bin->lights, &light->base.link);
    bin->max_radius = (unsigned)max_int((int)bin->max_radius, (int)light->canvas.radius);
    light->unreported = true;
    make_stale(light);
}

wick_status plane_light_add(tile_plane *p, const wick_plane_light_options *options,
                            wick_handle *handle, wick_error *error) {
    TRY(check_options(p, options, error));
    plane_light *light = mem_alloc(&p->engine->services, sizeof *light);
    if (!light)
        return fail_memory(error);
    *light = (plane_light){.base = {.plane = p, .is_light = true}};
    p->light_count++;
    wick_status status = resize(light, options->radius, error);
    if (status == WICK_OK)
        status = plane_assign_handle(p->engine, HANDLE_PLANE_LIGHT, light, handle, error);
    if (status != WICK_OK) {
        plane_light_remove(light);
        return status;
    }
    light->base.handle = *handle;
    apply_options(light, options);
    return WICK_OK;
}

wick_status plane_light_set(plane_light *light, const wick_plane_light_options *options,
                            wick_error *error) {
    TRY(check_options(light->base.plane, options, error));
    if (options->radius != light->canvas.radius)
        TRY(resize(light, options->radius, error));
    else if (options->x == light->x && options->y == light->y && options->colour == light->colour)
        return WICK_OK;
    apply_options(light, options);
    return WICK_OK;
}

void plane_light_remove(plane_light *light) {
    tile_plane *p = light->base.plane;
    handle_drop(&p->engine->handles, light->base.handle);
    list_remove(&light->base.pending.link);
    list_remove(&light->base.link);
    p->light_count--;
    free_canvas(light);
    mem_free(&p->engine->services, light, sizeof *light);
}

void plane_light_refresh(plane_light *light) {
    if (!light->stale && !light->unpainted)
        return;
    if (light->unpainted) {
        memset(light->canvas.mask, 0, canvas_bytes(light->canvas.radius));
        light->seen = (box){0};
    }
    tile_plane *p = light->base.plane;
    const box seen = tile_plane_sweep(p, light->x, light->y, light->canvas.radius);
    const box both = box_union(seen, light->seen);
    const bool changed = p->engine->kernels.plane->paint(
        &light->canvas, p->scratch, pixel_of(light->colour), both.top, both.bottom);
    // One that is not stale was only painted again after a swap, just as the host last saw it.
    light->unreported |= changed && light->stale;
    p->lights_computed += light->stale;
    light->seen = seen;
    light->stale = light->unpainted = false;
}

bool plane_light_has_event(const plane_light *light) {
    if (light->unreported || !light->stale)
        return light->unreported;
    tile_plane *p = light->base.plane;
    tile_plane_sweep(p, light->x, light->y, light->canvas.radius);
    return memcmp(p->scratch, light->canvas.mask,
                  mask_words(light->canvas.radius) * sizeof *p->scratch) != 0;
}

void plane_light_emit(plane_light *light, event_batch *batch) {
    plane_light_refresh(light);
    if (light->unreported)
        batch_add(batch, &(wick_event){.kind = WICK_EVENT_PLANE_LIGHT,
                                       .detail = light->canvas.radius,
                                       .x = light->x,
                                       .y = light->y,
                                       .subject = light->base.handle});
    light->unreported = false;
    list_remove(&light->base.pending.link);
}

// The distance between the nearest cells of two ranges, each from its start up to its end.
static int gap(int start, int end, int other_start, int other_end) {
    return max_int(0, max_int(other_start - end + 1, start - other_end + 1));
}

static bool in_radius(const plane_light *light, box cells) {
    const int64_t dx = gap(light->x, light->x + 1, cells.left, cells.right);
    const int64_t dy = gap(light->y, light->y + 1, cells.top, cells.bottom);
    return dx * dx + dy * dy <= light->canvas.radius * light->canvas.radius;
}

static void search_bin(light_bin *bin, box cells, light_visitor *visit, void *context) {
    int largest = 0;
    LIST_EACH (at, &bin->lights) {
        plane_light *light = CONTAINER_OF(at, plane_light, base.link);
        largest = max_int(largest, (int)light->canvas.radius);
        if (in_radius(light, cells))
            visit(light, context);
    }
    bin->max_radius = (unsigned)largest;
}

void plane_lights_near(tile_plane *p, box cells, light_visitor *visit, void *context) {
    const box near = box_clip(box_grown(cells, WICK_MAX_PLANE_RADIUS), cell_grid_box(&p->grid));
    for (int row = near.top / BIN_SIDE; row < bins_along(near.bottom); row++) {
        const int dy = gap(row * BIN_SIDE, (row + 1) * BIN_SIDE, cells.top, cells.bottom);
        for (int column = near.left / BIN_SIDE; column < bins_along(near.right); column++) {
            const int dx = gap(column * BIN_SIDE, (column + 1) * BIN_SIDE, cells.left, cells.right);
            light_bin *bin = bin_at(p, column, row);
            if ((unsigned)max_int(dx, dy) <= bin->max_radius)
                search_bin(bin, cells, visit, context);
        }
    }
}

typedef struct changed_area {
    box cells;
    uint32_t zones[2];
} changed_area;

static bool has_seen(const plane_light *light, box cells) {
    return !box_empty(box_clip(cells, box_moved(light->seen, light->x, light->y)));
}

static void invalidate(plane_light *light, void *context) {
    const changed_area *change = context;
    if (light->stale || !has_seen(light, change->cells))
        return;
    const uint32_t zone = zone_of_cell(light->base.plane, light->x, light->y);
    if (zone != change->zones[0] && zone != change->zones[1])
        return;
    // Only a canvas from before the edit can tell whether the edit changes it.
    plane_light_refresh(light);
    if (has_seen(light, change->cells))
        make_stale(light);
}

void plane_lights_invalidate(tile_plane *p, box cells, uint32_t zone, uint32_t other_zone) {
    plane_lights_near(p, cells, invalidate, &(changed_area){cells, {zone, other_zone}});
}
