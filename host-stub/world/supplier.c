#include "world/supplier.h"

#include <string.h>

static uint32_t index_of(const host_world *world, int32_t section_y) {
    return (uint32_t)(section_y - world->min_section);
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **acquired) {
    (void)access;
    host_chunk *chunk = host_world_find(context, x, z);
    *acquired = chunk;
    return chunk && chunk->loaded ? WICK_OK : WICK_ABSENT;
}

static wick_status view_blocks(void *context, void *acquired, int32_t section_y, wick_view *view) {
    const host_chunk *chunk = acquired;
    host_section_view(&chunk->sections[index_of(context, section_y)], view);
    return WICK_OK;
}

static wick_status view_light(void *context, void *acquired, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level) {
    const host_world *world = context;
    const host_chunk *chunk = acquired;
    const int32_t index = section_y - world->min_section + 1;
    if (chunk->levels[kind][index] == HOST_LIGHT_UNKNOWN)
        return WICK_ABSENT;
    *array = chunk->arrays[kind][index];
    *level = chunk->levels[kind][index];
    return WICK_OK;
}

static wick_status write_section(void *context, void *acquired, int32_t section_y,
                                 const wick_view *blocks) {
    host_section *section = &((host_chunk *)acquired)->sections[index_of(context, section_y)];
    return host_section_adopt(section, blocks) ? WICK_OK : WICK_NO_MEMORY;
}

static wick_status write_cells(void *context, void *acquired, int32_t section_y,
                               const uint16_t *cells, const uint32_t *states, uint32_t count) {
    host_section *section = &((host_chunk *)acquired)->sections[index_of(context, section_y)];
    return host_section_set_cells(section, cells, states, count) ? WICK_OK : WICK_NO_MEMORY;
}

static wick_status read_biomes(void *context, void *acquired, int32_t section_y, uint32_t *biomes) {
    const host_extras *extras = host_chunk_extras(acquired, index_of(context, section_y));
    memcpy(biomes, extras->biomes, sizeof extras->biomes);
    return WICK_OK;
}

static wick_status write_biomes(void *context, void *acquired, int32_t section_y,
                                const uint32_t *biomes) {
    host_extras *extras = host_chunk_ensure_extras(acquired, index_of(context, section_y));
    if (extras)
        memcpy(extras->biomes, biomes, sizeof extras->biomes);
    return extras ? WICK_OK : WICK_NO_MEMORY;
}

static wick_status list_payloads(void *context, void *acquired, int32_t section_y,
                                 wick_payload_fn take, void *taker) {
    size_t count;
    const host_payload *all =
        host_extras_payloads(host_chunk_extras(acquired, index_of(context, section_y)), &count);
    wick_status status = WICK_OK;
    for (size_t i = 0; i < count && status == WICK_OK; i++)
        status = take(taker, all[i].cell, all[i].bytes, all[i].length);
    return status;
}

static wick_status write_payload(void *context, void *acquired, int32_t section_y, uint32_t cell,
                                 const void *bytes, uint32_t length) {
    host_extras *extras = host_chunk_ensure_extras(acquired, index_of(context, section_y));
    return extras && host_extras_set_payload(extras, cell, bytes, length) ? WICK_OK
                                                                          : WICK_NO_MEMORY;
}

wick_supplier host_world_supplier(host_world *world) {
    return (wick_supplier){.size = sizeof(wick_supplier),
                           .flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES |
                                    WICK_SUPPLIER_LASTING_VIEWS,
                           .context = world,
                           .acquire = acquire,
                           .view_blocks = view_blocks,
                           .view_light = view_light,
                           .write_section = write_section,
                           .write_cells = write_cells,
                           .read_biomes = read_biomes,
                           .write_biomes = write_biomes,
                           .list_payloads = list_payloads,
                           .write_payload = write_payload,
                           .heightmaps = world->heightmaps};
}
