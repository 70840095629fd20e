#include "commands/saved/notes.h"

#include "cli/output.h"

static int order(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

int chunk_place_compare(chunk_place a, chunk_place b) {
    if (a.dimension != b.dimension)
        return a.dimension < b.dimension ? -1 : 1;
    return a.position.x != b.position.x ? order(a.position.x, b.position.x)
                                        : order(a.position.z, b.position.z);
}

static int compare_notes(const void *left, const void *right) {
    const chunk_note *a = left, *b = right;
    return chunk_place_compare(a->place, b->place);
}

ranking notes_ranking(size_t limit) {
    return (ranking){sizeof(chunk_note), limit, compare_notes, {0}};
}

void notes_warn_of_outdated(const anvil_world *world, ranking *notes, uint64_t count) {
    size_t listed;
    const chunk_note *first = ranking_finish(notes, &listed);
    if (listed > 0)
        cli_warn("%s: chunk %d, %d is one of %s that were skipped: %s",
                 anvil_dimension_place(&world->dimensions[first->place.dimension]),
                 first->place.position.x, first->place.position.z, cli_count(count).text,
                 first->why.message);
}

static const char *describe_sky(const anvil_dimension *dimension, bool has_sky) {
    switch (dimension->sky_source) {
    case ANVIL_SKY_FROM_ARRAYS:
        return has_sky ? "sky, going by the saved light" : "no sky, going by the saved light";
    case ANVIL_SKY_ASSUMED:
        return "sky assumed, as there is no saved light to go by";
    default:
        return has_sky ? "sky" : "no sky";
    }
}

void notes_print_dimension(const anvil_dimension *dimension, bool has_sky) {
    cli_print_line("%s in %s (%s)", dimension->name, anvil_dimension_place(dimension),
                   describe_sky(dimension, has_sky));
}

void notes_print_count(const char *label, uint64_t count, const char *remark) {
    cli_print_line("  %-18s %11s%s%s", label, cli_count(count).text, *remark ? "  " : "", remark);
}

void notes_print_count_if_any(const char *label, uint64_t count, const char *remark) {
    if (count > 0)
        notes_print_count(label, count, remark);
}

json_t *notes_json_of_place(const anvil_world *world, chunk_place place) {
    return json_pack("{so si si}", "dimension",
                     cli_json_text(world->dimensions[place.dimension].name), "chunk_x",
                     place.position.x, "chunk_z", place.position.z);
}

json_t *notes_json(const anvil_world *world, ranking *notes) {
    size_t count;
    const chunk_note *listed = ranking_finish(notes, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *message = json_pack("{so}", "message", cli_json_text(listed[i].why.message));
        list = cli_json_append(
            list, cli_json_merge(notes_json_of_place(world, listed[i].place), message));
    }
    return list;
}

json_t *notes_json_of_dimension(const anvil_dimension *dimension, bool has_sky) {
    static const char *const sky_sources[] = {
        [ANVIL_SKY_FROM_NAME] = "name",          [ANVIL_SKY_FROM_SETTINGS] = "settings",
        [ANVIL_SKY_FROM_ARRAYS] = "saved_light", [ANVIL_SKY_ASSUMED] = "assumed",
        [ANVIL_SKY_FROM_USER] = "option",
    };
    return json_pack("{so so sb ss}", "name", cli_json_text(dimension->name), "folder",
                     cli_json_text(anvil_dimension_place(dimension)), "sky", has_sky, "sky_from",
                     sky_sources[dimension->sky_source]);
}

json_t *notes_json_of_counts(const char *const *keys, const uint64_t *counts, size_t length) {
    json_t *object = json_object();
    for (size_t i = 0; i < length; i++)
        if (keys[i])
            object = cli_json_merge(object, json_pack("{sI}", keys[i], (json_int_t)counts[i]));
    return object;
}
