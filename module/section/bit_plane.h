// One bit for each cell of a section.

#ifndef WICK_SECTION_BIT_PLANE_H
#define WICK_SECTION_BIT_PLANE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include <wick/supplier.h>

// Bit x of rows[y][z], so a cell's index is also its bit's, and a layer is one vector.
typedef struct bit_plane {
    _Alignas(32) uint16_t rows[16][16];
} bit_plane;

// Bit y stands for layer y.
typedef uint16_t layer_mask;
enum { ALL_LAYERS = 0xFFFF, BIT_PLANE_WORDS = 64 };

extern const bit_plane no_cells, all_cells;

static inline bool bit_plane_test(const bit_plane *cells, uint32_t cell) {
    return cells->rows[cell >> 8][cell >> 4 & 15] >> (cell & 15) & 1;
}

// Cells 64 * index and up.
static inline uint64_t bit_plane_word(const bit_plane *cells, uint32_t index) {
    uint64_t word;
    memcpy(&word, (const char *)cells + index * sizeof word, sizeof word);
    return word;
}

static inline void bit_plane_set(bit_plane *cells, uint32_t cell) {
    cells->rows[cell >> 8][cell >> 4 & 15] |= (uint16_t)(1U << (cell & 15));
}

// The lowest member from `cell` up, or WICK_SECTION_CELLS.
static inline uint32_t bit_plane_next(const bit_plane *cells, uint32_t cell) {
    uint64_t from = UINT64_MAX << cell % 64;
    for (uint32_t index = cell / 64; index < BIT_PLANE_WORDS; index++, from = UINT64_MAX)
        if (bit_plane_word(cells, index) & from)
            return index * 64 + (uint32_t)__builtin_ctzll(bit_plane_word(cells, index) & from);
    return WICK_SECTION_CELLS;
}

static inline bool bit_plane_empty(const bit_plane *cells) {
    return memcmp(cells, &no_cells, sizeof *cells) == 0;
}

// Lists the members in order, and returns their number.
static inline uint32_t bit_plane_list(const bit_plane *cells, uint16_t *members) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < BIT_PLANE_WORDS; index++)
        for (uint64_t word = bit_plane_word(cells, index); word; word &= word - 1)
            members[count++] = (uint16_t)(index * 64 + (uint32_t)__builtin_ctzll(word));
    return count;
}

#define CELLS_OPERATION(name, operator)                                                            \
    static inline void bit_plane_##name(bit_plane *restrict cells,                                 \
                                        const bit_plane *restrict other) {                         \
        for (int y = 0; y < 16; y++)                                                               \
            for (int z = 0; z < 16; z++)                                                           \
                cells->rows[y][z] = (uint16_t)(cells->rows[y][z] operator other->rows[y][z]);      \
    }
CELLS_OPERATION(or, |)
CELLS_OPERATION(and, &)
CELLS_OPERATION(and_not, &~)

// The cells from `low` to `high` on each of x, y and z, all from 0 to 15.
static inline void bit_plane_from_box(bit_plane *cells, const int low[3], const int high[3]) {
    *cells = no_cells;
    for (int z = low[2]; z <= high[2]; z++)
        cells->rows[low[1]][z] = (uint16_t)((2U << high[0]) - (1U << low[0]));
    for (int y = low[1] + 1; y <= high[1]; y++)
        memcpy(cells->rows[y], cells->rows[low[1]], sizeof cells->rows[y]);
}

#endif
