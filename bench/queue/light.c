// Light from blocks alone: read the sections, list the sources, search, and pack the result.

#include <string.h>

#include "queue/search.h"
#include "queue/sky.h"

static bool read_section(queue_world *world, queue_section *section, const wick_view *view,
                         mc_error *why) {
    uint16_t *cells = pool_take(&world->trait_arrays);
    trait_summary summary;
    if (!traits_of_view(&world->traits, view, cells, &summary, why))
        return false;
    section->emits = summary.emits;
    if (summary.uniform) {
        grid_make_uniform(section, cells[0]);
        pool_give_back(&world->trait_arrays, cells);
    } else {
        section->traits = cells;
        section->trait_mask = CELL_MASK;
    }
    return true;
}

static bool read_sections(queue_world *world, uint32_t chunk_index, const wick_supplier *supplier,
                          void *chunk, mc_error *why) {
    queue_section *sections = &world->sections[chunk_index * world->chunk_height];
    grid_make_uniform(&sections[1], 0);
    grid_make_uniform(&sections[world->chunk_height - 2], 0);
    for (uint32_t i = 2; i < world->chunk_height - 2; i++) {
        int32_t section_y = grid_bottom(world) + (int32_t)i;
        wick_view view = {.size = sizeof view, .buffer = world->view_buffer};
        if (supplier->view_blocks(supplier->context, chunk, section_y, &view) != WICK_OK)
            return mc_fail(why, "the supplier gave no view of section %d", section_y);
        if (!read_section(world, &sections[i], &view, why))
            return mc_error_prefix(why, "section %d", section_y);
    }
    world->chunks[chunk_index].present = true;
    return true;
}

static bool read_chunk(queue_world *world, const wick_supplier *supplier, int32_t x, int32_t z,
                       mc_error *why) {
    void *chunk = NULL;
    wick_status status = supplier->acquire(supplier->context, x, z, WICK_ACCESS_READ, &chunk);
    if (status == WICK_ABSENT)
        return true;
    if (status != WICK_OK)
        return mc_fail(why, "the supplier failed to lend it, with status %d", status);
    uint32_t chunk_index = grid_chunk_at(world, x, z);
    bool read = read_sections(world, chunk_index, supplier, chunk, why);
    if (supplier->release)
        supplier->release(supplier->context, chunk);
    if (read && !(world->area.flags & WICK_WORLD_NO_SKY))
        sky_fill(world, chunk_index);
    return read;
}

static bool four_cells_emit(const queue_section *section, uint32_t first) {
    if (section->trait_mask == 0)
        return true;
    uint64_t traits;
    memcpy(&traits, &section->traits[first], sizeof traits);
    return (traits & TRAIT_EMISSION * 0x0001000100010001ULL) != 0;
}

static void seed_emitters(queue_world *world, uint32_t index) {
    const queue_section *section = &world->sections[index];
    if (!section->emits)
        return;
    for (uint32_t first = 0; first < WICK_SECTION_CELLS; first += 4) {
        if (!four_cells_emit(section, first))
            continue;
        for (uint32_t cell = first; cell < first + 4; cell++) {
            uint32_t node = index << CELL_BITS | cell;
            int emission = trait_emission(grid_trait(world, node));
            if (emission > grid_level(world, WICK_BLOCK_LIGHT, node)) {
                grid_set_level(world, WICK_BLOCK_LIGHT, node, emission);
                search_from(world, WICK_BLOCK_LIGHT, node, emission);
            }
        }
    }
}

// Searching from one chunk at a time keeps the work in cache. Levels only rise, so the order of
// the chunks does not change the result.
static void light_chunk(queue_world *world, uint32_t chunk_index) {
    for (uint32_t i = 0; i < world->chunk_height; i++)
        seed_emitters(world, chunk_index * world->chunk_height + i);
    search_increase(world, WICK_BLOCK_LIGHT);
    if (world->area.flags & WICK_WORLD_NO_SKY)
        return;
    sky_seed(world, chunk_index);
    search_increase(world, WICK_SKY_LIGHT);
}

