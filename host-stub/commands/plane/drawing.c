#include "commands/plane/drawing.h"

#include <math.h>
#include <stdlib.h>

#include "picture/font.h"

enum { MARGIN = 12, CAPTION_SCALE = 2, CAPTION = CAPTION_SCALE * FONT_HEIGHT + 8 };
enum {
    BACKGROUND = 0x0B0C10,
    INK = 0xC8CCD6,
    PLAIN_FLOOR = 0xD8D8D8,
    OBJECT = 0x8A6A4C,
    CLOSED_DOOR = 0xE0503C,
    OPEN_DOOR = 0x58D078,
    VIEWER = 0x50E0FF,
};

// What an unlit cell keeps of its colour, so that the map can be read in the dark.
#define GLOOM 0.09F

typedef struct map_panel {
    plane_scene *scene;
    picture *image;
    int left, top, scale;
    int width, height;   // in cells
    const uint8_t *lit;  // four bytes a cell
    const uint8_t *seen; // likewise, or NULL to show every cell
} map_panel;

static size_t pixel_index(const map_panel *p, int x, int y) {
    return 4 * ((size_t)y * p->width + x);
}

static bool is_shown(const map_panel *p, int x, int y) {
    return !p->seen || p->seen[pixel_index(p, x, y)];
}

// The position is in pixels from the corner of a cell.
static void fill(const map_panel *p, int x, int y, int left, int top, int width, int height,
                 uint32_t colour) {
    picture_fill(p->image, p->left + x * p->scale + left, p->top + y * p->scale + top, width,
                 height, rgb_of(colour));
}

static uint32_t floor_of(const plane_scene *s, int x, int y) {
    const floor_colour *floors = (const floor_colour *)s->floors.bytes;
    const uint32_t type = tile_map_type(&s->map, x / s->cells_per_tile, y / s->cells_per_tile);
    for (size_t i = s->floors.size / sizeof *floors; i > 0; i--)
        if (floors[i - 1].type == type)
            return floors[i - 1].colour;
    return PLAIN_FLOOR;
}

static uint32_t shaded(uint32_t colour, const uint8_t *light, float gloom) {
    uint32_t result = 0;
    for (int channel = 0; channel < 3; channel++) {
        const float share = gloom + (1 - gloom) * (float)light[channel] / 255;
        result =
            result << 8 | (uint32_t)lroundf((float)(colour >> (16 - 8 * channel) & 255) * share);
    }
    return result;
}

static bool draw_cell(const map_panel *p, int x, int y, mc_error *why) {
    uint32_t object;
    if (!SCENE_CALL(p->scene, why, get_object, p->scene->plane, x, y, &object))
        return false;
    const uint8_t *light = p->lit + pixel_index(p, x, y);
    fill(p, x, y, 0, 0, p->scale, p->scale,
         object ? shaded(OBJECT, light, 5 * GLOOM)
                : shaded(floor_of(p->scene, x, y), light, GLOOM));
    return true;
}

// Draws what lies on one side of a cell that is at that side of its tile.
static void draw_edge(const map_panel *p, int x, int y, uint32_t side, const wick_tile_info *tile) {
    const int n = p->scene->cells_per_tile;
    const bool upright = side == WICK_SIDE_EAST || side == WICK_SIDE_WEST;
    const int step = side == WICK_SIDE_EAST || side == WICK_SIDE_SOUTH ? 1 : -1;
    const int beyond_x = x + (upright ? step : 0), beyond_y = y + (upright ? 0 : step);
    const bool border =
        beyond_x < 0 || beyond_y < 0 || beyond_x == p->width || beyond_y == p->height;
    const uint32_t door = tile->doors[side];
    if (!border && door == WICK_DOOR_NONE &&
        tile_map_type(&p->scene->map, beyond_x / n, beyond_y / n) == tile->tile_type)
        return;
    const int half = (p->scale + 3) / 4 * (door == WICK_DOOR_CLOSED ? 2 : 1);
    const int across = (step > 0 ? p->scale : 0) - half;
    // An open door is a dashed line.
    const int length = door == WICK_DOOR_OPEN ? (p->scale + 1) / 2 : p->scale;
    const int along = (p->scale - length) / 2;
    const uint32_t colour = door == WICK_DOOR_OPEN ? OPEN_DOOR : door ? CLOSED_DOOR : INK;
    if (upright)
        fill(p, x, y, across, along, 2 * half, length, colour);
    else
        fill(p, x, y, along, across, length, 2 * half, colour);
}

