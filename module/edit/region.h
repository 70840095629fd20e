// The cells of boxes, spheres, cylinders and lines, a section at a time.

#ifndef WICK_EDIT_REGION_H
#define WICK_EDIT_REGION_H

#include "edit/box.h"
#include "edit/paint_kernels.h"

typedef struct region {
    const paint_kernels *kernels;
    uint32_t kind; // WICK_REGION_*
    bool hollow;
    int32_t radius;
    // The ends or corners. Each coordinate of `from` is the lower, except in a line.
    int64_t from[3], to[3];
    unsigned round_axes; // a bit for each axis along which the radius applies
    uint32_t steps;      // of a line: one less than its cells
} region;

// Checks the host's struct.
wick_status region_read(region *out, const wick_region *theirs, const paint_kernels *kernels,
                        wick_error *error);

// A box within `bounds` that holds all of the region's cells there, or an empty box.
wick_box region_box(const region *shape, const wick_box *bounds);

// Takes a section's coordinates.
void region_cells(const region *shape, int32_t x, int32_t y, int32_t z, bit_plane *cells);

#endif
