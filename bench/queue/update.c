// Light after a change of blocks: clear what may have lost its origin, then propagate again.

#include <string.h>

#include "queue/search.h"
#include "queue/sky.h"

static void set_trait(queue_world *world, uint32_t node, uint16_t trait) {
    queue_section *section = &world->sections[node >> CELL_BITS];
    if (section->trait_mask == 0) {
        section->traits = pool_take(&world->trait_arrays);
        section->trait_mask = CELL_MASK;
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
            section->traits[cell] = section->only_trait;
    }
    section->traits[node & CELL_MASK] = trait;
}

// Leaves a cell with only the light that is its own, and queues the rest for decrease.
static void darken(queue_world *world, uint32_t kind, uint32_t node, int own) {
    int held = grid_level(world, kind, node);
    if (held != own)
        grid_set_level(world, kind, node, own);
    node_queue_add(&world->to_decrease[kind][held], node);
    search_from(world, kind, node, own);
}

// For a change that can only add light. Decreasing from level 0 clears nothing, and lists the
// neighbours, which may now shine in.
static void brighten(queue_world *world, uint32_t kind, uint32_t node, int own) {
    if (grid_level(world, kind, node) < own)
        grid_set_level(world, kind, node, own);
    node_queue_add(&world->to_decrease[kind][0], node);
    search_from(world, kind, node, grid_level(world, kind, node));
}

static bool obstructs_more(unsigned before, unsigned after) {
    return trait_cost(after) > trait_cost(before) ||
           (trait_shape(after) != 0 && trait_shape(after) != trait_shape(before));
}

// Moves the column's heightmap after a change at `y`, and returns the sky light that is now the
// changed cell's own.
static int move_heightmap(queue_world *world, uint32_t chunk_index, uint32_t column, uint32_t y) {
    uint16_t *heightmap = &world->chunks[chunk_index].heightmap[column];
    if (y + 1 < *heightmap)
        return 0;
    uint32_t before = *heightmap, after = sky_lowest_source(world, chunk_index, column, y);
    *heightmap = (uint16_t)after;
    for (uint32_t lost = before; lost < after; lost++)
        darken(world, WICK_SKY_LIGHT, grid_node(world, chunk_index, column, lost), 0);
    for (uint32_t gained = after; gained < before; gained++) {
        uint32_t node = grid_node(world, chunk_index, column, gained);
        grid_set_level(world, WICK_SKY_LIGHT, node, MAX_LEVEL);
        search_from(world, WICK_SKY_LIGHT, node, MAX_LEVEL);
    }
    return y >= after ? MAX_LEVEL : 0;
}

static void change_block(queue_world *world, uint32_t chunk_index, uint32_t column, uint32_t y,
                         uint16_t after) {
    uint32_t node = grid_node(world, chunk_index, column, y);
    unsigned before = grid_trait(world, node);
    if (before == after)
        return;
    set_trait(world, node, after);
    bool obstructs = obstructs_more(before, after);
    if (obstructs || trait_emission(after) < trait_emission(before))
        darken(world, WICK_BLOCK_LIGHT, node, trait_emission(after));
    else
        brighten(world, WICK_BLOCK_LIGHT, node, trait_emission(after));

    if (world->area.flags & WICK_WORLD_NO_SKY || ((before ^ after) & ~TRAIT_EMISSION) == 0)
        return;
    int own = move_heightmap(world, chunk_index, column, y);
    if (obstructs)
        darken(world, WICK_SKY_LIGHT, node, own);
    else
        brighten(world, WICK_SKY_LIGHT, node, own);
}

bool queue_set_block(queue_world *world, int32_t x, int32_t y, int32_t z, uint32_t state,
                     mc_error *why) {
    const queue_area *area = &world->area;
    if ((uint32_t)((x >> 4) - area->x) >= area->width ||
        (uint32_t)((z >> 4) - area->z) >= area->depth ||
        (uint32_t)y - (uint32_t)area->min_y >= area->height ||
        !world->chunks[grid_chunk_at(world, x >> 4, z >> 4)].present)
        return mc_fail(why, "block %d, %d, %d is outside the chunks that are lit", x, y, z);
    uint16_t trait;
    if (!traits_of_state(&world->traits, state, &trait, why))
        return false;
    change_block(world, grid_chunk_at(world, x >> 4, z >> 4), wick_cell_index(x, 0, z),
                 (uint32_t)(y - grid_bottom(world) * 16), trait);
    return true;
}

static queue_change locate(const queue_world *world, const written_section *written) {
    uint32_t chunk_index = written->section / world->chunk_height, row = world->area.width + 2;
    return (queue_change){
        .kind = written->kind,
        .x = world->area.x + (int32_t)(chunk_index % row) - 1,
        .section_y = grid_bottom(world) + (int32_t)(written->section % world->chunk_height),
        .z = world->area.z + (int32_t)(chunk_index / row) - 1,
    };
}

size_t queue_update(queue_world *world, const queue_change **changes) {
    for (uint32_t kind = 0; kind < 2; kind++) {
        search_decrease(world, kind);
        search_increase(world, kind);
    }
    size_t count = 0;
    for (size_t i = 0; i < world->written_count; i++) {
        const written_section *written = &world->written[i];
        const uint8_t *levels = world->sections[written->section].levels[written->kind];
        if (memcmp(levels, written->before, WICK_SECTION_CELLS) != 0)
            world->changes[count++] = locate(world, written);
    }
    grid_commit(world);
    *changes = world->changes;
    return count;
}
