// Planes as sets of cells.

#ifndef WICK_SECTION_CELLS_H
#define WICK_SECTION_CELLS_H

#include "section/plane.h"
#include "section/view.h"

static inline uint64_t cells_word(const plane *cells, uint32_t index) {
    uint64_t word;
    memcpy(&word, (const char *)cells + index * sizeof word, sizeof word);
    return word;
}

// The lowest member from `cell` up, or SECTION_CELLS.
static inline uint32_t cells_next(const plane *cells, uint32_t cell) {
    uint64_t from = UINT64_MAX << cell % 64;
    for (uint32_t index = cell / 64; index < SECTION_CELLS / 64; index++, from = UINT64_MAX)
        if (cells_word(cells, index) & from)
            return index * 64 + (uint32_t)__builtin_ctzll(cells_word(cells, index) & from);
    return SECTION_CELLS;
}

static inline bool cells_empty(const plane *cells) {
    return memcmp(cells, &empty_plane, sizeof *cells) == 0;
}

// Lists the members in order, and returns their number.
static inline uint32_t cells_list(const plane *cells, uint16_t *members) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < SECTION_CELLS / 64; index++)
        for (uint64_t word = cells_word(cells, index); word; word &= word - 1)
            members[count++] = (uint16_t)(index * 64 + (uint32_t)__builtin_ctzll(word));
    return count;
}

#define CELLS_OPERATION(name, operator)                                                            \
    static inline void cells_##name(plane *restrict cells, const plane *restrict other) {          \
        for (int y = 0; y < 16; y++)                                                               \
            for (int z = 0; z < 16; z++)                                                           \
                cells->rows[y][z] = (uint16_t)(cells->rows[y][z] operator other->rows[y][z]);      \
    }
CELLS_OPERATION(add, |)
CELLS_OPERATION(keep, &)
CELLS_OPERATION(remove, &~)

// The cells from `low` to `high` on each of x, y and z, all from 0 to 15.
static inline void cells_of_box(plane *cells, const int low[3], const int high[3]) {
    *cells = empty_plane;
    for (int z = low[2]; z <= high[2]; z++)
        cells->rows[low[1]][z] = (uint16_t)((2U << high[0]) - (1U << low[0]));
    for (int y = low[1] + 1; y <= high[1]; y++)
        memcpy(cells->rows[y], cells->rows[low[1]], sizeof cells->rows[y]);
}

#endif
