// Keeps each octant's barrier bits in step with the walls and objects.

#include "plane/cell_grid.h"

#include <stdlib.h>

static void derive_cell(cell_grid *grid, int x, int y) {
    const uint8_t *cell = cell_at(grid, x, y);
#pragma GCC unroll 8
    for (unsigned octant = 0; octant < OCTANTS; octant++) {
        const unsigned blocked = *cell & CELL_OBJECT ? 3 : octant_exits_blocked(grid, octant, cell);
        const size_t bit = barrier_bit(grid, octant, x, y);
        uint8_t *byte = &grid->barriers[bit / 8];
        *byte = (uint8_t)((*byte & ~(3U << bit % 8)) | blocked << bit % 8);
    }
}

// A step depends on the cell that it leaves and on that cell's four neighbours.
static void derive_around(cell_grid *grid, box changed) {
    const box near = box_clip(box_grown(changed, 1), cell_grid_box(grid));
    for (int y = near.top; y < near.bottom; y++)
        for (int x = near.left; x < near.right; x++)
            if (box_has_cell(changed, x, changed.top) || box_has_cell(changed, changed.left, y))
                derive_cell(grid, x, y);
}

static void set_flag(cell_grid *grid, box cells, unsigned flag, bool present) {
    for (int y = cells.top; y < cells.bottom; y++)
        for (int x = cells.left; x < cells.right; x++) {
            uint8_t *cell = cell_at(grid, x, y);
            *cell = (uint8_t)(present ? *cell | flag : *cell & ~flag);
        }
}

bool cell_grid_init(cell_grid *grid, const host_services *services, int width, int height) {
    const size_t count = (size_t)width * height;
    *grid = (cell_grid){.width = width, .height = height, .octant_bytes = count / 4 + 9};
    grid->cells = mem_alloc_zeroed(services, count);
    grid->barriers = mem_alloc_zeroed(services, OCTANTS * grid->octant_bytes);
    if (!grid->cells || !grid->barriers)
        return false;
    const box border[SIDES] = {[WICK_SIDE_EAST] = {width - 1, 0, width, height},
                               [WICK_SIDE_SOUTH] = {0, height - 1, width, height},
                               [WICK_SIDE_WEST] = {0, 0, 1, height},
                               [WICK_SIDE_NORTH] = {0, 0, width, 1}};
    for (unsigned side = 0; side < SIDES; side++)
        set_flag(grid, border[side], 1U << side, true);
    for (unsigned side = 0; side < SIDES; side++)
        derive_around(grid, border[side]);
    return true;
}

void cell_grid_free(cell_grid *grid, const host_services *services) {
    mem_free(services, grid->cells, (size_t)grid->width * grid->height);
    mem_free(services, grid->barriers, OCTANTS * grid->octant_bytes);
}

void cell_grid_set_object(cell_grid *grid, int x, int y, bool present) {
    set_flag(grid, box_of_cell(x, y), CELL_OBJECT, present);
    derive_around(grid, box_of_cell(x, y));
}

void cell_grid_set_wall(cell_grid *grid, box line, unsigned side, bool present) {
    const box beyond = box_moved(line, side_dx(side), side_dy(side));
    set_flag(grid, line, 1U << side, present);
    set_flag(grid, beyond, 1U << side_opposite(side), present);
    derive_around(grid, box_union(line, beyond));
}

bool cell_grid_walk(const cell_grid *grid, int x, int y, int to_x, int to_y) {
    const int64_t wide = abs(to_x - x), tall = abs(to_y - y);
    const int x_sign = to_x < x ? -1 : 1, y_sign = to_y < y ? -1 : 1;
    const uint8_t *start = cell_at(grid, x, y), *end = cell_at(grid, to_x, to_y);
    int64_t error_term = wide - tall;
    for (const uint8_t *cell = start; cell != end;) {
        const int dx = 2 * error_term > -tall ? x_sign : 0, dy = 2 * error_term < wide ? y_sign : 0;
        if ((cell != start && *cell & CELL_OBJECT) || step_blocked(grid, cell, dx, dy))
            return false;
        error_term += (dy ? wide : 0) - (dx ? tall : 0);
        cell += dy * grid->width + dx;
    }
    return true;
}
