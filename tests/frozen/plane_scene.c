// Two rooms of two tiles in a row, with an open door between them. A tile has 4 by 4 cells.

#include "frozen/scenes.h"

void plane_begin(host *h) {
    host_memory *m = &h->kept;
    const wick_plane_options options = {
        .size = sizeof options, .width = 4, .height = 1, .cells_per_tile = 4};
    const wick_tile_edit tiles[] = {{.x = 2, .tile_type = 5}, {.x = 3, .tile_type = 5}};
    const wick_object_edit objects[] = {{.x = 1, .present = 1}, {.x = 5, .y = 2, .present = 1}};
    const wick_plane_light_options candle = {
        .size = sizeof candle, .x = 6, .y = 2, .radius = 4, .colour = 0xFF0000};
    const wick_ambient_options ambient = {.size = sizeof ambient, .x = 3, .colour = 0x000040};
    CALL(planes.create_plane, &options, &m->plane);
    CALL(planes.set_tiles, m->plane, ARRAY(tiles));
    CALL(planes.set_door, m->plane, 1, 0, WICK_SIDE_EAST, WICK_DOOR_OPEN);
    CALL(planes.set_objects, m->plane, ARRAY(objects));
    CALL(planes.add_light, m->plane, &candle, &m->candle);
    CALL(planes.add_ambient, m->plane, &ambient, &m->ambient);
}

void plane_finish(host *h) {
    const host_memory *m = &h->kept;
    host_poll(h, m->plane);
    assert_int_equal(host_heard(h, WICK_EVENT_PLANE_LIGHT, m->candle, 6)->detail, 4);
    host_heard(h, WICK_EVENT_PLANE_AMBIENT, m->ambient, 3);

    wick_plane_info info = {.size = sizeof info};
    CALL(planes.plane_info, m->plane, &info);
    assert_true(info.rooms == 2 && info.lights == 1 && info.ambients == 1);
    wick_tile_info tile = {.size = sizeof tile};
    CALL(planes.get_tile, m->plane, 2, 0, &tile);
    assert_true(tile.tile_type == 5 && tile.doors[WICK_SIDE_WEST] == WICK_DOOR_OPEN);
    wick_plane_canvas canvas = {.size = sizeof canvas};
    CALL(planes.light_canvas, m->candle, &canvas);
    assert_true(canvas.x == 2 && canvas.y == -2 && canvas.side == 9);

    // Along the candle's row its red falls by a fifth a cell. The object shades the west.
    const wick_plane_area row = {.size = sizeof row, .y = 2, .width = 16, .height = 1};
    const uint8_t reds[16] = {[5] = 204, 255, 204, 153, 102, 51};
    uint8_t pixels[16][4];
    CALL(planes.compose, m->plane, &row, *pixels, sizeof pixels);
    for (int x = 0; x < 16; x++) {
        assert_int_equal(pixels[x][0], reds[x]);
        assert_int_equal(pixels[x][2], x < 8 ? 0 : 0x40);
    }
    const wick_plane_viewer viewers[] = {{.y = 2, .radius = 1}, {.x = 15, .y = 2, .radius = 2}};
    uint8_t mask[2];
    CALL(planes.view_mask, m->plane, ARRAY(viewers), &row, mask, sizeof mask);
    assert_memory_equal(mask, "\x03\xE0", sizeof mask);
}
