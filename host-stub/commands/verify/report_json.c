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
    [COUNT_BLOCK_WRONG] = "block_wrong",
    [COUNT_SKY_WRONG] = "sky_wrong",
    [COUNT_WITH_UNKNOWN] = "with_unknown_blocks",
};

static const char *const sky_sources[] = {
    [ANVIL_SKY_FROM_NAME] = "name",          [ANVIL_SKY_FROM_SETTINGS] = "settings",
    [ANVIL_SKY_FROM_ARRAYS] = "saved_light", [ANVIL_SKY_ASSUMED] = "assumed",
    [ANVIL_SKY_FROM_USER] = "option",
};

static json_t *json_of_tally(const tally *counts) {
    json_t *object = json_object();
    for (int i = 0; i < COUNTERS; i++)
        if (counter_keys[i])
            object = cli_json_merge(object,
                                    json_pack("{sI}", counter_keys[i], (json_int_t)counts->of[i]));
    return object;
}

static json_t *json_of_dimensions(const findings *found) {
    json_t *list = json_array();
    for (size_t i = 0; i < found->world->dimension_count; i++) {
        const anvil_dimension *dimension = &found->world->dimensions[i];
        json_t *entry =
            json_pack("{so so sb ss}", "name", cli_json_text(dimension->name), "folder",
                      cli_json_text(dimension->folder), "sky", findings_has_sky(found, i),
                      "sky_from", sky_sources[dimension->sky_source]);
        list = cli_json_append(list, cli_json_merge(entry, json_of_tally(&found->tallies[i])));
    }
    return list;
}

static json_t *json_of_place(const findings *found, size_t dimension, wick_chunk_pos position) {
    return json_pack("{so si si}", "dimension",
                     cli_json_text(found->world->dimensions[dimension].name), "chunk_x", position.x,
                     "chunk_z", position.z);
}

static json_t *json_of_cell(const block_table *blocks, const wrong_cell *cell) {
    return json_pack("{si si si ss si si so}", "x", cell->x, "y", cell->y, "z", cell->z, "light",
                     cell->kind == WICK_SKY_LIGHT ? "sky" : "block", "saved", (int)cell->saved,
                     "computed", (int)cell->computed, "state",
                     cli_json_text(block_table_name(blocks, cell->state)));
}

static json_t *json_of_worst(const verify_report *report) {
    size_t count;
    const wrong_chunk *worst = ranking_finish(&report->found->worst, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const chunk_difference *difference = &worst[i].difference;
        json_t *place = json_of_place(report->found, worst[i].dimension, difference->position);
        json_t *facts =
            json_pack("{si si so}", "block_wrong", (int)difference->wrong[WICK_BLOCK_LIGHT],
                      "sky_wrong", (int)difference->wrong[WICK_SKY_LIGHT], "cell",
                      json_of_cell(report->blocks, &difference->worst));
        list = cli_json_append(list, cli_json_merge(place, facts));
    }
    return list;
}

static json_t *json_of_damage(findings *found) {
    size_t count;
    const unread_chunk *damaged = ranking_finish(&found->damaged, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *place = json_of_place(found, damaged[i].dimension, damaged[i].position);
        json_t *facts = json_pack("{so}", "message", cli_json_text(damaged[i].why.message));
        list = cli_json_append(list, cli_json_merge(place, facts));
    }
    return list;
}

json_t *verify_json(const verify_report *report) {
    json_t *details =
        json_pack("{so so so so sf so}", "dimensions", json_of_dimensions(report->found), "worst",
                  json_of_worst(report), "damage", json_of_damage(report->found), "unknown_blocks",
                  cli_json_unknown_blocks(report->blocks), "seconds", report->seconds, "engine",
                  session_json_report(report->wick));
    return cli_json_merge(json_of_tally(&report->found->total), details);
}