static bool draw_edges(const map_panel *p, int x, int y, mc_error *why) {
    const int n = p->scene->cells_per_tile;
    const bool at_side[] = {[WICK_SIDE_EAST] = x % n == n - 1,
                            [WICK_SIDE_SOUTH] = y % n == n - 1,
                            [WICK_SIDE_WEST] = x % n == 0,
                            [WICK_SIDE_NORTH] = y % n == 0};
    wick_tile_info tile = {.size = sizeof tile};
    if (!SCENE_CALL(p->scene, why, get_tile, p->scene->plane, x / n, y / n, &tile))
        return false;
    for (uint32_t side = 0; side < sizeof at_side / sizeof *at_side; side++)
        if (at_side[side])
            draw_edge(p, x, y, side, &tile);
    return true;
}

static bool draw_shown(const map_panel *p, bool (*draw)(const map_panel *, int, int, mc_error *),
                       mc_error *why) {
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++)
            if (is_shown(p, x, y) && !draw(p, x, y, why))
                return false;
    return true;
}

static void draw_marker(const map_panel *p, int x, int y, int size, uint32_t colour) {
    const int inset = (p->scale - size) / 2;
    fill(p, x, y, inset - 1, inset - 1, size + 2, size + 2, BACKGROUND);
    fill(p, x, y, inset, inset, size, size, colour);
}

static void draw_markers(const map_panel *p) {
    const plane_scene *s = p->scene;
    const wick_plane_light_options *lights = (const wick_plane_light_options *)s->lights.bytes;
    for (size_t i = 0; i < s->lights.size / sizeof *lights; i++)
        if (is_shown(p, lights[i].x, lights[i].y))
            draw_marker(p, lights[i].x, lights[i].y, p->scale, 0xFFFFFF);
    const wick_plane_viewer *viewers = (const wick_plane_viewer *)s->viewers.bytes;
    for (size_t i = 0; i < s->viewers.size / sizeof *viewers; i++)
        draw_marker(p, viewers[i].x, viewers[i].y, 2 * p->scale, VIEWER);
}

static bool draw_panel(const map_panel *p, const char *caption, mc_error *why) {
    if (font_width(caption, CAPTION_SCALE) <= p->width * p->scale)
        font_draw(p->image, p->left, MARGIN, CAPTION_SCALE, rgb_of(INK), caption);
    if (!draw_shown(p, draw_cell, why) || !draw_shown(p, draw_edges, why))
        return false;
    draw_markers(p);
    return true;
}

// `pixels` has room for two pictures of `bytes`.
static bool draw_panels(map_panel p, uint8_t *pixels, size_t bytes, plane_drawing *out,
                        mc_error *why) {
    plane_scene *s = p.scene;
    const wick_plane_viewer *viewers = (const wick_plane_viewer *)s->viewers.bytes;
    const uint32_t count = (uint32_t)(s->viewers.size / sizeof *viewers);
    uint8_t *seen = pixels + bytes;
    if (!SCENE_CALL(s, why, compose, s->plane, NULL, pixels, bytes) ||
        !SCENE_CALL(s, why, view_canvas, s->plane, viewers, count, sizeof *viewers, NULL, seen,
                    bytes))
        return false;
    for (size_t i = 0; i < bytes; i += 4) {
        out->lit_cells += pixels[i] || pixels[i + 1] || pixels[i + 2];
        out->seen_cells += seen[i] != 0;
    }
    picture_fill(p.image, 0, 0, p.image->width, p.image->height, rgb_of(BACKGROUND));
    p.lit = pixels;
    if (!draw_panel(&p, "Light", why))
        return false;
    p.left += p.width * p.scale + 2 * MARGIN;
    p.seen = seen;
    return count == 0 || draw_panel(&p, "In view", why);
}

bool plane_scene_draw(plane_scene *s, int scale, plane_drawing *out, mc_error *why) {
    *out = (plane_drawing){0};
    const map_panel p = {.scene = s,
                         .image = &out->image,
                         .left = MARGIN,
                         .top = MARGIN + CAPTION,
                         .scale = scale,
                         .width = (int)s->map.width * s->cells_per_tile,
                         .height = (int)s->map.height * s->cells_per_tile};
    const int panels = s->viewers.size > 0 ? 2 : 1;
    if (!picture_create(&out->image, panels * ((int64_t)p.width * scale + 2 * MARGIN),
                        (int64_t)p.height * scale + p.top + MARGIN, why))
        return false;
    const size_t bytes = pixel_index(&p, 0, p.height);
    uint8_t *pixels = malloc(2 * bytes);
    const bool drawn =
        pixels ? draw_panels(p, pixels, bytes, out, why) : mc_fail(why, "no memory for the light");
    free(pixels);
    return drawn;
}
