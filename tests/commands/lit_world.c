#include "commands/lit_world.h"

#include <stdlib.h>

#define TORCH_X 1
#define TORCH_Z 14
#define TORCH_LEVEL 14

static bool has_torch(int32_t x, int32_t z) {
    return (x + 2 * z) % 3 == 0;
}

// The level on the floor. It is one less for each step up.
static int level_on_floor(int32_t chunk_x, int32_t chunk_z, int x, int z) {
    int level = 0;
    for (int i = 0; i < 9; i++) {
        int dx = i % 3 - 1, dz = i / 3 - 1;
        int reached = TORCH_LEVEL - abs(16 * dx + TORCH_X - x) - abs(16 * dz + TORCH_Z - z);
        if (reached > level && has_torch(chunk_x + dx, chunk_z + dz))
            level = reached;
    }
    return level;
}

void make_lit_chunk(lit_chunk *chunk, int32_t x, int32_t z) {
    static const char *const stone[] = {"minecraft:stone", NULL};
    static const char *const air[] = {"minecraft:air", NULL};
    *chunk = (lit_chunk){
        .recipe = {x, z, .sections = chunk->sections, .section_count = 3},
        .sections = {{0, .palette = stone},
                     {1, chunk->palette, chunk->cells, .light = {chunk->light[0], chunk->light[1]}},
                     {2, .palette = air}},
        .palette = {"minecraft:air", "minecraft:torch"}};
    chunk->cells[wick_cell_index(TORCH_X, 0, TORCH_Z)] = has_torch(x, z);
    memset(chunk->light[WICK_SKY_LIGHT], 0xFF, WICK_LIGHT_BYTES);
    for (int column = 0; column < 256; column++) {
        int level = level_on_floor(x, z, column % 16, column / 16);
        for (int y = 0; y < level; y++)
            chunk->light[WICK_BLOCK_LIGHT][y * 128 + column / 2] |= (level - y) << column % 2 * 4;
    }
}

void store_lit_world(const char *folder, wick_chunk_pos first, int32_t width, int32_t depth,
                     unsigned (*change)(lit_chunk *chunk)) {
    for (int32_t i = 0; i < width * depth; i++) {
        lit_chunk chunk;
        make_lit_chunk(&chunk, first.x + i % width, first.z + i / width);
        unsigned compression = change ? change(&chunk) : ANVIL_ZLIB;
        store_chunk_as(folder, &chunk.recipe, compression);
    }
}
