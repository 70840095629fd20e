#include "plane/twin.h"

void plane_rig_open(plane_rig *r, bool baseline_cpu) {
    rig_open(&r->base, (rig_options){.baseline_cpu = baseline_cpu});
    assert_ok(wick_bind(&r->base.wick, WICK_PLANE_API, &r->api, sizeof r->api, &error));
}

void plane_rig_swap(plane_rig *r) {
    assert_ok(wick_swap(&r->base.wick, rig_path("WICK_MODULE"), &error));
}

twin twin_create(plane_rig *r, flat_model model) {
    twin t = {.rig = r, .model = model};
    const wick_plane_options options = {sizeof options, model.width, model.height,
                                        model.cells_per_tile, model.types};
    assert_ok(CALL(&t, create_plane, &options, &t.plane));
    return t;
}

void twin_free(twin *t) {
    assert_ok(CALL(t, destroy_plane, t->plane));
    flat_free(&t->model);
}

void twin_set_tile(twin *t, int x, int y, uint32_t type) {
    assert_ok(PLANE_CALL(t, set_tile, x, y, type));
    t->model.types[y * t->model.width + x] = type;
}

void twin_set_door(twin *t, int x, int y, uint32_t side, uint32_t door) {
    assert_ok(PLANE_CALL(t, set_door, x, y, side, door));
    *flat_door(&t->model, x, y, x + (side == WICK_SIDE_EAST) - (side == WICK_SIDE_WEST),
               y + (side == WICK_SIDE_SOUTH) - (side == WICK_SIDE_NORTH)) = (uint8_t)door;
}

void twin_set_object(twin *t, int x, int y, bool present) {
    assert_ok(PLANE_CALL(t, set_object, x, y, present));
    t->model.objects[y * t->model.cells_wide + x] = present;
}

twin_light twin_add_light(twin *t, int x, int y, uint32_t radius, uint32_t colour) {
    twin_light light = {.options = {sizeof light.options, x, y, radius, colour}};
    assert_ok(PLANE_CALL(t, add_light, &light.options, &light.handle));
    return light;
}

wick_handle twin_add_ambient(twin *t, int x, int y, uint32_t colour) {
    const wick_ambient_options options = {sizeof options, x, y, colour};
    wick_handle handle;
    assert_ok(PLANE_CALL(t, add_ambient, &options, &handle));
    return handle;
}

wick_plane_info twin_info(twin *t) {
    wick_plane_info info = {.size = sizeof info};
    assert_ok(PLANE_CALL(t, plane_info, &info));
    return info;
}

wick_plane_canvas twin_canvas(twin *t, wick_handle light) {
    wick_plane_canvas canvas = {.size = sizeof canvas};
    assert_ok(CALL(t, light_canvas, light, &canvas));
    return canvas;
}

uint32_t twin_poll(twin *t, wick_event *events, uint32_t capacity) {
    uint32_t total = 0;
    for (uint32_t count = 1; count > 0; total += count) {
        require(total < capacity, "more than %u events", capacity - 1);
        assert_ok(PLANE_CALL(t, poll_events, events + total, 1, sizeof *events, &count));
    }
    return total;
}

void twin_check_light(twin *t, const twin_light *light) {
    const wick_plane_light_options *options = &light->options;
    const wick_plane_canvas canvas = twin_canvas(t, light->handle);
    assert_int_equal(canvas.side, 2 * options->radius + 1);
    assert_int_equal(canvas.x, options->x - (int)options->radius);
    assert_int_equal(canvas.y, options->y - (int)options->radius);
    for (int i = 0, side = (int)canvas.side; i < side * side; i++) {
        const int x = canvas.x + i % side, y = canvas.y + i / side;
        const uint32_t expected = flat_light_pixel(&t->model, options, x, y);
        require(pixel_in(canvas.pixels, i) == expected,
                "a light of radius %u at (%d, %d) gives (%d, %d) %08x, not %08x", options->radius,
                options->x, options->y, x, y, pixel_in(canvas.pixels, i), expected);
    }
}
