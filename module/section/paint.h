// Vector kernels that change, compare and pack a section's palette indices, a byte for each cell.

#ifndef WICK_SECTION_PAINT_H
#define WICK_SECTION_PAINT_H

#include "section/indices.h"

enum { BYTE_INDICES = 256 };

// What each of `count` indices becomes.
typedef struct index_table {
    uint8_t to[BYTE_INDICES];
    uint32_t count;
} index_table;

typedef struct paint_kernels {
    // The first place of `state` among `count` entries, or `count`.
    uint32_t (*find)(const uint32_t palette[BYTE_INDICES], uint32_t count, uint32_t state);
    // Gives each of `cells` its index in `from`, through the table. It reads all of each layer that
    // has such a cell, or nothing if the table has one entry. `from` may be `onto`'s own cells.
    void (*blend)(index_bytes *onto, const uint8_t *from, const index_table *table,
                  const plane *cells);
    void (*differ)(const index_bytes *a, const index_bytes *b, plane *out);
    // Packs to 1 to 8 bits. It clears the bytes after the last cell, and may write three words
    // more.
    void (*pack)(index_bytes *indices, uint32_t bits, uint64_t *words);
    uint32_t (*count)(const plane *cells);
} paint_kernels;

extern const paint_kernels paint_kernels_baseline, paint_kernels_avx2;

#endif
