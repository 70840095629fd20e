#include "commands/pack/report.h"

#include "cli/output.h"

void report_omissions(const omissions *all) {
    size_t count;
    const omission *list = omissions_list(all, &count);
    if (count > 0)
        cli_print_line("Left out:");
    for (size_t i = 0; i < count; i++)
        cli_print_line("  %s: %s", list[i].what, list[i].reason);
}

void report_sidecars(const uint64_t counts[SIDECAR_KINDS]) {
    if (counts[SIDECAR_ENTITIES] + counts[SIDECAR_POI] > 0)
        cli_print_line("Chunks with entities: %s. With points of interest: %s.",
                       cli_count(counts[SIDECAR_ENTITIES]).text,
                       cli_count(counts[SIDECAR_POI]).text);
}

json_t *report_omissions_json(const omissions *all) {
    size_t count;
    const omission *list = omissions_list(all, &count);
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = cli_json_append(array, json_pack("{so ss}", "what", cli_json_text(list[i].what),
                                                 "reason", list[i].reason));
    return array;
}
