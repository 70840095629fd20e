#include "terrain/landscape.h"

#include <stdbool.h>
#include <stdlib.h>

#define SEA_LEVEL 62
#define LAVA_LEVEL (-55)
#define SNOW_LEVEL 78
#define CHUNK_COUNT (LANDSCAPE_CHUNKS * LANDSCAPE_CHUNKS)

// clang-format off
// Runs of related blocks are picked by offset, so their order matters.
enum {
    AIR, WATER, LAVA, BEDROCK, STONE, DEEPSLATE, DIRT, GRASS, SAND,
    GRANITE, DIORITE, ANDESITE, GRAVEL, TUFF,
    ORES, DEEP_ORES = ORES + 6, LICHEN = DEEP_ORES + 6, MAGMA, SEAGRASS, SNOW,
    PLANTS, LOGS = PLANTS + 4, LEAVES = LOGS + 2, PLANKS = LEAVES + 8, TORCH,
    STAIRS, FURNITURE = STAIRS + 4, STATE_COUNT = FURNITURE + 14
};

const char *const landscape_states[] = {
    "air", "water", "lava", "bedrock", "stone", "deepslate", "dirt", "grass_block", "sand",
    "granite", "diorite", "andesite", "gravel", "tuff",
    "coal_ore", "iron_ore", "copper_ore", "gold_ore", "lapis_ore", "redstone_ore",
    "deepslate_diamond_ore", "deepslate_iron_ore", "deepslate_copper_ore", "deepslate_gold_ore",
    "deepslate_lapis_ore", "deepslate_redstone_ore",
    "glow_lichen[down=true]", "magma_block", "seagrass", "snow",
    "short_grass", "fern", "poppy", "dandelion",
    "oak_log", "birch_log",
    "oak_leaves[distance=1]", "oak_leaves[distance=2]", "oak_leaves[distance=3]",
    "oak_leaves[distance=4]", "birch_leaves[distance=1]", "birch_leaves[distance=2]",
    "birch_leaves[distance=3]", "birch_leaves[distance=4]",
    "oak_planks", "torch",
    "oak_stairs[facing=east]", "oak_stairs[facing=west]", "oak_stairs[facing=south]",
    "oak_stairs[facing=north]",
    "oak_slab", "oak_slab[type=top]", "oak_stairs[half=top]", "dirt_path", "farmland", "glass",
    "lantern", "cobblestone", "oak_fence", "bookshelf", "lectern", "stonecutter", "cobweb", "chest",
    NULL
};
// clang-format on

_Static_assert(sizeof landscape_states / sizeof *landscape_states == STATE_COUNT + 1,
               "every state has a name");

typedef struct point {
    int x, y, z;
} point;

static uint32_t scramble(uint64_t value) {
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15ULL;
    value = (value ^ value >> 29) * 0xD6E8FEB86659FD93ULL;
    return (uint32_t)(value >> 32);
}

// Never twice in one expression: C leaves their order to the compiler.
static int pick(terrain_grid *land, int least, int most) {
    return least + (int)(scramble(++land->random) % (uint32_t)(most - least + 1));
}

static point pick_point(terrain_grid *land, int lowest, int highest) {
    point at;
    at.x = pick(land, 0, LANDSCAPE_SIDE - 1);
    at.y = pick(land, lowest, highest);
    at.z = pick(land, 0, LANDSCAPE_SIDE - 1);
    return at;
}

static bool is_inside(int x, int y, int z) {
    return (unsigned)x < LANDSCAPE_SIDE && (unsigned)z < LANDSCAPE_SIDE &&
           (unsigned)(y - LANDSCAPE_MIN_Y) < LANDSCAPE_LAYERS;
}

static int get(const terrain_grid *land, int x, int y, int z) {
    return is_inside(x, y, z) ? land->cells[y - LANDSCAPE_MIN_Y][z][x] : BEDROCK;
}

static void set(terrain_grid *land, int x, int y, int z, int block) {
    if (is_inside(x, y, z))
        land->cells[y - LANDSCAPE_MIN_Y][z][x] = (uint8_t)block;
}

