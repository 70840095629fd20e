#include "commands/relight/regions.h"

#include <stdlib.h>
#include <time.h>

#include "anvil/lock.h"
#include "commands/relight/chunks.h"
#include "commands/relight/copy.h"
#include "support/replacement.h"

// A region whose parts are under way. The thread that ends the last of them writes it.
typedef struct open_region {
    struct open_region *next;
    size_t dimension;
    uint32_t parts_left;
    region_file file; // opened before any part reads it, so that any later change is noticed
    char copy_folder[PATH_MAX];
    bool is_in_copy; // already, from an earlier run
    region_edit edit;
} open_region;

typedef struct world_relight {
    const workspace *space;
    bool dry_run;
    uint32_t timestamp;
    const world_copy *copy; // or NULL
    relight_outcome *outcome;
    progress meter;
    pthread_mutex_t lock; // guards the list, and each region's `parts_left`
    open_region *regions;
    relight_tools tools[WICK_MAX_WORKERS];
} world_relight;

static void close_region(open_region *region) {
    region_close(&region->file);
    region_edit_free(&region->edit);
    free(region);
}

static open_region *add_region(world_relight *run, const anvil_part *part, mc_error *why) {
    const anvil_dimension *dimension = &run->space->world.dimensions[part->dimension];
    open_region *region = calloc(1, sizeof *region);
    if (!region) {
        mc_out_of_memory(why);
        return NULL;
    }
    region->dimension = part->dimension;
    region->parts_left = part->count;
    if (region_open(&region->file, dimension->folder, part->region, why) == MC_FAILED ||
        (run->copy && !world_copy_place_region(run->copy, dimension, &region->file,
                                               region->copy_folder, &region->is_in_copy, why))) {
        close_region(region);
        return NULL;
    }
    region->next = run->regions;
    return run->regions = region;
}

static bool is_part_of(const anvil_part *part, const open_region *region) {
    return region->dimension == part->dimension && region->file.position.x == part->region.x &&
           region->file.position.z == part->region.z;
}

static open_region *join_region(world_relight *run, const anvil_part *part, mc_error *why) {
    pthread_mutex_lock(&run->lock);
    open_region *region = run->regions;
    while (region && !is_part_of(part, region))
        region = region->next;
    region = region ? region : add_region(run, part, why);
    pthread_mutex_unlock(&run->lock);
    return region;
}

// Returns whether that was its last part. The region is then the caller's.
static bool leave_region(world_relight *run, open_region *region) {
    pthread_mutex_lock(&run->lock);
    bool was_last = --region->parts_left == 0;
    open_region **link = &run->regions;
    while (*link != region)
        link = &(*link)->next;
    if (was_last)
        *link = region->next;
    pthread_mutex_unlock(&run->lock);
    return was_last;
}

static bool finish_region(const world_relight *run, open_region *region, relight_tally *counts,
                          mc_error *why) {
    bool must_write = !region->is_in_copy && !region_edit_is_empty(&region->edit);
    bool done = !must_write || region_edit_write(&region->edit, &region->file,
                                                 run->copy ? region->copy_folder : NULL, why);
    counts->of[RELIGHT_REGIONS_WRITTEN] = must_write && done;
    counts->of[RELIGHT_REGIONS_RESUMED] = region->is_in_copy;
    close_region(region);
    return done;
}

// A part that fails never leaves its region, which therefore is not written.
static bool visit_part(void *context, unsigned worker, anvil_window *window, const anvil_part *part,
                       mc_error *why) {
    world_relight *run = context;
    open_region *region = join_region(run, part, why);
    if (!region)
        return false;
    // A region that is in the copy is lit all the same, so that the report and the status cover it.
    part_relight job = {.space = run->space,
                        .window = window,
                        .part = part,
                        .region = &region->file,
                        .edit = run->dry_run || region->is_in_copy ? NULL : &region->edit,
                        .timestamp = run->timestamp,
                        .tools = &run->tools[worker],
                        .outcome = run->outcome,
                        .meter = &run->meter};
    bool done = relight_part(&job, why) &&
                (!leave_region(run, region) || finish_region(run, region, &job.counts, why));
    relight_outcome_add(run->outcome, part->dimension, &job.counts);
    return done;
}

static bool relight_regions(const workspace *space, const relight_target *target,
                            const world_copy *copy, relight_outcome *outcome, mc_error *why) {
    world_relight run = {.space = space,
                         .dry_run = target->dry_run,
                         .timestamp = target->update_timestamps ? (uint32_t)time(NULL) : 0,
                         .copy = copy,
                         .outcome = outcome,
                         .meter = workspace_progress(space, "Relighting"),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    outcome->began = !target->dry_run;
    bool done = workspace_traverse(space, MC_KEEP_LIGHT | MC_KEEP_NBT | MC_KEEP_POPULATED,
                                   visit_part, &run, why);
    for (open_region *next; run.regions; run.regions = next) {
        next = run.regions->next;
        close_region(run.regions);
    }
    for (size_t i = 0; i < WICK_MAX_WORKERS; i++) {
        mc_splicer_free(&run.tools[i].splicer);
        anvil_compressor_free(&run.tools[i].compressor);
    }
    pthread_mutex_destroy(&run.lock);
    return done && (!outcome->out_of_memory || mc_fail(why, "out of memory"));
}

static bool relight_in_place(const workspace *space, const relight_target *target,
                             relight_outcome *outcome, mc_error *why) {
    for (size_t i = 0; !target->dry_run && i < space->world.dimension_count; i++)
        if (!replacement_sweep(space->world.dimensions[i].folder, why))
            return false;
    return relight_regions(space, target, NULL, outcome, why);
}

static bool relight_into_copy(const workspace *space, const relight_target *target,
                              relight_outcome *outcome, mc_error *why) {
    world_copy copy;
    if (!world_copy_plan(&copy, space, target->out, why))
        return false;
    if (target->dry_run)
        return relight_regions(space, target, NULL, outcome, why);
    return world_copy_begin(&copy, why) && relight_regions(space, target, &copy, outcome, why) &&
           world_copy_finish(&copy, &outcome->copy_is_complete, why);
}

bool relight_world(const workspace *space, const relight_target *target, relight_outcome *outcome,
                   mc_error *why) {
    lock_purpose purpose = target->out || target->dry_run              ? LOCK_TO_READ
                           : space->options->selection.shard_count > 0 ? LOCK_TO_WRITE_PART
                                                                       : LOCK_TO_WRITE;
    anvil_lock lock;
    if (!anvil_lock_world(&lock, &space->world, purpose, why))
        return false;
    bool done = target->out ? relight_into_copy(space, target, outcome, why)
                            : relight_in_place(space, target, outcome, why);
    anvil_unlock(&lock);
    return done;
}
