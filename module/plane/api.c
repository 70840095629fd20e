// The table wick.plane/1. Each call checks all its arguments before it changes anything.

#include "plane/edits.h"
#include "plane/lights.h"
#include "plane/passing.h"
#include "plane/pictures.h"

enum { DEFAULT_TILES = 30, DEFAULT_CELLS_PER_TILE = 6 };

#define FINDER(name, type, kind, noun)                                                             \
    static wick_status name(wick_engine *engine, wick_handle handle, type(**out),                  \
                            wick_error *error) {                                                   \
        TRY(engine_check(engine, error));                                                          \
        *out = handle_peek(&engine->handles, handle, kind);                                        \
        return *out ? WICK_OK : fail_stale_handle(handle, noun, error);                            \
    }
FINDER(find_plane, tile_plane, HANDLE_PLANE, "plane")
FINDER(find_light, plane_light, HANDLE_PLANE_LIGHT, "light of a plane")
FINDER(find_ambient, ambient, HANDLE_AMBIENT, "ambient")

static wick_status read_area(const tile_plane *p, const wick_plane_area *theirs, box *out,
                             wick_error *error) {
    *out = cell_grid_box(&p->grid);
    if (!theirs)
        return WICK_OK;
    wick_plane_area area;
    TRY(sized_read(&area, sizeof area, theirs, "wick_plane_area", error));
    if (area.width == 0 || area.height == 0)
        return fail(error, WICK_INVALID, "the area of %u by %u cells is empty", area.width,
                    area.height);
    if (area.x < 0 || area.y < 0 || (int64_t)area.x + area.width > out->right ||
        (int64_t)area.y + area.height > out->bottom)
        return fail(error, WICK_INVALID,
                    "the area of %u by %u cells at (%d, %d) reaches outside the plane of %d by %d",
                    area.width, area.height, area.x, area.y, out->right, out->bottom);
    *out = (box){area.x, area.y, area.x + (int)area.width, area.y + (int)area.height};
    return WICK_OK;
}

// Planes.

static wick_status create_plane(wick_engine *engine, const wick_plane_options *theirs,
                                wick_handle *plane, wick_error *error) {
    TRY(engine_check(engine, error));
    TRY(check_out(plane, "the plane's handle", error));
    wick_plane_options options = {0};
    if (theirs)
        TRY(sized_read(&options, sizeof options, theirs, "wick_plane_options", error));
    tile_plane *p;
    TRY(tile_plane_create(engine, options.width ? options.width : DEFAULT_TILES,
                          options.height ? options.height : DEFAULT_TILES,
                          options.cells_per_tile ? options.cells_per_tile : DEFAULT_CELLS_PER_TILE,
                          &p, error));
    if (options.tile_types)
        memcpy(p->types, options.tile_types, tile_count(p) * sizeof *p->types);
    tile_plane_build(p);
    const wick_status status = plane_assign_handle(engine, HANDLE_PLANE, p, &p->handle, error);
    if (status == WICK_OK)
        *plane = p->handle;
    else
        tile_plane_destroy(p);
    return status;
}

static wick_status destroy_plane(wick_engine *engine, wick_handle plane, wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    tile_plane_destroy(p);
    return WICK_OK;
}

static wick_status plane_info(wick_engine *engine, wick_handle plane, wick_plane_info *info,
                              wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    const wick_plane_info ours = {.width = p->width,
                                  .height = p->height,
                                  .cells_per_tile = p->cells_per_tile,
                                  .rooms = p->rooms.count,
                                  .lights = p->light_count,
                                  .ambients = p->ambient_count,
                                  .lights_computed = p->lights_computed,
                                  .lines_walked = p->lines_walked};
    return sized_write(info, &ours, sizeof ours, "wick_plane_info", error);
}

// Tiles, doors and objects.

static wick_status set_tile(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                            uint32_t type, wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    TRY(tile_plane_check_tile(p, x, y, error));
    tile_plane_set_tile(p, x, y, type);
    return WICK_OK;
}

