// The house that `edit-paste` tiles.

#ifndef BENCH_EDIT_HOUSE_H
#define BENCH_EDIT_HOUSE_H

#include "blocks/table.h"

typedef struct house_plan {
    int32_t width, height, length;
    uint32_t *states; // of every cell, by house_index
} house_plan;

static inline size_t house_index(const house_plan *house, int32_t x, int32_t y, int32_t z) {
    return ((size_t)y * (size_t)house->length + (size_t)z) * (size_t)house->width + (size_t)x;
}

// Reads the file that WICK_SCHEMATIC names, or else builds a cottage of 17 by 12 by 12. The caller
// frees its states, even after a failure.
bool house_load(mc_blocks *blocks, house_plan *house, mc_error *why);

#endif
