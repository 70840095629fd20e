#include "light/plain_arrays.h"

#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    const wick_supplier *packed = &((const plain_arrays *)context)->land->supplier;
    return packed->acquire(packed->context, x, z, access, chunk);
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const plain_arrays *arrays = context;
    const terrain *land = arrays->land;
    const terrain_section *section = (terrain_section *)chunk + (section_y - land->area.min_y / 16);
    view->data = arrays->sections[section - land->sections];
    view->bits = view->data ? arrays->bits : 0;
    view->state = section->palette[0];
    return WICK_OK;
}

static void *unpack_section(const terrain *land, size_t index, size_t width) {
    const queue_area *area = &land->area;
    const size_t chunk = index / (area->height / 16);
    const int32_t x = (area->x + (int32_t)(chunk % area->width)) * 16;
    const int32_t z = (area->z + (int32_t)(chunk / area->width)) * 16;
    const int32_t y = area->min_y + (int32_t)(index % (area->height / 16)) * 16;
    char *cells = bench_allocate(WICK_SECTION_CELLS, width);
    for (int32_t cell = 0; cell < (int32_t)WICK_SECTION_CELLS; cell++) {
        const uint32_t state =
            terrain_state_at(land, x + cell % 16, y + cell / 256, z + cell / 16 % 16);
        memcpy(cells + cell * width, &state, width);
    }
    return cells;
}

void plain_arrays_init(plain_arrays *arrays, const terrain *land, uint32_t bits) {
    *arrays = (plain_arrays){.land = land,
                             .bits = bits,
                             .count = (size_t)land->area.width * land->area.depth *
                                      (land->area.height / 16),
                             .supplier = {.size = sizeof(wick_supplier),
                                          .flags = WICK_SUPPLIER_LASTING_VIEWS,
                                          .context = arrays,
                                          .acquire = acquire,
                                          .view_blocks = view_blocks}};
    arrays->sections = bench_allocate(arrays->count, sizeof *arrays->sections);
    for (size_t i = 0; i < arrays->count; i++)
        if (land->sections[i].bits)
            arrays->sections[i] = unpack_section(land, i, bits / 8);
}

void plain_arrays_free(plain_arrays *arrays) {
    for (size_t i = 0; i < arrays->count; i++)
        free(arrays->sections[i]);
    free(arrays->sections);
}
