// Whole-plane operations, for kernel sources alone.

#ifndef WICK_SECTION_BIT_PLANE_OPS_H
#define WICK_SECTION_BIT_PLANE_OPS_H

#include <stddef.h>

#include "base/vector.h"
#include "section/bit_plane.h"

ALWAYS_INLINE vec bit_plane_layer(const bit_plane *cells, ptrdiff_t y) {
    return vec_load(cells->rows[y]);
}

ALWAYS_INLINE layer_mask bit_plane_layers(const bit_plane *cells) {
    unsigned layers = 0;
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++)
        layers |= (unsigned)vec_any(bit_plane_layer(cells, y)) << y;
    return (layer_mask)layers;
}

// The cells of a layer that touch one of `cells`.
ALWAYS_INLINE vec cells_beside(vec cells) {
    return vec_or(vec_or(vec_shl16(cells, 1), vec_shr16(cells, 1)), vec_rows_beside(cells));
}

// Compilers turn a plain loop, and memset, into a string instruction that is slow to start.
ALWAYS_INLINE void fill_vectors(void *to, int count, vec value) {
#pragma GCC unroll 64
    for (int i = 0; i < count; i++)
        vec_store((char *)to + i * sizeof value, value);
}

ALWAYS_INLINE void bit_plane_clear(bit_plane *cells) {
    fill_vectors(cells, 16, vec_zero());
}

#endif
