// Takes the terrain from a saved world, with its palettes and widths as they were saved.

#include <stdlib.h>
#include <string.h>

#include "anvil/loaded.h"
#include "harness/memory.h"
#include "terrain/square.h"
#include "terrain/terrain.h"

static queue_area largest_area(const anvil_loaded *world) {
    wick_chunk_pos *chunks = bench_allocate(world->chunk_count, sizeof *chunks);
    for (size_t i = 0; i < world->chunk_count; i++)
        chunks[i] = (wick_chunk_pos){world->chunks[i]->x, world->chunks[i]->z};
    chunk_square square = largest_square(chunks, world->chunk_count);
    free(chunks);
    return (queue_area){.x = square.x,
                        .z = square.z,
                        .width = square.side,
                        .depth = square.side,
                        .min_y = world->height.first_section * 16,
                        .height = world->height.section_count * 16,
                        .flags = world->has_sky ? 0 : WICK_WORLD_NO_SKY};
}

static void copy_section(terrain_section *to, const mc_section *from) {
    to->bits = from->bits;
    to->palette_count = from->palette_count;
    to->palette = bench_resize(to->palette, from->palette_count, sizeof *to->palette);
    memcpy(to->palette, from->palette, from->palette_count * sizeof *to->palette);
    if (from->bits == 0)
        return;
    size_t word_count = terrain_word_count(from->bits);
    to->words = bench_resize(to->words, word_count, sizeof *to->words);
    memcpy(to->words, from->words, word_count * sizeof *to->words);
}

static void copy_chunk(terrain *land, const mc_chunk *chunk) {
    for (int32_t i = 0; i < (int32_t)land->area.height / 16; i++) {
        int32_t section_y = land->area.min_y / 16 + i;
        copy_section(terrain_section_at(land, chunk->x, section_y, chunk->z),
                     mc_chunk_section(chunk, section_y));
    }
}

terrain *terrain_load(const char *folder, mc_error *why) {
    mc_blocks *blocks = block_table_create(why);
    anvil_loaded world;
    if (!blocks || !anvil_load(&world, folder, blocks, 0, why)) {
        mc_blocks_destroy(blocks);
        return NULL;
    }
    queue_area area = largest_area(&world);
    terrain *land = terrain_create(blocks, &area);
    for (int32_t z = area.z; z < area.z + (int32_t)area.depth; z++)
        for (int32_t x = area.x; x < area.x + (int32_t)area.width; x++)
            copy_chunk(land, anvil_loaded_chunk(&world, x, z));
    anvil_loaded_free(&world);
    return land;
}
