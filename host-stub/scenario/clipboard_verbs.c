// The lines that treat an edit's buffer as a clipboard: its origin, its extent, its entities, and
// turns.

#include "minecraft/nbt/members.h"
#include "scenario/arguments.h"
#include "scenario/named_edits.h"
#include "schematic/file.h"

// NAME X Y Z.
static named_edit *take_edit_and_cell(scenario *s, words *line, wick_block_pos *at, mc_error *why) {
    named_edit *edit = take_edit_to_change(s, line, why);
    return edit && edits_require_kit(s, why) && take_position(s, line, 0, at, why) ? edit : NULL;
}

static bool play_origin(scenario *s, words *line, mc_error *why) {
    wick_block_pos at;
    const named_edit *edit = take_edit_and_cell(s, line, &at, why);
    return edit && BUFFER_CALL(s, edit, why, set_origin, at.x, at.y, at.z);
}

static bool play_extent(scenario *s, words *line, mc_error *why) {
    wick_box box;
    const named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && edits_require_kit(s, why) && BUFFER_CALL(s, edit, why, set_extent, &box);
}

// It stands in the middle of its cell, and faces south.
static bool play_entity(scenario *s, words *line, mc_error *why) {
    wick_block_pos at;
    const named_edit *edit = take_edit_and_cell(s, line, &at, why);
    mc_state id;
    mc_state_name full;
    if (!edit || !mc_state_init(&id, mc_text_of(take_word(line)), why) ||
        !mc_state_format(&id, &full, why))
        return false;
    mc_buffer nbt = {0};
    mc_put_string(&nbt, "id", full.bytes);
    mc_put_reals(&nbt, MC_NBT_FLOAT, "Rotation", (double[2]){0}, 2);
    mc_put_end(&nbt);
    const bool added = nbt.failed ? mc_fail_memory(why, "no memory for an entity")
                                  : BUFFER_CALL(s, edit, why, add_entity, at.x + 0.5, at.y,
                                                at.z + 0.5, nbt.bytes, (uint32_t)nbt.size);
    mc_buffer_free(&nbt);
    return added;
}

static bool play_place(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    const named_edit *source = edit ? take_edit(s, line, why) : NULL;
    wick_block_pos at;
    uint32_t flags;
    return source && take_position(s, line, 0, &at, why) &&
           take_option(line, "noair", WICK_WITHOUT_AIR, &flags, why) &&
           BUFFER_CALL(s, edit, why, paste, source->contents.handle, at.x, at.y, at.z,
                       flags | WICK_PASTE_AT_ORIGIN);
}

// The buffer stays the same one, with its bounds and whatever is queued for it.
static bool turn_in_place(scenario *s, const named_edit *edit, uint32_t mirror, uint32_t turns,
                          mc_error *why) {
    live_world *live = &s->live;
    wick_handle turned;
    wick_block_pos origin, moved;
    if (!session_require_game(&live->wick, why) ||
        !BUFFER_CALL(s, edit, why, get_origin, &origin.x, &origin.y, &origin.z) ||
        !LIVE_CALL(live, why, live->wick.minecraft.turn_buffer, edit->contents.handle, mirror,
                   turns, &turned) ||
        !EDIT_CALL(live, why, get_origin, turned, &moved.x, &moved.y, &moved.z) ||
        !EDIT_CALL(live, why, clear_buffer, edit->contents.handle) ||
        !BUFFER_CALL(s, edit, why, paste, turned, origin.x, origin.y, origin.z,
                     WICK_PASTE_AT_ORIGIN) ||
        !BUFFER_CALL(s, edit, why, set_origin, origin.x, origin.y, origin.z))
        return false;
    wick_box box = {0};
    const bool has_extent = EDIT_CALL(live, NULL, get_extent, turned, &box);
    const int32_t dx = origin.x - moved.x, dz = origin.z - moved.z;
    box = (wick_box){box.min_x + dx, box.min_y, box.min_z + dz,
                     box.max_x + dx, box.max_y, box.max_z + dz};
    return BUFFER_CALL(s, edit, why, set_extent, has_extent ? &box : NULL) &&
           EDIT_CALL(live, why, destroy_buffer, turned);
}

static bool play_turn(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    uint32_t turns;
    return edit && schematic_parse_turn(&turns, take_word(line), why) &&
           turn_in_place(s, edit, WICK_MIRROR_NONE, turns, why);
}

static bool play_mirror(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    uint32_t mirror;
    return edit && schematic_parse_mirror(&mirror, take_word(line), why) &&
           turn_in_place(s, edit, mirror, 0, why);
}

const verb clipboard_verbs[] = {
    {"edit NAME origin X Y Z", play_origin},
    {"edit NAME extent X Y Z X2 Y2 Z2", play_extent},
    {"edit NAME entity X Y Z ID", play_entity},
    {"edit NAME place OTHER X Y Z [noair]", play_place},
    {"edit NAME turn DEGREES", play_turn},
    {"edit NAME mirror AXIS", play_mirror},
    {0},
};
