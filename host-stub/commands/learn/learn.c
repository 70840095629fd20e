// wick-host learn: its arguments, its passes over the world and its exit status.

#include "cli/output.h"
#include "commands/learn/conclusion.h"
#include "commands/learn/learned_file.h"
#include "support/clock.h"
#include "support/file.h"

static bool learn_states(world_states *states, learn_report *report, mc_error *why) {
    const workspace *space = report->space;
    if (!survey_world(space, states, "Learning, pass 1 of 3", &report->chunks, why))
        return false;
    if (states_list(states).count == 0)
        return true;
    conclude_bounds(states_list(states));
    if (!survey_world(space, states, "Learning, pass 2 of 3", NULL, why))
        return false;
    conclude_rows(states_list(states));
    if (!survey_world(space, states, "Learning, pass 3 of 3", NULL, why))
        return false;
    report->states = states_list(states);
    conclude_review(report->states, learn_was_partial(report));
    return true;
}

static int print_report(const learn_report *report, bool as_json) {
    int status = report->chunks.damaged > 0 ? STATUS_BAD_INPUT : STATUS_SUCCESS;
    if (as_json)
        return cli_print_json(learn_json(report), status);
    learn_print_text(report);
    return status;
}

static int learn(workspace *space, void *context) {
    const char *path = context;
    const common_options *common = &space->options->common;
    double started = clock_seconds();
    mc_error why;
    world_states states;
    if (!states_open(&states, space->blocks, &why))
        return cli_fail(common, &why);
    // The draft comes first, so that a path that will not do is reported before the long work.
    replacement file;
    learn_report report = {.space = space, .path = path};
    bool done = learned_file_begin(&file, path, &why) && learn_states(&states, &report, &why) &&
                learned_file_finish(&file, &report, &why);
    replacement_end(&file);
    report.seconds = clock_seconds() - started;
    int status = done ? print_report(&report, common->json) : cli_fail(common, &why);
    states_close(&states);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    const char *path = NULL;
    const cli_option own[] = {
        {"--out", "FILE", "the blocks file to write", .required = true, .text = &path},
        {0},
    };
    world_options options;
    int status;
    if (!world_options_parse(self, own, argc, argv, &options, &status))
        return status;
    for (size_t i = 0; i < options.block_files.count; i++)
        if (path_is_same(path, options.block_files.items[i]))
            return cli_usage_error(self, &options.common,
                                   "--out names a file of --blocks, whose rows would be lost");
    return workspace_run(&options, learn, (void *)path);
}

const command learn_command = {
    .name = "learn",
    .summary = "work out from a world's saved light what its unknown blocks do",
    .details =
        "Writes a blocks file for --blocks, with the evidence for each row, and changes no\n"
        "file of the world. A state gets no row if a guess could change light. It replaces\n"
        "only a file that it wrote and that nobody has edited. --unknown-blocks has no effect.\n"
        "Exit status: 0 the file is written, 2 bad usage, a file that cannot be written, or a\n"
        "world that is damaged or too old.\n",
    .run = run,
};
