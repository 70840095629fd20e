// Rectangles of cells, and the four sides of a cell or a tile.

#ifndef WICK_PLANE_BOX_H
#define WICK_PLANE_BOX_H

#include <stdbool.h>

#include <wick/plane.h>

// `right` and `bottom` are just outside it.
typedef struct box {
    int left, top, right, bottom;
} box;

static inline int lesser(int a, int b) {
    return a < b ? a : b;
}

static inline int greater(int a, int b) {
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

static inline box box_common(box a, box b) {
    return (box){greater(a.left, b.left), greater(a.top, b.top), lesser(a.right, b.right),
                 lesser(a.bottom, b.bottom)};
}

static inline box box_around(box a, box b) {
    return (box){lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
                 greater(a.bottom, b.bottom)};
}

static inline bool box_empty(box b) {
    return b.left >= b.right || b.top >= b.bottom;
}

static inline bool box_holds(box b, int x, int y) {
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
