// wick-host generate: runs the example generator, and packs the world that it makes.

#include <inttypes.h>
#include <stdio.h>

#include "cli/blocks.h"
#include "cli/output.h"
#include "commands/generate/pipeline.h"
#include "support/clock.h"

// The whole world stays loaded until it is packed.
#define MOST_RADIUS 256

typedef struct generation {
    common_options common;
    const char *out;
    int64_t seed, radius, cube_bytes, slab_bytes;
    bool on_demand;
    cli_list block_files;
    pipeline_job work;

    double seconds;
    uint64_t hash, file_bytes;
    wick_pipeline_stats stats;
    wick_stage_stats terrain;
} generation;

static bool parse_order(void *target, const char *text, mc_error *why) {
    static const char *const names[] = {"forward", "reverse", "shuffled"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(text, names[i]) == 0) {
            *(request_order *)target = (request_order)i;
            return true;
        }
    return mc_fail(why, "expected forward, reverse or shuffled, not '%s'", text);
}

static bool generate(generation *job, mc_error *why) {
    pipeline_job *work = &job->work;
    work->radius = (int32_t)job->radius;
    work->pipeline_options = generator_options(&work->generator);
    work->pipeline_options.flags = job->on_demand ? WICK_PIPELINE_ON_DEMAND : 0;
    work->pipeline_options.cube_bytes = cli_engine_setting(job->cube_bytes, WICK_NO_CACHE);
    work->pipeline_options.slab_bytes = cli_engine_setting(job->slab_bytes, WICK_NO_CACHE);
    const double start = clock_seconds();
    if (!pipeline_generate(work, why))
        return false;
    job->seconds = clock_seconds() - start;
    job->stats.size = sizeof job->stats;
    job->terrain.size = sizeof job->terrain;
    const store_ref made = store_ref_of(&work->wick, work->store);
    return PIPELINE_CALL(work, why, gen.pipeline_stats, work->pipeline, &job->stats) &&
           PIPELINE_CALL(work, why, gen.stage_stats, work->pipeline, GENERATOR_TERRAIN,
                         &job->terrain) &&
           pipeline_hash(work, &job->hash, why) &&
           pack_file_write(&made, WICK_PACK_DEFAULT, job->out, &job->file_bytes, why);
}

static int report(const generation *job) {
    const int64_t chunks = (2 * job->radius + 1) * (2 * job->radius + 1);
    const wick_stage_stats *terrain = &job->terrain;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, job->hash);
    if (job->common.json)
        return cli_print_json(
            json_pack("{ss sI sI sf so sI s{sI sI sI sI sI} sI so}", "hash", hash, "chunks",
                      (json_int_t)chunks, "cubes", (json_int_t)job->work.cubes, "seconds",
                      job->seconds, "out", cli_json_text(job->out), "bytes",
                      (json_int_t)job->file_bytes, "terrain", "runs", (json_int_t)terrain->runs,
                      "repeats", (json_int_t)terrain->repeats, "slab_runs",
                      (json_int_t)terrain->slab_runs, "slabs_reused",
                      (json_int_t)terrain->slabs_reused, "cells", (json_int_t)terrain->cells,
                      "peak_cube_bytes", (json_int_t)job->stats.peak_cube_bytes, "engine",
                      session_json_report(&job->work.wick)),
            STATUS_SUCCESS);
    cli_print_line("Generated and lit %s chunks (%s cubes) in %s", cli_count((uint64_t)chunks).text,
                   cli_count(job->work.cubes).text, cli_duration(job->seconds).text);
    cli_print_line("Terrain: %s cubes, %s of them again; %s slabs alone, %s of them reused",
                   cli_count(terrain->runs).text, cli_count(terrain->repeats).text,
                   cli_count(terrain->slab_runs).text, cli_count(terrain->slabs_reused).text);
    cli_print_line("Half-made cubes took at most %s", cli_bytes(job->stats.peak_cube_bytes).text);
    session_print_report(&job->work.wick);
    cli_print_line("Wrote %s (%s)", job->out, cli_bytes(job->file_bytes).text);
    cli_print_line("hash %s", hash);
    return STATUS_SUCCESS;
}

static int generate_with(generation *job, mc_blocks *blocks) {
    mc_error why;
    if (!generator_init(&job->work.generator, (uint64_t)job->seed, blocks, &why) ||
        !session_open(&job->work.wick, &job->common, mc_blocks_registry(blocks), &why))
        return cli_fail(&job->common, &why);
    const int status = generate(job, &why) ? report(job) : cli_fail(&job->common, &why);
    session_close(&job->work.wick);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    generation job = {.radius = 8, .cube_bytes = CLI_NOT_GIVEN, .slab_bytes = CLI_NOT_GIVEN};
    const cli_option options[] = {
        {"--out", "FILE", "write the world to FILE, a .wickworld pack", .required = true,
         .text = &job.out},
        {"--seed", "N", "the world's seed (default: 0)", .number = &job.seed, .least = -INT64_MAX,
         .most = INT64_MAX},
        {"--radius", "R", "generate the chunks from -R to R (default: 8)", .number = &job.radius,
         .most = MOST_RADIUS},
        {"--order", "ORDER", "request cubes forward (default), reverse or shuffled",
         .parse = parse_order, .target = &job.work.order},
        {"--on-demand", .help = "keep no slabs: compute each when it is needed",
         .flag = &job.on_demand},
        {"--slab-bytes", "N", "the budget for slabs (default: 64M)", .is_size = true,
         .number = &job.slab_bytes, .most = INT64_MAX},
        {"--cube-bytes", "N", "the budget for half-made cubes (default: 256M)", .is_size = true,
         .number = &job.cube_bytes, .most = INT64_MAX},
        {"--swap", .help = "replace the engine halfway through", .flag = &job.work.swap},
        cli_blocks_option(&job.block_files),
        {0},
    };
    int status;
    if (!cli_parse(self, options, argc, argv, &job.common, &status))
        return status;
    mc_error why;
    mc_blocks *blocks = cli_load_blocks(&job.block_files, MC_UNKNOWN_UNDECIDED, &why);
    status = blocks ? generate_with(&job, blocks) : cli_fail(&job.common, &why);
    mc_blocks_destroy(blocks);
    return status;
}

const command generate_command = {
    .name = "generate",
    .summary = "generate and light a world with the example generator",
    .details = "The hash covers all blocks and light. No order, number of threads, budget or swap\n"
               "changes it.\n",
    .run = run,
};