static wick_status set_tiles(wick_engine *engine, wick_handle plane, const wick_tile_edit *edits,
                             uint32_t count, uint32_t stride, wick_error *error) {
    tile_plane *p;
    wick_tile_edit edit;
    TRY(find_plane(engine, plane, &p, error));
    TRY(STRIDED_CHECK_INPUT(edits, count, stride, tile_type, "the array of edits", error));
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&edit, sizeof edit, edits, i, stride);
        TRY_PREFIXED(tile_plane_check_tile(p, edit.x, edit.y, error), error, "edit %u", i);
    }
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&edit, sizeof edit, edits, i, stride);
        tile_plane_set_tile(p, edit.x, edit.y, edit.tile_type);
    }
    return WICK_OK;
}

static wick_status set_door(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                            uint32_t side, uint32_t door, wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    TRY(tile_plane_check_tile(p, x, y, error));
    if (side >= SIDES)
        return fail(error, WICK_UNSUPPORTED, "side %u is none of WICK_SIDE_*", side);
    if (door > WICK_DOOR_OPEN)
        return fail(error, WICK_UNSUPPORTED, "door %u is none of WICK_DOOR_*", door);
    if (!has_neighbour(p, x, y, side))
        return fail(error, WICK_INVALID,
                    "a door on that side of tile (%d, %d) would lead outside the plane", x, y);
    tile_plane_set_door(p, x, y, side, door);
    return WICK_OK;
}

static wick_status set_object(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                              uint32_t present, wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    TRY(tile_plane_check_cell(p, x, y, error));
    tile_plane_set_object(p, x, y, present);
    return WICK_OK;
}

static wick_status set_objects(wick_engine *engine, wick_handle plane,
                               const wick_object_edit *edits, uint32_t count, uint32_t stride,
                               wick_error *error) {
    tile_plane *p;
    wick_object_edit edit;
    TRY(find_plane(engine, plane, &p, error));
    TRY(STRIDED_CHECK_INPUT(edits, count, stride, present, "the array of edits", error));
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&edit, sizeof edit, edits, i, stride);
        TRY_PREFIXED(tile_plane_check_cell(p, edit.x, edit.y, error), error, "edit %u", i);
    }
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&edit, sizeof edit, edits, i, stride);
        tile_plane_set_object(p, edit.x, edit.y, edit.present);
    }
    return WICK_OK;
}

static wick_status clear_objects(wick_engine *engine, wick_handle plane,
                                 const wick_plane_area *area, wick_error *error) {
    tile_plane *p;
    box cells;
    TRY(find_plane(engine, plane, &p, error));
    TRY(read_area(p, area, &cells, error));
    tile_plane_clear_objects(p, cells);
    return WICK_OK;
}

static wick_status get_tile(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                            wick_tile_info *info, wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    TRY(tile_plane_check_tile(p, x, y, error));
    const uint32_t tile = tile_at(p, x, y), room = p->rooms.label_of[tile];
    wick_tile_info ours = {
        .tile_type = p->types[tile], .room = room, .room_tiles = p->rooms.sizes[room]};
    for (unsigned side = 0; side < SIDES; side++)
        ours.doors[side] = door_at(p, tile, side);
    return sized_write(info, &ours, sizeof ours, "wick_tile_info", error);
}

static wick_status get_object(wick_engine *engine, wick_handle plane, int32_t x, int32_t y,
                              uint32_t *present, wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    TRY(tile_plane_check_cell(p, x, y, error));
    TRY(check_out(present, "the answer", error));
    *present = (*cell_at(&p->grid, x, y) & CELL_OBJECT) != 0;
    return WICK_OK;
}

// Lights.

static wick_status add_light(wick_engine *engine, wick_handle plane,
                             const wick_plane_light_options *theirs, wick_handle *light,
                             wick_error *error) {
    tile_plane *p;
    wick_plane_light_options options;
    wick_handle made = 0;
    TRY(find_plane(engine, plane, &p, error));
    TRY(sized_read(&options, sizeof options, theirs, "wick_plane_light_options", error));
    TRY(check_out(light, "the light's handle", error));
    TRY(plane_light_add(p, &options, &made, error));
    *light = made;
    return WICK_OK;
}

static wick_status set_light(wick_engine *engine, wick_handle handle,
                             const wick_plane_light_options *theirs, wick_error *error) {
    plane_light *light;
    wick_plane_light_options options;
    TRY(find_light(engine, handle, &light, error));
    TRY(sized_read(&options, sizeof options, theirs, "wick_plane_light_options", error));
    return plane_light_set(light, &options, error);
}