bool queue_light(queue_world *world, const wick_supplier *supplier, mc_error *why) {
    const queue_area *area = &world->area;
    grid_clear(world);
    for (int32_t z = area->z; z < area->z + (int32_t)area->depth; z++)
        for (int32_t x = area->x; x < area->x + (int32_t)area->width; x++)
            if (!read_chunk(world, supplier, x, z, why))
                return mc_error_prefix(why, "chunk %d, %d", x, z);
    for (uint32_t chunk_index = 0; chunk_index < world->chunk_count; chunk_index++)
        if (world->chunks[chunk_index].present)
            light_chunk(world, chunk_index);
    grid_commit(world);
    return true;
}

bool queue_light_section(queue_world *world, const wick_view *blocks, uint32_t kind, uint8_t *array,
                         uint32_t *level, mc_error *why) {
    uint32_t chunk_index = grid_chunk_at(world, 0, 0),
             index = chunk_index * world->chunk_height + 1;
    grid_clear(world);
    if (!read_section(world, &world->sections[index], blocks, why))
        return false;
    if (kind == WICK_BLOCK_LIGHT) {
        seed_emitters(world, index);
    } else if (!(world->area.flags & WICK_WORLD_NO_SKY)) {
        // The padding above stands for the open sky, which also lights blocks that dim it.
        world->sections[index + 1].levels[kind] = world->bright;
        world->chunks[chunk_index].present = true;
        sky_fill(world, chunk_index);
        sky_seed(world, chunk_index);
    }
    search_increase(world, kind);
    *level = grid_pack(world, world->sections[index].levels[kind], array);
    return true;
}

uint32_t queue_read_light(const queue_world *world, uint32_t kind, int32_t x, int32_t section_y,
                          int32_t z, uint8_t *array) {
    uint32_t index = grid_chunk_at(world, x, z) * world->chunk_height +
                     (uint32_t)(section_y - grid_bottom(world));
    return grid_pack(world, world->sections[index].levels[kind], array);
}

static wick_status deliver_chunk(queue_world *world, int32_t x, int32_t z,
                                 wick_status (*deliver)(void *, const wick_chunk_light *),
                                 void *context) {
    uint8_t levels[2][WICK_MAX_HEIGHT / 16 + 2];
    const uint8_t *arrays[2][WICK_MAX_HEIGHT / 16 + 2];
    wick_chunk_light light = {.size = sizeof light,
                              .x = x,
                              .z = z,
                              .first_section = grid_bottom(world) + 1,
                              .section_count = world->chunk_height - 2,
                              .levels = {levels[0], levels[1]},
                              .arrays = {arrays[0], arrays[1]}};
    uint8_t *array = world->packed;
    for (uint32_t kind = 0; kind < 2; kind++)
        for (uint32_t i = 0; i < light.section_count; i++) {
            uint32_t level =
                queue_read_light(world, kind, x, light.first_section + (int32_t)i, z, array);
            levels[kind][i] = (uint8_t)level;
            arrays[kind][i] = level == WICK_LEVEL_MIXED ? array : NULL;
            array += level == WICK_LEVEL_MIXED ? WICK_LIGHT_BYTES : 0;
        }
    return deliver(context, &light);
}

bool queue_deliver(queue_world *world, wick_status (*deliver)(void *, const wick_chunk_light *),
                   void *context, mc_error *why) {
    const queue_area *area = &world->area;
    for (int32_t z = area->z; z < area->z + (int32_t)area->depth; z++)
        for (int32_t x = area->x; x < area->x + (int32_t)area->width; x++)
            if (world->chunks[grid_chunk_at(world, x, z)].present &&
                deliver_chunk(world, x, z, deliver, context) != WICK_OK)
                return mc_fail(why, "the light of chunk %d, %d was refused", x, z);
    return true;
}
