// Boxes of cells: their limits, and the parts that sections cut them into.

#ifndef WICK_EDIT_BOX_H
#define WICK_EDIT_BOX_H

#include <wick/edit.h>

#include "base/error.h"
#include "section/bit_plane.h"

// All that any world can hold.
extern const wick_box max_bounds;

static inline bool box_contains(const wick_box *box, int64_t x, int64_t y, int64_t z) {
    return x >= box->min_x && x <= box->max_x && y >= box->min_y && y <= box->max_y &&
           z >= box->min_z && z <= box->max_z;
}

static inline bool box_is_empty(const wick_box *box) {
    return box->min_x > box->max_x || box->min_y > box->max_y || box->min_z > box->max_z;
}

// The number of cells from `low` to `high`.
static inline uint64_t box_span(int32_t low, int32_t high) {
    return (uint64_t)((int64_t)high - low) + 1;
}

// The cells of a chunk, at any height.
static inline wick_box box_of_chunk(int32_t x, int32_t z) {
    return (wick_box){x * 16, INT32_MIN, z * 16, x * 16 + 15, INT32_MAX, z * 16 + 15};
}

// What lies in both, which may be empty.
wick_box box_intersection(const wick_box *a, const wick_box *b);
// The smallest box that holds both.
wick_box box_union(const wick_box *a, const wick_box *b);

wick_status fail_outside(const wick_box *bounds, int64_t x, int64_t y, int64_t z,
                         wick_error *error);

static inline wick_status bounds_check(const wick_box *bounds, int64_t x, int64_t y, int64_t z,
                                       wick_error *error) {
    return box_contains(bounds, x, y, z) ? WICK_OK : fail_outside(bounds, x, y, z, error);
}

// Checks that a host's box is there, is not empty, and is within the bounds and the limits.
wick_status box_check(const wick_box *box, const wick_box *bounds, wick_error *error);

// The part of a box that lies in one section, in that section's x, y and z.
typedef struct box_part {
    int low[3], high[3];
    bit_plane cells;
} box_part;

// Takes the coordinates of a section that the box overlaps.
void box_part_in(box_part *part, const wick_box *box, int32_t x, int32_t y, int32_t z);

// The biome cubes that the part touches, or with a `margin` of 3 those that it covers.
uint64_t box_part_cubes(const box_part *part, int margin);

#endif
