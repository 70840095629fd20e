// Vector kernels that find a region's cells in a section, and draw a pattern's choices.

#ifndef WICK_EDIT_PAINT_KERNELS_H
#define WICK_EDIT_PAINT_KERNELS_H

#include "section/indices.h"

// A number for each of a section's 16 values of x, y and z, such as its squared distance from a
// centre. Any three of them add up within an int32_t.
typedef struct axis_terms {
    _Alignas(32) int32_t of[3][16];
} axis_terms;

typedef struct paint_kernels {
    // Adds the cells whose three terms sum to `limit` or less.
    void (*add_within)(const axis_terms *terms, int32_t limit, bit_plane *cells);
    // Gives each cell the number of `thresholds` that its random draw reaches. A layer that has
    // none of `cells` gets 0. docs/edits.md defines the draw.
    void (*choose)(uint64_t key, const uint32_t *thresholds, uint32_t count, const bit_plane *cells,
                   index_bytes *out);
} paint_kernels;

#endif
