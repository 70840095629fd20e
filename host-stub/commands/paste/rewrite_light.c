// Lights a world as it will be: a window reads its regions, with the edited chunks put in.

#include <stdlib.h>

#include "cli/output.h"
#include "commands/paste/rewrite.h"
#include "commands/saved/expected_light.h"
#include "minecraft/chunk/splice.h"
#include "support/interruption.h"

#define KEPT_PARTS (MC_KEEP_LIGHT | MC_KEEP_NBT | MC_KEEP_POPULATED)

typedef struct light_pass {
    rewrite *job;
    chunk_set within_reach;
    refusals unknown;
    mc_splicer splicer;
} light_pass;

static const mc_buffer *edit_of(const rewrite *job, const mc_chunk *chunk) {
    size_t index;
    const bool found = chunk_set_find(job->chunks, (wick_chunk_pos){chunk->x, chunk->z}, &index);
    return found && job->edited[index].size > 0 ? &job->edited[index] : NULL;
}

static bool put_in_edit(void *context, mc_chunk **chunk, mc_error *why) {
    light_pass *pass = context;
    const mc_buffer *packed = edit_of(pass->job, *chunk);
    if (!packed)
        return true;
    const wick_chunk_pos at = {(*chunk)->x, (*chunk)->z};
    free(*chunk);
    const stored_chunk stored = {.compression = ANVIL_LZ4, .bytes = mc_span_of(packed)};
    return anvil_decode_stored(pass->job->files->reader, &stored, at.x, at.z, KEPT_PARTS, chunk,
                               why) == MC_OK ||
           mc_error_prefix(why, "chunk %d, %d, as it would be", at.x, at.z);
}

static void note_stored(void *context, wick_chunk_pos at, mc_outcome outcome, const mc_chunk *chunk,
                        const mc_error *why) {
    (void)chunk;
    const light_pass *pass = context;
    if (outcome == MC_DAMAGED && chunk_set_find(&pass->within_reach, at, NULL))
        cli_warn("%s; kept as it is", why->message);
}

static bool wants(void *context, const mc_neighbourhood *around) {
    light_pass *pass = context;
    const workspace *space = pass->job->space;
    if (!chunk_set_find(&pass->within_reach,
                        (wick_chunk_pos){around->chunks[1][1]->x, around->chunks[1][1]->z}, NULL))
        return false;
    const char *unknown = expected_light_unknown_block(space, around);
    if (unknown)
        refusals_add(&pass->unknown, "%.*s", (int)strcspn(unknown, "["), unknown);
    return !unknown;
}

static bool take_light(void *context, const mc_neighbourhood *around,
                       const wick_chunk_light *expected, mc_error *why) {
    light_pass *pass = context;
    rewrite *job = pass->job;
    const mc_chunk *chunk = around->chunks[1][1];
    const bool has_sky = anvil_has_sky(job->files->dimension, chunk->data_version);
    // New blocks change what an absent array means, so an edited chunk gets all of its arrays.
    const bool is_edited = edit_of(job, chunk);
    if (!is_edited && mc_light_is_saved(around, expected, has_sky))
        return true;
    mc_light_plan planned;
    mc_plan_light(&planned, around, expected, has_sky);
    mc_span nbt;
    bool differs = false;
    const journal_record record = {
        {chunk->x, chunk->z}, is_edited ? RECORD_EDITED : RECORD_RELIT, .folder = FOLDER_TERRAIN};
    const bool done = interruption_check(why) &&
                      mc_splice_light(&pass->splicer, chunk, &planned, &nbt, why) &&
                      rewrite_record(job, record, chunk->data_version, nbt, &differs, why);
    *(is_edited ? &job->counts.edited_chunks : &job->counts.relit_chunks) += differs;
    return done;
}

static bool light_band(void *context, const anvil_band *band, mc_error *why) {
    light_pass *pass = context;
    return expected_light_of_band(pass->job->space, band, &(band_lighting){pass, wants, take_light},
                                  why);
}

static bool light_regions(light_pass *pass, mc_error *why) {
    const anvil_sweep sweep = {
        .context = pass, .on_stored = note_stored, .on_band = light_band, .revise = put_in_edit};
    const chunk_set *all = &pass->within_reach;
    anvil_window *window =
        anvil_window_create(pass->job->files->dimension, pass->job->space->blocks, KEPT_PARTS, why);
    bool done = window != NULL;
    for (size_t i = 0; done && i < chunk_set_count(all);) {
        anvil_part part = {
            .region = region_of(chunk_set_at(all, i)), .area = AREA_NOWHERE, .count = 1};
        for (; i < chunk_set_count(all) && region_holds(part.region, chunk_set_at(all, i)); i++)
            part.area = area_including(part.area, chunk_set_at(all, i).x, chunk_set_at(all, i).z);
        done = anvil_window_sweep(window, &part, &sweep, why);
    }
    anvil_window_destroy(window);
    return done;
}

// The light that was written is right for as long as these stay as they are.
static bool watch_surroundings(rewrite *job, mc_error *why) {
    chunk_set near = {0};
    bool done = chunk_set_widen(job->chunks, 2, &near, why);
    for (size_t i = 0; done && i < chunk_set_count(&near); i++) {
        journal_record record = {chunk_set_at(&near, i), RECORD_WATCHED, .folder = FOLDER_TERRAIN};
        stored_chunk stored;
        done = chunk_files_stream(job->files, FOLDER_TERRAIN, record.at, &stored, why) != MC_FAILED;
        record.hash = journal_hash(&stored);
        done = done && journal_add(&job->log, &record, why);
    }
    mc_buffer_free(&near.items);
    return done;
}

bool rewrite_light(rewrite *job, mc_error *why) {
    light_pass pass = {.job = job};
    const bool done = chunk_set_widen(job->chunks, 1, &pass.within_reach, why) &&
                      light_regions(&pass, why) &&
                      refusals_check(&pass.unknown, "the light there depends on unknown blocks",
                                     UNKNOWN_BLOCKS_ADVICE, why) &&
                      (job->log.records.size == 0 || watch_surroundings(job, why));
    mc_buffer_free(&pass.within_reach.items);
    mc_arena_free(&pass.unknown.arena);
    mc_splicer_free(&pass.splicer);
    return done;
}
