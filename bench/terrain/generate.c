// Packs the landscape into chunks.

#include <stdlib.h>

#include "harness/memory.h"
#include "terrain/landscape.h"
#include "terrain/terrain.h"

#define WORLD_HEIGHT 384U

static void pack_section(terrain *land, const terrain_grid *shape, const uint32_t *states, int x,
                         int layer, int z) {
    uint32_t cells[WICK_SECTION_CELLS];
    for (int cell = 0; cell < (int)WICK_SECTION_CELLS; cell++)
        cells[cell] =
            states[shape->cells[layer + cell / 256][z * 16 + cell / 16 % 16][x * 16 + cell % 16]];
    terrain_pack(terrain_section_at(land, x, (LANDSCAPE_MIN_Y + layer) / 16, z), cells);
}

static void pack_landscape(terrain *land, const uint32_t *states) {
    terrain_grid *shape = bench_allocate(1, sizeof *shape);
    landscape_build(shape);
    for (int z = 0; z < LANDSCAPE_CHUNKS; z++)
        for (int x = 0; x < LANDSCAPE_CHUNKS; x++)
            for (int layer = 0; layer < LANDSCAPE_LAYERS; layer += 16)
                pack_section(land, shape, states, x, layer, z);
    free(shape);
}

terrain *terrain_generate(mc_error *why) {
    mc_blocks *blocks = block_table_create(why);
    if (!blocks)
        return NULL;
    uint32_t states[UINT8_MAX + 1] = {0};
    for (size_t i = 0; landscape_states[i]; i++)
        if (!mc_blocks_parse(blocks, landscape_states[i], &states[i], why)) {
            mc_blocks_destroy(blocks);
            return NULL;
        }
    queue_area area = {.width = LANDSCAPE_CHUNKS,
                       .depth = LANDSCAPE_CHUNKS,
                       .min_y = LANDSCAPE_MIN_Y,
                       .height = WORLD_HEIGHT};
    terrain *land = terrain_create(blocks, &area);
    pack_landscape(land, states);
    return land;
}
