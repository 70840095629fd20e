// Vector kernels over a section's palette indices.

#ifndef WICK_SECTION_INDICES_H
#define WICK_SECTION_INDICES_H

#include "base/cpu.h"
#include "section/bit_plane.h"
#include "section/view.h"

// A byte for each cell. Expanding may write past the last one.
typedef struct index_bytes {
    _Alignas(32) uint8_t cells[SECTION_CELLS + 128];
} index_bytes;

// For each index, 0xFF if it is chosen and 0 if not.
typedef struct index_set {
    uint8_t chosen[256];
} index_set;

// A byte for each of `count` indices, in an array of 256.
typedef struct index_codes {
    const uint8_t *codes;
    uint32_t count;
} index_codes;

// Passed by a code that is `value` in the bits of `mask`.
typedef struct code_test {
    uint8_t mask, value;
} code_test;

enum { MAX_DISTINCT = 64 };

typedef struct index_kernels {
    // Whether every cell's value is below `limit`, without expanding them.
    bool (*all_below)(const wick_view *view, uint32_t limit);
    // Returns the highest value.
    uint32_t (*expand)(const wick_view *view, index_bytes *out);
    // Lists the distinct values of 16-bit cells, which lie at any alignment, and gives each cell
    // its place in that list. Returns its length, or 0 if there are too many.
    uint32_t (*enumerate)(const void *cells, uint16_t distinct[MAX_DISTINCT], index_bytes *out);
    // Marks the cells whose code is `value` in the bits of `mask`, and returns their layers.
    layer_mask (*match)(const index_bytes *indices, const index_codes *table, uint8_t mask,
                        uint8_t value, bit_plane *out);
    // The same for the cells whose index is chosen. Indices are below `count`.
    layer_mask (*select)(const index_bytes *indices, const index_set *set, uint32_t count,
                         bit_plane *out);

    // As `match`, for one or two planes at once, straight from the data of a view of 4 bits. False
    // if an index is past the table. NULL where the CPU has no byte shuffle.
    // It fetches as many bytes from `upcoming` as it goes, which hides more than a burst does.
    bool (*match_nibbles)(const uint8_t *nibbles, const void *upcoming, const index_codes *table,
                          const code_test *tests, int count, bit_plane *out, layer_mask *layers);
} index_kernels;

#endif
