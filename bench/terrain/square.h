// Finds the largest full square in a set of chunks.

#ifndef BENCH_TERRAIN_SQUARE_H
#define BENCH_TERRAIN_SQUARE_H

#include <stddef.h>

#include <wick/light.h>

typedef struct chunk_square {
    int32_t x, z;  // the lowest coordinates
    uint32_t side; // 0 for an empty set
} chunk_square;

// Sorts `chunks`, which must be distinct. Of equal squares, the lowest z wins, then the lowest x.
chunk_square largest_square(wick_chunk_pos *chunks, size_t count);

#endif
