#include "support/reference.h"

#include <stdio.h>

#include "support/check.h"

// Positions count from the model's lowest corner, the air below included.
typedef struct grid {
    const model *world;
    int size[3];   // x, y, z
    int low, high; // the layers that hold light
    uint8_t *levels;
} grid;

static const int steps[6][3] = {
    [WICK_FACE_DOWN] = {0, -1, 0}, [WICK_FACE_UP] = {0, 1, 0},    [WICK_FACE_NORTH] = {0, 0, -1},
    [WICK_FACE_SOUTH] = {0, 0, 1}, [WICK_FACE_WEST] = {-1, 0, 0}, [WICK_FACE_EAST] = {1, 0, 0}};

static size_t index_of(const grid *g, int x, int y, int z) {
    return ((size_t)y * g->size[2] + z) * g->size[0] + x;
}

static bool exists(const grid *g, int x, int y, int z) {
    return x >= 0 && x < g->size[0] && z >= 0 && z < g->size[2] && y >= g->low && y < g->high &&
           g->world->present[z / 16 * g->world->width + x / 16];
}

// Whether faces block the light that leaves `from` through `face` and enters `to`.
static bool occluded(const grid *g, const wick_block_info *from, int face,
                     const wick_block_info *to) {
    for (int row = 0; row < 16; row++) {
        uint16_t covered = to->faces[face ^ 1][row];
        if (!(g->world->flags & WICK_WORLD_ENTERED_FACE))
            covered |= from->faces[face][row];
        if (covered != 0xFFFF)
            return false;
    }
    return true;
}

static void light_sources(const grid *g, uint32_t kind, int x, int z) {
    const wick_block_info *above = toy_block(TOY_AIR);
    bool sky = !(g->world->flags & WICK_WORLD_NO_SKY);
    for (int y = g->high - 1; exists(g, x, y, z); y--) {
        const size_t cell = index_of(g, x, y, z);
        const wick_block_info *block = toy_block(g->world->cells[cell]);
        const uint8_t dynamic = g->world->dynamic_light[cell];
        sky = sky && block->opacity == 0 && !occluded(g, above, WICK_FACE_DOWN, block);
        above = block;
        if (kind == WICK_SKY_LIGHT)
            g->levels[cell] = sky ? 15 : 0;
        else
            g->levels[cell] = block->emission > dynamic ? (uint8_t)block->emission : dynamic;
    }
}

static void propagate(const grid *g, size_t cell) {
    const int x = (int)(cell % g->size[0]), z = (int)(cell / g->size[0] % g->size[2]);
    const int y = (int)(cell / g->size[0] / g->size[2]);
    for (int face = 0; face < 6; face++) {
        const int nx = x + steps[face][0], ny = y + steps[face][1], nz = z + steps[face][2];
        if (!exists(g, nx, ny, nz))
            continue;
        const size_t next = index_of(g, nx, ny, nz);
        if (g->levels[next] >= g->levels[cell])
            continue;
        const wick_block_info *entered = toy_block(g->world->cells[next]);
        const int level = g->levels[cell] - (entered->opacity > 1 ? (int)entered->opacity : 1);
        if (level > g->levels[next] &&
            !occluded(g, toy_block(g->world->cells[cell]), face, entered))
            g->levels[next] = (uint8_t)level;
    }
}

static uint8_t *light_layers(const model *world, uint32_t kind, int low, int high) {
    const size_t count = model_cell_count(world);
    uint8_t *levels = must_allocate(count, 1);
    const grid g = {
        world, {world->width * 16, world->height + 32, world->depth * 16}, low, high, levels};
    for (int z = 0; z < g.size[2]; z++)
        for (int x = 0; x < g.size[0]; x++)
            light_sources(&g, kind, x, z);
    // Every step loses a level, so a level is final once all higher ones have been propagated.
    for (int level = 15; level > 1; level--)
        for (uint8_t *at = levels; (at = memchr(at, level, count - (at - levels))); at++)
            propagate(&g, (size_t)(at - levels));
    return levels;
}

uint8_t *reference_light(const model *world, uint32_t kind) {
    return light_layers(world, kind, 0, world->height + 32);
}

uint8_t *reference_light_enclosed(const model *world, uint32_t kind) {
    return light_layers(world, kind, 16, world->height + 16);
}

bool reference_matches(const model *world, const uint8_t *levels, uint32_t kind,
                       const wick_chunk_light *light, char message[200]) {
    for (uint32_t row = 0; row < light->section_count * 256; row++) {
        const int32_t y = light->first_section * 16 + (int32_t)(row / 16);
        const int32_t z = light->z * 16 + (int32_t)(row % 16);
        const uint8_t *expected = levels + model_index(world, light->x * 16, y, z);
        for (int32_t x = 0; x < 16; x++) {
            const uint32_t found = wick_light_at(light, kind, x, y, z);
            if (found != expected[x]) {
                snprintf(message, 200, "%s light at %d %d %d is %u, not %u",
                         kind == WICK_SKY_LIGHT ? "sky" : "block", light->x * 16 + x, y, z, found,
                         expected[x]);
                return false;
            }
        }
    }
    return true;
}