// From 0 to 255, interpolated between random values `period` blocks apart.
static int noise(int x, int z, int period) {
    int sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int east = corner & 1, south = corner >> 1;
        int weight =
            (east ? x % period : period - x % period) * (south ? z % period : period - z % period);
        uint64_t key = (uint64_t)period << 32 | (uint64_t)(x / period + east) << 16 |
                       (uint64_t)(z / period + south);
        sum += weight * (int)(scramble(key) & 255);
    }
    return sum / (period * period);
}

static int ground_height(int x, int z) {
    return 44 + (noise(x, z, 64) * 34 + noise(x, z, 24) * 10 + noise(x, z, 7) * 3) / 256;
}

static int ground_block(terrain_grid *land, int y, int top) {
    if (y > top)
        return WATER;
    if (y > top - 4)
        return top <= SEA_LEVEL ? SAND : y == top ? GRASS : DIRT;
    if (y < LANDSCAPE_MIN_Y + 5 && y <= LANDSCAPE_MIN_Y + pick(land, 0, 4))
        return BEDROCK;
    return y < 0 || (y < 8 && y < pick(land, 0, 8)) ? DEEPSLATE : STONE;
}

static void lay_ground(terrain_grid *land) {
    for (int z = 0; z < LANDSCAPE_SIDE; z++)
        for (int x = 0; x < LANDSCAPE_SIDE; x++) {
            int top = ground_height(x, z);
            for (int y = LANDSCAPE_MIN_Y; y <= top || y <= SEA_LEVEL; y++)
                set(land, x, y, z, ground_block(land, y, top));
        }
}

// What a ball of `block` makes of a cell. AIR carves, and leaves the sea its bed.
static int replaced(const terrain_grid *land, int x, int y, int z, int block) {
    int old = get(land, x, y, z);
    if (block != AIR)
        return old == STONE || old == DEEPSLATE ? block : old;
    if (old == BEDROCK || old == WATER || old == SAND)
        return old;
    return y <= LAVA_LEVEL ? LAVA : AIR;
}

static void place_ball(terrain_grid *land, point at, int radius, int block) {
    for (int dy = -radius; dy <= radius; dy++)
        for (int dz = -radius; dz <= radius; dz++)
            for (int dx = -radius; dx <= radius; dx++)
                if (dx * dx + 2 * dy * dy + dz * dz <= radius * (radius + 1))
                    set(land, at.x + dx, at.y + dy, at.z + dz,
                        replaced(land, at.x + dx, at.y + dy, at.z + dz, block));
}

static void place_minerals(terrain_grid *land) {
    for (int i = 0; i < 14 * CHUNK_COUNT; i++) {
        point at = pick_point(land, LANDSCAPE_MIN_Y, 70);
        int rock = at.y < 0 ? pick(land, GRAVEL, TUFF) : pick(land, GRANITE, GRAVEL);
        place_ball(land, at, pick(land, 3, 5), rock);
    }
    for (int i = 0; i < 70 * CHUNK_COUNT; i++) {
        point at = pick_point(land, LANDSCAPE_MIN_Y, 70);
        place_ball(land, at, 1, (at.y < 0 ? DEEP_ORES : ORES) + pick(land, 0, 5));
    }
}

static int clamp(int value, int limit) {
    return value < -limit ? -limit : value > limit ? limit : value;
}

// A tunnel wanders in sixteenths of a block.
static void dig_tunnel(terrain_grid *land) {
    point start = pick_point(land, -58, 60), way = {0, 0, 0};
    point fine = {start.x * 16, start.y * 16, start.z * 16};
    int radius = pick(land, 2, 3);
    for (int step = pick(land, 30, 90); step > 0; step--) {
        way.x = clamp(way.x + pick(land, -10, 10), 24);
        way.y = clamp(way.y + pick(land, -4, 4), 9);
        way.z = clamp(way.z + pick(land, -10, 10), 24);
        fine = (point){fine.x + way.x, fine.y + way.y, fine.z + way.z};
        place_ball(land, (point){fine.x / 16, fine.y / 16, fine.z / 16}, radius, AIR);
    }
}

