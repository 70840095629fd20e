// Finding the cells of a view. A kernel, for the instruction that counts bits.

#include "layers/grid.h"

grid_search PER_CPU(grid_search);

enum { MAX_TILES_ACROSS = 2 * WICK_MAX_VIEW_DISTANCE / TILE_SIDE + 2 };

// A tile that the view touches, and the view's middle in the tile's own columns.
typedef struct touched {
    const grid_tile *tile;
    int32_t middle;
} touched;

// The bits below a column, which may lie outside the tile.
static inline uint64_t columns_below(int32_t column) {
    const uint64_t inside = (UINT64_C(1) << (column & (TILE_SIDE - 1))) - 1;
    return (inside | -(uint64_t)(column >= TILE_SIDE)) & -(uint64_t)(column >= 0);
}

static inline grid_run cells_in_row(touched in, uint32_t row, int32_t reach) {
    const uint64_t filled = in.tile->filled[row];
    const uint32_t first = in.tile->first_cell[row];
    return (grid_run){first + __builtin_popcountll(filled & columns_below(in.middle - reach)),
                      first + __builtin_popcountll(filled & columns_below(in.middle + reach + 1))};
}

// Whether a row has cells is a coin toss in a sparse world, so no branch depends on it.
ALWAYS_INLINE grid_run *search_rows(const touched *tiles, size_t tile_count, const chunk_view *view,
                                    int32_t z, int32_t end_z, grid_run *next) {
    const int32_t middle_z = view->middle.z + SPOT_BIAS;
    const uint8_t *reaches = view->reach;
    for (; z < end_z; z++) {
        const int32_t reach = reaches[abs(z - middle_z)];
        grid_run row = cells_in_row(tiles[0], (uint32_t)z % TILE_SIDE, reach);
        for (size_t i = 1; i < tile_count; i++) {
            const grid_run more = cells_in_row(tiles[i], (uint32_t)z % TILE_SIDE, reach);
            const uint32_t cells = row.end - row.first + more.end - more.first;
            row.first ^= (row.first ^ more.first) & -(uint32_t)(row.first == row.end);
            row.end = row.first + cells;
        }
        *next = row;
        next += row.first != row.end;
    }
    return next;
}

size_t PER_CPU(grid_search)(const grid *index, uint32_t sheet, const chunk_view *view,
                            grid_run runs[GRID_MAX_RUNS]) {
    const int32_t middle_x = view->middle.x + SPOT_BIAS, middle_z = view->middle.z + SPOT_BIAS;
    const int32_t west = (middle_x - view->distance) / TILE_SIDE;
    const int32_t east = (middle_x + view->distance) / TILE_SIDE;
    const int32_t end_z = middle_z + view->distance + 1;
    grid_run *next = runs;
    for (int32_t z = middle_z - view->distance, stop; z < end_z; z = stop) {
        stop = (z / TILE_SIDE + 1) * TILE_SIDE;
        stop = stop < end_z ? stop : end_z;
        touched tiles[MAX_TILES_ACROSS];
        size_t count = 0;
        for (int32_t x = west; x <= east; x++) {
            const grid_tile *tile = map_get(&index->tiles, tile_key(sheet, x, z / TILE_SIDE));
            if (tile)
                tiles[count++] = (touched){tile, middle_x - x * TILE_SIDE};
        }
        // The usual case gets a loop of its own.
        if (count == 1)
            next = search_rows(tiles, 1, view, z, stop, next);
        else if (count > 1)
            next = search_rows(tiles, count, view, z, stop, next);
    }
    return (size_t)(next - runs);
}
