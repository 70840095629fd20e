// One bit for each cell of a section.

#ifndef WICK_SECTION_PLANE_H
#define WICK_SECTION_PLANE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Bit x of rows[y][z], so a cell's index is also its bit's, and a layer is one vector.
typedef struct plane {
    _Alignas(32) uint16_t rows[16][16];
} plane;

// Bit y stands for layer y.
typedef uint16_t layer_mask;
enum { ALL_LAYERS = 0xFFFF, PLANE_WORDS = 64 };

extern const plane empty_plane, full_plane;

static inline bool plane_has(const plane *cells, uint32_t cell) {
    return cells->rows[cell >> 8][cell >> 4 & 15] >> (cell & 15) & 1;
}

// Cells 64 * index and up.
static inline uint64_t plane_word(const plane *cells, uint32_t index) {
    uint64_t word;
    memcpy(&word, (const char *)cells + index * sizeof word, sizeof word);
    return word;
}

static inline void plane_add(plane *cells, uint32_t cell) {
    cells->rows[cell >> 8][cell >> 4 & 15] |= (uint16_t)(1U << (cell & 15));
}

#endif
