#include "commands/saved/expected_light.h"

#include <stdlib.h>

#include "anvil/light_bounds.h"

bool expected_light_is_unknown(const workspace *space, const mc_neighbourhood *around) {
    return space->options->unknown == MC_UNKNOWN_UNDECIDED && mc_is_near_unknown_block(around);
}

static const char *unknown_block_in(const mc_blocks *blocks, const mc_chunk *chunk) {
    if (!chunk || !chunk->has_unknown_blocks)
        return NULL;
    for (uint32_t i = 0; i < chunk->height.section_count + 2; i++) {
        const mc_section *section = &chunk->sections[i];
        for (uint32_t entry = 0; entry < section->palette_count; entry++)
            if (mc_blocks_is_unknown(blocks, section->palette[entry]))
                return mc_blocks_name(blocks, section->palette[entry]);
    }
    return NULL;
}

const char *expected_light_unknown_block(const workspace *space, const mc_neighbourhood *around) {
    const char *name = NULL;
    for (int i = 0; i < 9 && !name && space->options->unknown == MC_UNKNOWN_UNDECIDED; i++)
        name = unknown_block_in(space->blocks, around->chunks[i / 3][i % 3]);
    return name;
}

// A chunk whose saved light is brighter than its blocks explain, where something unknown could.
typedef struct uncertain_chunk {
    wick_chunk_pos position;
    mc_height sections[2]; // by kind, the run in which it is brighter
} uncertain_chunk;

// Only the mark says that a chunk's arrays were once computed with its neighbours.
static bool trusts_saved_edge(const mc_neighbourhood *around) {
    return mc_chunk_is_marked(around->chunks[1][1]) && mc_lacks_neighbour(around);
}

static mc_height find_brighter(const mc_neighbourhood *around, const wick_chunk_light *computed,
                               uint32_t kind) {
    mc_height height = mc_height_to_light(around), brighter = {0};
    mc_layers saved[MC_MAX_SECTIONS + 2];
    mc_saved_light(around, kind, height, computed, saved);
    for (int32_t i = 0; i < (int32_t)height.section_count + 2; i++) {
        int32_t y = height.first_section - 1 + i;
        if (mc_layers_exceed(saved[i], mc_layers_computed(computed, kind, y)))
            brighter = mc_height_union(brighter, (mc_height){y, 1});
    }
    return brighter;
}

typedef struct band_pass {
    const anvil_band *band;
    const band_lighting *lighting;
    uncertain_chunk deferred[ANVIL_BAND_CHUNKS];
    uint32_t deferred_count;
} band_pass;

static bool wants(void *context, const mc_neighbourhood *around) {
    const band_lighting *lighting = ((band_pass *)context)->lighting;
    return lighting->wants(lighting->context, around);
}

// The module takes no call from within a delivery, so an uncertain chunk waits for the band's end.
static bool take_or_defer(void *context, const mc_neighbourhood *around,
                          const wick_chunk_light *computed, mc_error *why) {
    band_pass *pass = context;
    uncertain_chunk found = {.position = {computed->x, computed->z}};
    if (trusts_saved_edge(around) || mc_is_near_unknown_block(around))
        found.sections[WICK_BLOCK_LIGHT] = find_brighter(around, computed, WICK_BLOCK_LIGHT);
    if (trusts_saved_edge(around) && around->chunks[1][1]->has_sky_light &&
        !(pass->band->job.flags & WICK_WORLD_NO_SKY))
        found.sections[WICK_SKY_LIGHT] = find_brighter(around, computed, WICK_SKY_LIGHT);
    if (found.sections[0].section_count + found.sections[1].section_count == 0)
        return pass->lighting->take(pass->lighting->context, around, computed, why);
    pass->deferred[pass->deferred_count++] = found;
    return true;
}

// Lights an uncertain chunk once for each of its bounds.
typedef struct bounds_job {
    const workspace *space;
    const band_lighting *lighting;
    const uncertain_chunk *uncertain;
    mc_neighbourhood around;
    light_bounds bounds[2];
    uint32_t palette[WICK_SECTION_CELLS]; // of the section that is lent
    bool failed;
    mc_error *why;
} bounds_job;

static wick_status acquire_brightest(void *context, int32_t x, int32_t z, uint32_t access,
                                     void **chunk) {
    (void)access;
    const bounds_job *job = context;
    uint32_t column = (uint32_t)x - (uint32_t)job->uncertain->position.x + 1;
    uint32_t row = (uint32_t)z - (uint32_t)job->uncertain->position.z + 1;
    if (row > 2 || column > 2)
        return WICK_ABSENT;
    *chunk = (void *)job->around.chunks[row][column];
    return *chunk || trusts_saved_edge(&job->around) ? WICK_OK : WICK_ABSENT;
}

static wick_status view_brightest(void *context, void *chunk, int32_t section_y, wick_view *view) {
    bounds_job *job = context;
    if (!chunk) {
        view->state = job->space->brightest;
        return WICK_OK;
    }
    mc_section section = *mc_chunk_section(chunk, section_y);
    for (uint32_t i = 0; i < section.palette_count; i++) {
        bool is_unknown = mc_blocks_is_unknown(job->space->blocks, section.palette[i]);
        job->palette[i] = is_unknown ? job->space->brightest : section.palette[i];
    }
    section.palette = job->palette;
    mc_section_view(&section, view);
    return WICK_OK;
}

static wick_status take_upper(void *context, const wick_chunk_light *upper) {
    bounds_job *job = context;
    for (uint32_t kind = 0; kind < 2; kind++) {
        mc_height run = job->uncertain->sections[kind];
        for (int32_t i = 0; i < (int32_t)run.section_count; i++)
            light_bounds_unpack(mc_layers_computed(upper, kind, run.first_section + i),
                                job->bounds[kind].upper + i * WICK_SECTION_CELLS);
    }
    return WICK_OK;
}

