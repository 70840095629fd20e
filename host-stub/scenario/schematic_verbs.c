// The line of a scenario that pastes a schematic.

#include "scenario/arguments.h"
#include "scenario/named_edits.h"
#include "scenario/named_file.h"
#include "scenario/paste.h"

static bool play_paste(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    char path[PATH_MAX];
    wick_block_pos corner;
    uint32_t flags;
    mc_schematic plan;
    if (!edit || !take_file(s, line, path, why) || !take_position(s, line, 0, &corner, why) ||
        !take_option(line, "noair", WICK_WITHOUT_AIR, &flags, why) ||
        !schematic_read(path, s->blocks, &plan, why))
        return false;
    const bool placed =
        schematic_place(&plan, &s->live, edit->contents.handle, corner, flags, why) ||
        mc_error_prefix(why, "%s, which is %d by %d by %d", path, plan.width, plan.height,
                        plan.length);
    mc_schematic_free(&plan);
    return placed;
}

const verb schematic_verbs[] = {
    {"edit NAME paste FILE X Y Z [noair]", play_paste},
    {0},
};
