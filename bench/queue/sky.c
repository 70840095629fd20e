#include "queue/sky.h"

#include "queue/search.h"

#define COLUMNS 256U

static uint32_t ceiling(const queue_world *world) {
    return (world->stack_height - 1) * 16;
}

uint32_t sky_fall(const queue_world *world, uint32_t stack, uint32_t column, uint32_t y) {
    uint32_t place = grid_place(world, stack, column, y);
    unsigned above = grid_trait(world, place + COLUMNS);
    // The wall at the bottom ends the fall at the latest.
    for (;; y--, place -= COLUMNS) {
        unsigned trait = grid_trait(world, place);
        if (trait_opacity(trait) > 0 || traits_seal(&world->traits, above, trait, WICK_FACE_DOWN))
            return y + 1;
        above = trait;
    }
}

static bool is_clear(const queue_section *section) {
    return section->trait_mask == 0 && (section->only_trait & ~TRAIT_EMISSION) == 0;
}

void sky_fill(queue_world *world, uint32_t stack) {
    queue_section *sections = &world->sections[stack * world->stack_height];
    uint16_t *floors = world->stacks[stack].sky_floor;
    uint32_t open = ceiling(world);
    while (is_clear(&sections[open / 16 - 1]))
        open -= 16;

    uint32_t highest = 0;
    for (uint32_t column = 0; column < COLUMNS; column++) {
        floors[column] = (uint16_t)sky_fall(world, stack, column, open - 1);
        highest = floors[column] > highest ? floors[column] : highest;
    }
    uint32_t uniform_from = (highest + 15) / 16 * 16;
    for (uint32_t y = uniform_from; y < ceiling(world); y += 16)
        sections[y / 16].levels[WICK_SKY_LIGHT] = world->bright;
    for (uint32_t column = 0; column < COLUMNS; column++)
        for (uint32_t y = floors[column]; y < uniform_from; y++)
            grid_set_level(world, WICK_SKY_LIGHT, grid_place(world, stack, column, y), MAX_LEVEL);
}

static uint32_t floor_beside(const queue_world *world, uint32_t stack, uint32_t column,
                             unsigned face) {
    uint32_t here = grid_place(world, stack, column, 0), there = grid_step(world, here, face);
    if (here >> CELL_BITS != there >> CELL_BITS)
        stack = (there >> CELL_BITS) / world->stack_height;
    return world->stacks[stack].present ? world->stacks[stack].sky_floor[there % COLUMNS] : 0;
}

void sky_seed(queue_world *world, uint32_t stack) {
    for (uint32_t column = 0; column < COLUMNS; column++) {
        uint32_t lowest = world->stacks[stack].sky_floor[column], end = lowest + 1;
        for (unsigned face = WICK_FACE_NORTH; face <= WICK_FACE_EAST; face++) {
            uint32_t beside = floor_beside(world, stack, column, face);
            end = beside > end ? beside : end;
        }
        for (uint32_t y = lowest; y < end; y++)
            search_from(world, WICK_SKY_LIGHT, grid_place(world, stack, column, y), MAX_LEVEL);
    }
}
