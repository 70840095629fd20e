// wick-host relight: its arguments and its exit status.

#include <stdlib.h>

#include "cli/output.h"
#include "commands/relight/report.h"
#include "support/clock.h"
#include "support/interruption.h"

#define MAX_SHARD_COUNT 1000000

// Batch systems count from 0 or from 1. With shard N the same as shard 0, either covers the world.
static bool parse_shard(void *target, const char *text, mc_error *why) {
    anvil_selection *selection = target;
    char *slash, *end = NULL;
    long shard = strtol(text, &slash, 10);
    long count = slash > text && *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || count < 1 || count > MAX_SHARD_COUNT || shard < 0 || shard > count)
        return mc_fail(why, "'%s' is not I/N, with N from 1 to %d and I from 0 to N", text,
                       MAX_SHARD_COUNT);
    selection->shard = (uint32_t)(shard % count);
    selection->shard_count = (uint32_t)count;
    return true;
}

static int print_report(const relight_report *report) {
    relight_outcome *outcome = report->outcome;
    const uint64_t *count = outcome->total.of;
    notes_warn_of_outdated(&report->space->world, &outcome->outdated, count[RELIGHT_OUTDATED]);
    if (count[RELIGHT_NEAR_UNKNOWN] > 0)
        cli_warn("chunks that are kept as they are, within reach of an unknown block: %s",
                 cli_count(count[RELIGHT_NEAR_UNKNOWN]).text);
    int status = count[RELIGHT_DAMAGED] + count[RELIGHT_NEAR_UNKNOWN] > 0 ? STATUS_BAD_INPUT
                                                                          : STATUS_SUCCESS;
    if (report->space->options->common.json)
        return cli_print_json(relight_json(report), status);
    relight_print_text(report);
    return status;
}

static int relight(workspace *space, void *context) {
    const relight_target *target = context;
    interruption_catch();
    double started = clock_seconds();
    mc_error why;
    relight_outcome outcome;
    int status;
    if (relight_outcome_open(&outcome, space->world.dimension_count, &why) &&
        relight_world(space, target, &outcome, &why)) {
        status =
            print_report(&(relight_report){space, target, &outcome, clock_seconds() - started});
    } else {
        status = cli_fail(&space->options->common, &why);
        if (outcome.began)
            cli_warn("no region is half written; once the cause is gone, the same command finishes "
                     "the job");
    }
    relight_outcome_close(&outcome);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    world_options options;
    relight_target target = {0};
    const cli_option own[] = {
        {"--out", "DIR", "leave WORLD as it is, and make a full, relit copy in this new folder",
         .text = &target.out},
        {"--dry-run", .help = "count what would change, and write nothing",
         .flag = &target.dry_run},
        {"--shard", "I/N", "only the Ith of N shares of the regions; count from 0 or from 1",
         .parse = parse_shard, .target = &options.selection},
        world_options_unpopulated(&options),
        {"--update-timestamps", .help = "give rewritten chunks the present time, for map renderers",
         .flag = &target.update_timestamps},
        {0},
    };
    int status;
    if (!world_options_parse(self, own, argc, argv, &options, &status))
        return status;
    options.writes = !target.dry_run || target.out;
    status = workspace_run(&options, relight, &target);
    interruption_pass_on();
    return status;
}

const command relight_command = {
    .name = "relight",
    .summary = "repair a saved world's light",
    .details =
        "Lights every finished chunk from its blocks, and rewrites those whose light or flag\n"
        "is wrong. Stop the game first. Regions are replaced atomically, so after any\n"
        "interruption the same command finishes the job.\n"
        "At the edge of what is generated, a lit chunk keeps the light that may have come from\n"
        "beyond, and an unlit one gets light but is left for the game to mark.\n"
        "A chunk that is damaged, or near an unknown block without --unknown-blocks, is kept\n"
        "as it is.\n"
        "Exit status: 0 done, 2 bad usage, a failure, or some chunk had to be kept.\n",
    .run = run,
};
