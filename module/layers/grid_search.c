// Finding the cells of a view. A kernel, for the instruction that counts bits.

#include "layers/grid.h"

grid_search PER_CPU(grid_search);

enum { MAX_TILES_ACROSS = 2 * WICK_MAX_VIEW_DISTANCE / TILE_SIDE + 2 };

// A row of a view that touches a tile begins and ends within this many columns of it.
enum { MARGIN = 4 * TILE_SIDE };

#define TIMES_4(each, n) each(n), each((n) + 1), each((n) + 2), each((n) + 3)
#define TIMES_16(each, n)                                                                          \
    TIMES_4(each, n), TIMES_4(each, (n) + 4), TIMES_4(each, (n) + 8), TIMES_4(each, (n) + 12)
#define TIMES_64(each) TIMES_16(each, 0), TIMES_16(each, 16), TIMES_16(each, 32), TIMES_16(each, 48)
#define SOME_BITS(n) ((UINT64_C(1) << (n)) - 1)
#define ALL_BITS(n) UINT64_MAX

// The bits below each column, from -MARGIN on. Looking it up is twice as fast as clamping a shift.
static const uint64_t bits_below[MARGIN + TILE_SIDE + MARGIN] = {[MARGIN] = TIMES_64(SOME_BITS),
                                                                 TIMES_64(ALL_BITS),
                                                                 TIMES_64(ALL_BITS),
                                                                 TIMES_64(ALL_BITS),
                                                                 TIMES_64(ALL_BITS)};

typedef struct touched {
    const grid_tile *tile;
    const uint64_t *below; // `bits_below` at the view's middle column
} touched;

// A superset of the rows that have cells within `reach`.
ALWAYS_INLINE uint64_t rows_near(touched in, ptrdiff_t reach) {
    const uint64_t columns = in.below[reach + 1] & ~in.below[-reach];
    uint64_t rows = 0;
#pragma GCC unroll 8
    for (int strip = 0; strip < TILE_SIDE / STRIP_WIDTH; strip++)
        rows |= in.tile->strip_rows[strip] &
                -(uint64_t)((uint8_t)(columns >> strip * STRIP_WIDTH) != 0);
    return rows;
}

ALWAYS_INLINE grid_run cells_in_row(touched in, size_t row, ptrdiff_t reach) {
    const uint64_t filled = in.tile->filled[row];
    const uint32_t first = in.tile->first_cell[row];
    return (grid_run){first + __builtin_popcountll(filled & in.below[-reach]),
                      first + __builtin_popcountll(filled & in.below[reach + 1])};
}

// Searches tiles side by side, in whose rows the view's middle is `middle_row`. Whether a row has
// cells is a coin toss in a sparse world, so no branch depends on it.
ALWAYS_INLINE grid_run *search_band(const touched *tiles, size_t tile_count, chunk_view view,
                                    ptrdiff_t middle_row, grid_run *next) {
    uint64_t rows = 0;
    for (size_t i = 0; i < tile_count; i++)
        rows |= rows_near(tiles[i], view.distance);
    rows &= bits_below[MARGIN + middle_row + view.distance + 1] &
            ~bits_below[MARGIN + middle_row - view.distance];
    for (; rows; rows &= rows - 1) {
        const ptrdiff_t row = __builtin_ctzll(rows), reach = view.reach[row - middle_row];
        grid_run run = cells_in_row(tiles[0], row, reach);
        for (size_t i = 1; i < tile_count; i++) {
            const grid_run more = cells_in_row(tiles[i], row, reach);
            const uint32_t cells = run.end - run.first + more.end - more.first;
            run.first ^= (run.first ^ more.first) & -(uint32_t)(run.first == run.end);
            run.end = run.first + cells;
        }
        *next = run;
        next += run.first != run.end;
    }
    return next;
}

size_t PER_CPU(grid_search)(const grid *index, uint32_t sheet, const chunk_view *view,
                            grid_run runs[GRID_MAX_RUNS]) {
    const uint32_t x = view->middle.x + SPOT_BIAS, z = view->middle.z + SPOT_BIAS;
    const uint32_t west = (x - view->distance) / TILE_SIDE, east = (x + view->distance) / TILE_SIDE;
    const uint32_t north = (z - view->distance) / TILE_SIDE,
                   south = (z + view->distance) / TILE_SIDE;
    grid_run *next = runs;
    for (uint32_t band = north; band <= south; band++) {
        touched tiles[MAX_TILES_ACROSS];
        size_t count = 0;
        for (uint32_t across = west; across <= east; across++) {
            const grid_tile *tile = grid_find_tile(index, tile_key(sheet, across, band));
            if (tile)
                tiles[count++] = (touched){tile, &bits_below[MARGIN + x - across * TILE_SIDE]};
        }
        const int32_t middle_row = (int32_t)(z - band * TILE_SIDE);
        // The usual cases get loops of their own.
        if (count == 1)
            next = search_band(tiles, 1, *view, middle_row, next);
        else if (count == 2)
            next = search_band(tiles, 2, *view, middle_row, next);
        else if (count > 2)
            next = search_band(tiles, count, *view, middle_row, next);
    }
    return (size_t)(next - runs);
}
