#include "light/light_copy.h"

#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"

static uint32_t section_count(const queue_area *area) {
    return area->height / 16 + 2;
}

static int32_t first_section(const queue_area *area) {
    return area->min_y / 16 - 1;
}

void light_copy_init(light_copy *copy, const queue_area *area) {
    copy->area = *area;
    copy->entry_count = (size_t)area->width * area->depth * 2 * section_count(area);
    // The levels are padded, so that the arrays keep the allocation's alignment.
    copy->bytes = (copy->entry_count + 63) / 64 * 64 + copy->entry_count * WICK_LIGHT_BYTES;
    copy->memory = bench_allocate(1, copy->bytes);
}

void light_copy_free(light_copy *copy) {
    free(copy->memory);
}

size_t light_copy_entry(const light_copy *copy, uint32_t kind, int32_t x, int32_t section_y,
                        int32_t z) {
    const queue_area *area = &copy->area;
    size_t chunk = (size_t)(z - area->z) * area->width + (size_t)(x - area->x);
    return (chunk * 2 + kind) * section_count(area) + (size_t)(section_y - first_section(area));
}

wick_status light_copy_deliver(void *context, const wick_chunk_light *light) {
    const light_copy *copy = context;
    const queue_area *area = &copy->area;
    if ((uint32_t)(light->x - area->x) >= area->width ||
        (uint32_t)(light->z - area->z) >= area->depth ||
        light->first_section != first_section(area) || light->section_count != section_count(area))
        return WICK_INVALID;
    for (uint32_t kind = 0; kind < 2; kind++) {
        size_t first = light_copy_entry(copy, kind, light->x, light->first_section, light->z);
        memcpy(light_copy_level(copy, first), light->levels[kind], light->section_count);
        for (uint32_t i = 0; i < light->section_count; i++)
            if (light->arrays[kind][i])
                light_copy_put(copy, first + i, light->arrays[kind][i]);
    }
    return WICK_OK;
}
