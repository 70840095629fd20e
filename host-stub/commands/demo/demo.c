// wick-host demo: generates a landscape, lights it and draws it.

#include <stdlib.h>

#include "cli/blocks.h"
#include "cli/output.h"
#include "commands/demo/landscape.h"
#include "commands/demo/poster.h"
#include "picture/png_file.h"

#define BLOCKS (LANDSCAPE_SIDE * LANDSCAPE_SIDE * LANDSCAPE_HEIGHT)

typedef struct demo {
    common_options common;
    const char *out;
    cli_list block_files;
    mc_blocks *blocks;
    int64_t seed;
    landscape *world;
    double generating_seconds;
} demo;

static bool prepare(demo *job, mc_error *why) {
    job->blocks = cli_load_blocks(&job->block_files, MC_UNKNOWN_UNDECIDED, why);
    if (!job->blocks)
        return false;
    job->world = calloc(1, sizeof *job->world);
    if (!job->world)
        return mc_fail(why, "no memory for the landscape");
    return landscape_generate(job->world, (uint64_t)job->seed, job->blocks, &job->common,
                              &job->generating_seconds, why);
}

static bool write_picture(const demo *job, mc_error *why) {
    picture poster;
    bool written =
        poster_draw(&poster, job->world, why) && picture_write_png(&poster, job->out, why);
    picture_free(&poster);
    return written;
}

static int report(const demo *job, const session *wick, double seconds) {
    if (job->common.json)
        return cli_print_json(json_pack("{si si sf sf so so}", "chunks", LANDSCAPE_CHUNKS, "blocks",
                                        BLOCKS, "seconds", seconds, "generating_seconds",
                                        job->generating_seconds, "picture", cli_json_text(job->out),
                                        "engine", session_json_report(wick)),
                              STATUS_SUCCESS);
    cli_print_line("Generated a landscape from seed %lld in %s", (long long)job->seed,
                   cli_duration(job->generating_seconds).text);
    cli_print_line("Lit %d chunks (%s blocks), sky and block light, in %s from a cold start",
                   LANDSCAPE_CHUNKS, cli_count(BLOCKS).text, cli_duration(seconds).text);
    session_print_report(wick);
    cli_print_line("Wrote %s: the landscape by day and by night", job->out);
    return STATUS_SUCCESS;
}

static int light_and_draw(const demo *job) {
    mc_error why;
    session wick;
    if (!session_open(&wick, &job->common, mc_blocks_registry(job->blocks), &why))
        return cli_fail(&job->common, &why);
    double seconds;
    const bool done =
        landscape_light(job->world, &wick, &seconds, &why) && write_picture(job, &why);
    int status = done ? report(job, &wick, seconds) : cli_fail(&job->common, &why);
    session_close(&wick);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    demo job = {.out = "wick-demo.png", .seed = DEMO_SEED};
    const cli_option options[] = {
        {"--out", "FILE", "write the picture to FILE (default: wick-demo.png)", .text = &job.out},
        {"--seed", "N", "generate another landscape", .number = &job.seed, .least = -INT64_MAX,
         .most = INT64_MAX},
        cli_blocks_option(&job.block_files),
        {0},
    };
    int status;
    if (!cli_parse(self, options, argc, argv, &job.common, &status))
        return status;
    mc_error why;
    status = prepare(&job, &why) ? light_and_draw(&job) : cli_fail(&job.common, &why);
    free(job.world);
    mc_blocks_destroy(job.blocks);
    return status;
}

const command demo_command = {
    .name = "demo",
    .summary = "generate and light a small landscape, and draw it by day and by night",
    .details = "Needs no files. The times are those of a newly loaded module.\n",
    .run = run,
};
