// wick-host verify: its arguments, its set-up and its exit status.

#include "cli/blocks.h"
#include "cli/output.h"
#include "commands/verify/check.h"
#include "commands/verify/report.h"
#include "support/clock.h"

typedef struct verify_arguments {
    const char *world;
    const char *dimension;
    bool sky, no_sky;
    int64_t worst;
    cli_list block_files;
    unknown_blocks unknown;
    common_options common;
} verify_arguments;

static bool settle_skies(anvil_world *world, const verify_arguments *arguments, block_table *blocks,
                         problem *why) {
    const char *last_fault = "";
    for (size_t i = 0; i < world->dimension_count; i++) {
        anvil_dimension *dimension = &world->dimensions[i];
        const char *fault = dimension->settings_fault.message;
        if (*fault && strcmp(fault, last_fault) != 0)
            cli_warn("%s; going on without it", fault);
        last_fault = fault;
        if (arguments->sky || arguments->no_sky) {
            dimension->sky = arguments->sky ? ANVIL_SKY_YES : ANVIL_SKY_NO;
            dimension->sky_source = ANVIL_SKY_FROM_USER;
        }
        if (!anvil_infer_sky(dimension, blocks, why))
            return false;
    }
    return true;
}

// Upgraded worlds keep old chunks where nobody has been since, so only a world that has no others
// is refused.
static bool accept_versions(findings *found, problem *why) {
    size_t listed;
    const unread_chunk *first = ranking_finish(&found->outdated, &listed);
    if (listed == 0)
        return true;
    const char *folder = found->world->dimensions[first->dimension].folder;
    const uint64_t *count = found->total.of;
    if (count[COUNT_FINISHED] == 0)
        return problem_set(why, "%s: %s", folder, first->why.message);
    cli_warn("%s: chunk %d, %d is one of %s that were skipped: %s", folder, first->position.x,
             first->position.z, cli_count(count[COUNT_OUTDATED]).text, first->why.message);
    return true;
}

static int print_report(const verify_report *report, bool as_json) {
    const uint64_t *count = report->found->total.of;
    int status = count[COUNT_DAMAGED] > 0                      ? STATUS_BAD_INPUT
                 : count[COUNT_EXACT] != count[COUNT_INTERIOR] ? STATUS_CHECK_FAILED
                                                               : STATUS_SUCCESS;
    if (as_json)
        return cli_print_json(verify_json(report), status);
    verify_print_text(report);
    return status;
}

static int check_and_report(const verify_arguments *arguments, anvil_world *world,
                            block_table *blocks, const session *wick) {
    const common_options *common = &arguments->common;
    double started = clock_seconds();
    problem why;
    findings found;
    bool checked = findings_open(&found, world, (size_t)arguments->worst, &why) &&
                   settle_skies(world, arguments, blocks, &why) &&
                   verify_world(wick, blocks, cli_thread_count(common), &found, &why) &&
                   accept_versions(&found, &why);
    verify_report report = {&found, blocks, wick, clock_seconds() - started};
    int status = checked ? print_report(&report, common->json) : cli_fail(common, &why);
    findings_close(&found);
    return status;
}

static int verify(const verify_arguments *arguments) {
    problem why;
    anvil_world world;
    if (!anvil_find_world(&world, arguments->world, arguments->dimension, &why))
        return cli_fail(&arguments->common, &why);
    int status;
    session wick;
    block_table *blocks = cli_load_blocks(&arguments->block_files, arguments->unknown, &why);
    if (blocks && session_open(&wick, &arguments->common, block_table_registry(blocks), &why)) {
        status = check_and_report(arguments, &world, blocks, &wick);
        session_close(&wick);
    } else {
        status = cli_fail(&arguments->common, &why);
    }
    block_table_destroy(blocks);
    anvil_world_free(&world);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    verify_arguments arguments = {.worst = 10, .unknown = UNKNOWN_BLOCKS_TRANSPARENT};
    const cli_option options[] = {
        {"WORLD", .help = "a world, one of its dimensions, or a folder of regions",
         .text = &arguments.world},
        {"--dimension", "NAME", "check only this one: overworld, nether, end or NAMESPACE:NAME",
         .text = &arguments.dimension},
        {"--sky", .help = "there is a sky, whatever the world says", .flag = &arguments.sky},
        {"--no-sky", .help = "there is no sky: compare only block light",
         .flag = &arguments.no_sky},
        {"--worst", "N", "list the N chunks with the most wrong cells (default: 10)",
         .number = &arguments.worst, .most = INT32_MAX},
        cli_blocks_option(&arguments.block_files),
        cli_unknown_blocks_option(&arguments.unknown),
        {0},
    };
    int status;
    if (!cli_parse(self, options, argc, argv, &arguments.common, &status))
        return status;
    if (arguments.sky && arguments.no_sky)
        return cli_usage_error(self, &arguments.common, "--sky contradicts --no-sky");
    return verify(&arguments);
}

const command verify_command = {
    .name = "verify",
    .summary = "compare a saved world's light with what its blocks give",
    .details = "Checks the interior chunks, those that are lit and have eight lit neighbours, and\n"
               "changes no file. Unknown blocks are named, and are transparent by default.\n"
               "Exit status: 0 all are exact, 1 some light differs, 2 bad usage, or a world that\n"
               "is damaged or too old.\n",
    .run = run,
};
