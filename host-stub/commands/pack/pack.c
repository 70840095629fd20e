// wick-host pack: one dimension of a saved world, through a store, into one file.

#include "anvil/lock.h"
#include "cli/blocks.h"
#include "cli/output.h"
#include "commands/pack/gather.h"
#include "commands/pack/levels.h"
#include "pack/file.h"
#include "support/clock.h"

typedef struct pack_job {
    const workspace *space;
    gathered counts;
    uint64_t bytes;
} pack_job;

static int report(const pack_job *job, const char *out, uint32_t level, double seconds) {
    const anvil_world *world = &job->space->world;
    const gathered *counts = &job->counts;
    if (world->dimension_count > 1)
        cli_warn("a pack holds one dimension, and this is %s; --dimension chooses another",
                 world->dimensions->name);
    if (counts->outdated > 0)
        cli_warn("%s chunks from before 1.14 were left out", cli_count(counts->outdated).text);
    if (job->space->options->common.json)
        return cli_print_json(
            json_pack("{so so ss sI sI sI sI sI sb sI sf}", "out", cli_json_text(out), "dimension",
                      cli_json_text(world->dimensions->name), "level", level_names[level], "chunks",
                      (json_int_t)counts->chunks, "unfinished", (json_int_t)counts->unfinished,
                      "outdated", (json_int_t)counts->outdated, "with_entities",
                      (json_int_t)counts->sidecars[SIDECAR_ENTITIES], "with_poi",
                      (json_int_t)counts->sidecars[SIDECAR_POI], "level_dat", counts->has_settings,
                      "bytes", (json_int_t)job->bytes, "seconds", seconds),
            STATUS_SUCCESS);
    cli_print_line("Packed %s chunks of %s into %s in %s: %s, or %s bytes a chunk.",
                   cli_count(counts->chunks).text, world->dimensions->name, out,
                   cli_duration(seconds).text, cli_bytes(job->bytes).text,
                   cli_count(job->bytes / counts->chunks).text);
    if (counts->sidecars[SIDECAR_ENTITIES] + counts->sidecars[SIDECAR_POI] > 0)
        cli_print_line("Chunks with entities: %s. With points of interest: %s.",
                       cli_count(counts->sidecars[SIDECAR_ENTITIES]).text,
                       cli_count(counts->sidecars[SIDECAR_POI]).text);
    cli_print_line("%s", counts->has_settings ? "It holds level.dat, and so the world's seed."
                                              : "The world has no level.dat to pack.");
    if (counts->unfinished > 0)
        cli_print_line("Left out %s unfinished chunks.", cli_count(counts->unfinished).text);
    cli_print_line("It is no backup: keep the world for its players, maps and data packs.");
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
    pack_job job = {.space = &space};
    wick_store_api api;
    store_ref store = {.api = &api, .engine = space.wick.loader.engine};
    anvil_lock lock = {0};
    bool done = session_bind(&space.wick, WICK_STORE_API, &api, sizeof api, &why) &&
                anvil_lock_world(&lock, &space.world, LOCK_TO_READ, &why) &&
                gather_world(&space, &store, &job.counts, &why) &&
                pack_file_write(&store, level, out, &job.bytes, &why);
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
        "Packs the finished chunks of one dimension, with all their tags, their entities and\n"
        "points of interest, and level.dat. Players, maps and data packs stay out. A damaged\n"
        "chunk stops it.\n",
    .run = run,
};
