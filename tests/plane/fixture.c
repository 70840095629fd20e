// Applies each edit to the plane and to its model.

#include "plane/fixture.h"

test_plane plane_create(test_host *host, plane_model model) {
    test_plane t = {.host = host, .model = model};
    const wick_plane_options options = {sizeof options, model.width, model.height,
                                        model.cells_per_tile, model.types};
    assert_ok(CALL(t.host, planes.create_plane, &options, &t.plane));
    return t;
}

void plane_free(test_plane *t) {
    assert_ok(CALL(t->host, planes.destroy_plane, t->plane));
    plane_model_free(&t->model);
}

void plane_set_tile(test_plane *t, int x, int y, uint32_t type) {
    assert_ok(PLANE_CALL(t, set_tile, x, y, type));
    t->model.types[y * t->model.width + x] = type;
}

void plane_set_door(test_plane *t, int x, int y, uint32_t side, uint32_t door) {
    assert_ok(PLANE_CALL(t, set_door, x, y, side, door));
    *plane_model_door(&t->model, x, y, x + (side == WICK_SIDE_EAST) - (side == WICK_SIDE_WEST),
                      y + (side == WICK_SIDE_SOUTH) - (side == WICK_SIDE_NORTH)) = (uint8_t)door;
}

void plane_set_object(test_plane *t, int x, int y, bool present) {
    assert_ok(PLANE_CALL(t, set_object, x, y, present));
    t->model.objects[y * t->model.cells_wide + x] = present;
}

test_light plane_add_light(test_plane *t, int x, int y, uint32_t radius, uint32_t colour) {
    test_light light = {.options = {sizeof light.options, x, y, radius, colour}};
    assert_ok(PLANE_CALL(t, add_light, &light.options, &light.handle));
    return light;
}

wick_handle plane_add_ambient(test_plane *t, int x, int y, uint32_t colour) {
    const wick_ambient_options options = {sizeof options, x, y, colour};
    wick_handle handle;
    assert_ok(PLANE_CALL(t, add_ambient, &options, &handle));
    return handle;
}

wick_plane_info plane_info(test_plane *t) {
    wick_plane_info info = {.size = sizeof info};
    assert_ok(PLANE_CALL(t, plane_info, &info));
    return info;
}

wick_plane_canvas plane_canvas(test_plane *t, wick_handle light) {
    wick_plane_canvas canvas = {.size = sizeof canvas};
    assert_ok(CALL(t->host, planes.light_canvas, light, &canvas));
    return canvas;
}

uint32_t plane_poll(test_plane *t, wick_event *events, uint32_t capacity) {
    uint32_t total = 0;
    for (uint32_t count = 1; count > 0; total += count) {
        require(total < capacity, "more than %u events", capacity - 1);
        assert_ok(PLANE_CALL(t, poll_events, events + total, 1, sizeof *events, &count));
    }
    return total;
}

void plane_check_light(test_plane *t, const test_light *light) {
    const wick_plane_light_options *options = &light->options;
    const wick_plane_canvas canvas = plane_canvas(t, light->handle);
    assert_int_equal(canvas.side, 2 * options->radius + 1);
    assert_int_equal(canvas.x, options->x - (int)options->radius);
    assert_int_equal(canvas.y, options->y - (int)options->radius);
    for (int i = 0, side = (int)canvas.side; i < side * side; i++) {
        const int x = canvas.x + i % side, y = canvas.y + i / side;
        const uint32_t expected = plane_model_light_pixel(&t->model, options, x, y);
        require(pixel_in(canvas.pixels, i) == expected,
                "a light of radius %u at (%d, %d) gives (%d, %d) %08x, not %08x", options->radius,
                options->x, options->y, x, y, pixel_in(canvas.pixels, i), expected);
    }
}
