#include "commands/demo/scene.h"

#include "support/clock.h"

bool scene_contains(int x, int y, int z) {
    return x >= 0 && x < SCENE_SIDE && z >= 0 && z < SCENE_SIDE && y >= 0 && y < SCENE_HEIGHT;
}

static int chunk_index(int x, int z) {
    return z / 16 * SCENE_CHUNKS_A_SIDE + x / 16;
}

material scene_get(const scene *world, int x, int y, int z) {
    if (!scene_contains(x, y, z))
        return AIR;
    return world->chunks[chunk_index(x, z)].sections[y / 16].materials[wick_cell_index(x, y, z)];
}

void scene_set(scene *world, int x, int y, int z, material block) {
    if (scene_contains(x, y, z))
        world->chunks[chunk_index(x, z)].sections[y / 16].materials[wick_cell_index(x, y, z)] =
            (uint8_t)block;
}

void scene_fill(scene *world, int x, int y, int z, int x2, int y2, int z2, material block) {
    for (int layer = y; layer <= y2; layer++)
        for (int row = z; row <= z2; row++)
            for (int column = x; column <= x2; column++)
                scene_set(world, column, layer, row, block);
}

uint32_t scene_level(const scene *world, uint32_t kind, int x, int y, int z) {
    const scene_section *section = &world->chunks[chunk_index(x, z)].sections[y / 16];
    return wick_nibble(section->light[kind], wick_cell_index(x, y, z));
}

static scene_chunk *find_chunk(scene *world, int32_t x, int32_t z) {
    if (x < 0 || x >= SCENE_CHUNKS_A_SIDE || z < 0 || z >= SCENE_CHUNKS_A_SIDE)
        return NULL;
    return &world->chunks[chunk_index(16 * x, 16 * z)];
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    *chunk = find_chunk(context, x, z);
    return *chunk ? WICK_OK : WICK_ABSENT;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const scene *world = context;
    const scene_chunk *lent = chunk;
    view->bits = 8;
    view->data = lent->sections[section_y].materials;
    view->data_bytes = WICK_SECTION_CELLS;
    view->palette = world->states;
    view->palette_count = MATERIAL_COUNT;
    return WICK_OK;
}

static wick_status deliver(void *context, const wick_chunk_light *light) {
    scene_chunk *chunk = find_chunk(context, light->x, light->z);
    if (!chunk)
        return WICK_INVALID;
    for (int32_t section = 0; section < SCENE_SECTIONS; section++) {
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

bool scene_find_states(scene *world, block_table *blocks, problem *why) {
    for (int i = 0; i < MATERIAL_COUNT; i++)
        if (!block_table_parse(blocks, material_looks[i].state, &world->states[i], why))
            return false;
    return true;
}

bool scene_light(scene *world, block_table *blocks, session *wick, double *seconds, problem *why) {
    if (!scene_find_states(world, blocks, why))
        return false;
    wick_chunk_pos chunks[SCENE_CHUNKS];
    for (int i = 0; i < SCENE_CHUNKS; i++)
        chunks[i] = (wick_chunk_pos){i % SCENE_CHUNKS_A_SIDE, i / SCENE_CHUNKS_A_SIDE};
    const wick_supplier supplier = {
        .size = sizeof supplier, .context = world, .acquire = acquire, .view_blocks = view_blocks};
    const wick_light_job job = {.size = sizeof job,
                                .height = SCENE_HEIGHT,
                                .supplier = &supplier,
                                .context = world,
                                .deliver = deliver};
    wick_error error;
    double start = clock_seconds();
    wick_status status = wick->light.light_chunks(wick->loader.engine, &job, chunks, SCENE_CHUNKS,
                                                  sizeof *chunks, &error);
    *seconds = clock_seconds() - start;
    if (status != WICK_OK)
        return problem_set(why, "the module could not light the landscape: %s", error.message);
    for (int i = 0; i < SCENE_CHUNKS; i++)
        if (!world->chunks[i].lit)
            return problem_set(why, "the module gave no light for chunk %d, %d", chunks[i].x,
                               chunks[i].z);
    return true;
}
