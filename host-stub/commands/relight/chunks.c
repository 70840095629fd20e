#include "commands/relight/chunks.h"

#include "cli/output.h"
#include "commands/saved/expected_light.h"
#include "support/interruption.h"

static const anvil_dimension *dimension_of(const part_relight *job) {
    return &job->space->world.dimensions[job->part->dimension];
}

static void count_chunk(part_relight *job, relight_counter counter) {
    job->counts.of[RELIGHT_CHUNKS]++;
    job->counts.of[counter]++;
    progress_advance(job->meter, 1);
}

static void keep(part_relight *job, relight_counter counter, wick_chunk_pos position,
                 const mc_error *why) {
    chunk_note note = {{job->part->dimension, position}, *why};
    relight_outcome_note(
        job->outcome, counter == RELIGHT_OUTDATED ? &job->outcome->outdated : &job->outcome->kept,
        &note);
    if (counter == RELIGHT_DAMAGED)
        cli_warn("%s; kept as it is", why->message);
    count_chunk(job, counter);
}

static void keep_finished(part_relight *job, relight_counter counter, const mc_chunk *chunk,
                          mc_error *why) {
    mc_error_prefix(why, "%s: chunk %d, %d", job->region->path, chunk->x, chunk->z);
    keep(job, counter, (wick_chunk_pos){chunk->x, chunk->z}, why);
}

static void count_unfinished(part_relight *job) {
    job->counts.of[RELIGHT_UNPOPULATED] +=
        anvil_window_last_status(job->window) == MC_STATUS_UNPOPULATED;
    count_chunk(job, RELIGHT_UNFINISHED);
}

static void note_stored(void *context, wick_chunk_pos position, mc_outcome outcome,
                        const mc_chunk *chunk, const mc_error *why) {
    part_relight *job = context;
    if (outcome == MC_OK)
        job->counts.of[RELIGHT_WITH_SKY] += anvil_has_sky(dimension_of(job), chunk->data_version);
    else if (outcome == MC_UNFINISHED)
        count_unfinished(job);
    else
        keep(job, outcome == MC_OUTDATED ? RELIGHT_OUTDATED : RELIGHT_DAMAGED, position, why);
}

static bool can_be_lit(void *context, const mc_neighbourhood *around) {
    part_relight *job = context;
    const char *name = expected_light_unknown_block(job->space, around);
    if (!name)
        return true;
    mc_error why;
    mc_fail(&why, "it is within reach of the unknown block %s", name);
    keep_finished(job, RELIGHT_NEAR_UNKNOWN, around->chunks[1][1], &why);
    return false;
}

// Later than the old one in any case, which a clock that was ahead may have written.
static uint32_t new_timestamp(const part_relight *job, const mc_chunk *chunk) {
    uint32_t old = job->region->timestamps[region_slot(chunk->x, chunk->z)];
    return !job->timestamp || job->timestamp > old ? job->timestamp : old + 1;
}

static bool store(part_relight *job, const mc_chunk *chunk, mc_span nbt, bool is_marked,
                  mc_error *why) {
    stored_chunk stored = {.compression = chunk->compression,
                           .external = chunk->external,
                           .timestamp = new_timestamp(job, chunk)};
    // A dry run must foresee what would not fit, and only a chunk of half a megabyte may not.
    bool may_not_fit = nbt.size > REGION_MAX_SECTORS * REGION_SECTOR_BYTES / 2;
    if ((job->edit || may_not_fit) &&
        !anvil_recompress(&job->tools->compressor, stored.compression, nbt, chunk->stored_size,
                          &stored.bytes, why))
        return false;
    const char *obstacle = region_obstacle(&stored, nbt.size, chunk->data_version);
    if (obstacle) {
        mc_fail(why, "with light it would %s", obstacle);
        keep_finished(job, RELIGHT_DAMAGED, chunk, why);
        return true;
    }
    count_chunk(job, RELIGHT_REWRITTEN);
    job->counts.of[RELIGHT_UNMARKED] += !is_marked;
    return !job->edit || region_edit_put(job->edit, chunk->x, chunk->z, &stored, why);
}

static bool take_light(void *context, const mc_neighbourhood *around,
                       const wick_chunk_light *expected, mc_error *why) {
    part_relight *job = context;
    const mc_chunk *chunk = around->chunks[1][1];
    bool has_sky = anvil_has_sky(dimension_of(job), chunk->data_version);
    if (!interruption_check(why))
        return false;
    if (!mc_light_is_saved(around, expected, has_sky)) {
        mc_light_plan planned;
        mc_span nbt;
        mc_plan_light(&planned, around, expected, has_sky);
        if (!mc_splice_light(&job->tools->splicer, chunk, &planned, &nbt, why))
            return false;
        // The bytes may come out the same: in a chunk that an earlier run left unmarked, or whose
        // light lies beyond the declared height, where it is written but not read back.
        if (!mc_span_equals(nbt, chunk->nbt))
            return store(job, chunk, nbt, planned.is_marked, why);
        job->counts.of[RELIGHT_UNMARKED] += !planned.is_marked;
    }
    count_chunk(job, RELIGHT_ALREADY_RIGHT);
    return true;
}

static bool light_band(void *context, const anvil_band *band, mc_error *why) {
    part_relight *job = context;
    return expected_light_of_band(job->space, band, &(band_lighting){job, can_be_lit, take_light},
                                  why);
}

bool relight_part(part_relight *job, mc_error *why) {
    anvil_sweep sweep = {.context = job, .on_stored = note_stored, .on_band = light_band};
    return interruption_check(why) && anvil_window_sweep(job->window, job->part, &sweep, why);
}
