#include "commands/verify/report.h"

#include <stdio.h>

#include "cli/blocks.h"
#include "cli/output.h"

static void print_dimension(const findings *found, size_t index) {
    const anvil_dimension *dimension = &found->world->dimensions[index];
    const uint64_t *count = found->tallies[index].of;
    notes_print_dimension(dimension, findings_has_sky(found, index));
    notes_print_count("chunks", count[COUNT_CHUNKS], "");
    notes_print_count_if_any("unfinished", count[COUNT_UNFINISHED], "");
    notes_print_count_if_any("unlit", count[COUNT_FINISHED] - count[COUNT_LIT], "");
    notes_print_count_if_any("missing light", count[COUNT_MISSING_LIGHT],
                             "unlit, with eight finished neighbours");
    notes_print_count_if_any("outdated", count[COUNT_OUTDATED], "saved before 1.14, and not read");
    notes_print_count_if_any("damaged", count[COUNT_DAMAGED], "named on standard error");
    notes_print_count_if_any("with unknown block", count[COUNT_WITH_UNKNOWN], "");
    notes_print_count("interior", count[COUNT_INTERIOR], "lit, with eight lit neighbours");
    notes_print_count("exact", count[COUNT_EXACT], "");
    notes_print_count_if_any("beside unlit", count[COUNT_BESIDE_UNLIT],
                             "lit, and checked but for light yet to come from there");
    notes_print_count_if_any("unchecked", count[COUNT_NEAR_UNKNOWN],
                             "within reach of an unknown block");
    notes_print_count_if_any("block light wrong", count[COUNT_BLOCK_WRONG], "cells");
    notes_print_count_if_any("sky light wrong", count[COUNT_SKY_WRONG], "cells");
    if (count[COUNT_SKY_WRONG] > 0 && count[COUNT_WITH_SAVED_SKY] == 0)
        cli_print_line("  No chunk stores sky light. If there is no sky here, pass --no-sky.");
    putchar('\n');
}

static void print_wrong_chunk(const verify_report *report, const wrong_chunk *chunk) {
    const anvil_world *world = report->found->world;
    const chunk_difference *difference = &chunk->difference;
    const wrong_cell *cell = &difference->worst;
    char position[32], place[48];
    snprintf(position, sizeof position, "%d, %d", difference->position.x, difference->position.z);
    snprintf(place, sizeof place, "%d %d %d", cell->x, cell->y, cell->z);
    bool several = world->dimension_count > 1;
    cli_print_line("  %-12s %7s %7s  %-18s %s %u, should be %u, in %s%s%s", position,
                   cli_count(difference->wrong[WICK_BLOCK_LIGHT]).text,
                   cli_count(difference->wrong[WICK_SKY_LIGHT]).text, place,
                   cell->kind == WICK_SKY_LIGHT ? "sky" : "block", cell->saved, cell->computed,
                   mc_blocks_name(report->blocks, cell->state), several ? " of " : "",
                   several ? world->dimensions[chunk->dimension].name : "");
}

static void print_worst(const verify_report *report) {
    size_t count;
    const wrong_chunk *worst = ranking_finish(&report->found->worst, &count);
    if (count == 0)
        return;
    cli_print_line("  %-12s %7s %7s  %-18s %s", "Worst chunks", "Block", "Sky", "Look at x y z",
                   "Saved there");
    for (size_t i = 0; i < count; i++)
        print_wrong_chunk(report, &worst[i]);
    putchar('\n');
}

static void print_verdict(findings *found, double seconds) {
    const uint64_t *count = found->total.of;
    uint64_t checked =
        count[COUNT_INTERIOR] + count[COUNT_BESIDE_UNLIT] - count[COUNT_NEAR_UNKNOWN];
    const char *which =
        count[COUNT_BESIDE_UNLIT] + count[COUNT_NEAR_UNKNOWN] ? "checked" : "interior";
    size_t listed;
    const chunk_note *unlit = ranking_finish(&found->unlit, &listed);
    if (listed > 0)
        cli_print_line("Chunks that miss their light: %s, such as %d, %d of %s. relight gives it.",
                       cli_count(count[COUNT_MISSING_LIGHT]).text, unlit->place.position.x,
                       unlit->place.position.z,
                       found->world->dimensions[unlit->place.dimension].name);
    if (checked == 0)
        printf("Nothing to compare%s.",
               count[COUNT_NEAR_UNKNOWN] ? ""
                                         : ": no chunk is lit and has eight finished neighbours");
    else
        printf("The saved light %s in %s of %s %s chunks.",
               count[COUNT_WRONG] ? "differs" : "is exact",
               cli_count(count[COUNT_WRONG] ? count[COUNT_WRONG] : checked).text,
               cli_count(checked).text, which);
    if (count[COUNT_NEAR_UNKNOWN] > 0)
        printf(" Near unknown blocks and not checked: %s.",
               cli_count(count[COUNT_NEAR_UNKNOWN]).text);
    if (count[COUNT_DAMAGED] > 0)
        printf(" Damaged and not checked: %s.", cli_count(count[COUNT_DAMAGED]).text);
    printf(" Took %s.\n", cli_duration(seconds).text);
}

void verify_print_text(const verify_report *report) {
    const findings *found = report->found;
    for (size_t i = 0; i < found->world->dimension_count; i++)
        print_dimension(found, i);
    print_worst(report);
    cli_print_unknown_blocks(report->blocks);
    print_verdict(report->found, report->seconds);
    session_print_report(report->wick);
}
