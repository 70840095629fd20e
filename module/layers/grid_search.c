// Finding the cells of a view. It is compiled for each CPU level, to use the popcount instruction.

#include "layers/grid.h"

enum { MAX_TILES_ACROSS = 2 * WICK_MAX_VIEW_DISTANCE / TILE_SIDE + 2 };

// A row of a view that touches a tile begins and ends within this many columns of it.
enum { MARGIN = 4 * TILE_SIDE };

#define TIMES_4(each, n) each(n), each((n) + 1), each((n) + 2), each((n) + 3)
#define TIMES_16(each, n)                                                                          \
    TIMES_4(each, n), TIMES_4(each, (n) + 4), TIMES_4(each, (n) + 8), TIMES_4(each, (n) + 12)
#define TIMES_64(each) TIMES_16(each, 0), TIMES_16(each, 16), TIMES_16(each, 32), TIMES_16(each, 48)
#define SOME_BITS(n) ((UINT64_C(1) << (n)) - 1)
#define FEWER_BITS(n) (UINT64_MAX >> (n))
#define ALL_BITS(n) UINT64_MAX
#define ALL_IN_MARGIN TIMES_64(ALL_BITS), TIMES_64(ALL_BITS), TIMES_64(ALL_BITS), TIMES_64(ALL_BITS)

// The bits below each column, from -MARGIN on, and the same backwards. Looking it up is twice as
// fast as clamping a shift.
enum { COLUMNS = MARGIN + TILE_SIDE + MARGIN };
static const uint64_t bits_below[COLUMNS] = {[MARGIN] = TIMES_64(SOME_BITS), ALL_IN_MARGIN};
static const uint64_t bits_below_backwards[COLUMNS] = {ALL_IN_MARGIN, TIMES_64(FEWER_BITS)};

typedef struct tile_masks {
    const grid_tile *tile;
    const uint64_t *west, *through; // by a row's reach: the bits west of it, and up to its east end
} tile_masks;

ALWAYS_INLINE tile_masks masks_of(const grid_tile *tile, ptrdiff_t centre_column) {
    return (tile_masks){tile, &bits_below_backwards[MARGIN + TILE_SIDE - centre_column],
                        &bits_below[MARGIN + centre_column + 1]};
}

// A superset of the rows that have cells within `reach`, which must touch the tile.
ALWAYS_INLINE uint64_t rows_near(tile_masks in, ptrdiff_t reach) {
    const uint64_t columns = in.through[reach] & ~in.west[reach];
    return in.tile->rows_between[(unsigned)__builtin_ctzll(columns) / STRIP_WIDTH]
                                [(unsigned)(63 ^ __builtin_clzll(columns)) / STRIP_WIDTH];
}

typedef struct run_list {
    grid_run *next;
    uint64_t last_end; // of the last row, even if it was empty
    uint64_t length;
} run_list;

// One search, as it goes from band to band.
typedef struct grid_query {
    const uint32_t *starts;
    const uint8_t *reach;
    ptrdiff_t distance;
    ptrdiff_t column, row; // of the view's centre, in the band's first tile
    const grid_run *runs;
    run_list found;
} grid_query;

// Whether a row has cells is a coin toss in a sparse world, so no branch depends on it.
ALWAYS_INLINE void add_run(run_list *so_far, const grid_run *runs, uint64_t first, uint64_t end) {
    const uint64_t length = end - first;
    grid_run *next = so_far->next;
    if (__builtin_expect(first == so_far->last_end, false) && next > runs &&
        next[-1].first + next[-1].length == first) {
        next[-1].length += (uint32_t)length;
    } else {
        *next = (grid_run){(uint32_t)first, (uint32_t)length};
        so_far->next += -length >> 63;
    }
    so_far->last_end = end;
    so_far->length += length;
}

// Searches tiles side by side.
ALWAYS_INLINE void search_band(grid_query *job, const tile_masks *tiles, size_t tile_count) {
    uint64_t rows = 0;
    for (size_t i = 0; i < tile_count; i++)
        rows |= rows_near(tiles[i], job->distance);
    rows &= bits_below[MARGIN + job->row + job->distance + 1] &
            ~bits_below[MARGIN + job->row - job->distance];
    run_list found = job->found;
    for (; rows; rows &= rows - 1) {
        const ptrdiff_t row = (unsigned)__builtin_ctzll(rows), reach = job->reach[row - job->row];
        size_t first = tiles[0].tile->first_cell[row], end = first;
#pragma GCC unroll 2
        for (size_t i = 0; i < tile_count; i++) {
            const uint64_t filled = tiles[i].tile->filled[row];
            first += __builtin_popcountll(filled & tiles[i].west[reach]);
            end += __builtin_popcountll(filled & tiles[i].through[reach]);
        }
        add_run(&found, job->runs, job->starts[first], job->starts[end]);
    }
    job->found = found;
}

// The usual cases get loops of their own. Inlined, they would run out of registers.
NEVER_INLINE void search_one_tile(grid_query *job, const grid_tile *tile, ptrdiff_t column) {
    const tile_masks only = masks_of(tile, column);
    search_band(job, &only, 1);
}

NEVER_INLINE void search_two_tiles(grid_query *job, const grid_tile *first,
                                   const grid_tile *second) {
    const tile_masks both[] = {masks_of(first, job->column),
                               masks_of(second, job->column - TILE_SIDE)};
    search_band(job, both, 2);
}

NEVER_INLINE void search_many_tiles(grid_query *job, const spatial_grid *index, uint64_t key) {
    tile_masks tiles[MAX_TILES_ACROSS];
    size_t count = 0;
    for (ptrdiff_t column = job->column; column + job->distance >= 0; column -= TILE_SIDE) {
        const grid_tile *tile = grid_find_tile(index, key++);
        if (tile)
            tiles[count++] = masks_of(tile, column);
    }
    if (count > 0)
        search_band(job, tiles, count);
}

// `key` is that of the band's first tile.
ALWAYS_INLINE void search_tiles(grid_query *job, const spatial_grid *index, uint64_t key) {
    const ptrdiff_t last_column = job->column + job->distance;
    if (last_column >= 2 * TILE_SIDE) {
        search_many_tiles(job, index, key);
        return;
    }
    const grid_tile *first = grid_find_tile(index, key);
    const grid_tile *second = last_column >= TILE_SIDE ? grid_find_tile(index, key + 1) : NULL;
    if (first && second)
        search_two_tiles(job, first, second);
    else if (first)
        search_one_tile(job, first, job->column);
    else if (second)
        search_one_tile(job, second, job->column - TILE_SIDE);
}

grid_found PER_CPU(grid_search)(const spatial_grid *index, uint32_t bucket, const chunk_view *view,
                                grid_run runs[GRID_MAX_RUNS]) {
    const uint32_t west = view->centre.x + COORD_BIAS - view->distance;
    const uint32_t north = view->centre.z + COORD_BIAS - view->distance;
    grid_query job = {.starts = index->starts,
                      .reach = view->reach,
                      .distance = view->distance,
                      .column = west % TILE_SIDE + view->distance,
                      .row = north % TILE_SIDE + view->distance,
                      .runs = runs,
                      .found = {.next = runs, .last_end = GRID_NOWHERE}};
    uint64_t key = tile_key(bucket, west / TILE_SIDE, north / TILE_SIDE);
    for (; job.row + job.distance >= 0; job.row -= TILE_SIDE, key += tile_key(0, 0, 1))
        search_tiles(&job, index, key);
    return (grid_found){(uint32_t)(job.found.next - runs), (uint32_t)job.found.length};
}
