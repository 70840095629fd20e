// Vector kernels that change, compare and pack a section's palette indices, a byte for each cell.

#ifndef WICK_SECTION_BLIT_H
#define WICK_SECTION_BLIT_H

#include "section/indices.h"

enum { BYTE_INDICES = 256 };

// What each of `count` indices becomes.
typedef struct index_table {
    uint8_t to[BYTE_INDICES];
    uint32_t count;
} index_table;

typedef struct blit_kernels {
    // The first place of `state` among `count` entries, or `count`.
    uint32_t (*find)(const uint32_t palette[BYTE_INDICES], uint32_t count, uint32_t state);
    // Gives each of `cells` its index in `from`, through the table. It reads all of each layer that
    // has such a cell, or nothing if the table has one entry. `from` may be `onto`'s own cells.
    void (*blend)(index_bytes *onto, const uint8_t *from, const index_table *table,
                  const bit_plane *cells);
    void (*differ)(const index_bytes *a, const index_bytes *b, bit_plane *out);
    // Packs to 1 to 8 bits. It clears the bytes after the last cell, and may write three words
    // more.
    void (*pack)(index_bytes *indices, uint32_t bits, uint64_t *words);
    // Gives `cells` one index, in words of 4 to 8 bits that have three more to spare.
    void (*fill)(uint64_t *words, uint32_t bits, const bit_plane *cells, uint32_t index);
    // Lists those of `count` indices that cells have, by their first cells, and returns how many.
    uint32_t (*list_used)(const index_bytes *indices, uint32_t count, uint8_t *used);
    uint32_t (*count)(const bit_plane *cells);
    // Moves the cells by -15 to 15 on each of x, y and z, and says whether any are still inside.
    bool (*move)(bit_plane *moved, const bit_plane *cells, const int by[3]);
} blit_kernels;

#endif
