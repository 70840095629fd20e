// The lines that check edits, and the biomes, payloads and heightmaps that they change.

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "scenario/arguments.h"
#include "scenario/named_edits.h"

static const host_extras *extras_at(const scenario *s, wick_block_pos at) {
    return host_chunk_extras(host_world_find(&s->world, at.x >> 4, at.z >> 4),
                             (uint32_t)((at.y >> 4) - s->world.min_section));
}

static bool expect_biome(scenario *s, words *line, mc_error *why) {
    wick_block_pos at;
    uint32_t expected;
    if (!take_position(s, line, 0, &at, why) || !take_biome(s, line, &expected, why))
        return false;
    const uint32_t found = extras_at(s, at)->biomes[wick_biome_index(at.x, at.y, at.z)];
    return found == expected || scenario_miss(s, why, "expected the biome %s at %d %d %d, found %s",
                                              mc_blocks_biome_name(s->blocks, expected), at.x, at.y,
                                              at.z, mc_blocks_biome_name(s->blocks, found));
}

// Case matters nowhere in a scenario, but a schematic's payloads have capitals.
static bool payload_holds(const host_payload *payload, const char *text) {
    const size_t length = strlen(text);
    for (size_t at = 0; at + length <= payload->length; at++)
        if (strncasecmp((const char *)payload->bytes + at, text, length) == 0)
            return true;
    return false;
}

static bool expect_payload(scenario *s, words *line, mc_error *why) {
    wick_block_pos at;
    if (!take_position(s, line, 0, &at, why))
        return false;
    const char *text = take_word(line);
    const host_payload *found =
        host_extras_payload(extras_at(s, at), wick_cell_index(at.x, at.y, at.z));
    if (strcmp(text, "none") == 0)
        return !found || scenario_miss(s, why, "expected no payload at %d %d %d, found %u bytes",
                                       at.x, at.y, at.z, found->length);
    return (found && payload_holds(found, text)) ||
           scenario_miss(s, why, "expected a payload with '%.40s' at %d %d %d, found %s", text,
                         at.x, at.y, at.z, found ? "another" : "none");
}

static bool expect_surface(scenario *s, words *line, mc_error *why) {
    int32_t x, z, expected;
    if (!take_horizontal(line, "X", &x, why) || !take_horizontal(line, "Z", &z, why) ||
        !take_int32(line, "Y", INT32_MIN, INT32_MAX, &expected, why))
        return false;
    const host_chunk *chunk = host_world_find(&s->world, x >> 4, z >> 4);
    if (!chunk || !chunk->heightmap)
        return scenario_miss(
            s, why,
            "expected the surface %d at %d %d, found none: no edit has changed the "
            "chunk's blocks",
            expected, x, z);
    const int32_t found = chunk->heightmap[wick_cell_index(x, 0, z)];
    return found == expected || scenario_miss(s, why, "expected the surface %d at %d %d, found %d",
                                              expected, x, z, found);
}

// The latest flush stands for the edit, except that skipped cells add up.
static const named_edit *take_info(scenario *s, words *line, wick_edit_info *info, mc_error *why) {
    const named_edit *edit = take_flushed_edit(s, line, why);
    size_t count = 0;
    const saved_handle *flushes = edit ? edit_flushes(edit, &count) : NULL;
    *info = (wick_edit_info){.size = sizeof *info};
    for (size_t i = 0; i < count; i++) {
        const uint64_t skipped = info->skipped_cells;
        if (!EDIT_CALL(&s->live, why, edit_info, flushes[i].handle, info))
            return NULL;
        info->skipped_cells += skipped;
    }
    return edit;
}

static const char *phase_name(const wick_edit_info *info) {
    if (info->phase == WICK_PHASE_WRITING)
        return info->chunks_waiting > 0 ? "waiting" : "writing";
    if (info->phase == WICK_PHASE_WRITTEN)
        return info->lit ? "lit" : "written";
    return info->phase == WICK_PHASE_CANCELLED ? "cancelled" : "failed";
}

static bool expect_phase(scenario *s, words *line, mc_error *why) {
    static const char *const names[] = {"writing", "waiting", "written", "lit", "cancelled", NULL};
    wick_edit_info info;
    const named_edit *edit = take_info(s, line, &info, why);
    const char *const *expected =
        edit ? find_choice(take_word(line), names, sizeof *names, why) : NULL;
    return expected && (strcmp(*expected, phase_name(&info)) == 0 ||
                        scenario_miss(s, why, "expected the edit '%.40s' to be %s, found it %s",
                                      edit->name, *expected, phase_name(&info)));
}

