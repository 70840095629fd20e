#include "terrain/terrain.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"
#include "minecraft/chunk/paletted.h"

static size_t section_count(const terrain *land) {
    return (size_t)land->area.width * land->area.depth * (land->area.height / 16);
}

size_t terrain_word_count(uint32_t bits) {
    return bits ? mc_indices_word_count(bits) : 0;
}

terrain_section *terrain_section_at(const terrain *land, int32_t x, int32_t section_y, int32_t z) {
    const queue_area *area = &land->area;
    size_t chunk = (size_t)(z - area->z) * area->width + (size_t)(x - area->x);
    return &land->sections[chunk * (area->height / 16) + (size_t)(section_y - area->min_y / 16)];
}

uint32_t terrain_state_at(const terrain *land, int32_t x, int32_t y, int32_t z) {
    const terrain_section *section = terrain_section_at(land, x >> 4, y >> 4, z >> 4);
    if (section->bits == 0)
        return section->palette[0];
    uint32_t cell = wick_cell_index(x, y, z), per_word = 64 / section->bits;
    uint64_t word = le64toh(section->words[cell / per_word]);
    return section->palette[word >> cell % per_word * section->bits & ((1U << section->bits) - 1)];
}

wick_view terrain_view_at(const terrain *land, int32_t x, int32_t section_y, int32_t z) {
    const terrain_section *section = terrain_section_at(land, x, section_y, z);
    return (wick_view){.size = sizeof(wick_view),
                       .bits = section->bits,
                       .data = section->words,
                       .palette = section->palette,
                       .palette_count = section->palette_count};
}

wick_chunk_pos area_chunk_at(const queue_area *area, uint32_t index) {
    return (wick_chunk_pos){area->x + (int32_t)(index % area->width),
                            area->z + (int32_t)(index / area->width)};
}

wick_store_options area_store_options(const queue_area *area) {
    return (wick_store_options){.size = sizeof(wick_store_options),
                                .flags = area->flags | WICK_WORLD_BOUNDED,
                                .min_y = area->min_y,
                                .height = area->height,
                                .min_chunk_x = area->x,
                                .min_chunk_z = area->z,
                                .max_chunk_x = area->x + (int32_t)area->width - 1,
                                .max_chunk_z = area->z + (int32_t)area->depth - 1};
}

void terrain_pack(terrain_section *section, const uint32_t *states) {
    mc_paletted built;
    memcpy(built.cells, states, sizeof built.cells);
    mc_paletted_build(&built, WICK_SECTION_CELLS);
    const uint32_t *palette = built.values, count = built.count;
    const uint32_t bits = count > 1 ? mc_indices_width(count) : 0;
    section->bits = bits;
    section->palette_count = count;
    section->palette = bench_resize(section->palette, count, sizeof *palette);
    memcpy(section->palette, palette, count * sizeof *palette);
    section->words = bench_resize(section->words, terrain_word_count(bits), sizeof(uint64_t));
    if (bits)
        mc_pack_longs(section->words, built.cells, WICK_SECTION_CELLS, bits, false);
}

void terrain_unpack(const terrain_section *section, uint32_t *states) {
    const uint32_t bits = section->bits;
    for (uint32_t i = 0, cell = 0; cell < WICK_SECTION_CELLS; i++) {
        const uint64_t word = le64toh(section->words[i]);
        for (uint32_t shift = 0; shift + bits <= 64 && cell < WICK_SECTION_CELLS; shift += bits)
            states[cell++] = section->palette[word >> shift & ((1U << bits) - 1)];
    }
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    const terrain *land = context;
    (void)access;
    if ((uint32_t)(x - land->area.x) >= land->area.width ||
        (uint32_t)(z - land->area.z) >= land->area.depth)
        return WICK_ABSENT;
    *chunk = terrain_section_at(land, x, land->area.min_y / 16, z);
    return WICK_OK;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const terrain *land = context;
    const terrain_section *section = (terrain_section *)chunk + (section_y - land->area.min_y / 16);
    view->bits = section->bits;
    view->data = section->words;
    view->palette = section->palette;
    view->palette_count = section->palette_count;
    return WICK_OK;
}

terrain *terrain_create(mc_blocks *blocks, const queue_area *area) {
    terrain *land = bench_allocate(1, sizeof *land);
    land->blocks = blocks;
    land->area = *area;
    land->supplier = (wick_supplier){.size = sizeof land->supplier,
                                     .flags = WICK_SUPPLIER_LASTING_VIEWS,
                                     .context = land,
                                     .acquire = acquire,
                                     .view_blocks = view_blocks};
    land->sections = bench_allocate(section_count(land), sizeof *land->sections);
    for (size_t i = 0; i < section_count(land); i++) {
        land->sections[i].palette_count = 1;
        land->sections[i].palette = bench_allocate(1, sizeof(uint32_t));
        land->sections[i].palette[0] = MC_AIR;
    }
    return land;
}

void terrain_destroy(terrain *land) {
    if (!land)
        return;
    for (size_t i = 0; i < section_count(land); i++) {
        free(land->sections[i].palette);
        free(land->sections[i].words);
    }
    free(land->sections);
    mc_blocks_destroy(land->blocks);
    free(land);
}

void terrain_fill_layers(terrain *land, int32_t low, int32_t high, uint32_t state) {
    uint32_t states[WICK_SECTION_CELLS] = {MC_AIR};
    for (uint32_t cell = wick_cell_index(0, low, 0); cell <= wick_cell_index(15, high, 15); cell++)
        states[cell] = state;
    for (int32_t z = 0; z < (int32_t)land->area.depth; z++)
        for (int32_t x = 0; x < (int32_t)land->area.width; x++)
            terrain_pack(terrain_section_at(land, x, low >> 4, z), states);
}
