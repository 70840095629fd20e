// A host's brush, checked and made ready: its mask and its pattern, applied to one section.

#ifndef WICK_EDIT_BRUSH_H
#define WICK_EDIT_BRUSH_H

#include <wick/edit.h>

#include "edit/paint_kernels.h"
#include "section/unpacked.h"
#include "world/registry.h"

typedef struct brush {
    const paint_kernels *kernels;
    registry *states;

    wick_mask_term terms[WICK_MAX_MASK_TERMS]; // their states are sorted
    uint32_t term_count;
    bool reads_neighbours;
    bit_plane *stack; // with room for every term

    uint64_t seed;
    uint32_t palette[WICK_MAX_PATTERN_STATES], palette_count;
    uint32_t thresholds[WICK_MAX_PATTERN_STATES]; // the lowest draw that gives each next entry
} brush;

// `given` is of our size. The brush lasts as long as what it takes from `memory`.
wick_status brush_read(brush *out, wick_engine *engine, const wick_brush *given, arena *memory,
                       wick_error *error);

// Leaves those of `cells` that pass the mask. `beside_air` is the cells that share a face with air,
// and is read only if the brush reads neighbours.
wick_status brush_mask(const brush *tool, const unpacked_section *blocks,
                       const bit_plane *beside_air, bit_plane *cells, wick_error *error);

// Gives at least `cells` the pattern's states. It takes a section's coordinates.
void brush_pattern(const brush *tool, int32_t x, int32_t y, int32_t z, const bit_plane *cells,
                   unpacked_section *out);

#endif
