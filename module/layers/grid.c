// Building a grid. It is compiled for each CPU level, to use the popcount instruction.

#include "layers/grid.h"

#include "layers/sort.h"

static grid_tile *tile_for(spatial_grid *index, uint64_t key, arena *scratch) {
    grid_tile *tile = grid_find_tile(index, key);
    if (tile)
        return tile;
    tile = arena_alloc(scratch, sizeof *tile);
    if (!tile || !map_put(&index->tiles, scratch->services, key, tile))
        return NULL;
    index->shortcuts[tile_shortcut(key)] = (map_slot){key, tile};
    return memset(tile, 0, sizeof *tile);
}

// The slots are kept for the next tick, unless they are far too many.
static void forget_tiles(map *tiles, const host_services *services) {
    if (tiles->count * 16 < tiles->capacity)
        map_free(tiles, services);
    map_clear(tiles);
}

// Notes each item's tile in `item_tiles`.
static bool mark_cells(spatial_grid *index, const grid_item *items, size_t count,
                       const grid_tile **item_tiles, arena *scratch) {
    for (size_t i = 0; i < count; i++) {
        if (!items[i].length)
            continue;
        const uint32_t x = items[i].pos.x + COORD_BIAS, z = items[i].pos.z + COORD_BIAS;
        grid_tile *tile =
            tile_for(index, tile_key(items[i].bucket, x / TILE_SIDE, z / TILE_SIDE), scratch);
        if (!tile)
            return false;
        tile->filled[z % TILE_SIDE] |= UINT64_C(1) << x % TILE_SIDE;
        const uint32_t strip = x % TILE_SIDE / STRIP_WIDTH;
        tile->rows_between[strip][strip] |= UINT64_C(1) << z % TILE_SIDE;
        item_tiles[i] = tile;
    }
    return true;
}

static void join_strips(grid_tile *tile) {
    for (size_t first = 0; first < STRIPS; first++)
        for (size_t last = first + 1; last < STRIPS; last++)
            tile->rows_between[first][last] =
                tile->rows_between[first][last - 1] | tile->rows_between[last][last];
}

// Numbers a band's cells row by row, each row running through all of its tiles.
static uint32_t number_band(const keyed *tiles, size_t count, uint32_t cells) {
    uint64_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows |= ((const grid_tile *)tiles[i].object)->rows_between[0][STRIPS - 1];
    for (; rows; rows &= rows - 1) {
        const int row = __builtin_ctzll(rows);
        for (size_t i = 0; i < count; i++) {
            grid_tile *tile = (grid_tile *)tiles[i].object;
            tile->first_cell[row] = cells;
            cells += __builtin_popcountll(tile->filled[row]);
        }
    }
    return cells;
}

static bool number_cells(spatial_grid *index, arena *scratch) {
    keyed *tiles = arena_alloc(scratch, 2 * index->tiles.count * sizeof *tiles);
    if (!tiles)
        return false;
    size_t count = 0;
    MAP_EACH (slot, &index->tiles) {
        join_strips(slot->value);
        tiles[count++] = (keyed){.key = slot->key, .object = slot->value};
    }
    tiles = sort_keyed(tiles, tiles + count, count);
    index->cell_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && tiles[end].key >> COORD_BITS == tiles[first].key >> COORD_BITS)
            end++;
        index->cell_count = number_band(tiles + first, end - first, index->cell_count);
    }
    return true;
}

static uint32_t cell_of(const grid_tile *tile, chunk_xz pos) {
    const uint32_t column = (uint32_t)(pos.x + COORD_BIAS) % TILE_SIDE;
    const uint32_t row = (uint32_t)(pos.z + COORD_BIAS) % TILE_SIDE;
    return tile->first_cell[row] +
           __builtin_popcountll(tile->filled[row] & ((UINT64_C(1) << column) - 1));
}

uint32_t *PER_CPU(grid_build)(spatial_grid *index, const grid_item *items, size_t count,
                              arena *scratch) {
    forget_tiles(&index->tiles, scratch->services);
    memset(index->shortcuts, 0, sizeof index->shortcuts);
    index->search = PER_CPU(grid_search);
    const grid_tile **item_tiles = arena_alloc(scratch, count * sizeof *item_tiles);
    if (!item_tiles || !mark_cells(index, items, count, item_tiles, scratch) ||
        !number_cells(index, scratch))
        return NULL;
    const size_t cells = index->cell_count;
    uint32_t *places = arena_alloc(scratch, (count + cells + 1) * sizeof *places);
    if (!places)
        return NULL;

    // A counting sort. Each cell's end moves back to its start as its items are placed.
    uint32_t *starts = memset(places + count, 0, (cells + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        if (!items[i].length)
            continue;
        places[i] = cell_of(item_tiles[i], items[i].pos);
        starts[places[i]] += items[i].length;
    }
    for (uint32_t cell = 0, end = 0; cell <= cells; cell++)
        starts[cell] = end += starts[cell];
    for (size_t i = count; i-- > 0;)
        places[i] = items[i].length ? starts[places[i]] -= items[i].length : GRID_NOWHERE;
    index->starts = starts;
    return places;
}
