#include "terrain/square.h"

#include <stdlib.h>

#include "harness/memory.h"

static int by_z_then_x(const void *left, const void *right) {
    const wick_chunk_pos *a = left, *b = right;
    return a->z != b->z ? (a->z > b->z) - (a->z < b->z) : (a->x > b->x) - (a->x < b->x);
}

static uint32_t side_at(const wick_chunk_pos *chunks, const uint32_t *sides, size_t count,
                        int32_t x, int32_t z) {
    const wick_chunk_pos *found =
        bsearch(&(wick_chunk_pos){x, z}, chunks, count, sizeof *chunks, by_z_then_x);
    return found ? sides[found - chunks] : 0;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

chunk_square largest_square(wick_chunk_pos *chunks, size_t count) {
    chunk_square best = {0};
    if (count == 0)
        return best;
    qsort(chunks, count, sizeof *chunks, by_z_then_x);
    // The side of the largest square whose highest corner is each chunk.
    uint32_t *sides = bench_allocate(count, sizeof *sides);
    for (size_t i = 0; i < count; i++) {
        int32_t x = chunks[i].x, z = chunks[i].z;
        sides[i] = 1 + smaller(side_at(chunks, sides, i, x - 1, z - 1),
                               smaller(side_at(chunks, sides, i, x - 1, z),
                                       side_at(chunks, sides, i, x, z - 1)));
        if (sides[i] > best.side)
            best = (chunk_square){x + 1 - (int32_t)sides[i], z + 1 - (int32_t)sides[i], sides[i]};
    }
    free(sides);
    return best;
}
