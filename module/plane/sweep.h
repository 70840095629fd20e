// The kernels: finding the cells that rays from one cell reach, and painting them on a canvas.
//
// A mask covers the square around that cell, in rows of whole words, lowest bit westmost.

#ifndef WICK_PLANE_SWEEP_H
#define WICK_PLANE_SWEEP_H

#include "base/cpu.h"
#include "plane/cell_grid.h"
#include "plane/rays.h"

static inline size_t square_side(unsigned radius) {
    return 2 * (size_t)radius + 1;
}

static inline size_t mask_row_words(unsigned radius) {
    return square_side(radius) / 64 + 1;
}

static inline size_t mask_words(unsigned radius) {
    return square_side(radius) * mask_row_words(radius);
}

static inline size_t sweep_scratch_words(unsigned radius) {
    return 2 * mask_words(radius) + mask_row_words(radius);
}

// Leaves the mask at the start of `scratch`. Returns a box, relative to the cell, of all the cells
// that a ray came to or was stopped from entering. A ray may pass a cell that is itself not
// reached, so this box, and not the mask, says where an edit can matter.
typedef box sweep_kernel(const cell_grid *grid, const ray_table *rays, int x, int y,
                         unsigned radius, uint64_t *scratch);

typedef struct light_canvas {
    unsigned radius;
    const uint8_t *falloff;
    uint64_t *mask; // of the pixels that are lit
    uint32_t *pixels;
    uint32_t colour; // of those pixels, as one with an alpha of 0
} light_canvas;

// Makes the canvas show `mask` in `colour`, and says whether the mask changed. Both the old and the
// new mask are empty outside the rows from `top` to before `bottom`, counted from the centre.
typedef bool paint_kernel(light_canvas *canvas, const uint64_t *mask, uint32_t colour, int top,
                          int bottom);

sweep_kernel PER_CPU(plane_sweep);
paint_kernel PER_CPU(plane_paint);

typedef struct plane_kernels {
    sweep_kernel *sweep;
    paint_kernel *paint;
} plane_kernels;

#endif
