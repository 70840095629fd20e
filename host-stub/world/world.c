#include "world/world.h"

#include <stdlib.h>
#include <string.h>

#include <wick/edit.h>

static bool no_memory(mc_error *why) {
    return mc_fail(why, "no memory for the host's world");
}

host_world host_world_empty(int32_t min_y, uint32_t height) {
    return (host_world){.min_section = min_y / 16, .section_count = height / 16};
}

void host_world_free(host_world *world) {
    size_t cursor = 0;
    for (host_chunk *chunk; (chunk = chunk_map_next(&world->chunks, &cursor));)
        host_chunk_destroy(chunk);
    chunk_map_free(&world->chunks);
}

host_chunk *host_world_ensure(host_world *world, int32_t x, int32_t z, mc_error *why) {
    host_chunk *chunk = host_world_find(world, x, z);
    if (chunk)
        return chunk;
    chunk = host_chunk_create(x, z, world->section_count);
    if (chunk && chunk_map_add(&world->chunks, chunk))
        return chunk;
    host_chunk_destroy(chunk);
    no_memory(why);
    return NULL;
}

void host_world_forget(host_world *world, host_chunk *chunk) {
    chunk_map_remove(&world->chunks, chunk);
    host_chunk_destroy(chunk);
}

static host_section *hold_section(host_world *world, int32_t x, int32_t y, int32_t z,
                                  mc_error *why) {
    host_chunk *chunk = host_world_ensure(world, x >> 4, z >> 4, why);
    return chunk ? &chunk->sections[(y >> 4) - world->min_section] : NULL;
}

uint32_t host_world_get(const host_world *world, int32_t x, int32_t y, int32_t z) {
    const host_chunk *chunk = host_world_find(world, x >> 4, z >> 4);
    if (!chunk)
        return 0;
    return host_section_get(&chunk->sections[(y >> 4) - world->min_section],
                            wick_cell_index(x, y, z));
}

bool host_world_set(host_world *world, int32_t x, int32_t y, int32_t z, uint32_t state,
                    uint32_t *old_state, mc_error *why) {
    host_section *section = hold_section(world, x, y, z, why);
    return section && (host_section_set(section, wick_cell_index(x, y, z), state, old_state) ||
                       no_memory(why));
}

uint64_t block_box_cells(const block_box *box) {
    return (uint64_t)(box->max.x - box->min.x + 1) * (uint64_t)(box->max.y - box->min.y + 1) *
           (uint64_t)(box->max.z - box->min.z + 1);
}

static int32_t end_of_part(int32_t start, int32_t last) {
    return (start | 15) < last ? start | 15 : last;
}

bool block_box_split(const block_box *box,
                     bool (*visit)(void *context, const block_box *part, mc_error *why),
                     void *context, mc_error *why) {
    const wick_block_pos min = box->min, max = box->max;
    for (int32_t z = min.z; z <= max.z; z = (z | 15) + 1)
        for (int32_t x = min.x; x <= max.x; x = (x | 15) + 1)
            for (int32_t y = min.y; y <= max.y; y = (y | 15) + 1) {
                const block_box part = {
                    {x, y, z},
                    {end_of_part(x, max.x), end_of_part(y, max.y), end_of_part(z, max.z)}};
                if (!visit(context, &part, why))
                    return false;
            }
    return true;
}

typedef struct box_fill {
    host_world *world;
    uint32_t state;
} box_fill;

static bool fill_part(void *context, const block_box *part, mc_error *why) {
    const box_fill *job = context;
    host_section *section = hold_section(job->world, part->min.x, part->min.y, part->min.z, why);
    if (!section)
        return false;
    if (block_box_cells(part) == WICK_SECTION_CELLS) {
        host_section_fill(section, job->state);
        return true;
    }
    uint32_t old_state;
    for (int32_t y = part->min.y; y <= part->max.y; y++)
        for (int32_t z = part->min.z; z <= part->max.z; z++)
            for (int32_t x = part->min.x; x <= part->max.x; x++)
                if (!host_section_set(section, wick_cell_index(x, y, z), job->state, &old_state))
                    return no_memory(why);
    return true;
}

