#include "blocks/history.h"

#define VERSION_NEW_STONE_SLAB 1901 // the first snapshot of 1.14
#define VERSION_GLOWING_TABLE 2834  // the first of 1.18

static const struct {
    const char *old, *now;
} renames[] = {
    {"sign", "oak_sign"},           // 1.14
    {"wall_sign", "oak_wall_sign"}, // 1.14
    {"grass_path", "dirt_path"},    // 1.17
    {"grass", "short_grass"},       // 1.20.3
    {"chain", "iron_chain"},        // 1.21.9
};

// Properties that another took over. Those that were only added need no entry: they get defaults.
static const struct {
    const char *block, *old_property, *old_value, *property, *value;
} successions[] = {
    {"jigsaw", "facing", "down", "orientation", "down_south"},
    {"jigsaw", "facing", "up", "orientation", "up_north"},
    {"jigsaw", "facing", "north", "orientation", "north_up"},
    {"jigsaw", "facing", "south", "orientation", "south_up"},
    {"jigsaw", "facing", "west", "orientation", "west_up"},
    {"jigsaw", "facing", "east", "orientation", "east_up"},
    {"creaking_heart", "creaking", "disabled", "creaking_heart_state", "uprooted"},
    {"creaking_heart", "creaking", "dormant", "creaking_heart_state", "dormant"},
    {"creaking_heart", "creaking", "active", "creaking_heart_state", "awake"},
    {"creaking_heart", "active", "false", "creaking_heart_state", "uprooted"},
    {"creaking_heart", "active", "true", "creaking_heart_state", "awake"},
};

uint8_t history_era(int32_t data_version) {
    return (data_version >= VERSION_NEW_STONE_SLAB) + (data_version >= VERSION_GLOWING_TABLE);
}

// A value that the state gives itself stands.
static void supply(spelling *state, const char *property, const char *value) {
    spelling_add(state, (block_property){text_of(property), text_of(value)}, NULL);
}

static void upgrade_name(spelling *state, int32_t data_version) {
    for (size_t i = 0; i < sizeof renames / sizeof *renames; i++)
        if (text_is(state->name, renames[i].old))
            state->name = text_of(renames[i].now);
    if (data_version < VERSION_NEW_STONE_SLAB && text_is(state->name, "stone_slab"))
        state->name = text_of("smooth_stone_slab");
    // In 1.19.4 the grown flower was still a crop.
    if (text_is(state->name, "torchflower_crop") && spelling_says(state, "age", "2"))
        *state = (spelling){.name = text_of("torchflower")};
}

static void upgrade_properties(spelling *state) {
    for (size_t i = 0; i < sizeof successions / sizeof *successions; i++) {
        if (text_is(state->name, successions[i].block) &&
            spelling_says(state, successions[i].old_property, successions[i].old_value)) {
            spelling_remove(state, text_of(successions[i].old_property));
            supply(state, successions[i].property, successions[i].value);
        }
    }
}

// Before 1.17 one block stood for the empty cauldron and the one with water.
static void upgrade_cauldron(spelling *state) {
    int level = spelling_number(state, "level");
    if (level > 0)
        state->name = text_of("water_cauldron");
    else if (level == 0)
        spelling_remove(state, text_of("level"));
}

static bool is_vanilla_wall(block_text name) {
    size_t suffix = strlen("_wall");
    return name.length > suffix && text_is(text_from(name, name.length - suffix), "_wall") &&
           !text_has(name, ':');
}

// Before 1.16 a wall's side was there or not.
static void upgrade_wall(spelling *state) {
    static const char *const sides[] = {"north", "south", "west", "east"};
    for (size_t i = 0; i < 4; i++) {
        bool joined = spelling_says(state, sides[i], "true");
        if (joined || spelling_says(state, sides[i], "false")) {
            spelling_remove(state, text_of(sides[i]));
            supply(state, sides[i], joined ? "low" : "none");
        }
    }
}

void history_upgrade(spelling *state, int32_t data_version) {
    upgrade_name(state, data_version);
    upgrade_properties(state);
    if (text_is(state->name, "cauldron"))
        upgrade_cauldron(state);
    if (is_vanilla_wall(state->name))
        upgrade_wall(state);
    // The dark table is a state of its own, and a stored name must lead back to it.
    if (data_version < VERSION_GLOWING_TABLE && text_is(state->name, "enchanting_table"))
        supply(state, "before", "1.18");
}
