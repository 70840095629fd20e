#include "commands/serve/source.h"

#include <stdlib.h>

#include "cli/output.h"

enum { CUBES_HIGH = GENERATOR_HEIGHT / GENERATOR_SIDE };
_Static_assert(GENERATOR_SIDE == 32 && GENERATOR_MIN_Y == 0, "a cube is two chunks wide, from y 0");

// `*chunk` is NULL where the world has none that can be used.
static bool read_saved(chunk_source *source, int32_t x, int32_t z, mc_chunk **chunk,
                       mc_error *why) {
    region_file region;
    *chunk = NULL;
    mc_outcome outcome =
        region_open(&region, source->saved.dimensions->folder, (region_pos){x >> 5, z >> 5}, why);
    if (outcome == MC_OK)
        outcome = anvil_read_chunk(source->reader, &region, x, z, 0, chunk, why);
    region_close(&region);
    if (outcome == MC_DAMAGED)
        cli_warn("%s", why->message);
    return outcome != MC_FAILED;
}

static bool has_ground(const mc_chunk *chunk, const mc_blocks *blocks) {
    const int32_t bottom = chunk->filled.first_section * 16;
    for (int32_t y = bottom; y < bottom + (int32_t)chunk->filled.section_count * 16; y++) {
        const uint32_t cell = wick_cell_index(SPAWN_COLUMN, y, SPAWN_COLUMN);
        if (!mc_blocks_is_air(blocks, mc_section_state(mc_chunk_section(chunk, y >> 4), cell)))
            return true;
    }
    return false;
}

// The search for the first chunk in which a player can stand, or failing that for any chunk.
typedef struct search {
    const mc_blocks *blocks;
    mc_chunk *found;
    mc_error none_found; // why there may be none
} search;

static bool consider_chunk(void *context, mc_outcome outcome, mc_chunk *chunk,
                           const mc_error *why) {
    search *job = context;
    if (outcome == MC_OUTDATED || outcome == MC_DAMAGED)
        job->none_found = *why;
    if (!chunk)
        return true;
    free(job->found);
    job->found = chunk;
    return !has_ground(chunk, job->blocks);
}

static bool open_saved(chunk_source *source, const char *path, mc_blocks *blocks, mc_error *why) {
    if (!anvil_find_world(&source->saved, path, NULL, why))
        return false;
    anvil_dimension *dimension = source->saved.dimensions;
    source->reader = anvil_reader_create(blocks, dimension->declared_height, why);
    search job = {.blocks = blocks,
                  .none_found = {.message = "there is no finished chunk to serve"}};
    if (!source->reader || !anvil_infer_sky(dimension, blocks, why) ||
        !read_saved(source, 0, 0, &job.found, why))
        return false;
    const bool searched = (job.found && has_ground(job.found, blocks)) ||
                          anvil_walk(dimension, blocks, 0, consider_chunk, &job, why);
    mc_chunk *sample = job.found;
    if (!searched || !sample) {
        free(sample);
        return searched && mc_fail(why, "%s: %s", path, job.none_found.message);
    }
    source->middle = (wick_chunk_pos){sample->x, sample->z};
    source->options.min_y = sample->height.first_section * 16;
    source->options.height = sample->height.section_count * 16;
    source->options.flags = anvil_has_sky(dimension, sample->data_version) ? 0 : WICK_WORLD_NO_SKY;
    free(sample);
    return true;
}

bool source_open(chunk_source *source, const char *path, uint64_t seed, mc_blocks *blocks,
                 mc_error *why) {
    source->options = (wick_world_options){
        .size = sizeof source->options, .min_y = GENERATOR_MIN_Y, .height = GENERATOR_HEIGHT};
    return path ? open_saved(source, path, blocks, why)
                : generator_init(&source->terrain, seed, blocks, why);
}

bool source_attach(chunk_source *source, live_world *live, mc_error *why) {
    const wick_pipeline_options options = generator_options(&source->terrain);
    return source->reader ||
           (session_bind(&live->wick, WICK_GEN_API, &source->gen, sizeof source->gen, why) &&
            LIVE_CALL(live, why, source->gen.create_pipeline, live->handle, &options,
                      &source->pipeline));
}

void source_close(chunk_source *source) {
    anvil_reader_destroy(source->reader);
    anvil_world_free(&source->saved);
}

static bool fill_from_saved(chunk_source *source, host_world *world, host_chunk *chunk,
                            mc_error *why) {
    mc_chunk *saved;
    bool filled = read_saved(source, chunk->x, chunk->z, &saved, why);
    for (uint32_t i = 0; saved && filled && i < world->section_count; i++) {
        const mc_section *section = mc_chunk_section(saved, world->min_section + (int32_t)i);
        uint32_t states[WICK_SECTION_CELLS];
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
            states[cell] = mc_section_state(section, cell);
        filled = host_section_pack(&chunk->sections[i], states) || mc_fail(why, "out of memory");
    }
    free(saved);
    return filled;
}

bool source_load(chunk_source *source, live_world *live, int32_t x, int32_t z, mc_error *why) {
    if (source->reader) {
        host_chunk *chunk = host_world_ensure(live->world, x, z, why);
        return chunk && (chunk->ever_loaded || fill_from_saved(source, live->world, chunk, why)) &&
               live_load(live, x, z, why);
    }
    wick_cube_request cubes[CUBES_HIGH];
    for (int32_t y = 0; y < CUBES_HIGH; y++)
        cubes[y] = (wick_cube_request){.x = x >> 1, .y = y, .z = z >> 1, .stage = WICK_LAST_STAGE};
    return live_load(live, x, z, why) && LIVE_CALL(live, why, source->gen.request, source->pipeline,
                                                   cubes, CUBES_HIGH, sizeof *cubes);
}

bool source_is_done(chunk_source *source, live_world *live, int32_t x, int32_t z, bool *done,
                    mc_error *why) {
    wick_cube_info cube = {.size = sizeof cube, .finished = 1};
    for (int32_t y = 0; !source->reader && cube.finished && y < CUBES_HIGH; y++)
        if (!LIVE_CALL(live, why, source->gen.cube_info, source->pipeline, x >> 1, y, z >> 1,
                       &cube))
            return false;
    *done = cube.finished;
    return true;
}
