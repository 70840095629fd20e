#include "minecraft/chunk/neighbourhood.h"

#define CHUNKS 9

static const mc_chunk *chunk_at(const mc_neighbourhood *around, int i) {
    return around->chunks[i / 3][i % 3];
}

bool mc_lacks_neighbour(const mc_neighbourhood *around) {
    for (int i = 0; i < CHUNKS; i++)
        if (!chunk_at(around, i))
            return true;
    return false;
}

bool mc_is_all_generated(const mc_neighbourhood *around) {
    for (int i = 0; i < CHUNKS; i++)
        if (!chunk_at(around, i) || chunk_at(around, i)->status != MC_STATUS_FULL)
            return false;
    return true;
}

bool mc_is_interior(const mc_neighbourhood *around) {
    for (int i = 0; i < CHUNKS; i++)
        if (!chunk_at(around, i) || !mc_chunk_is_lit(chunk_at(around, i)))
            return false;
    return true;
}

bool mc_level_is_wrong(const mc_neighbourhood *around, int32_t x, int32_t z, uint32_t saved,
                       uint32_t expected) {
    if (saved >= expected)
        return saved != expected;
    const uint32_t steps_x[3] = {(uint32_t)x % 16 + 1, 0, 16 - (uint32_t)x % 16};
    const uint32_t steps_z[3] = {(uint32_t)z % 16 + 1, 0, 16 - (uint32_t)z % 16};
    for (int i = 0; i < CHUNKS; i++)
        if (chunk_at(around, i) && !mc_chunk_is_lit(chunk_at(around, i)) &&
            expected + steps_x[i % 3] + steps_z[i / 3] <= 15)
            return false;
    return true;
}

bool mc_is_near_unknown_block(const mc_neighbourhood *around) {
    for (int i = 0; i < CHUNKS; i++)
        if (chunk_at(around, i) && chunk_at(around, i)->has_unknown_blocks)
            return true;
    return false;
}

mc_height mc_height_to_light(const mc_neighbourhood *around) {
    mc_height height = around->chunks[1][1]->height;
    for (int i = 0; i < CHUNKS; i++)
        if (chunk_at(around, i))
            height = mc_height_union(height, chunk_at(around, i)->filled);
    return height;
}

bool mc_game_keeps_light(const mc_neighbourhood *around, int32_t section_y) {
    for (int i = 0; i < CHUNKS; i++) {
        const mc_chunk *chunk = chunk_at(around, i);
        if (!chunk || section_y + 1 < chunk->filled.first_section ||
            section_y > chunk->filled.first_section + (int32_t)chunk->filled.section_count)
            continue;
        for (int32_t y = section_y - 1; y <= section_y + 1; y++)
            if (mc_chunk_section(chunk, y)->has_blocks)
                return true;
    }
    return false;
}
