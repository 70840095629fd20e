// Draws rooms, lights and fields of view.

#include "plane/pictures.h"

#include "plane/lights.h"

#define OPAQUE 0xFF000000U

static uint8_t *row_at(const plane_picture *out, int y) {
    return out->bytes + (size_t)(y - out->area.top) * picture_row_bytes(out);
}

static uint8_t *pixel_at(const plane_picture *out, int x, int y) {
    return row_at(out, y) + (size_t)(x - out->area.left) * sizeof(uint32_t);
}

// Adds the colour of `pixel`, weighted by its alpha.
static void add_pixel(uint8_t *sum, uint32_t pixel) {
    const unsigned alpha = pixel >> 24;
#pragma GCC unroll 3
    for (unsigned channel = 0; channel < 3; channel++) {
        const unsigned total = sum[channel] + ((pixel >> 8 * channel & 255) * alpha + 127) / 255;
        sum[channel] = (uint8_t)(total < 255 ? total : 255);
    }
}

// Sets the pixel of each room in the area, in a table that the next edit will overwrite.
static uint32_t *room_pixels(const tile_plane *p, box area, uint32_t pixel) {
    const int n = p->cells_per_tile;
    for (int y = area.top / n; y * n < area.bottom; y++)
        for (int x = area.left / n; x * n < area.right; x++)
            p->rooms.scratch[p->rooms.label_of[tile_at(p, x, y)]] = pixel;
    return p->rooms.scratch;
}

static void draw_rooms(const plane_picture *out, const tile_plane *p, const uint32_t *by_room) {
    const int n = p->cells_per_tile;
    for (int y = out->area.top; y < out->area.bottom; y++) {
        if (y > out->area.top && y % n != 0) {
            memcpy(row_at(out, y), row_at(out, y - 1), picture_row_bytes(out));
            continue;
        }
        for (int x = out->area.left; x < out->area.right; x++)
            memcpy(pixel_at(out, x, y), &by_room[p->rooms.label_of[tile_at(p, x / n, y / n)]],
                   sizeof *by_room);
    }
}

void picture_draw_ambient(const plane_picture *out, const ambient *a) {
    uint32_t *by_room = room_pixels(a->base.plane, out->area, 0);
    by_room[ambient_room(a)] = OPAQUE | pixel_of(a->colour);
    draw_rooms(out, a->base.plane, by_room);
}

static void add_light(plane_light *light, void *context) {
    const plane_picture out = *(const plane_picture *)context;
    plane_light_refresh(light);
    const int radius = (int)light->canvas.radius;
    const box part = box_clip(out.area, box_moved(light->seen, light->x, light->y));
    for (int y = part.top; y < part.bottom; y++) {
        const uint32_t *middle =
            light->canvas.pixels + (y - light->y + radius) * square_side(radius) + radius;
        for (int x = part.left; x < part.right; x++)
            if (middle[x - light->x])
                add_pixel(pixel_at(&out, x, y), middle[x - light->x]);
    }
}

void picture_compose(const plane_picture *out, tile_plane *p) {
    uint32_t *by_room = room_pixels(p, out->area, OPAQUE);
    LIST_EACH (at, &p->ambients) {
        const ambient *a = CONTAINER_OF(at, ambient, base.link);
        add_pixel((uint8_t *)&by_room[ambient_room(a)], OPAQUE | pixel_of(a->colour));
    }
    draw_rooms(out, p, by_room);
    plane_picture target = *out;
    plane_lights_near(p, out->area, add_light, &target);
}

// Shows the cells of `seen`, whose lowest bit is the cell at `x`. All of them lie in the area.
static void show_cells(const plane_picture *out, int x, int y, uint64_t seen) {
    if (!out->is_mask) {
        for (; seen; seen &= seen - 1)
            memset(pixel_at(out, x + __builtin_ctzll(seen), y), 0xFF, sizeof(uint32_t));
        return;
    }
    const unsigned column = (unsigned)(x - out->area.left);
    uint8_t *byte = row_at(out, y) + column / 8;
    *byte |= (uint8_t)(seen << column % 8);
    for (seen >>= 8 - column % 8; seen; seen >>= 8)
        *++byte |= (uint8_t)seen;
}

void picture_add_view(const plane_picture *out, tile_plane *p, const wick_plane_viewer *viewer) {
    const box square = box_grown(box_of_cell(viewer->x, viewer->y), (int)viewer->radius);
    if (box_empty(box_clip(square, out->area)))
        return;
    const box seen = tile_plane_sweep(p, viewer->x, viewer->y, viewer->radius);
    const box part = box_clip(out->area, box_moved(seen, viewer->x, viewer->y));
    for (int y = part.top; y < part.bottom; y++) {
        const uint64_t *row = p->scratch + (y - square.top) * mask_row_words(viewer->radius);
        for (int x = part.left, count; x < part.right; x += count) {
            const int bit = x - square.left;
            count = min_int(64 - bit % 64, part.right - x);
            show_cells(out, x, y, row[bit / 64] >> bit % 64 & UINT64_MAX >> (64 - count));
        }
    }
}
