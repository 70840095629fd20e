#include "commands/demo/landscape.h"

#include "support/clock.h"

bool landscape_contains(int x, int y, int z) {
    return x >= 0 && x < LANDSCAPE_SIDE && z >= 0 && z < LANDSCAPE_SIDE && y >= 0 &&
           y < LANDSCAPE_HEIGHT;
}

static int chunk_index(int x, int z) {
    return z / 16 * LANDSCAPE_CHUNKS_A_SIDE + x / 16;
}

material landscape_get(const landscape *world, int x, int y, int z) {
    if (!landscape_contains(x, y, z))
        return AIR;
    return world->chunks[chunk_index(x, z)].sections[y / 16].materials[wick_cell_index(x, y, z)];
}

void landscape_set(landscape *world, int x, int y, int z, material block) {
    if (landscape_contains(x, y, z))
        world->chunks[chunk_index(x, z)].sections[y / 16].materials[wick_cell_index(x, y, z)] =
            (uint8_t)block;
}

uint32_t landscape_level(const landscape *world, uint32_t kind, int x, int y, int z) {
    const landscape_section *section = &world->chunks[chunk_index(x, z)].sections[y / 16];
    return wick_nibble(section->light[kind], wick_cell_index(x, y, z));
}

static landscape_chunk *find_chunk(landscape *world, int32_t x, int32_t z) {
    if (x < 0 || x >= LANDSCAPE_CHUNKS_A_SIDE || z < 0 || z >= LANDSCAPE_CHUNKS_A_SIDE)
        return NULL;
    return &world->chunks[chunk_index(16 * x, 16 * z)];
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    *chunk = find_chunk(context, x, z);
    return *chunk ? WICK_OK : WICK_ABSENT;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const landscape *world = context;
    const landscape_chunk *acquired = chunk;
    view->bits = 8;
    view->data = acquired->sections[section_y].materials;
    view->data_bytes = WICK_SECTION_CELLS;
    view->palette = world->states;
    view->palette_count = MATERIAL_COUNT;
    return WICK_OK;
}

static wick_status deliver(void *context, const wick_chunk_light *light) {
    landscape_chunk *chunk = find_chunk(context, light->x, light->z);
    if (!chunk)
        return WICK_INVALID;
    for (int32_t section = 0; section < LANDSCAPE_SECTIONS; section++) {
        for (uint32_t kind = WICK_BLOCK_LIGHT; kind <= WICK_SKY_LIGHT; kind++) {
            int32_t entry = section - light->first_section;
            uint8_t *kept = chunk->sections[section].light[kind];
            if (light->arrays[kind][entry])
                memcpy(kept, light->arrays[kind][entry], WICK_LIGHT_BYTES);
            else
                memset(kept, light->levels[kind][entry] * 0x11, WICK_LIGHT_BYTES);
        }
    }
    chunk->lit = true;
    return WICK_OK;
}

bool landscape_light(landscape *world, session *wick, double *seconds, mc_error *why) {
    wick_chunk_pos chunks[LANDSCAPE_CHUNKS];
    for (int i = 0; i < LANDSCAPE_CHUNKS; i++)
        chunks[i] = (wick_chunk_pos){i % LANDSCAPE_CHUNKS_A_SIDE, i / LANDSCAPE_CHUNKS_A_SIDE};
    const wick_supplier supplier = {
        .size = sizeof supplier, .context = world, .acquire = acquire, .view_blocks = view_blocks};
    const wick_light_job job = {.size = sizeof job,
                                .height = LANDSCAPE_HEIGHT,
                                .supplier = &supplier,
                                .context = world,
                                .deliver = deliver};
    wick_error error;
    double start = clock_seconds();
    wick_status status = wick->light.light_chunks(wick->loader.engine, &job, chunks,
                                                  LANDSCAPE_CHUNKS, sizeof *chunks, &error);
    *seconds = clock_seconds() - start;
    if (status != WICK_OK)
        return mc_fail(why, "the module could not light the landscape: %s", error.message);
    for (int i = 0; i < LANDSCAPE_CHUNKS; i++)
        if (!world->chunks[i].lit)
            return mc_fail(why, "the module gave no light for chunk %d, %d", chunks[i].x,
                           chunks[i].z);
    return true;
}
