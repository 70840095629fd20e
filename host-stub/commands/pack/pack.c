// wick-host pack: one dimension of a saved world, through a store, into one file.

#include <stdlib.h>

#include "anvil/lock.h"
#include "anvil/reader.h"
#include "cli/blocks.h"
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
    anvil_reader *reader;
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

static bool accept_outcome(pack_job *job, anvil_outcome outcome, const problem *why) {
    job->unfinished += !job->way && outcome == ANVIL_UNFINISHED;
    job->outdated += !job->way && outcome == ANVIL_OUTDATED;
    return (outcome != ANVIL_DAMAGED && outcome != ANVIL_FAILED) ||
           problem_set(job->why, "%s; nothing was packed", why->message);
}

// Nothing outside the selection is read, so an arena comes quickly out of a large or damaged world.
static bool walk_region(pack_job *job, region_pos position, unsigned keep) {
    const chunk_area area =
        area_overlap(area_of_region(position), job->space->options->selection.area);
    if (area_is_empty(area))
        return true;
    problem why;
    region_file region;
    bool done = accept_outcome(
        job, region_open(&region, job->space->world.dimensions->folder, position, &why), &why);
    for (int32_t z = area.min_z; done && z <= area.max_z; z++) {
        for (int32_t x = area.min_x; done && x <= area.max_x; x++) {
            anvil_chunk *chunk;
            done = accept_outcome(job,
                                  anvil_read_chunk(job->reader, &region, x, z, keep, &chunk, &why),
                                  &why) &&
                   (!chunk || take_chunk(job, chunk));
            free(chunk);
        }
    }
    region_close(&region);
    return done;
}

static bool walk(pack_job *job, unsigned keep) {
    const anvil_dimension *dimension = job->space->world.dimensions;
    job->reader = anvil_reader_create(job->space->blocks, dimension->declared_height, job->why);
    bool done = job->reader != NULL;
    for (size_t i = 0; done && i < dimension->region_count; i++)
        done = walk_region(job, dimension->regions[i], keep);
    anvil_reader_destroy(job->reader);
    return done;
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

static bool takes_a_whole_pack(const world_options *options) {
    const chunk_area all = world_options_default().selection.area;
    return pack_file_is(options->path) && !options->dimension && !options->sky &&
           !options->no_sky && memcmp(&options->selection.area, &all, sizeof all) == 0;
}

// Straight from store to pack, as region files would lose its bounds, its trust and a server's
// data.
static int pack_again(const world_options *options, const char *out, uint32_t level) {
    problem why;
    session wick;
    wick_store_api api;
    uint64_t bytes = 0;
    block_table *blocks =
        cli_load_blocks(&options->block_files,
                        options->unknown == UNKNOWN_BLOCKS_UNDECIDED ? UNKNOWN_BLOCKS_TRANSPARENT
                                                                     : options->unknown,
                        &why);
    bool opened =
        blocks && session_open(&wick, &options->common, block_table_registry(blocks), &why);
    store_ref store = {.api = &api, .engine = opened ? wick.loader.engine : NULL};
    bool done = opened && session_bind(&wick, WICK_STORE_API, &api, sizeof api, &why) &&
                pack_file_open(&store, options->path, &why) &&
                pack_file_write(&store, level, out, &bytes, &why);
    if (opened)
        session_close(&wick);
    block_table_destroy(blocks);
    if (!done)
        return cli_fail(&options->common, &why);
    if (options->common.json)
        return cli_print_json(json_pack("{so ss sI}", "out", cli_json_text(out), "level",
                                        level_names[level], "bytes", (json_int_t)bytes),
                              STATUS_SUCCESS);
    cli_print_line("Packed %s again at level %s into %s: %s.", options->path, level_names[level],
                   out, cli_bytes(bytes).text);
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
        {"--level", "LEVEL", "fast, default, or small, which takes far longer",
         .parse = parse_level, .target = &level},
        {0},
    };
    world_options options;
    int status;
    if (!world_options_parse(self, own, argc, argv, &options, &status))
        return status;
    problem why;
    if (!pack_file_may_write(out, &why))
        return cli_fail(&options.common, &why);
    if (takes_a_whole_pack(&options))
        return pack_again(&options, out, level);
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
