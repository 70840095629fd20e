#include "commands/verify/check.h"

#include "anvil/window.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "support/parallel.h"

// What the threads share while they work on one dimension.
typedef struct dimension_check {
    const session *wick;
    block_table *blocks;
    findings *found;
    progress *meter;
    size_t index;
    const anvil_dimension *dimension;
    anvil_window *windows[WICK_MAX_WORKERS]; // each made when its thread first needs it
} dimension_check;

typedef struct region_check {
    const dimension_check *shared;
    const anvil_window *window;
    tally counts;
} region_check;

static void count_stored(void *context, wick_chunk_pos position, anvil_outcome outcome,
                         const anvil_chunk *chunk, const problem *why) {
    region_check *check = context;
    const dimension_check *shared = check->shared;
    uint64_t *count = check->counts.of;
    count[COUNT_CHUNKS]++;
    progress_advance(shared->meter, 1);
    if (outcome == ANVIL_OK) {
        count[COUNT_FINISHED]++;
        count[COUNT_LIT] += anvil_chunk_is_lit(chunk);
        count[COUNT_WITH_SKY] += anvil_has_sky(shared->dimension, chunk->data_version);
        count[COUNT_WITH_SAVED_SKY] += anvil_chunk_is_lit(chunk) && chunk->has_sky_light;
        count[COUNT_WITH_UNKNOWN] += chunk->has_unknown_blocks;
    } else if (outcome == ANVIL_UNFINISHED) {
        count[COUNT_UNFINISHED]++;
    } else {
        count[outcome == ANVIL_OUTDATED ? COUNT_OUTDATED : COUNT_DAMAGED]++;
        findings_add_unread(shared->found, outcome, &(unread_chunk){shared->index, position, *why});
        if (outcome == ANVIL_DAMAGED)
            cli_warn("%s", why->message);
    }
}

// Returns whether the chunk is interior: lit, with eight lit neighbours.
static bool gather_interior(const anvil_window *window, int32_t x, int32_t z,
                            anvil_neighbourhood *around) {
    for (int32_t i = 0; i < 9; i++) {
        const anvil_chunk *chunk = anvil_window_chunk(window, x - 1 + i % 3, z - 1 + i / 3);
        if (!chunk || !anvil_chunk_is_lit(chunk))
            return false;
        around->chunks[i / 3][i % 3] = chunk;
    }
    return true;
}

static wick_status compare_delivered(void *context, const wick_chunk_light *light) {
    region_check *check = context;
    const dimension_check *shared = check->shared;
    anvil_neighbourhood around;
    if (!gather_interior(check->window, light->x, light->z, &around))
        return WICK_INVALID;
    bool has_sky = anvil_has_sky(shared->dimension, around.chunks[1][1]->data_version);
    wrong_chunk result = {shared->index, compare_light(&around, light, has_sky)};
    const uint32_t *wrong = result.difference.wrong;
    check->counts.of[COUNT_INTERIOR]++;
    check->counts.of[COUNT_BLOCK_WRONG] += wrong[WICK_BLOCK_LIGHT];
    check->counts.of[COUNT_SKY_WRONG] += wrong[WICK_SKY_LIGHT];
    if (wrong[WICK_BLOCK_LIGHT] || wrong[WICK_SKY_LIGHT])
        findings_add_wrong(shared->found, &result);
    else
        check->counts.of[COUNT_EXACT]++;
    return WICK_OK;
}

static bool check_band(void *context, const anvil_band *band, problem *why) {
    region_check *check = context;
    wick_chunk_pos interior[ANVIL_BAND_CHUNKS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < band->chunk_count; i++) {
        anvil_neighbourhood around;
        interior[count] = (wick_chunk_pos){band->chunks[i]->x, band->chunks[i]->z};
        count += gather_interior(check->window, interior[count].x, interior[count].z, &around);
    }
    if (count == 0)
        return true;
    wick_light_job job = band->job;
    job.context = check;
    job.deliver = compare_delivered;
    const session *wick = check->shared->wick;
    wick_error error;
    return wick->light.light_chunks(wick->loader.engine, &job, interior, count, sizeof *interior,
                                    &error) == WICK_OK ||
           problem_set(why, "the module failed: %s", error.message);
}

static bool check_region(void *context, unsigned worker, size_t index, problem *why) {
    dimension_check *shared = context;
    anvil_window **window = &shared->windows[worker];
    if (!*window)
        *window = anvil_window_create(shared->dimension, shared->blocks, ANVIL_KEEP_LIGHT, why);
    region_check check = {.shared = shared, .window = *window};
    anvil_sweep sweep = {.context = &check, .on_stored = count_stored, .on_band = check_band};
    if (!*window || !anvil_window_sweep(*window, shared->dimension->regions[index], &sweep, why))
        return false;
    findings_add_tally(shared->found, shared->index, &check.counts);
    return true;
}

bool verify_world(const session *wick, block_table *blocks, unsigned threads, findings *found,
                  problem *why) {
    const anvil_world *world = found->world;
    progress meter = progress_start("Verifying", "chunks", 0);
    for (size_t i = 0; meter.visible && i < world->dimension_count; i++)
        meter.total += anvil_count_chunks(&world->dimensions[i]);

    bool done = true;
    for (size_t i = 0; done && i < world->dimension_count; i++) {
        dimension_check check = {wick, blocks, found, &meter, i, &world->dimensions[i], {NULL}};
        done = parallel_run(check.dimension->region_count, threads, check_region, &check, why);
        for (unsigned worker = 0; worker < threads; worker++)
            anvil_window_destroy(check.windows[worker]);
    }
    progress_erase();
    return done && (!found->out_of_memory || problem_set(why, "out of memory"));
}
