#include "queue/sky.h"

#include "queue/search.h"

#define COLUMNS 256U

static uint32_t ceiling(const queue_world *world) {
    return (world->chunk_height - 1) * 16;
}

uint32_t sky_lowest_source(const queue_world *world, uint32_t chunk_index, uint32_t column,
                           uint32_t y) {
    uint32_t node = grid_node(world, chunk_index, column, y);
    unsigned above = grid_trait(world, node + COLUMNS);
    // The padding at the bottom ends the search at the latest.
    for (;; y--, node -= COLUMNS) {
        unsigned trait = grid_trait(world, node);
        if (trait_opacity(trait) > 0 ||
            traits_occlude(&world->traits, above, trait, WICK_FACE_DOWN))
            return y + 1;
        above = trait;
    }
}

static bool is_clear(const queue_section *section) {
    return section->trait_mask == 0 && (section->only_trait & ~TRAIT_EMISSION) == 0;
}

void sky_fill(queue_world *world, uint32_t chunk_index) {
    queue_section *sections = &world->sections[chunk_index * world->chunk_height];
    uint16_t *heightmap = world->chunks[chunk_index].heightmap;
    uint32_t open = ceiling(world);
    while (is_clear(&sections[open / 16 - 1]))
        open -= 16;

    uint32_t highest = 0;
    for (uint32_t column = 0; column < COLUMNS; column++) {
        heightmap[column] = (uint16_t)sky_lowest_source(world, chunk_index, column, open - 1);
        highest = heightmap[column] > highest ? heightmap[column] : highest;
    }
    uint32_t uniform_from = (highest + 15) / 16 * 16;
    for (uint32_t y = uniform_from; y < ceiling(world); y += 16)
        sections[y / 16].levels[WICK_SKY_LIGHT] = world->bright;
    for (uint32_t column = 0; column < COLUMNS; column++)
        for (uint32_t y = heightmap[column]; y < uniform_from; y++)
            grid_set_level(world, WICK_SKY_LIGHT, grid_node(world, chunk_index, column, y),
                           MAX_LEVEL);
}

static uint32_t height_beside(const queue_world *world, uint32_t chunk_index, uint32_t column,
                              unsigned face) {
    uint32_t here = grid_node(world, chunk_index, column, 0), there = grid_step(world, here, face);
    if (here >> CELL_BITS != there >> CELL_BITS)
        chunk_index = (there >> CELL_BITS) / world->chunk_height;
    return world->chunks[chunk_index].present
               ? world->chunks[chunk_index].heightmap[there % COLUMNS]
               : 0;
}

void sky_seed(queue_world *world, uint32_t chunk_index) {
    for (uint32_t column = 0; column < COLUMNS; column++) {
        uint32_t lowest = world->chunks[chunk_index].heightmap[column], end = lowest + 1;
        for (unsigned face = WICK_FACE_NORTH; face <= WICK_FACE_EAST; face++) {
            uint32_t beside = height_beside(world, chunk_index, column, face);
            end = beside > end ? beside : end;
        }
        for (uint32_t y = lowest; y < end; y++)
            search_from(world, WICK_SKY_LIGHT, grid_node(world, chunk_index, column, y), MAX_LEVEL);
    }
}
