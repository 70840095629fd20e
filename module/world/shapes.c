// Interns block shapes, so that equal ones have one id.

#include "world/shapes.h"

#include <string.h>

#include <xxhash.h>

#include "base/error.h"

wick_status shapes_intern(shape_table *table, const host_services *services,
                          const wick_block_info *info, uint32_t *id, wick_error *error) {
    shape found = {0};
    memcpy(found.faces, info->faces, sizeof found.faces);
    int all_covered = 0;
    for (int face = 0; face < FACES; face++) {
        int covered = 0;
        for (int row = 0; row < 16; row++)
            covered += __builtin_popcount(found.faces[face][row]);
        found.full |= (covered == 256) << face;
        found.partial |= (covered > 0 && covered < 256) << face;
        found.large |= (covered >= 128) << face;
        all_covered += covered;
    }
    *id = 0;
    if (all_covered == 0)
        return WICK_OK;
    uint64_t key = XXH3_64bits(found.faces, sizeof found.faces);
    for (; (*id = (uint32_t)(uintptr_t)map_get(&table->by_hash, key)); key++)
        if (memcmp(shape_at(table, *id)->faces, found.faces, sizeof found.faces) == 0)
            return WICK_OK;
    *id = table->count + 1;
    if (*id > WICK_MAX_SHAPES)
        return fail(error, WICK_LIMIT, "the registry has more than %u distinct shapes",
                    WICK_MAX_SHAPES);
    shape **page = &table->pages[*id / SHAPE_PAGE];
    if (!*page)
        *page = mem_alloc(services, SHAPE_PAGE * sizeof **page);
    if (!*page || !map_put(&table->by_hash, services, key, (void *)(uintptr_t)*id))
        return fail_memory(error);
    (*page)[*id % SHAPE_PAGE] = found;
    table->count = *id;
    return WICK_OK;
}

void shapes_free(shape_table *table, const host_services *services) {
    map_free(&table->by_hash, services);
    for (size_t i = 0; i < sizeof table->pages / sizeof *table->pages; i++)
        mem_free(services, table->pages[i], SHAPE_PAGE * sizeof(shape));
}
