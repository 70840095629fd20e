#include "commands/learn/survey.h"

#include <stdlib.h>

#include <xxhash.h>

#include "cli/output.h"
#include "commands/learn/observation.h"

// Most cells say what many others do. Each thread counts those first, and so seldom takes the lock.
#define BATCH_SLOTS 4096U

typedef struct batch {
    unknown_state *state; // NULL in a free slot
    observation seen;
    uint64_t count;
    cell_place first;
} batch;

typedef struct world_survey {
    const workspace *space;
    world_states *states;
    chunk_counts *counts;
    progress meter;
} world_survey;

typedef struct part_survey {
    world_survey *shared;
    uint32_t dimension;
    section_grid grid;
    batch batches[BATCH_SLOTS];
} part_survey;

static bool flush_batch(world_states *states, batch *slot, mc_error *why) {
    if (!slot->state)
        return true;
    pthread_mutex_lock(&states->lock);
    bool added =
        evidence_add(&slot->state->found, &slot->seen, slot->count, slot->first, slot->state->best);
    pthread_mutex_unlock(&states->lock);
    slot->state = NULL;
    return added || mc_fail(why, "out of memory");
}

static bool record(part_survey *part, unknown_state *state, const observation *seen,
                   cell_place place, mc_error *why) {
    batch *slot =
        &part->batches[XXH3_64bits_withSeed(seen, sizeof *seen, (uintptr_t)state) % BATCH_SLOTS];
    if (slot->state != state || memcmp(&slot->seen, seen, sizeof *seen) != 0) {
        if (!flush_batch(part->shared->states, slot, why))
            return false;
        *slot = (batch){.state = state, .seen = *seen};
    }
    slot->count++;
    slot->first = place_first(slot->first, place);
    return true;
}

static bool holds_unknown(const mc_blocks *blocks, const mc_section *section) {
    for (uint32_t i = 0; i < section->palette_count; i++)
        if (mc_blocks_is_unknown(blocks, section->palette[i]))
            return true;
    return false;
}

static bool survey_section(part_survey *part, const mc_chunk *chunk, int32_t section_y,
                           mc_error *why) {
    section_grid *grid = &part->grid;
    const mc_section *section = mc_chunk_section(chunk, section_y);
    if (!holds_unknown(grid->states->blocks, section))
        return true;
    // Most sections lie deep in the dark, and there the neighbours need not be looked at.
    bool is_dark = grid_is_dark(grid, section_y);
    if (!is_dark && !grid_fill(grid, section_y, why))
        return false;
    staleness stale = is_dark ? STALE_NOWHERE : observe_staleness(grid);
    for (int i = 0; i < (int)WICK_SECTION_CELLS; i++) {
        int x = i % 16, y = i / 256, z = i / 16 % 16, cell = grid_index(x, y, z);
        const state_bounds *block = is_dark
                                        ? states_find(grid->states, &grid->cache,
                                                      mc_section_state(section, (uint32_t)i), why)
                                        : grid->blocks[cell];
        if (!block)
            return false;
        if (!block->unknown)
            continue;
        observation seen = is_dark ? OBSERVED_IN_THE_DARK : observe_cell(grid, cell, stale);
        cell_place place = {true, part->dimension, chunk->x * 16 + x, section_y * 16 + y,
                            chunk->z * 16 + z};
        if (!record(part, block->unknown, &seen, place, why))
            return false;
    }
    return true;
}

static bool survey_chunk(part_survey *part, const mc_neighbourhood *around, mc_error *why) {
    const anvil_dimension *dimension = &part->shared->space->world.dimensions[part->dimension];
    const mc_chunk *chunk = around->chunks[1][1];
    if (!chunk->has_unknown_blocks)
        return true;
    grid_enter_chunk(&part->grid, around, anvil_has_sky(dimension, chunk->data_version));
    for (uint32_t i = 0; i < chunk->height.section_count; i++)
        if (!survey_section(part, chunk, chunk->height.first_section + (int32_t)i, why))
            return false;
    return true;
}

// Each finished chunk, and the unfinished ones beside it whose blocks `relight` would light it by.
static bool survey_band(void *context, const anvil_band *band, mc_error *why) {
    for (uint32_t i = 0; i < band->chunk_count; i++) {
        const mc_chunk *own = band->chunks[i];
        mc_neighbourhood around = anvil_window_around(band->window, own->x, own->z);
        for (int j = 0; j < 9; j++) {
            const mc_chunk *chunk = around.chunks[j / 3][j % 3];
            if (!chunk || (chunk != own && chunk->status != MC_STATUS_POPULATED))
                continue;
            mc_neighbourhood centred = grid_recentre(&around, j / 3, j % 3);
            if (!survey_chunk(context, &centred, why))
                return false;
        }
    }
    return true;
}

static void count_stored(void *context, wick_chunk_pos position, mc_outcome outcome,
                         const mc_chunk *chunk, const mc_error *why) {
    (void)position;
    world_survey *survey = ((part_survey *)context)->shared;
    progress_advance(&survey->meter, 1);
    if (!survey->counts)
        return;
    if (outcome == MC_DAMAGED)
        cli_warn("%s", why->message);
    pthread_mutex_lock(&survey->states->lock);
    survey->counts->stored++;
    survey->counts->lit += outcome == MC_OK && mc_chunk_is_lit(chunk);
    survey->counts->damaged += outcome == MC_DAMAGED;
    pthread_mutex_unlock(&survey->states->lock);
}

static bool survey_part(void *context, unsigned worker, anvil_window *window,
                        const anvil_part *area, mc_error *why) {
    (void)worker;
    world_survey *survey = context;
    part_survey *part = calloc(1, sizeof *part);
    if (!part)
        return mc_fail(why, "out of memory");
    part->shared = survey;
    part->dimension = (uint32_t)area->dimension;
    grid_open(&part->grid, survey->states);
    anvil_sweep sweep = {.context = part, .on_stored = count_stored, .on_band = survey_band};
    bool done = anvil_window_sweep(window, area, &sweep, why);
    for (uint32_t i = 0; done && i < BATCH_SLOTS; i++)
        done = flush_batch(survey->states, &part->batches[i], why);
    grid_close(&part->grid);
    free(part);
    return done;
}

bool survey_world(const workspace *space, world_states *states, const char *activity,
                  chunk_counts *counts, mc_error *why) {
    states_clear_evidence(states);
    world_survey survey = {space, states, counts, workspace_progress(space, activity)};
    return workspace_traverse(space, MC_KEEP_LIGHT | MC_KEEP_POPULATED, survey_part, &survey, why);
}
