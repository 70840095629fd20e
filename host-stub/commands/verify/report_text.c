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
    notes_print_count_if_any("outdated", count[COUNT_OUTDATED], "saved before 1.14, and not read");
    notes_print_count_if_any("damaged", count[COUNT_DAMAGED], "named on standard error");
    notes_print_count_if_any("with unknown block", count[COUNT_WITH_UNKNOWN], "");
    notes_print_count("interior", count[COUNT_INTERIOR], "lit, with eight lit neighbours");
    notes_print_count("exact", count[COUNT_EXACT], "");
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
                   block_table_name(report->blocks, cell->state), several ? " of " : "",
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

static void print_verdict(const tally *total, double seconds) {
    const uint64_t *count = total->of;
    cli_figure interior = cli_count(count[COUNT_INTERIOR]);
    if (count[COUNT_INTERIOR] == 0)
        printf("Nothing to compare: no chunk is lit and has eight lit neighbours.");
    else if (count[COUNT_EXACT] == count[COUNT_INTERIOR])
        printf("The saved light is exact in %s of %s interior chunks.", interior.text,
               interior.text);
    else
        printf("The saved light differs in %s of %s interior chunks.",
               cli_count(count[COUNT_INTERIOR] - count[COUNT_EXACT]).text, interior.text);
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
    print_verdict(&found->total, report->seconds);
    session_print_report(report->wick);
}
