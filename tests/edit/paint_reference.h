// Regions, masks and patterns, done cell by cell as edit.h and docs/edits.md describe them.

#ifndef TESTS_EDIT_PAINT_REFERENCE_H
#define TESTS_EDIT_PAINT_REFERENCE_H

#include "edit/block_array.h"

// Does to the model what paint does to a buffer with its bounds. `backdrop` may be NULL.
void array_paint(block_array *array, const block_array *backdrop, const wick_region *region,
                 const wick_brush *brush);

// A brush with the arrays that it points to.
typedef struct random_brush {
    wick_brush brush;
    wick_weighted_state pattern[WICK_MAX_PATTERN_STATES];
    wick_mask_term mask[WICK_MAX_MASK_TERMS];
    uint32_t states[40];
} random_brush;

void make_random_brush(random_brush *out, prng *rng);
// It may reach beyond the model.
wick_region random_region(prng *rng);

#endif
