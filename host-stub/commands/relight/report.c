#include "commands/relight/report.h"

#include <stdio.h>

#include "cli/blocks.h"
#include "cli/output.h"

static bool has_sky(const relight_report *report, size_t dimension) {
    return report->space->world.dimensions[dimension].sky == ANVIL_SKY_YES ||
           report->outcome->tallies[dimension].of[RELIGHT_WITH_SKY] > 0;
}

static void print_dimension(const relight_report *report, size_t index) {
    const uint64_t *count = report->outcome->tallies[index].of;
    notes_print_dimension(&report->space->world.dimensions[index], has_sky(report, index));
    notes_print_count("chunks", count[RELIGHT_CHUNKS], "");
    notes_print_count(report->target->dry_run ? "to rewrite" : "rewritten",
                      count[RELIGHT_REWRITTEN], "");
    notes_print_count("already right", count[RELIGHT_ALREADY_RIGHT], "");
    notes_print_count_if_any("of these, unmarked", count[RELIGHT_UNMARKED],
                             "at an edge or unfinished: the game will mark them as lit");
    notes_print_count_if_any("unfinished", count[RELIGHT_UNFINISHED], "left to the game");
    notes_print_count_if_any("outdated", count[RELIGHT_OUTDATED], "saved before 1.14, and kept");
    notes_print_count_if_any("damaged", count[RELIGHT_DAMAGED],
                             "kept, and named on standard error");
    notes_print_count_if_any("near unknown block", count[RELIGHT_NEAR_UNKNOWN], "kept");
    notes_print_count_if_any("regions resumed", count[RELIGHT_REGIONS_RESUMED],
                             "an earlier run had put them in the copy");
    putchar('\n');
}

static void print_verdict(const relight_report *report) {
    const uint64_t *count = report->outcome->total.of;
    uint64_t kept = count[RELIGHT_DAMAGED] + count[RELIGHT_NEAR_UNKNOWN];
    cli_figure rewritten = cli_count(count[RELIGHT_REWRITTEN]);
    cli_figure lit = cli_count(count[RELIGHT_REWRITTEN] + count[RELIGHT_ALREADY_RIGHT]);
    if (count[RELIGHT_NEAR_UNKNOWN] > 0)
        puts("Or say what to assume, with --unknown-blocks opaque or transparent.");
    // The game leaves a thin ring of such chunks around any world, which is not worth a word.
    if (count[RELIGHT_UNPOPULATED] > count[RELIGHT_REWRITTEN] + count[RELIGHT_ALREADY_RIGHT])
        printf("Unpopulated chunks, as WorldPainter writes them: %s. The game lights them once it\n"
               "has added trees and ores. To light them as they are now, pass --unpopulated.\n",
               cli_count(count[RELIGHT_UNPOPULATED]).text);
    if (count[RELIGHT_REWRITTEN] + count[RELIGHT_ALREADY_RIGHT] == 0)
        printf("Found no chunk to light.");
    else if (report->target->dry_run)
        printf("Would rewrite %s of %s chunks. This was a dry run.", rewritten.text, lit.text);
    else
        printf("Rewrote %s of %s chunks.", rewritten.text, lit.text);
    if (kept > 0)
        printf(" Could not light %s.", cli_count(kept).text);
    printf(" Took %s.\n", cli_duration(report->seconds).text);
    if (report->target->out && !report->target->dry_run)
        cli_print_line("The copy in %s %s.", report->target->out,
                       report->outcome->copy_is_complete
                           ? "is complete"
                           : "will be complete when the other shards are done");
}

void relight_print_text(const relight_report *report) {
    for (size_t i = 0; i < report->space->world.dimension_count; i++)
        print_dimension(report, i);
    cli_print_unknown_blocks(report->space->blocks);
    print_verdict(report);
    session_print_report(&report->space->wick);
}

static json_t *json_of_tally(const relight_tally *counts) {
    static const char *const keys[RELIGHT_COUNTERS] = {
        [RELIGHT_CHUNKS] = "chunks",
        [RELIGHT_REWRITTEN] = "rewritten",
        [RELIGHT_ALREADY_RIGHT] = "already_right",
        [RELIGHT_UNFINISHED] = "unfinished",
        [RELIGHT_OUTDATED] = "outdated",
        [RELIGHT_DAMAGED] = "damaged",
        [RELIGHT_NEAR_UNKNOWN] = "near_unknown_blocks",
        [RELIGHT_UNMARKED] = "unmarked",
        [RELIGHT_UNPOPULATED] = "unpopulated",
        [RELIGHT_REGIONS_WRITTEN] = "regions_written",
        [RELIGHT_REGIONS_RESUMED] = "regions_resumed",
    };
    return notes_json_of_counts(keys, counts->of, RELIGHT_COUNTERS);
}

json_t *relight_json(const relight_report *report) {
    const workspace *space = report->space;
    relight_outcome *outcome = report->outcome;
    json_t *dimensions = json_array();
    for (size_t i = 0; i < space->world.dimension_count; i++) {
        json_t *entry = notes_json_of_dimension(&space->world.dimensions[i], has_sky(report, i));
        dimensions =
            cli_json_append(dimensions, cli_json_merge(entry, json_of_tally(&outcome->tallies[i])));
    }
    json_t *details =
        json_pack("{sb so so so so sf so}", "dry_run", report->target->dry_run, "copy_complete",
                  report->target->out ? json_boolean(outcome->copy_is_complete) : json_null(),
                  "dimensions", dimensions, "kept", notes_json(&space->world, &outcome->kept),
                  "unknown_blocks", cli_json_unknown_blocks(space->blocks), "seconds",
                  report->seconds, "engine", session_json_report(&space->wick));
    return cli_json_merge(json_of_tally(&outcome->total), details);
}
