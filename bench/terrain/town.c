// The generated town: islands that float over the void, with houses, lamp posts and a tower.
// It uses integers alone, so every machine gets the same blocks.

#include <stdlib.h>

#include "terrain/terrain.h"

#define TOWN_CHUNKS 12
#define ISLAND_SIDE 64
#define LOT_SIDE 10
#define STREET_Y 229
#define LOWEST_SECTION 12
#define HIGHEST_SECTION 17

// clang-format off
// Runs of related blocks are picked by offset, so their order matters.
enum {
    AIR, LAMP, GLASS, SLAB, TOP_SLAB, FENCE, STAIRS, ROCKS = STAIRS + 4, WALLS = ROCKS + 4,
    STATE_COUNT = WALLS + 8
};

static const char *const state_names[STATE_COUNT] = {
    "air", "redstone_lamp[lit=true]", "glass", "stone_brick_slab", "stone_brick_slab[type=top]",
    "oak_fence",
    "brick_stairs[facing=east]", "brick_stairs[facing=west]", "brick_stairs[facing=south]",
    "brick_stairs[facing=north]",
    "stone", "andesite", "dirt", "cobblestone",
    "oak_planks", "spruce_planks", "birch_planks", "bricks", "stone_bricks", "white_wool",
    "sandstone", "terracotta",
};
// clang-format on

static int hash(int a, int b, int c) {
    uint64_t value = (uint64_t)a << 40 ^ (uint64_t)b << 20 ^ (uint64_t)c;
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15ULL;
    value = (value ^ value >> 29) * 0xD6E8FEB86659FD93ULL;
    return (int)(value >> 40);
}

static int larger(int a, int b) {
    return a > b ? a : b;
}

// `dx` and `dz` are from the island's middle, and `depth` is below the street.
static int rock_block(int x, int z, int dx, int dz, int depth) {
    const int taper = (22 * 22 - dx * dx - dz * dz) / 22 - 9 + hash(x / 2, z / 2, 1) % 7;
    if (depth > larger(3, taper * taper * taper / 150))
        return AIR;
    return depth == 0 ? WALLS + hash(x / 3, z / 3, 2) % 8 : ROCKS + hash(x, z, depth) % 4;
}

// A shaft under a wide dome.
static int tower_block(int dx, int dz, int height, int seed) {
    const int square = dx * dx + dz * dz, dome = 42 + seed % 8;
    const int from_dome = square + 4 * (height - dome) * (height - dome);
    if (height >= dome && from_dome > 64 && from_dome <= 100)
        return WALLS + (seed + height) % 8;
    if (height > dome || square > 12)
        return AIR;
    if (square > 5)
        return height % 6 == 3 && (dx == 0 || dz == 0) ? GLASS : WALLS + seed % 8;
    return square == 0 && height % 16 == 0 ? LAMP : AIR;
}

// `dx` and `dz` are from the middle of the lot.
static int house_block(int dx, int dz, int height, int seed) {
    const int ring = larger(abs(dx), abs(dz)), eaves = 4 + seed / 8 % 2;
    if (ring <= 3 && height == eaves + 3 - ring && ring > 0)
        return abs(dx) > abs(dz) ? STAIRS + (dx > 0) : STAIRS + 2 + (dz > 0);
    if (ring == 0)
        return height == eaves + 3 ? SLAB : height == eaves + 2 ? LAMP : AIR;
    if (ring != 3 || height >= eaves || (dx == 0 && dz > 0 && height < 3))
        return AIR;
    return height == 2 && (dx == 0 || dz == 0) ? GLASS : WALLS + seed % 8;
}

static int lot_block(int x, int z, int height) {
    const int seed = hash(x / LOT_SIDE, z / LOT_SIDE, 3);
    const int dx = x % LOT_SIDE - LOT_SIDE / 2, dz = z % LOT_SIDE - LOT_SIDE / 2;
    if (dx == -LOT_SIDE / 2 && dz == -LOT_SIDE / 2 && height <= 5)
        return height == 5 ? SLAB : height == 4 ? LAMP : FENCE;
    if (seed / 16 % 3 > 0)
        return house_block(dx, dz, height, seed);
    return height == 3 && abs(dx) < 3 && abs(dz) < 2 ? TOP_SLAB : AIR; // a market stall's awning
}

static int town_block(int x, int y, int z) {
    const int seed = hash(x / ISLAND_SIDE, z / ISLAND_SIDE, 4);
    const int dx = x % ISLAND_SIDE - 30 - seed % 5, dz = z % ISLAND_SIDE - 30 - seed / 5 % 5;
    const int ring = larger(abs(dx), abs(dz));
    if (ring > 22 + hash(x / 3, z / 3, 5) % 3)
        return y == STREET_Y && (abs(dx) < 2 || abs(dz) < 2) && ring < 30 ? SLAB : AIR; // a pier
    if (y <= STREET_Y)
        return rock_block(x, z, dx, dz, STREET_Y - y);
    if (ring <= 5 || y > STREET_Y + 10)
        return tower_block(dx, dz, y - STREET_Y, seed);
    return lot_block(x, z, y - STREET_Y);
}

static void pack_section(terrain *land, const uint32_t *states, int x, int section_y, int z) {
    uint32_t cells[WICK_SECTION_CELLS];
    for (int cell = 0; cell < (int)WICK_SECTION_CELLS; cell++)
        cells[cell] = states[town_block(x * 16 + cell % 16, section_y * 16 + cell / 256,
                                        z * 16 + cell / 16 % 16)];
    terrain_pack(terrain_section_at(land, x, section_y, z), cells);
}

terrain *terrain_generate_town(mc_error *why) {
    mc_blocks *blocks = block_table_create(why);
    if (!blocks)
        return NULL;
    uint32_t states[STATE_COUNT];
    for (size_t i = 0; i < STATE_COUNT; i++)
        if (!mc_blocks_parse(blocks, state_names[i], &states[i], why)) {
            mc_blocks_destroy(blocks);
            return NULL;
        }
    const queue_area area = {
        .width = TOWN_CHUNKS, .depth = TOWN_CHUNKS, .min_y = -64, .height = 384};
    terrain *land = terrain_create(blocks, &area);
    for (int z = 0; z < TOWN_CHUNKS; z++)
        for (int x = 0; x < TOWN_CHUNKS; x++)
            for (int section_y = LOWEST_SECTION; section_y <= HIGHEST_SECTION; section_y++)
                pack_section(land, states, x, section_y, z);
    return land;
}