static void dig_caves(terrain_grid *land) {
    for (int i = 0; i < CHUNK_COUNT * 3 / 4; i++)
        dig_tunnel(land);
    for (int i = 0; i < CHUNK_COUNT / 4; i++) {
        point at = pick_point(land, -58, 20);
        place_ball(land, at, pick(land, 6, 13), AIR);
    }
}

static void light_caves(terrain_grid *land) {
    for (int i = 0; i < 56 * CHUNK_COUNT; i++) {
        point at = pick_point(land, LAVA_LEVEL, 45);
        if (get(land, at.x, at.y, at.z) != AIR)
            continue;
        while (get(land, at.x, at.y - 1, at.z) == AIR)
            at.y--;
        int roll = pick(land, 0, 49);
        if (get(land, at.x, at.y - 1, at.z) != LAVA)
            set(land, at.x, at.y, at.z, roll == 0 ? TORCH : roll == 1 ? MAGMA : LICHEN);
    }
}

static void grow_tree(terrain_grid *land, int x, int y, int z) {
    int species = pick(land, 0, 1), top = y + pick(land, 4, 6);
    for (int dy = -3; dy <= 0; dy++) {
        int reach = dy < -1 ? 2 : 1;
        for (int dz = -reach; dz <= reach; dz++)
            for (int dx = -reach; dx <= reach; dx++) {
                int distance = abs(dx) + abs(dz) + (dy == 0);
                if (distance > 0 && get(land, x + dx, top + dy, z + dz) == AIR)
                    set(land, x + dx, top + dy, z + dz, LEAVES + 4 * species + distance - 1);
            }
    }
    for (; y < top; y++)
        set(land, x, y, z, LOGS + species);
}

static void cover_column(terrain_grid *land, int x, int z) {
    int y = ground_height(x, z) + 1, roll = pick(land, 0, 999);
    int below = get(land, x, y - 1, z), here = get(land, x, y, z);
    if (here == WATER && roll < 150)
        set(land, x, y, z, roll == 0 ? MAGMA : SEAGRASS);
    if (below != GRASS || here != AIR)
        return;
    if (roll < noise(x, z, 48) / 5)
        grow_tree(land, x, y, z);
    else if (y > SNOW_LEVEL)
        set(land, x, y, z, SNOW);
    else if (roll > 900)
        set(land, x, y, z, PLANTS + roll % 4);
}

// The offsets are from the middle of the floor.
static int hut_block(terrain_grid *land, int dx, int dy, int dz) {
    int ring = abs(dx) > abs(dz) ? abs(dx) : abs(dz);
    if (dy + ring == 8)
        return abs(dx) > abs(dz) ? STAIRS + (dx > 0) : STAIRS + 2 + (dz > 0);
    if (dy == 0 || (ring == 4 && dy < 4 && (dx != 0 || dy > 2)))
        return PLANKS;
    if (dy == 1 && ring < 4)
        return ring == 0 ? TORCH : pick(land, FURNITURE, STATE_COUNT - 1);
    return AIR;
}

static void build_hut(terrain_grid *land) {
    point at = pick_point(land, 0, 0);
    at.y = ground_height(at.x, at.z) > SEA_LEVEL ? ground_height(at.x, at.z) : SEA_LEVEL;
    for (int dy = 0; dy <= 8; dy++)
        for (int dz = -4; dz <= 4; dz++)
            for (int dx = -4; dx <= 4; dx++)
                set(land, at.x + dx, at.y + dy, at.z + dz, hut_block(land, dx, dy, dz));
}

void landscape_build(terrain_grid *land) {
    lay_ground(land);
    place_minerals(land);
    dig_caves(land);
    light_caves(land);
    for (int z = 0; z < LANDSCAPE_SIDE; z++)
        for (int x = 0; x < LANDSCAPE_SIDE; x++)
            cover_column(land, x, z);
    for (int i = 0; i < 5; i++)
        build_hut(land);
}
