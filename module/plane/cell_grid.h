// The cells of a plane: their objects and walls, and the steps that those block.

#ifndef WICK_PLANE_CELL_GRID_H
#define WICK_PLANE_CELL_GRID_H

#include "base/services.h"
#include "plane/box.h"

// A cell has bit `1 << side` for a wall or closed door on that side, and this one.
enum { CELL_OBJECT = 1 << SIDES };

// An octant is a combination of these bits. With none, depth runs south and across runs east.
enum { OCTANT_ACROSS_BACK = 1, OCTANT_DEPTH_BACK = 2, OCTANT_DEPTH_IS_X = 4, OCTANTS = 8 };

typedef struct cell_grid {
    int width, height;
    uint8_t *cells;
    // For each octant, the grid as that octant sees it, with two bits a cell: whether a ray that
    // came into the cell is blocked from its straight step, and from its diagonal one. So the steps
    // from one depth are a run of bits in the order of rays.h. The border is walled, so no ray
    // leaves the grid.
    uint8_t *barriers;
    size_t octant_bytes; // with room to load a word at the last bit
} cell_grid;

// Makes a grid with nothing in it but its border. Free it after a failure too.
bool cell_grid_init(cell_grid *grid, const host_services *services, int width, int height);
void cell_grid_free(cell_grid *grid, const host_services *services);

static inline box cell_grid_box(const cell_grid *grid) {
    return (box){0, 0, grid->width, grid->height};
}

static inline uint8_t *cell_at(const cell_grid *grid, int x, int y) {
    return grid->cells + (size_t)y * grid->width + x;
}

void cell_grid_set_object(cell_grid *grid, int x, int y, bool present);
// Raises or removes the wall on one side of a line of cells, which is not the border.
void cell_grid_set_wall(cell_grid *grid, box line, unsigned side, bool present);

// Whether Bresenham's line from the first cell reaches the second.
bool cell_grid_walk(const cell_grid *grid, int x, int y, int to_x, int to_y);

// Whether walls, or objects beside it, block a step from a cell to one of its eight neighbours.
static inline bool step_blocked(const cell_grid *grid, const uint8_t *cell, int dx, int dy) {
    const unsigned x_wall = 1U << (dx > 0 ? WICK_SIDE_EAST : WICK_SIDE_WEST);
    const unsigned y_wall = 1U << (dy > 0 ? WICK_SIDE_SOUTH : WICK_SIDE_NORTH);
    if (!dx || !dy)
        return *cell & (dx ? x_wall : y_wall);
    return (*cell & x_wall || cell[dx] & (CELL_OBJECT | y_wall)) &&
           (*cell & y_wall || cell[dy * grid->width] & (CELL_OBJECT | x_wall));
}

// The two bits of `barriers` for a ray that starts in the cell, where an object does not stop it.
static inline unsigned octant_exits_blocked(const cell_grid *grid, unsigned octant,
                                            const uint8_t *cell) {
    const int depth = octant & OCTANT_DEPTH_BACK ? -1 : 1;
    const int across = octant & OCTANT_ACROSS_BACK ? -1 : 1;
    if (octant & OCTANT_DEPTH_IS_X)
        return step_blocked(grid, cell, depth, 0) | step_blocked(grid, cell, depth, across) << 1;
    return step_blocked(grid, cell, 0, depth) | step_blocked(grid, cell, across, depth) << 1;
}

// The stride of `barriers` from one depth to the next.
static inline size_t barrier_row_bits(const cell_grid *grid, unsigned octant) {
    return 2 * (size_t)(octant & OCTANT_DEPTH_IS_X ? grid->height : grid->width);
}

// The place in `barriers` of a cell's first bit.
static inline size_t barrier_bit(const cell_grid *grid, unsigned octant, int x, int y) {
    const bool turned = octant & OCTANT_DEPTH_IS_X;
    if (octant & (turned ? OCTANT_DEPTH_BACK : OCTANT_ACROSS_BACK))
        x = grid->width - 1 - x;
    if (octant & (turned ? OCTANT_ACROSS_BACK : OCTANT_DEPTH_BACK))
        y = grid->height - 1 - y;
    return octant * grid->octant_bytes * 8 + (turned ? x : y) * barrier_row_bits(grid, octant) +
           2 * (size_t)(turned ? y : x);
}

#endif
