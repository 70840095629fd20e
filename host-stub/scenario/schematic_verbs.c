// The lines that load and save schematic files.

#include "cli/output.h"
#include "scenario/arguments.h"
#include "scenario/named_edits.h"
#include "scenario/named_file.h"
#include "schematic/file.h"

static bool paste(scenario *s, words *line, bool at_origin, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    char path[PATH_MAX];
    wick_block_pos at;
    uint32_t flags;
    if (!edit || !take_file(s, line, path, why) || !take_position(s, line, 0, &at, why) ||
        !take_option(line, "noair", WICK_WITHOUT_AIR, &flags, why))
        return false;
    const wick_schematic_load_options at_corner = {.size = sizeof at_corner,
                                                   .flags = WICK_SCHEMATIC_AT_CORNER,
                                                   .x = at.x,
                                                   .y = at.y,
                                                   .z = at.z};
    wick_schematic_info info = {.size = sizeof info};
    wick_handle loaded;
    wick_box box;
    if (!schematic_load(&s->live.wick, path, at_origin ? NULL : &at_corner, &info, &loaded, why) ||
        !EDIT_CALL(&s->live, why, get_extent, loaded, &box))
        return false;
    s->has_old_nbt |= info.losses & WICK_LOST_CONVERSION;
    const bool pasted = at_origin ? BUFFER_CALL(s, edit, why, paste, loaded, at.x, at.y, at.z,
                                                flags | WICK_PASTE_AT_ORIGIN) &&
                                        BUFFER_CALL(s, edit, why, set_origin, at.x, at.y, at.z)
                                  : BUFFER_CALL(s, edit, why, paste, loaded, 0, 0, 0, flags);
    return pasted ? EDIT_CALL(&s->live, why, destroy_buffer, loaded)
                  : mc_error_prefix(why, "%s, which is %d by %d by %d", path,
                                    box.max_x - box.min_x + 1, box.max_y - box.min_y + 1,
                                    box.max_z - box.min_z + 1);
}

static bool play_paste(scenario *s, words *line, mc_error *why) {
    return paste(s, line, false, why);
}

static bool play_import(scenario *s, words *line, mc_error *why) {
    return paste(s, line, true, why);
}

static bool play_save(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit(s, line, why);
    char path[PATH_MAX];
    uint32_t format;
    if (s->has_old_nbt)
        cli_warn("%s saves for the newest game, and block entities and entities from other files "
                 "are not converted",
                 s->path);
    return edit && take_new_file(s, line, path, why) &&
           (words_left(line) ? schematic_parse_format(&format, take_word(line), why)
                             : schematic_format_for(path, &format, why)) &&
           schematic_save(&s->live.wick, edit->contents.handle, path, format, 0,
                          &(wick_schematic_info){0}, why);
}

const verb schematic_verbs[] = {
    {"edit NAME paste FILE X Y Z [noair]", play_paste},
    {"edit NAME import FILE X Y Z [noair]", play_import},
    {"edit NAME save FILE [FORMAT]", play_save},
    {0},
};
