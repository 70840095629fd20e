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

// A superset of the rows that have cells within `reach`, which must touch the tile.
ALWAYS_INLINE uint64_t rows_near(touched in, ptrdiff_t reach) {
    const uint64_t columns = in.below[reach + 1] & ~in.below[-reach];
    return in.tile->rows_between[(unsigned)__builtin_ctzll(columns) / STRIP_WIDTH]
                                [(unsigned)(63 ^ __builtin_clzll(columns)) / STRIP_WIDTH];
}

typedef struct findings {
    grid_run *next;
    uint32_t joint; // a run that starts here continues the last
    uint32_t length;
} findings;

// Whether a row has cells is a coin toss in a sparse world, so no branch depends on it.
ALWAYS_INLINE findings add_run(findings so_far, uint32_t first, uint32_t end) {
    const uint32_t length = end - first;
    if (first == so_far.joint) {
        so_far.next[-1].length += length;
        return (findings){so_far.next, end, so_far.length + length};
    }
    const ptrdiff_t unless_empty = -(ptrdiff_t)(length < 1);
    *so_far.next = (grid_run){first, length};
    // No later run starts before `end`.
    return (findings){so_far.next + 1 + unless_empty, end + (uint32_t)unless_empty,
                      so_far.length + length};
}

// Searches tiles side by side, in whose rows the view's middle is `middle_row`.
ALWAYS_INLINE findings search_band(const touched *tiles, size_t tile_count, chunk_view view,
                                   ptrdiff_t middle_row, const uint32_t *starts, findings so_far) {
    uint64_t rows = 0;
    for (size_t i = 0; i < tile_count; i++)
        rows |= rows_near(tiles[i], view.distance);
    rows &= bits_below[MARGIN + middle_row + view.distance + 1] &
            ~bits_below[MARGIN + middle_row - view.distance];
    for (; rows; rows &= rows - 1) {
        const ptrdiff_t row = __builtin_ctzll(rows), reach = view.reach[row - middle_row];
        size_t first = tiles[0].tile->first_cell[row], end = first;
        for (size_t i = 0; i < tile_count; i++) {
            const uint64_t filled = tiles[i].tile->filled[row];
            first += __builtin_popcountll(filled & tiles[i].below[-reach]);
            end += __builtin_popcountll(filled & tiles[i].below[reach + 1]);
        }
        so_far = add_run(so_far, starts[first], starts[end]);
    }
    return so_far;
}

grid_found PER_CPU(grid_search)(const grid *index, uint32_t sheet, const chunk_view *view,
                                grid_run runs[GRID_MAX_RUNS]) {
    const uint32_t x = view->middle.x + SPOT_BIAS, z = view->middle.z + SPOT_BIAS;
    const uint32_t west = (x - view->distance) / TILE_SIDE, east = (x + view->distance) / TILE_SIDE;
    const uint32_t north = (z - view->distance) / TILE_SIDE,
                   south = (z + view->distance) / TILE_SIDE;
    findings all = {.next = runs, .joint = GRID_NOWHERE};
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
            all = search_band(tiles, 1, *view, middle_row, index->starts, all);
        else if (count == 2)
            all = search_band(tiles, 2, *view, middle_row, index->starts, all);
        else if (count > 2)
            all = search_band(tiles, count, *view, middle_row, index->starts, all);
    }
    return (grid_found){(uint32_t)(all.next - runs), all.length};
}
