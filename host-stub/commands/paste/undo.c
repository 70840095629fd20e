// wick-host undo: its arguments and its report.

#include "cli/output.h"
#include "commands/paste/reversal.h"
#include "commands/paste/undo_files.h"
#include "commands/saved/notes.h"

typedef struct undo_request {
    const char *file;
    bool force, dry_run;
} undo_request;

static int report(const site *place, const undo_request *request, const char *path,
                  const reversal_outcome *outcome) {
    const int status = outcome->skipped > 0 ? STATUS_CHECK_FAILED : STATUS_SUCCESS;
    if (outcome->is_unconverted)
        cli_warn("the game has upgraded these chunks since, and the block entities that come back "
                 "are not converted");
    if (outcome->skipped > 0)
        cli_warn("blocks that were replaced after the paste are left as they are. The undo file "
                 "stays: undo them too with --force, or delete it");
    if (place->space.options->common.json)
        return cli_print_json(json_pack("{s:o, s:b, s:I, s:I, s:b}", "undo_file",
                                        cli_json_text(path), "exact", outcome->is_exact, "chunks",
                                        (json_int_t)outcome->chunks, "skipped",
                                        (json_int_t)outcome->skipped, "dry_run", request->dry_run),
                              status);
    cli_print_line("%s %s", request->dry_run ? "Would undo" : "Undid", path);
    notes_print_count("Chunks", outcome->chunks,
                      outcome->is_exact ? "as they were before"
                                        : "block by block, as the world was saved since");
    notes_print_count_if_any("Blocks left", outcome->skipped, "");
    return status;
}

static int undo(site *place, void *context) {
    const undo_request *request = context;
    journal log = {0};
    reversal_outcome outcome;
    char path[PATH_MAX];
    mc_error why;
    const bool done =
        undo_file_load(&place->files, request->file, &log, path, &why) &&
        reverse_journal(place, &log, request->force, request->dry_run, &outcome, &why) &&
        (request->dry_run || outcome.skipped > 0 || undo_file_remove(&place->files, path, &why));
    journal_free(&log);
    return done ? report(place, request, path, &outcome)
                : cli_fail(&place->space.options->common, &why);
}

static int run(const command *self, int argc, char **argv) {
    undo_request request = {0};
    const cli_option own[] = {
        {"FILE", .help = "one of the dimension's undo files (default: the newest)",
         .text = &request.file, .optional = true},
        {"--force", .help = "also undo the blocks that were replaced after the paste",
         .flag = &request.force},
        {"--dry-run", .help = "count what would change, and write nothing",
         .flag = &request.dry_run},
        {0},
    };
    world_options options;
    int status;
    if (!world_options_parse_to_edit(self, own, argc, argv, &options, &status))
        return status;
    options.writes = !request.dry_run;
    return site_run(&options, undo, &request);
}

const command undo_command = {
    .name = "undo",
    .summary = "take back a paste",
    .details =
        "Takes back a paste, finished or interrupted, and then deletes its undo file. Stop the\n"
        "game first. If the world has been played since, all but the paste stays as it is now.\n"
        "Exit status: 0 done, 1 some blocks had been replaced and were left, 2 a failure.\n",
    .run = run,
};
