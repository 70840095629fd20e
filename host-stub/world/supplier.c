#include "world/supplier.h"

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **lent) {
    (void)access;
    host_chunk *chunk = host_world_find(context, x, z);
    *lent = chunk;
    return chunk && chunk->loaded ? WICK_OK : WICK_ABSENT;
}

static wick_status view_blocks(void *context, void *lent, int32_t section_y, wick_view *view) {
    const host_world *world = context;
    const host_chunk *chunk = lent;
    host_section_view(&chunk->sections[section_y - world->min_section], view);
    return WICK_OK;
}

static wick_status view_light(void *context, void *lent, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level) {
    const host_world *world = context;
    const host_chunk *chunk = lent;
    const int32_t index = section_y - world->min_section + 1;
    if (chunk->levels[kind][index] == HOST_LIGHT_UNTOLD)
        return WICK_ABSENT;
    *array = chunk->arrays[kind][index];
    *level = chunk->levels[kind][index];
    return WICK_OK;
}

wick_supplier host_world_supplier(host_world *world) {
    return (wick_supplier){.size = sizeof(wick_supplier),
                           .flags = WICK_SUPPLIER_CONCURRENT,
                           .context = world,
                           .acquire = acquire,
                           .view_blocks = view_blocks,
                           .view_light = view_light};
}
