#include "layers/grid.h"

#include "layers/sort.h"

grid_search grid_search_baseline, grid_search_avx2;

// Keys count from the corner of what is there, which leaves the sort few bits to look at.
static grid_item *sort_items(const grid_item *items, size_t count, arena *scratch) {
    keyed *keys = arena_take(scratch, 2 * count * sizeof *keys);
    grid_item *sorted = arena_take(scratch, count * sizeof *sorted);
    if (!keys || !sorted)
        return NULL;
    chunk_spot corner = {INT32_MAX, INT32_MAX};
    int32_t last_x = INT32_MIN;
    for (size_t i = 0; i < count; i++) {
        corner.x = items[i].spot.x < corner.x ? items[i].spot.x : corner.x;
        corner.z = items[i].spot.z < corner.z ? items[i].spot.z : corner.z;
        last_x = items[i].spot.x > last_x ? items[i].spot.x : last_x;
    }
    for (size_t i = 0; i < count; i++) {
        const uint64_t row = (uint64_t)(items[i].spot.z - corner.z) * (last_x - corner.x + 1);
        keys[i].key =
            (uint64_t)items[i].sheet << 2 * SPOT_BITS | (row + (items[i].spot.x - corner.x));
        keys[i].index = i;
    }
    keys = sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = items[keys[i].index];
    return sorted;
}

static grid_tile *tile_for(grid *index, uint64_t key, arena *scratch) {
    grid_tile *tile = grid_find_tile(index, key);
    if (tile)
        return tile;
    tile = arena_take(scratch, sizeof *tile);
    if (!tile || !map_put(&index->tiles, scratch->lent, key, tile))
        return NULL;
    index->shortcuts[tile_shortcut(key)] = (map_slot){key, tile};
    return memset(tile, 0, sizeof *tile);
}

// The slots are kept for the next tick, unless they are far too many.
static void forget_tiles(map *tiles, const services *lent) {
    if (tiles->count * 16 < tiles->capacity)
        map_free(tiles, lent);
    if (tiles->count > 0)
        memset(tiles->slots, 0, tiles->capacity * sizeof *tiles->slots);
    tiles->count = 0;
}

static bool mark_cells(grid *index, size_t count, uint32_t *first_item, arena *scratch) {
    uint32_t cells = 0;
    for (uint32_t i = 0; i < count; i++) {
        const grid_item *item = &index->items[i];
        const uint32_t x = item->spot.x + SPOT_BIAS, z = item->spot.z + SPOT_BIAS;
        grid_tile *tile =
            tile_for(index, tile_key(item->sheet, x / TILE_SIDE, z / TILE_SIDE), scratch);
        if (!tile)
            return false;
        const uint32_t row = z % TILE_SIDE;
        const uint64_t before = tile->filled[row];
        tile->filled[row] |= UINT64_C(1) << x % TILE_SIDE;
        tile->strip_rows[x % TILE_SIDE / STRIP_WIDTH] |= UINT64_C(1) << row;
        tile->first_cell[row] += before ? 0 : cells;
        first_item[cells] = i;
        cells += tile->filled[row] != before;
    }
    first_item[cells] = (uint32_t)count;
    index->cell_count = cells;
    return true;
}

bool grid_build(grid *index, const grid_item *items, size_t count, cpu_level cpu, arena *scratch) {
    forget_tiles(&index->tiles, scratch->lent);
    memset(index->shortcuts, 0, sizeof index->shortcuts);
    uint32_t *first_item = arena_take(scratch, (count + 1) * sizeof *first_item);
    index->search = FOR_CPU(cpu, grid_search);
    index->first_item = first_item;
    index->items = sort_items(items, count, scratch);
    return first_item && index->items && mark_cells(index, count, first_item, scratch);
}
