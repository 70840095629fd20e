// wick-host pack: one dimension of a saved world, through a store, into one file.

#include <stdlib.h>

#include "anvil/lock.h"
#include "cli/output.h"
#include "commands/pack/levels.h"
#include "commands/saved/workspace.h"
#include "pack/bridge.h"
#include "pack/timestamps.h"
#include "support/clock.h"

typedef struct pack_job {
    const workspace *space;
    bridge *way; // NULL in the first walk, which only measures
    anvil_height height;
    bool has_sky;
    uint64_t chunks, unfinished, outdated, bytes;
    timestamps saved;
    progress meter;
    bool failed;
    problem *why;
} pack_job;

static bool take_chunk(pack_job *job, const anvil_chunk *chunk) {
    if (job->way) {
        progress_advance(&job->meter, 1);
        uint32_t timestamp;
        return timestamps_get(&job->saved, chunk->x, chunk->z, &timestamp, job->why) &&
               bridge_import(job->way, chunk, timestamp, job->why);
    }
    job->chunks++;
    job->height = anvil_height_union(job->height, chunk->height);
    job->has_sky |= anvil_has_sky(job->space->world.dimensions, chunk->data_version);
    return true;
}

static bool visit(void *context, anvil_outcome outcome, anvil_chunk *chunk, const problem *why) {
    pack_job *job = context;
    job->unfinished += !job->way && outcome == ANVIL_UNFINISHED;
    job->outdated += !job->way && outcome == ANVIL_OUTDATED;
    if (outcome == ANVIL_DAMAGED)
        job->failed = !problem_set(job->why, "%s; nothing was packed", why->message);
    else if (chunk && area_holds(job->space->options->selection.area, chunk->x, chunk->z))
        job->failed = !take_chunk(job, chunk);
    free(chunk);
    return !job->failed;
}

static bool walk(pack_job *job, unsigned keep) {
    return anvil_walk(job->space->world.dimensions, job->space->blocks, keep, visit, job,
                      job->why) &&
           !job->failed;
}

static bool fill_store(pack_job *job, store_ref *store) {
    const anvil_dimension *dimension = job->space->world.dimensions;
    if (!walk(job, 0))
        return false;
    if (job->chunks == 0)
        return problem_set(job->why, "%s: no finished chunk to pack", dimension->folder);
    const wick_store_options options = {.size = sizeof options,
                                        .flags = job->has_sky ? 0 : WICK_WORLD_NO_SKY,
                                        .min_y = job->height.first_section * 16,
                                        .height = job->height.section_count * 16,
                                        .air = BLOCK_AIR};
    wick_error error;
    if (!store_ok(store->api->create_store(store->engine, &options, &store->handle, &error), &error,
                  job->why))
        return false;
    bridge way;
    job->way = &way;
    job->meter = progress_start("Packing", "chunks", job->chunks);
    bool done = bridge_open(&way, store, job->space->blocks, job->why) &&
                walk(job, ANVIL_KEEP_NBT | ANVIL_KEEP_LIGHT) &&
                bridge_finish_import(&way, dimension->name, job->why);
    progress_erase();
    bridge_close(&way);
    job->way = NULL;
    return done;
}

static int report(const pack_job *job, const char *out, uint32_t level, double seconds) {
    const anvil_world *world = &job->space->world;
    if (world->dimension_count > 1)
        cli_warn("a pack holds one dimension, and this is %s; --dimension chooses another",
                 world->dimensions->name);
    if (job->outdated > 0)
        cli_warn("%s chunks from before 1.14 were left out", cli_count(job->outdated).text);
    if (job->space->options->common.json)
        return cli_print_json(
            json_pack("{so so ss sI sI sI sI sf}", "out", cli_json_text(out), "dimension",
                      cli_json_text(world->dimensions->name), "level", level_names[level], "chunks",
                      (json_int_t)job->chunks, "unfinished", (json_int_t)job->unfinished,
                      "outdated", (json_int_t)job->outdated, "bytes", (json_int_t)job->bytes,
                      "seconds", seconds),
            STATUS_SUCCESS);
    cli_print_line("Packed %s chunks of %s into %s in %s: %s, or %s bytes a chunk.",
                   cli_count(job->chunks).text, world->dimensions->name, out,
                   cli_duration(seconds).text, cli_bytes(job->bytes).text,
                   cli_count(job->bytes / job->chunks).text);
    if (job->unfinished > 0)
        cli_print_line("Left out %s unfinished chunks.", cli_count(job->unfinished).text);
    cli_print_line("A pack holds only chunks: keep the world for its entities, poi and level.dat.");
    return STATUS_SUCCESS;
}

static bool parse_level(void *target, const char *text, problem *why) {
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        if (strcmp(text, level_names[level]) == 0) {
            *(uint32_t *)target = level;
            return true;
        }
    }
    return problem_set(why, "'%s' is not fast, default or small", text);
}

static int run(const command *self, int argc, char **argv) {
    const char *out = NULL;
    uint32_t level = WICK_PACK_DEFAULT;
    const cli_option own[] = {
        {"--out", "FILE", "the pack to write, such as arena.wickworld", .text = &out,
         .required = true},
        {"--level", "LEVEL", "fast, default or small", .parse = parse_level, .target = &level},
        {0},
    };
    world_options options;
    int status;
    if (!world_options_parse(self, own, argc, argv, &options, &status))
        return status;
    problem why;
    workspace space;
    double started = clock_seconds();
    if (!workspace_open(&space, &options, &why))
        return cli_fail(&options.common, &why);
    pack_job job = {.space = &space, .saved.folder = space.world.dimensions->folder, .why = &why};
    wick_store_api api;
    store_ref store = {.api = &api, .engine = space.wick.loader.engine};
    anvil_lock lock = {0};
    bool done = session_bind(&space.wick, WICK_STORE_API, &api, sizeof api, &why) &&
                anvil_lock_world(&lock, &space.world, LOCK_TO_READ, &why) &&
                fill_store(&job, &store) && pack_file_write(&store, level, out, &job.bytes, &why);
    anvil_unlock(&lock);
    status = done ? report(&job, out, level, clock_seconds() - started)
                  : cli_fail(&options.common, &why);
    workspace_close(&space);
    return status;
}

const command pack_command = {
    .name = "pack",
    .summary = "pack a saved world into one .wickworld file",
    .details =
        "Packs the finished chunks of one dimension, with all their tags. A damaged chunk\n"
        "stops it. Entities, points of interest and level.dat are not chunks, and stay out.\n",
    .run = run,
};
