#include "queue/grid.h"

#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"

#define MAX_SECTIONS (1U << (32 - CELL_BITS))

void *pool_take(array_pool *pool) {
    if (pool->spare_count > 0)
        return pool->spare[--pool->spare_count];
    pool->all = bench_resize(pool->all, pool->count + 1, sizeof *pool->all);
    pool->spare = bench_resize(pool->spare, pool->count + 1, sizeof *pool->spare);
    return pool->all[pool->count++] = bench_allocate(1, pool->bytes);
}

void pool_give_back(array_pool *pool, void *array) {
    pool->spare[pool->spare_count++] = array;
}

static void pool_take_all_back(array_pool *pool) {
    for (size_t i = 0; i < pool->count; i++)
        pool->spare[i] = pool->all[pool->count - 1 - i];
    pool->spare_count = pool->count;
}

static void pool_free(array_pool *pool) {
    for (size_t i = 0; i < pool->count; i++)
        free(pool->all[i]);
    free(pool->all);
    free(pool->spare);
}

void node_queue_grow(node_queue *list) {
    list->capacity = list->capacity ? list->capacity * 2 : 1024;
    list->nodes = bench_resize(list->nodes, list->capacity, sizeof *list->nodes);
}

static bool check_area(const queue_area *area, mc_error *why) {
    if (area->min_y % 16 || area->height % 16 || !area->height || area->height > WICK_MAX_HEIGHT)
        return mc_fail(why, "a world cannot start at y %d and be %u high", area->min_y,
                       area->height);
    if ((area->width + 2.0) * (area->depth + 2.0) * (area->height / 16.0 + 4) > MAX_SECTIONS)
        return mc_fail(why, "%u by %u chunks are more than the queue engine's %u sections",
                       area->width, area->depth, MAX_SECTIONS);
    return true;
}

static queue_world *create(const wick_registry *registry, const queue_area *area, uint32_t margin,
                           mc_error *why) {
    if (!check_area(area, why))
        return NULL;
    queue_world *world = bench_allocate(1, sizeof *world);
    world->area = *area;
    world->margin = margin;
    world->chunk_height = area->height / 16 + 2 * margin + 2;
    world->chunk_count = (area->width + 2) * (area->depth + 2);
    world->section_count = world->chunk_count * world->chunk_height;
    int32_t east = (int32_t)world->chunk_height, south = east * (int32_t)(area->width + 2);
    memcpy(world->section_step, (int32_t[6]){-1, 1, -south, south, -east, east},
           sizeof world->section_step);
    world->sections = bench_allocate(world->section_count, sizeof *world->sections);
    world->chunks = bench_allocate(world->chunk_count, sizeof *world->chunks);
    world->written = bench_allocate(2 * world->section_count, sizeof *world->written);
    world->changes = bench_allocate(2 * world->section_count, sizeof *world->changes);
    world->packed = bench_allocate(2 * world->chunk_height, WICK_LIGHT_BYTES);
    world->trait_arrays.bytes = WICK_SECTION_CELLS * sizeof(uint16_t);
    world->level_arrays.bytes = WICK_SECTION_CELLS;
    memset(world->bright, MAX_LEVEL, sizeof world->bright);
    traits_init(&world->traits, registry, area->flags);
    grid_clear(world);
    return world;
}

queue_world *queue_create(const wick_registry *registry, const queue_area *area, mc_error *why) {
    return create(registry, area, 1, why);
}

queue_world *queue_create_section(const wick_registry *registry, uint32_t flags, mc_error *why) {
    queue_area area = {.width = 1, .depth = 1, .height = 16, .flags = flags};
    return create(registry, &area, 0, why);
}

void queue_destroy(queue_world *world) {
    if (!world)
        return;
    for (int kind = 0; kind < 2; kind++)
        for (int level = 0; level <= MAX_LEVEL; level++) {
            free(world->to_increase[kind][level].nodes);
            free(world->to_decrease[kind][level].nodes);
        }
    pool_free(&world->trait_arrays);
    pool_free(&world->level_arrays);
    traits_free(&world->traits);
    free(world->sections);
    free(world->chunks);
    free(world->written);
    free(world->changes);
    free(world->packed);
    free(world);
}

void grid_make_uniform(queue_section *section, uint16_t trait) {
    section->only_trait = trait;
    section->traits = &section->only_trait;
    section->trait_mask = 0;
}

void grid_clear(queue_world *world) {
    for (uint32_t i = 0; i < world->section_count; i++) {
        world->sections[i] = (queue_section){.levels = {world->dark, world->dark}};
        grid_make_uniform(&world->sections[i], TRAIT_OPACITY);
    }
    for (uint32_t i = 0; i < world->chunk_count; i++)
        world->chunks[i].present = false;
    for (int kind = 0; kind < 2; kind++)
        for (int level = 0; level <= MAX_LEVEL; level++)
            world->to_increase[kind][level].count = world->to_decrease[kind][level].count = 0;
    world->written_count = 0;
    pool_take_all_back(&world->trait_arrays);
    pool_take_all_back(&world->level_arrays);
}

void grid_make_writable(queue_world *world, uint32_t section, uint32_t kind) {
    uint8_t **levels = &world->sections[section].levels[kind];
    world->written[world->written_count++] = (written_section){section, kind, *levels};
    *levels = memcpy(pool_take(&world->level_arrays), *levels, WICK_SECTION_CELLS);
    world->sections[section].writable[kind] = true;
}

void grid_commit(queue_world *world) {
    for (size_t i = 0; i < world->written_count; i++) {
        const written_section *written = &world->written[i];
        world->sections[written->section].writable[written->kind] = false;
        if (written->before != world->dark && written->before != world->bright)
            pool_give_back(&world->level_arrays, written->before);
    }
    world->written_count = 0;
}

uint32_t grid_pack(const queue_world *world, const uint8_t *restrict levels,
                   uint8_t *restrict array) {
    if (levels == world->dark || levels == world->bright ||
        memcmp(levels, levels + 1, WICK_SECTION_CELLS - 1) == 0)
        return levels[0];
    for (size_t i = 0; i < WICK_LIGHT_BYTES; i++)
        array[i] = (uint8_t)(levels[2 * i] | levels[2 * i + 1] << 4);
    return WICK_LEVEL_MIXED;
}