// Packs the greater of `levels` and `lower` over the start of `levels`. Returns the section's
// level.
static uint8_t pack_greater(uint8_t *levels, mc_layers lower) {
    uint8_t least[WICK_SECTION_CELLS];
    light_bounds_unpack(lower, least);
    bool is_uniform = true;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        least[cell] = levels[cell] > least[cell] ? levels[cell] : least[cell];
        is_uniform &= least[cell] == least[0];
    }
    for (uint32_t i = 0; i < WICK_LIGHT_BYTES; i++)
        levels[i] = (uint8_t)(least[2 * i] | least[2 * i + 1] << 4);
    return is_uniform ? least[0] : WICK_LEVEL_MIXED;
}

// `levels` and `arrays` start as a copy of the lower bound's.
static void keep_saved(bounds_job *job, const wick_chunk_light *lower, uint32_t kind,
                       uint8_t *levels, const uint8_t **arrays) {
    mc_height height = mc_height_to_light(&job->around), run = job->uncertain->sections[kind];
    light_bounds *bounds = &job->bounds[kind];
    mc_layers saved[MC_MAX_SECTIONS + 2];
    mc_saved_light(&job->around, kind, height, lower, saved);
    for (int32_t i = 0; i < (int32_t)run.section_count; i++)
        light_bounds_unpack(saved[run.first_section + i - (height.first_section - 1)],
                            bounds->saved + i * WICK_SECTION_CELLS);
    light_bounds_drop_stale(bounds);
    for (int32_t i = 0; i < (int32_t)run.section_count; i++) {
        int32_t y = run.first_section + i, entry = y - lower->first_section;
        uint8_t *section = bounds->saved + i * WICK_SECTION_CELLS;
        levels[entry] = pack_greater(section, mc_layers_computed(lower, kind, y));
        arrays[entry] = levels[entry] == WICK_LEVEL_MIXED ? section : NULL;
    }
}

static wick_status take_lower(void *context, const wick_chunk_light *lower) {
    bounds_job *job = context;
    uint8_t levels[2][MC_MAX_SECTIONS + 2];
    const uint8_t *arrays[2][MC_MAX_SECTIONS + 2];
    wick_chunk_light expected = *lower;
    for (uint32_t kind = 0; kind < 2; kind++) {
        if (job->uncertain->sections[kind].section_count == 0)
            continue;
        expected.levels[kind] = memcpy(levels[kind], lower->levels[kind], lower->section_count);
        expected.arrays[kind] =
            memcpy(arrays[kind], lower->arrays[kind], lower->section_count * sizeof *arrays[kind]);
        keep_saved(job, lower, kind, levels[kind], arrays[kind]);
    }
    job->failed = !job->lighting->take(job->lighting->context, &job->around, &expected, job->why);
    return job->failed ? WICK_HOST_FAILED : WICK_OK;
}

// A missing neighbour may also have lamps beside the two sections just outside this chunk's height.
static mc_height with_margin(mc_height height) {
    int32_t below = height.first_section - 1;
    int32_t above = height.first_section + (int32_t)height.section_count;
    if (below >= MC_LOWEST_SECTION)
        height = mc_height_union(height, (mc_height){below, 1});
    if (above <= MC_HIGHEST_SECTION)
        height = mc_height_union(height, (mc_height){above, 1});
    return height;
}

static bool light_both_bounds(bounds_job *job, const anvil_band *band) {
    const wick_supplier brightest = {.size = sizeof brightest,
                                     .context = job,
                                     .acquire = acquire_brightest,
                                     .view_blocks = view_brightest};
    mc_height height = with_margin(mc_height_to_light(&job->around));
    wick_light_job lower = band->job;
    lower.min_y = height.first_section * 16;
    lower.height = height.section_count * 16;
    lower.context = job;
    lower.deliver = take_lower;
    wick_light_job upper = lower;
    upper.supplier = &brightest;
    upper.deliver = take_upper;

    const session *wick = &job->space->wick;
    wick_chunk_pos at = job->uncertain->position;
    wick_error error;
    if (wick->light.light_chunk(wick->loader.engine, &upper, at.x, at.z, &error) == WICK_OK &&
        wick->light.light_chunk(wick->loader.engine, &lower, at.x, at.z, &error) == WICK_OK)
        return true;
    return !job->failed && mc_fail(job->why, "the module failed: %s", error.message);
}

static bool light_within_bounds(const workspace *space, const band_pass *pass,
                                const uncertain_chunk *uncertain, mc_error *why) {
    bounds_job job = {
        space, pass->lighting, uncertain,
        anvil_window_around(pass->band->window, uncertain->position.x, uncertain->position.z),
        .why = why};
    bool has_memory = true;
    for (uint32_t kind = 0; kind < 2; kind++)
        if (uncertain->sections[kind].section_count > 0)
            has_memory &=
                light_bounds_create(&job.bounds[kind], uncertain->sections[kind].section_count);
    bool done = has_memory ? light_both_bounds(&job, pass->band) : mc_fail(why, "out of memory");
    free(job.bounds[WICK_BLOCK_LIGHT].saved);
    free(job.bounds[WICK_SKY_LIGHT].saved);
    return done;
}

bool expected_light_of_band(const workspace *space, const anvil_band *band,
                            const band_lighting *lighting, mc_error *why) {
    band_pass pass = {band, lighting, .deferred_count = 0};
    bool done =
        workspace_light_band(space, band, &(band_lighting){&pass, wants, take_or_defer}, why);
    for (uint32_t i = 0; done && i < pass.deferred_count; i++)
        done = light_within_bounds(space, &pass, &pass.deferred[i], why);
    return done;
}
