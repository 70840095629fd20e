#include "commands/verify/report.h"

#include "cli/blocks.h"
#include "cli/output.h"

static const char *const counter_keys[COUNTERS] = {
    [COUNT_CHUNKS] = "chunks",
    [COUNT_FINISHED] = "finished",
    [COUNT_UNFINISHED] = "unfinished",
    [COUNT_OUTDATED] = "outdated",
    [COUNT_DAMAGED] = "damaged",
    [COUNT_LIT] = "lit",
    [COUNT_INTERIOR] = "interior",
    [COUNT_EXACT] = "exact",
    [COUNT_BESIDE_UNLIT] = "beside_unlit",
    [COUNT_NEAR_UNKNOWN] = "unchecked",
    [COUNT_WRONG] = "wrong",
    [COUNT_MISSING_LIGHT] = "missing_light",
    [COUNT_BLOCK_WRONG] = "block_wrong",
    [COUNT_SKY_WRONG] = "sky_wrong",
    [COUNT_WITH_UNKNOWN] = "with_unknown_blocks",
};

static json_t *json_of_tally(const tally *counts) {
    return notes_json_of_counts(counter_keys, counts->of, COUNTERS);
}

static json_t *json_of_dimensions(const findings *found) {
    json_t *list = json_array();
    for (size_t i = 0; i < found->world->dimension_count; i++) {
        json_t *entry =
            notes_json_of_dimension(&found->world->dimensions[i], findings_has_sky(found, i));
        list = cli_json_append(list, cli_json_merge(entry, json_of_tally(&found->tallies[i])));
    }
    return list;
}

static json_t *json_of_cell(const mc_blocks *blocks, const wrong_cell *cell) {
    return json_pack("{si si si ss si si so}", "x", cell->x, "y", cell->y, "z", cell->z, "light",
                     cell->kind == WICK_SKY_LIGHT ? "sky" : "block", "saved", (int)cell->saved,
                     "computed", (int)cell->computed, "state",
                     cli_json_text(mc_blocks_name(blocks, cell->state)));
}

static json_t *json_of_worst(const verify_report *report) {
    size_t count;
    const wrong_chunk *worst = ranking_finish(&report->found->worst, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const chunk_difference *difference = &worst[i].difference;
        json_t *place = notes_json_of_place(
            report->found->world, (chunk_place){worst[i].dimension, difference->position});
        json_t *facts =
            json_pack("{si si so}", "block_wrong", (int)difference->wrong[WICK_BLOCK_LIGHT],
                      "sky_wrong", (int)difference->wrong[WICK_SKY_LIGHT], "cell",
                      json_of_cell(report->blocks, &difference->worst));
        list = cli_json_append(list, cli_json_merge(place, facts));
    }
    return list;
}

json_t *verify_json(const verify_report *report) {
    json_t *details = json_pack(
        "{so so so so sf so}", "dimensions", json_of_dimensions(report->found), "worst",
        json_of_worst(report), "damage", notes_json(report->found->world, &report->found->damaged),
        "unknown_blocks", cli_json_unknown_blocks(report->blocks), "seconds", report->seconds,
        "engine", session_json_report(report->wick));
    return cli_json_merge(json_of_tally(&report->found->total), details);
}
