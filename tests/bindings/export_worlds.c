// export-worlds seeded|terrain FILE: writes worlds with the light that the module gives them from
// C, for each binding to compare with its own. `terrain` is the benchmarks' landscape.
//
// All is little-endian 32-bit words:
//   the count of states; for each its emission, its opacity and 48 words of faces
//   the count of worlds; for each its flags, min_y, height, and first x, first z, width and depth
//     for each chunk by z and then x, and each section: bits, the count of palette entries, the
//       palette, the count of words of packed cells, and those
//     for each chunk, each kind of light, and each section with the two outside the world: its
//       level, and after WICK_LEVEL_MIXED its array

#include <stdio.h>
#include <string.h>

#include <wick/loader.h>

#include "support/toy_blocks.h"
#include "terrain/terrain.h"

enum { SEEDED_WORLDS = 6 };

#define PUT(file, ...)                                                                             \
    fwrite((const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}), 1, file)

static void put_states(FILE *file, const wick_registry *registry, uint32_t count) {
    PUT(file, count);
    for (uint32_t state = 0; state < count; state++) {
        wick_block_info info = {.size = sizeof info};
        registry->describe(registry->context, state, &info);
        PUT(file, info.emission, info.opacity);
        fwrite(info.faces, sizeof info.faces, 1, file);
    }
}

static wick_status put_light(void *file, const wick_chunk_light *light) {
    for (uint32_t i = 0; i < 2 * light->section_count; i++) {
        const uint32_t kind = i / light->section_count, entry = i % light->section_count;
        PUT(file, light->levels[kind][entry]);
        if (light->arrays[kind][entry])
            fwrite(light->arrays[kind][entry], WICK_LIGHT_BYTES, 1, file);
    }
    return WICK_OK;
}

static wick_status put_world(FILE *file, const wick_registry *registry, const terrain *land,
                             wick_error *error) {
    const queue_area *area = &land->area;
    const uint32_t chunks = area->width * area->depth;
    PUT(file, area->flags, (uint32_t)area->min_y, area->height, (uint32_t)area->x,
        (uint32_t)area->z, area->width, area->depth);
    for (uint32_t i = 0; i < chunks * (area->height / 16); i++) {
        const terrain_section *section = &land->sections[i];
        const size_t words = section->bits ? 2 * terrain_word_count(section->bits) : 0;
        PUT(file, section->bits, section->palette_count);
        fwrite(section->palette, 4, section->palette_count, file);
        PUT(file, (uint32_t)words);
        if (words > 0)
            fwrite(section->words, 4, words, file);
    }

    const wick_engine_options options = {sizeof options, WICK_NO_WORKERS, .registry = registry};
    const wick_light_job job = {sizeof job,      area->flags, area->min_y, area->height,
                                &land->supplier, file,        put_light};
    wick_loader loader;
    wick_light_api light;
    wick_status status = wick_open(&loader, getenv("WICK_MODULE"), &options, error);
    if (status != WICK_OK)
        return status;
    status = wick_bind(&loader, WICK_LIGHT_API, &light, sizeof light, error);
    for (uint32_t i = 0; status == WICK_OK && i < chunks; i++)
        status = light.light_chunk(loader.engine, &job, area->x + (int32_t)(i % area->width),
                                   area->z + (int32_t)(i / area->width), error);
    wick_close(&loader);
    return status;
}

// Sections range from one block throughout to a different one in most cells.
static terrain *make_seeded(prng *rng, uint32_t flags) {
    const queue_area area = {rng_between(rng, -3, 1),
                             rng_between(rng, -3, 1),
                             3,
                             3,
                             16 * rng_between(rng, -4, 1),
                             16 * (uint32_t)rng_between(rng, 2, 5),
                             flags};
    terrain *land = terrain_create(NULL, &area);
    for (uint32_t i = 0; i < area.width * area.depth * area.height / 16; i++) {
        static const int percents[] = {0, 0, 1, 5, 30, 90};
        const int percent = percents[rng_below(rng, 6)];
        const uint32_t ground = rng_chance(rng, 70) ? TOY_AIR : toy_random(rng);
        uint32_t states[WICK_SECTION_CELLS];
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
            states[cell] =
                rng_chance(rng, percent) ? toy_random(rng) % TOY_STATES : ground % TOY_STATES;
        terrain_pack(&land->sections[i], states);
    }
    return land;
}

static wick_status put_seeded(FILE *file, wick_error *error) {
    put_states(file, &toy_registry, TOY_STATES);
    PUT(file, SEEDED_WORLDS);
    prng rng = {21};
    wick_status status = WICK_OK;
    for (int i = 0; status == WICK_OK && i < SEEDED_WORLDS; i++) {
        terrain *land = make_seeded(&rng, i == 0 ? WICK_WORLD_NO_SKY : 0);
        status = put_world(file, &toy_registry, land, error);
        terrain_destroy(land);
    }
    return status;
}

static wick_status put_terrain(FILE *file, wick_error *error) {
    terrain *land = terrain_generate(NULL);
    if (!land)
        return WICK_NO_MEMORY;
    put_states(file, mc_blocks_registry(land->blocks), mc_blocks_state_count(land->blocks));
    PUT(file, 1);
    const wick_status status = put_world(file, mc_blocks_registry(land->blocks), land, error);
    terrain_destroy(land);
    return status;
}

int main(int argc, char **argv) {
    const bool is_seeded = argc == 3 && strcmp(argv[1], "seeded") == 0;
    if (!(is_seeded || (argc == 3 && strcmp(argv[1], "terrain") == 0)) || !getenv("WICK_MODULE")) {
        fputs("usage: WICK_MODULE=PATH export-worlds seeded|terrain FILE\n", stderr);
        return 2;
    }
    wick_error error = {.message = "it could not be written"};
    FILE *file = fopen(argv[2], "wb");
    if (file) {
        const bool done = (is_seeded ? put_seeded : put_terrain)(file, &error) == WICK_OK;
        const bool is_whole = !ferror(file);
        if (fclose(file) == 0 && done && is_whole)
            return 0;
    }
    fprintf(stderr, "export-worlds: %s: %s\n", argv[2], error.message);
    return 2;
}
