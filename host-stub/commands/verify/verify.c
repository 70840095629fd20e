// wick-host verify: its arguments, its set-up and its exit status.

#include "cli/output.h"
#include "commands/verify/check.h"
#include "commands/verify/report.h"
#include "support/clock.h"

static int print_report(const verify_report *report, bool as_json) {
    const uint64_t *count = report->found->total.of;
    int status = count[COUNT_DAMAGED] > 0                              ? STATUS_BAD_INPUT
                 : count[COUNT_WRONG] + count[COUNT_MISSING_LIGHT] > 0 ? STATUS_CHECK_FAILED
                                                                       : STATUS_SUCCESS;
    if (as_json)
        return cli_print_json(verify_json(report), status);
    verify_print_text(report);
    return status;
}

static int verify(workspace *space, void *context) {
    const int64_t *worst = context;
    const common_options *common = &space->options->common;
    double started = clock_seconds();
    mc_error why;
    findings found;
    bool checked = findings_open(&found, &space->world, (size_t)*worst, &why) &&
                   verify_world(space, &found, &why);
    if (checked)
        notes_warn_of_outdated(&space->world, &found.outdated, found.total.of[COUNT_OUTDATED]);
    verify_report report = {&found, space->blocks, &space->wick, clock_seconds() - started};
    int status = checked ? print_report(&report, common->json) : cli_fail(common, &why);
    findings_close(&found);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    int64_t worst = 10;
    const cli_option own[] = {
        {"--worst", "N", "list the N chunks with the most wrong cells (default: 10)",
         .number = &worst, .most = INT32_MAX},
        {0},
    };
    world_options options;
    int status;
    if (!world_options_parse(self, own, argc, argv, &options, &status))
        return status;
    return workspace_run(&options, verify, &worst);
}

const command verify_command = {
    .name = "verify",
    .summary = "compare a saved world's light with what its blocks give",
    .details =
        "Checks the chunks that have eight finished neighbours, and changes no file. A chunk\n"
        "within reach of an unknown block is left unchecked, unless --unknown-blocks is given.\n"
        "Exit status: 0 nothing is wrong, 1 some light differs or is missing, 2 bad usage, or a\n"
        "world that is damaged or too old.\n",
    .run = run,
};