// A read has no light to wait for.
static bool expect_read(scenario *s, words *line, mc_error *why) {
    static const char *const names[] = {"reading", "waiting", "done", "cancelled", NULL};
    const named_edit *edit = take_edit(s, line, why);
    const char *const *expected =
        edit ? find_choice(take_word(line), names, sizeof *names, why) : NULL;
    size_t count = 0;
    const wick_handle *reads = expected ? edit_reads(edit, &count) : NULL;
    wick_edit_info info = {.size = sizeof info};
    if (!expected ||
        (count == 0 &&
         !mc_fail(why, "the edit '%.40s' has queued no copy or replace", edit->name)) ||
        !EDIT_CALL(&s->live, why, edit_info, reads[count - 1], &info))
        return false;
    const char *found = info.phase == WICK_PHASE_WRITTEN ? "done"
                        : info.phase == WICK_PHASE_WRITING && !info.chunks_waiting
                            ? "reading"
                            : phase_name(&info);
    return strcmp(*expected, found) == 0 ||
           scenario_miss(s, why, "expected the read of '%.40s' to be %s, found it %s", edit->name,
                         *expected, found);
}

static bool expect_count(scenario *s, words *line, const char *what, uint64_t found,
                         mc_error *why) {
    int64_t expected;
    return take_number(line, "N", 0, INT64_MAX, &expected, why) &&
           (found == (uint64_t)expected ||
            scenario_miss(s, why, "expected %" PRId64 " %s, found %" PRIu64, expected, what,
                          found));
}

static bool expect_skipped(scenario *s, words *line, mc_error *why) {
    wick_edit_info info;
    return take_info(s, line, &info, why) &&
           expect_count(s, line, "skipped cells", info.skipped_cells, why);
}

static bool expect_dropped(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_flushed_edit(s, line, why);
    return edit && expect_count(s, line, "dropped payloads", edit->dropped, why);
}

// Takes NAME for a check that needs the calls of 1.1.
static const named_edit *take_clipboard(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit(s, line, why);
    return edit && edits_require_kit(s, why) ? edit : NULL;
}

static bool expect_held(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_clipboard(s, line, why);
    wick_block_pos at;
    uint32_t expected = UINT32_MAX, found;
    return edit && take_position(s, line, 0, &at, why) &&
           (take_keyword(line, "none") || take_state(s, line, &expected, why)) &&
           BUFFER_CALL(s, edit, why, get_box, WICK_LIST_BLOCKS,
                       &(wick_box){at.x, at.y, at.z, at.x, at.y, at.z}, UINT32_MAX, &found, 1) &&
           (found == expected ||
            scenario_miss(s, why, "expected %s at %d %d %d of the buffer, found %s",
                          expected == UINT32_MAX ? "none" : mc_blocks_name(s->blocks, expected),
                          at.x, at.y, at.z,
                          found == UINT32_MAX ? "none" : mc_blocks_name(s->blocks, found)));
}

static bool expect_origin(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_clipboard(s, line, why);
    wick_block_pos expected, found;
    return edit && take_position(s, line, WICK_MAX_HEIGHT, &expected, why) &&
           BUFFER_CALL(s, edit, why, get_origin, &found.x, &found.y, &found.z) &&
           (memcmp(&found, &expected, sizeof found) == 0 ||
            scenario_miss(s, why, "expected another origin, found %d %d %d", found.x, found.y,
                          found.z));
}

static bool expect_extent(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_clipboard(s, line, why);
    block_box taken;
    wick_box found;
    if (!edit || !take_box(s, line, &taken, why) || !BUFFER_CALL(s, edit, why, get_extent, &found))
        return false;
    const wick_box expected = box_for_module(&taken);
    return memcmp(&found, &expected, sizeof found) == 0 ||
           scenario_miss(s, why, "expected another extent, found %d %d %d %d %d %d", found.min_x,
                         found.min_y, found.min_z, found.max_x, found.max_y, found.max_z);
}

static bool expect_blocks(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit(s, line, why);
    wick_buffer_info info = {.size = sizeof info};
    return edit && BUFFER_CALL(s, edit, why, buffer_info, &info) &&
           expect_count(s, line, "blocks", info.blocks, why);
}

static bool expect_entities(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_clipboard(s, line, why);
    wick_block_pos cell;
    wick_buffer_info info = {.size = sizeof info};
    if (!edit || !take_position(s, line, 0, &cell, why) ||
        !BUFFER_CALL(s, edit, why, buffer_info, &info))
        return false;
    uint64_t found = 0;
    for (uint32_t i = 0, length; i < info.entities; i++) {
        double at[3];
        if (!BUFFER_CALL(s, edit, why, get_entity, i, at, NULL, 0, &length))
            return false;
        found += floor(at[0]) == cell.x && floor(at[1]) == cell.y && floor(at[2]) == cell.z;
    }
    return expect_count(s, line, "entities", found, why);
}

const verb edit_checks[] = {
    {"expect biome X Y Z BIOME", expect_biome},
    {"expect payload X Y Z TEXT", expect_payload},
    {"expect surface X Z Y", expect_surface},
    {"expect edit NAME is PHASE", expect_phase},
    {"expect edit NAME skipped N", expect_skipped},
    {"expect edit NAME dropped N", expect_dropped},
    {"expect edit NAME read PHASE", expect_read},
    {"expect edit NAME holds X Y Z STATE", expect_held},
    {"expect edit NAME blocks N", expect_blocks},
    {"expect edit NAME entities X Y Z N", expect_entities},
    {"expect edit NAME origin X Y Z", expect_origin},
    {"expect edit NAME extent X Y Z X2 Y2 Z2", expect_extent},
    {0},
};
