// Rectangles of cells, and the four sides of a cell or a tile.

#ifndef WICK_PLANE_BOX_H
#define WICK_PLANE_BOX_H

#include <stdbool.h>

#include <wick/plane.h>

// `right` and `bottom` are just outside it.
typedef struct box {
    int left, top, right, bottom;
} box;

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline box box_of_cell(int x, int y) {
    return (box){x, y, x + 1, y + 1};
}

static inline box box_grown(box b, int margin) {
    return (box){b.left - margin, b.top - margin, b.right + margin, b.bottom + margin};
}

static inline box box_moved(box b, int dx, int dy) {
    return (box){b.left + dx, b.top + dy, b.right + dx, b.bottom + dy};
}

static inline box box_clip(box a, box b) {
    return (box){max_int(a.left, b.left), max_int(a.top, b.top), min_int(a.right, b.right),
                 min_int(a.bottom, b.bottom)};
}

static inline box box_union(box a, box b) {
    return (box){min_int(a.left, b.left), min_int(a.top, b.top), max_int(a.right, b.right),
                 max_int(a.bottom, b.bottom)};
}

static inline bool box_empty(box b) {
    return b.left >= b.right || b.top >= b.bottom;
}

static inline bool box_has_cell(box b, int x, int y) {
    return x >= b.left && x < b.right && y >= b.top && y < b.bottom;
}

enum { SIDES = 4 };

static inline unsigned side_opposite(unsigned side) {
    return side ^ 2;
}

static inline int side_dx(unsigned side) {
    return (side == WICK_SIDE_EAST) - (side == WICK_SIDE_WEST);
}

static inline int side_dy(unsigned side) {
    return (side == WICK_SIDE_SOUTH) - (side == WICK_SIDE_NORTH);
}

#endif
