// Bresenham's lines and flood fill, cell by cell.

#include "plane/plane_model.h"

#include <math.h>

#include "support/check.h"

plane_model plane_model_create(int width, int height, int cells_per_tile) {
    plane_model m = {.width = width,
                     .height = height,
                     .cells_per_tile = cells_per_tile,
                     .cells_wide = width * cells_per_tile,
                     .cells_high = height * cells_per_tile};
    m.types = must_allocate(width * height, sizeof *m.types);
    m.doors = must_allocate(width * height, sizeof *m.doors);
    m.objects = must_allocate(m.cells_wide * m.cells_high, sizeof *m.objects);
    return m;
}

void plane_model_free(plane_model *m) {
    free(m->types);
    free(m->doors);
    free(m->objects);
}

uint8_t *plane_model_door(const plane_model *m, int x, int y, int other_x, int other_y) {
    return &m->doors[(y < other_y ? y : other_y) * m->width + (x < other_x ? x : other_x)]
                    [y != other_y];
}

static bool tiles_join(const plane_model *m, int x, int y, int other_x, int other_y,
                       bool through_doors) {
    if (x == other_x && y == other_y)
        return true;
    const uint8_t door = *plane_model_door(m, x, y, other_x, other_y);
    if (door != WICK_DOOR_NONE)
        return through_doors && door == WICK_DOOR_OPEN;
    return m->types[y * m->width + x] == m->types[other_y * m->width + other_x];
}

static bool is_object(const plane_model *m, int x, int y) {
    return m->objects[y * m->cells_wide + x];
}

static bool can_cross(const plane_model *m, int x, int y, int to_x, int to_y) {
    const int n = m->cells_per_tile;
    return tiles_join(m, x / n, y / n, to_x / n, to_y / n, true);
}

static bool can_step(const plane_model *m, int x, int y, int to_x, int to_y) {
    if (x == to_x || y == to_y)
        return can_cross(m, x, y, to_x, to_y);
    return (!is_object(m, to_x, y) && can_cross(m, x, y, to_x, y) &&
            can_cross(m, to_x, y, to_x, to_y)) ||
           (!is_object(m, x, to_y) && can_cross(m, x, y, x, to_y) &&
            can_cross(m, x, to_y, to_x, to_y));
}

// `step` of `steps` along a line that covers `distance`: the nearest cell, and on a tie the nearer.
static int along(int distance, int step, int steps) {
    const int cells = (2 * abs(distance) * step + steps - 1) / (2 * steps);
    return distance < 0 ? -cells : cells;
}

bool plane_model_sees(const plane_model *m, int x, int y, int radius, int to_x, int to_y) {
    const int dx = to_x - x, dy = to_y - y, steps = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
    if (to_x < 0 || to_y < 0 || to_x >= m->cells_wide || to_y >= m->cells_high ||
        dx * dx + dy * dy > radius * radius)
        return false;
    for (int step = 1, at_x = x, at_y = y; step <= steps; step++) {
        const int next_x = x + along(dx, step, steps), next_y = y + along(dy, step, steps);
        if ((step > 1 && is_object(m, at_x, at_y)) || !can_step(m, at_x, at_y, next_x, next_y))
            return false;
        at_x = next_x;
        at_y = next_y;
    }
    return true;
}

uint32_t plane_model_light_pixel(const plane_model *m, const wick_plane_light_options *light, int x,
                                 int y) {
    if (!plane_model_sees(m, light->x, light->y, (int)light->radius, x, y))
        return 0;
    const double distance = sqrt((x - light->x) * (x - light->x) + (y - light->y) * (y - light->y));
    const uint32_t alpha = (uint32_t)ceil(255 - 255 * distance / (light->radius + 1));
    const uint32_t rgb = light->colour;
    return alpha << 24 | (rgb & 255) << 16 | (rgb & 0xFF00) | rgb >> 16;
}

int *plane_model_rooms(const plane_model *m, bool through_doors) {
    const int tiles = m->width * m->height;
    int *rooms = must_allocate(tiles, sizeof *rooms);
    for (int i = 0; i < tiles; i++)
        rooms[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 2 * tiles; i++) {
            const int x = i / 2 % m->width, y = i / 2 / m->width;
            const int other_x = x + i % 2, other_y = y + 1 - i % 2;
            if (other_x == m->width || other_y == m->height ||
                !tiles_join(m, x, y, other_x, other_y, through_doors))
                continue;
            int *a = &rooms[i / 2], *b = &rooms[other_y * m->width + other_x];
            changed |= *a != *b;
            *a = *b = *a < *b ? *a : *b;
        }
    }
    return rooms;
}