static wick_status move_light(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                              wick_error *error) {
    plane_light *light;
    TRY(find_light(engine, handle, &light, error));
    const wick_plane_light_options options = {
        .x = x, .y = y, .radius = light->canvas.radius, .colour = light->colour};
    return plane_light_set(light, &options, error);
}

static wick_status remove_light(wick_engine *engine, wick_handle handle, wick_error *error) {
    plane_light *light;
    TRY(find_light(engine, handle, &light, error));
    plane_light_remove(light);
    return WICK_OK;
}

static wick_status get_light_canvas(wick_engine *engine, wick_handle handle,
                                    wick_plane_canvas *canvas, wick_error *error) {
    plane_light *light;
    TRY(find_light(engine, handle, &light, error));
    const int radius = (int)light->canvas.radius;
    const wick_plane_canvas ours = {.x = light->x - radius,
                                    .y = light->y - radius,
                                    .side = (uint32_t)square_side(radius),
                                    .pixels = (const uint8_t *)light->canvas.pixels};
    TRY(sized_write(canvas, &ours, sizeof ours, "wick_plane_canvas", error));
    plane_light_refresh(light);
    return WICK_OK;
}

// Ambients.

static wick_status add_ambient(wick_engine *engine, wick_handle plane,
                               const wick_ambient_options *theirs, wick_handle *handle,
                               wick_error *error) {
    tile_plane *p;
    wick_ambient_options options;
    wick_handle made = 0;
    TRY(find_plane(engine, plane, &p, error));
    TRY(sized_read(&options, sizeof options, theirs, "wick_ambient_options", error));
    TRY(check_out(handle, "the ambient's handle", error));
    TRY(ambient_add(p, &options, &made, error));
    *handle = made;
    return WICK_OK;
}

static wick_status set_ambient(wick_engine *engine, wick_handle handle,
                               const wick_ambient_options *theirs, wick_error *error) {
    ambient *a;
    wick_ambient_options options;
    TRY(find_ambient(engine, handle, &a, error));
    TRY(sized_read(&options, sizeof options, theirs, "wick_ambient_options", error));
    return ambient_set(a, &options, error);
}

static wick_status remove_ambient(wick_engine *engine, wick_handle handle, wick_error *error) {
    ambient *a;
    TRY(find_ambient(engine, handle, &a, error));
    ambient_remove(a);
    return WICK_OK;
}

// Pictures and sight.

// Completes a picture that has its `bytes` and `is_mask`.
static wick_status init_picture(plane_picture *out, const tile_plane *p,
                                const wick_plane_area *area, uint64_t room, wick_error *error) {
    TRY(read_area(p, area, &out->area, error));
    TRY(check_out(out->bytes, "the picture", error));
    if (room < picture_bytes(out))
        return fail(error, WICK_INVALID, "the picture takes %zu bytes, but there is room for %llu",
                    picture_bytes(out), (unsigned long long)room);
    return WICK_OK;
}

static wick_status ambient_canvas(wick_engine *engine, wick_handle handle,
                                  const wick_plane_area *area, uint8_t *pixels, uint64_t bytes,
                                  wick_error *error) {
    ambient *a;
    plane_picture out = {.bytes = pixels};
    TRY(find_ambient(engine, handle, &a, error));
    TRY(init_picture(&out, a->base.plane, area, bytes, error));
    picture_draw_ambient(&out, a);
    return WICK_OK;
}

static wick_status compose(wick_engine *engine, wick_handle plane, const wick_plane_area *area,
                           uint8_t *pixels, uint64_t bytes, wick_error *error) {
    tile_plane *p;
    plane_picture out = {.bytes = pixels};
    TRY(find_plane(engine, plane, &p, error));
    TRY(init_picture(&out, p, area, bytes, error));
    picture_compose(&out, p);
    return WICK_OK;
}