bool host_world_fill(host_world *world, const block_box *box, uint32_t state, mc_error *why) {
    return block_box_split(box, fill_part, &(box_fill){world, state}, why);
}

static bool drop_payloads_in(void *context, const block_box *part, mc_error *why) {
    (void)why;
    const host_world *world = context;
    host_chunk *chunk = host_world_find(world, part->min.x >> 4, part->min.z >> 4);
    if (!chunk || !chunk->extras)
        return true;
    host_extras *extras = &chunk->extras[(part->min.y >> 4) - world->min_section];
    for (int32_t y = part->min.y; y <= part->max.y && extras->payloads.size > 0; y++)
        for (int32_t z = part->min.z; z <= part->max.z; z++)
            for (int32_t x = part->min.x; x <= part->max.x; x++)
                host_extras_set_payload(extras, wick_cell_index(x, y, z), NULL, 0);
    return true;
}

void host_world_drop_payloads(host_world *world, const block_box *box) {
    block_box_split(box, drop_payloads_in, world, NULL);
}

static bool apply_heightmap(host_world *world, const wick_event *event, mc_error *why) {
    const size_t bytes = 256 * sizeof(int32_t);
    host_chunk *chunk = host_world_find(world, event->x, event->z);
    if (!chunk || !event->data || event->data_bytes != bytes)
        return mc_fail(why, "the module sent a malformed heightmap for chunk %d, %d", event->x,
                       event->z);
    if (!chunk->heightmap)
        chunk->heightmap = malloc(bytes);
    if (!chunk->heightmap)
        return no_memory(why);
    memcpy(chunk->heightmap, event->data, bytes);
    return true;
}

static bool apply_light(host_world *world, const wick_event *event, mc_error *why) {
    host_chunk *chunk = host_world_find(world, event->x, event->z);
    if (!chunk || !chunk->loaded)
        return mc_fail(why, "the module told the light of chunk %d, %d, which is not loaded",
                       event->x, event->z);
    const int64_t index = (int64_t)event->y - world->min_section + 1;
    const bool lacks_array =
        event->value == WICK_LEVEL_MIXED && (!event->data || event->data_bytes != WICK_LIGHT_BYTES);
    if (index < 0 || index >= world->section_count + 2 || event->detail > WICK_SKY_LIGHT ||
        event->value > WICK_LEVEL_MIXED || lacks_array)
        return mc_fail(why, "the module sent a malformed light event for section %d, %d, %d",
                       event->x, event->y, event->z);
    return host_chunk_store_light(chunk, event->detail, (uint32_t)index, (uint32_t)event->value,
                                  event->data) ||
           no_memory(why);
}

bool host_world_apply(host_world *world, const wick_event *event, mc_error *why) {
    if (event->kind == WICK_EVENT_LIGHT)
        return apply_light(world, event, why);
    if (event->kind == WICK_EVENT_HEIGHTMAP)
        return apply_heightmap(world, event, why);
    if (event->kind == WICK_EVENT_LIGHT_STALE) {
        host_chunk *chunk = host_world_find(world, event->x, event->z);
        if (chunk && !chunk->loaded)
            host_chunk_drop_light(chunk);
    }
    return true;
}

uint32_t host_world_light(const host_world *world, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    const host_chunk *chunk = host_world_find(world, x >> 4, z >> 4);
    if (!chunk)
        return HOST_LIGHT_UNKNOWN;
    const int32_t index = (y >> 4) - world->min_section + 1;
    const uint8_t *array = chunk->arrays[kind][index];
    return array ? wick_nibble(array, wick_cell_index(x, y, z)) : chunk->levels[kind][index];
}
