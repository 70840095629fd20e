// wick-host run: plays scenario files, and says how each ended.

#include <stdlib.h>

#include "cli/blocks.h"
#include "cli/output.h"
#include "scenario/play.h"

typedef struct run_arguments {
    const char **files; // with room for every argument
    size_t file_count;
    cli_list block_files;
    common_options common;
} run_arguments;

static json_t *outcome_as_json(const char *path, const scenario_outcome *outcome) {
    json_t *object = json_pack("{so si sI}", "file", cli_json_text(path), "status", outcome->status,
                               "expects", (json_int_t)outcome->expects);
    if (outcome->status == STATUS_SUCCESS)
        return object;
    return cli_json_merge(object, json_pack("{sI so}", "line", (json_int_t)outcome->line, "error",
                                            cli_json_text(outcome->failure.message)));
}

static void print_outcome(const char *path, const scenario_outcome *outcome, bool as_json) {
    if (outcome->status != STATUS_SUCCESS)
        cli_warn("%s", outcome->failure.message);
    else if (!as_json)
        cli_print_line("%s: passed, %s expect%s", path, cli_count(outcome->expects).text,
                       outcome->expects == 1 ? "" : "s");
}

// Goes on after a file that fails, and returns the worst status.
static int play_all(const run_arguments *arguments, mc_blocks *blocks) {
    const bool as_json = arguments->common.json;
    json_t *list = json_array();
    int status = STATUS_SUCCESS;
    size_t passed = 0;
    for (size_t i = 0; i < arguments->file_count; i++) {
        const char *path = arguments->files[i];
        const scenario_outcome outcome = scenario_play(path, blocks, &arguments->common);
        print_outcome(path, &outcome, as_json);
        list = cli_json_append(list, outcome_as_json(path, &outcome));
        passed += outcome.status == STATUS_SUCCESS;
        status = outcome.status > status ? outcome.status : status;
    }
    if (as_json)
        return cli_print_json(json_pack("{sI sI so}", "passed", (json_int_t)passed, "failed",
                                        (json_int_t)(arguments->file_count - passed), "scenarios",
                                        list),
                              status);
    json_decref(list);
    if (arguments->file_count > 1)
        cli_print_line("%s of %s scenarios passed", cli_count(passed).text,
                       cli_count(arguments->file_count).text);
    return status;
}

static bool add_file(void *target, const char *path, mc_error *why) {
    run_arguments *arguments = target;
    arguments->files[arguments->file_count++] = path;
    return *path || mc_fail(why, "must not be empty");
}

static int parse_and_play(const command *self, int argc, char **argv, run_arguments *arguments) {
    const cli_option options[] = {
        {"FILE...", .help = "scenarios, each played on an engine of its own", .repeated = true,
         .parse = add_file, .target = arguments},
        cli_blocks_option(&arguments->block_files),
        {0},
    };
    int status;
    if (!cli_parse(self, options, argc, argv, &arguments->common, &status))
        return status;
    mc_error why;
    mc_blocks *blocks = cli_load_blocks(&arguments->block_files, MC_UNKNOWN_UNDECIDED, &why);
    if (!blocks)
        return cli_fail(&arguments->common, &why);
    status = play_all(arguments, blocks);
    mc_blocks_destroy(blocks);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    run_arguments arguments = {.files = calloc((size_t)argc + 1, sizeof *arguments.files)};
    if (!arguments.files) {
        cli_warn("no memory for the arguments");
        return STATUS_BAD_INPUT;
    }
    const int status = parse_and_play(self, argc, argv, &arguments);
    free(arguments.files);
    return status;
}

const command scenario_command = {
    .name = "run",
    .summary = "play scenarios of loads, changes and ticks, and check their light",
    .details = "A scenario has one command a line, such as:\n\n"
               "  world 0 64\n"
               "  load -1 -1 1 1\n"
               "  set 8 15 8 torch\n"
               "  settle\n"
               "  expect block 8 16 8 13\n\n"
               "docs/scenarios.md lists the commands.\n",
    .run = run,
};
