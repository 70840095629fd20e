// A spatial index, built once a tick. Items lie end to end by bucket, z and x, so that those in one
// row of a view are contiguous. Each tile of 64x64 chunks has a bitmap of the chunks with items,
// and a population count gives a chunk's rank. So building needs no comparison sort, and finding a
// row needs no search. A band is a row of tiles, and a strip is eight columns of one.

#ifndef WICK_LAYERS_GRID_H
#define WICK_LAYERS_GRID_H

#include "base/arena.h"
#include "base/cpu.h"
#include "base/map.h"
#include "layers/view.h"

#define NEVER_INLINE static __attribute__((noinline, unused))

enum {
    TILE_SIDE = 64,
    STRIP_WIDTH = 8,
    STRIPS = TILE_SIDE / STRIP_WIDTH,
    COORD_BITS = 22,
    // Makes coordinates positive, and puts the origin, where crowds gather, in a tile's centre.
    COORD_BIAS = (1 << (COORD_BITS - 1)) + TILE_SIDE / 2,
    // A view has at most this many runs, and a search needs room for one more.
    GRID_MAX_RUNS = 2 * WICK_MAX_VIEW_DISTANCE + 2,
};

#define GRID_NOWHERE UINT32_MAX

typedef struct grid_item {
    uint32_t bucket; // below 2^20; buckets are searched apart
    uint32_t length; // in any unit; with 0 it is left out
    chunk_xz pos;
} grid_item;

// A cell is a chunk of one bucket that has items. Cells are numbered in the order of the items.
typedef struct grid_tile {
    uint64_t filled[TILE_SIDE];     // for each row, a bit for each cell
    uint32_t first_cell[TILE_SIDE]; // the rank at each row's start, if the band has cells there
    // The rows that have cells from one strip of columns to another.
    uint64_t rows_between[STRIPS][STRIPS];
} grid_tile;

typedef struct grid_run {
    uint32_t first, length;
} grid_run;

typedef struct grid_found {
    uint32_t count, length; // of all the runs
} grid_found;

typedef struct spatial_grid spatial_grid;
// Fills `runs` with the items in the view, in order. No run is empty, and no two touch.
typedef grid_found grid_search(const spatial_grid *index, uint32_t bucket, const chunk_view *view,
                               grid_run runs[GRID_MAX_RUNS]);

grid_search PER_CPU(grid_search);

enum { SHORTCUT_BITS = 8 };

struct spatial_grid {
    grid_search *search;
    map tiles;
    map_slot shortcuts[1 << SHORTCUT_BITS]; // a direct-mapped cache of `tiles`
    const uint32_t *starts;                 // of each cell, and then the end
    uint32_t cell_count;
};

static inline uint64_t tile_key(uint32_t bucket, uint32_t tile_x, uint32_t tile_z) {
    return ((uint64_t)bucket << COORD_BITS | tile_z) << COORD_BITS | tile_x;
}

static inline size_t tile_shortcut(uint64_t key) {
    return key * 0x9E3779B97F4A7C15U >> (64 - SHORTCUT_BITS);
}

// NULL if it has no cells.
static inline grid_tile *grid_find_tile(const spatial_grid *index, uint64_t key) {
    const map_slot *slot = &index->shortcuts[tile_shortcut(key)];
    return slot->key == key || !slot->value ? slot->value : map_get(&index->tiles, key);
}

// Replaces what the grid held, and returns where each item starts, or GRID_NOWHERE. Items of one
// cell keep their order. All but `tiles` lives in `scratch`. NULL when memory is refused.
typedef uint32_t *grid_builder(spatial_grid *index, const grid_item *items, size_t count,
                               arena *scratch);
grid_builder PER_CPU(grid_build);

#endif