static wick_status draw_view(wick_engine *engine, wick_handle plane,
                             const wick_plane_viewer *viewers, uint32_t count, uint32_t stride,
                             const wick_plane_area *area, plane_picture out, uint64_t bytes,
                             wick_error *error) {
    tile_plane *p;
    wick_plane_viewer viewer;
    TRY(find_plane(engine, plane, &p, error));
    TRY(init_picture(&out, p, area, bytes, error));
    TRY(STRIDED_CHECK_INPUT(viewers, count, stride, radius, "the array of viewers", error));
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&viewer, sizeof viewer, viewers, i, stride);
        TRY_PREFIXED(tile_plane_check_cell(p, viewer.x, viewer.y, error), error, "viewer %u", i);
        TRY_PREFIXED(plane_check_radius(viewer.radius, error), error, "viewer %u", i);
        TRY(tile_plane_reserve(p, viewer.radius, error));
    }
    memset(out.bytes, 0, picture_bytes(&out));
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&viewer, sizeof viewer, viewers, i, stride);
        picture_add_view(&out, p, &viewer);
    }
    return WICK_OK;
}

static wick_status view_canvas(wick_engine *engine, wick_handle plane,
                               const wick_plane_viewer *viewers, uint32_t count, uint32_t stride,
                               const wick_plane_area *area, uint8_t *pixels, uint64_t bytes,
                               wick_error *error) {
    const plane_picture out = {.bytes = pixels};
    return draw_view(engine, plane, viewers, count, stride, area, out, bytes, error);
}

static wick_status view_mask(wick_engine *engine, wick_handle plane,
                             const wick_plane_viewer *viewers, uint32_t count, uint32_t stride,
                             const wick_plane_area *area, uint8_t *mask, uint64_t bytes,
                             wick_error *error) {
    const plane_picture out = {.bytes = mask, .is_mask = true};
    return draw_view(engine, plane, viewers, count, stride, area, out, bytes, error);
}

static wick_status line_of_sight(wick_engine *engine, wick_handle plane, int32_t from_x,
                                 int32_t from_y, int32_t to_x, int32_t to_y, uint32_t *reached,
                                 wick_error *error) {
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    TRY(tile_plane_check_cell(p, from_x, from_y, error));
    TRY(tile_plane_check_cell(p, to_x, to_y, error));
    TRY(check_out(reached, "the answer", error));
    const bool joined = zone_of_cell(p, from_x, from_y) == zone_of_cell(p, to_x, to_y);
    p->lines_walked += joined;
    *reached = joined && cell_grid_walk(&p->grid, from_x, from_y, to_x, to_y);
    return WICK_OK;
}

// Events.

static bool emit(void *context, event_node *marker, event_batch *batch) {
    (void)context;
    emitter *e = CONTAINER_OF(marker, emitter, pending);
    if (e->is_light)
        plane_light_emit((plane_light *)e, batch);
    else
        ambient_emit((ambient *)e, batch);
    return true;
}

static wick_status poll_events(wick_engine *engine, wick_handle plane, wick_event *events,
                               uint32_t capacity, uint32_t stride, uint32_t *count,
                               wick_error *error) {
    if (count)
        *count = 0;
    tile_plane *p;
    TRY(find_plane(engine, plane, &p, error));
    ambients_queue_events(p);
    return events_poll(&p->events, emit, NULL, events, capacity, stride, count, error);
}

static const wick_plane_api plane_api = {
    .size = sizeof plane_api,
    .create_plane = create_plane,
    .destroy_plane = destroy_plane,
    .plane_info = plane_info,
    .set_tile = set_tile,
    .set_tiles = set_tiles,
    .set_door = set_door,
    .set_object = set_object,
    .set_objects = set_objects,
    .clear_objects = clear_objects,
    .get_tile = get_tile,
    .get_object = get_object,
    .add_light = add_light,
    .set_light = set_light,
    .move_light = move_light,
    .remove_light = remove_light,
    .light_canvas = get_light_canvas,
    .add_ambient = add_ambient,
    .set_ambient = set_ambient,
    .remove_ambient = remove_ambient,
    .ambient_canvas = ambient_canvas,
    .compose = compose,
    .view_canvas = view_canvas,
    .view_mask = view_mask,
    .line_of_sight = line_of_sight,
    .poll_events = poll_events,
};

const feature plane_feature = {
    .id = FEATURE_PLANE,
    .name = WICK_PLANE_API,
    .table = &plane_api,
    .create = plane_shared_create,
    .destroy = plane_shared_destroy,
    .state_version = 1,
    .save = planes_save,
    .restore = planes_restore,
    .layout = planes_layout,
    .adopt = planes_adopt,
};
