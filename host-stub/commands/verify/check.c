#include "commands/verify/check.h"

#include "cli/output.h"
#include "commands/saved/expected_light.h"

typedef struct world_check {
    const workspace *space;
    findings *found;
    progress meter;
} world_check;

typedef struct part_check {
    world_check *shared;
    size_t index; // of the dimension
    const anvil_dimension *dimension;
    tally counts;
} part_check;

static void count_stored(void *context, wick_chunk_pos position, mc_outcome outcome,
                         const mc_chunk *chunk, const mc_error *why) {
    part_check *check = context;
    uint64_t *count = check->counts.of;
    count[COUNT_CHUNKS]++;
    progress_advance(&check->shared->meter, 1);
    if (outcome == MC_OK) {
        count[COUNT_FINISHED]++;
        count[COUNT_LIT] += mc_chunk_is_lit(chunk);
        count[COUNT_WITH_SKY] += anvil_has_sky(check->dimension, chunk->data_version);
        count[COUNT_WITH_SAVED_SKY] += mc_chunk_is_lit(chunk) && chunk->has_sky_light;
        count[COUNT_WITH_UNKNOWN] += chunk->has_unknown_blocks;
    } else if (outcome == MC_UNFINISHED) {
        count[COUNT_UNFINISHED]++;
    } else {
        count[outcome == MC_OUTDATED ? COUNT_OUTDATED : COUNT_DAMAGED]++;
        findings_add_unread(check->shared->found, outcome,
                            &(chunk_note){{check->index, position}, *why});
        if (outcome == MC_DAMAGED)
            cli_warn("%s", why->message);
    }
}

static bool count_and_select(void *context, const mc_neighbourhood *around) {
    part_check *check = context;
    uint64_t *count = check->counts.of;
    const mc_chunk *chunk = around->chunks[1][1];
    if (!mc_is_all_generated(around))
        return false;
    if (!mc_chunk_is_lit(chunk)) {
        count[COUNT_MISSING_LIGHT]++;
        findings_add_unlit(check->shared->found, (chunk_place){check->index, {chunk->x, chunk->z}});
        return false;
    }
    count[mc_is_interior(around) ? COUNT_INTERIOR : COUNT_BESIDE_UNLIT]++;
    bool is_unknown = expected_light_is_unknown(check->shared->space, around);
    count[COUNT_NEAR_UNKNOWN] += is_unknown;
    return !is_unknown;
}

static bool compare_chunk(void *context, const mc_neighbourhood *around,
                          const wick_chunk_light *light, mc_error *why) {
    (void)why;
    part_check *check = context;
    bool has_sky = anvil_has_sky(check->dimension, around->chunks[1][1]->data_version);
    wrong_chunk result = {check->index, compare_light(around, light, has_sky)};
    const uint32_t *wrong = result.difference.wrong;
    check->counts.of[COUNT_BLOCK_WRONG] += wrong[WICK_BLOCK_LIGHT];
    check->counts.of[COUNT_SKY_WRONG] += wrong[WICK_SKY_LIGHT];
    bool is_wrong = wrong[WICK_BLOCK_LIGHT] || wrong[WICK_SKY_LIGHT];
    check->counts.of[COUNT_WRONG] += is_wrong;
    check->counts.of[COUNT_EXACT] += !is_wrong && mc_is_interior(around);
    if (is_wrong)
        findings_add_wrong(check->shared->found, &result);
    return true;
}

static bool check_band(void *context, const anvil_band *band, mc_error *why) {
    part_check *check = context;
    return expected_light_of_band(check->shared->space, band,
                                  &(band_lighting){check, count_and_select, compare_chunk}, why);
}

static bool check_part(void *context, unsigned worker, anvil_window *window, const anvil_part *part,
                       mc_error *why) {
    (void)worker;
    world_check *shared = context;
    part_check check = {shared, part->dimension,
                        .dimension = &shared->space->world.dimensions[part->dimension]};
    anvil_sweep sweep = {.context = &check, .on_stored = count_stored, .on_band = check_band};
    if (!anvil_window_sweep(window, part, &sweep, why))
        return false;
    findings_add_tally(shared->found, part->dimension, &check.counts);
    return true;
}

bool verify_world(const workspace *space, findings *found, mc_error *why) {
    world_check check = {space, found, workspace_progress(space, "Verifying")};
    return workspace_traverse(space, MC_KEEP_LIGHT, check_part, &check, why) &&
           (!found->out_of_memory || mc_fail(why, "out of memory"));
}
