#include "minecraft/blocks/history.h"

#include "minecraft/base/brace_expansion.h"

// The first data version that has each change.
enum {
    VERSION_1_14 = 1901,
    VERSION_1_16 = 2503,
    VERSION_JIGSAW_ORIENTATION = 2518,
    VERSION_FILLED_CAULDRONS = 2679,
    VERSION_DIRT_PATH = 2680,
    VERSION_1_18 = 2834,
    VERSION_SHORT_GRASS = 3692,
    VERSION_1_20_5 = 3800,
    VERSION_ACTIVE_HEART = 4173,
    VERSION_HEART_STATE = 4305,
    VERSION_IRON_CHAIN = 4541,
};

static const struct {
    const char *old, *now;
    int32_t since;
} renames[] = {
    {"sign", "oak_sign", VERSION_1_14},
    {"wall_sign", "oak_wall_sign", VERSION_1_14},
    {"grass_path", "dirt_path", VERSION_DIRT_PATH},
    {"grass", "short_grass", VERSION_SHORT_GRASS},
    {"chain", "iron_chain", VERSION_IRON_CHAIN},
};

// Properties that were replaced by another, oldest first. Those that were only added need no entry:
// they get defaults, and an older game ignores them.
#define JIGSAW(old, now)                                                                           \
    { "jigsaw", "facing", old, "orientation", now, VERSION_JIGSAW_ORIENTATION }
#define HEART(property, old, now, until)                                                           \
    { "creaking_heart", property, old, "creaking_heart_state", now, until }
static const struct {
    const char *block, *old_property, *old_value, *property, *value;
    int32_t until;
} property_renames[] = {
    JIGSAW("down", "down_south"),
    JIGSAW("up", "up_north"),
    JIGSAW("north", "north_up"),
    JIGSAW("south", "south_up"),
    JIGSAW("west", "west_up"),
    JIGSAW("east", "east_up"),
    HEART("creaking", "disabled", "uprooted", VERSION_ACTIVE_HEART),
    HEART("creaking", "dormant", "dormant", VERSION_ACTIVE_HEART),
    HEART("creaking", "active", "awake", VERSION_ACTIVE_HEART),
    HEART("active", "false", "uprooted", VERSION_HEART_STATE),
    HEART("active", "true", "awake", VERSION_HEART_STATE),
};

// Each block's family in vanilla_families.c accepts the qualifier, and its rule gives the light.
static const struct {
    const char *block, *before;
    int32_t since;
} light_changes[] = {
    {"seagrass", "1.16", VERSION_1_16},    {"tall_seagrass", "1.16", VERSION_1_16},
    {"sea_pickle", "1.16", VERSION_1_16},  {"enchanting_table", "1.18", VERSION_1_18},
    {"barrier", "1.20.5", VERSION_1_20_5}, {"light", "1.20.5", VERSION_1_20_5},
};

// The blocks that came after each release, by today's names and with '*' as a wildcard, newest
// first. A block counts from when an experimental feature first had it.
static const struct {
    int32_t after;
    const char *names;
} additions[] = {
    {4903, "*poplar* *_{wool,concrete}_{stairs,slab} red_shrub shelf_mushroom straw_bed"}, // 26.2
    {4790, "*{cinnabar,sulfur}*"},                                                         // 26.1
    {4671, "*golden_dandelion"}, // 1.21.11
    {4440,
     "*_shelf *copper_{*torch,bars,chain,lantern,chest,golem_statue} *_lightning_rod"}, // 1.21.8
    {4325, "dried_ghast"},                                                              // 1.21.5
    {4189, "{,firefly_}bush *_dry_grass cactus_flower test_* wildflowers leaf_litter"}, // 1.21.4
    {4082, "*resin* *eyeblossom"},                                                      // 1.21.3
    {3955, "*pale_* creaking_heart"},                                                   // 1.21.1
    {3700, "vault heavy_core"},                                                         // 1.20.4
    {3578,
     "*_tuff *tuff_* *chiseled_copper *copper_{*door,grate,bulb} crafter trial_spawner"}, // 1.20.2
    {3337, "suspicious_gravel pitcher_* sniffer_egg calibrated_sculk_sensor"},            // 1.19.4
    {3218, "*cherry* suspicious_sand *torchflower* pink_petals decorated_pot"},           // 1.19.3
    {3120,
     "*_hanging_sign chiseled_bookshelf piglin_* *bamboo_block "
     "bamboo_{planks,mosaic*,*sign,pressure_plate,*door,button,stairs,slab,fence*}"}, // 1.19.2
    {2975,
     "*mangrove* *mud* sculk{,_vein,_catalyst,_shrieker} *frog* reinforced_deepslate"}, // 1.18.2
    {2586, "*{azalea,amethyst,candle,copper,deepslate,dripleaf,dripstone,powder_snow}* cave_vines* "
           "glow_lichen lava_cauldron light tuff calcite tinted_glass sculk_sensor lightning_rod "
           "spore_blossom moss_* hanging_roots rooted_dirt smooth_basalt raw_*"}, // 1.16.5
    {2230, "*{crimson,warped,blackstone,basalt}* soul_{fire,soil,*torch,lantern,campfire} target "
           "*ing_vines* nether_{gold_ore,sprouts} {chiseled,cracked}_nether_bricks iron_chain "
           "shroomlight netherite_block ancient_debris crying_obsidian respawn_anchor lodestone "
           "quartz_bricks"},          // 1.15.2
    {1976, "bee{_nest,hive} honey*"}, // 1.14.4
};

static const char *const wall_sides[] = {"north", "south", "west", "east"};

uint8_t history_version_range(int32_t data_version) {
    uint8_t range = (data_version >= VERSION_1_14) + (data_version == BLOCK_NEWEST_VERSION);
    for (size_t i = 0; i < sizeof light_changes / sizeof *light_changes; i++)
        range += data_version >= light_changes[i].since;
    return range;
}

static void add_if_absent(parsed_state *state, const char *property, const char *value) {
    parsed_state_add(state, (block_property){text_of(property), text_of(value)}, NULL);
}

static void replace(parsed_state *state, const char *old_property, const char *property,
                    const char *value) {
    parsed_state_remove(state, text_of(old_property));
    add_if_absent(state, property, value);
}

static void upgrade_name(parsed_state *state, int32_t data_version) {
    for (size_t i = 0; i < sizeof renames / sizeof *renames; i++)
        if (text_is(state->name, renames[i].old))
            state->name = text_of(renames[i].now);
    if (data_version < VERSION_1_14 && text_is(state->name, "stone_slab"))
        state->name = text_of("smooth_stone_slab");
    // In 1.19.4 the grown flower was still a crop.
    if (text_is(state->name, "torchflower_crop") && parsed_state_has(state, "age", "2"))
        *state = (parsed_state){.name = text_of("torchflower")};
}

static void upgrade_properties(parsed_state *state) {
    for (size_t i = 0; i < sizeof property_renames / sizeof *property_renames; i++) {
        if (text_is(state->name, property_renames[i].block) &&
            parsed_state_has(state, property_renames[i].old_property,
                             property_renames[i].old_value))
            replace(state, property_renames[i].old_property, property_renames[i].property,
                    property_renames[i].value);
    }
}

// Before 1.17 one block stood for the empty cauldron and the one with water.
static void upgrade_cauldron(parsed_state *state) {
    int level = parsed_state_number(state, "level");
    if (level > 0)
        state->name = text_of("water_cauldron");
    else if (level == 0)
        parsed_state_remove(state, text_of("level"));
}

static bool is_vanilla_wall(block_text name) {
    size_t suffix = strlen("_wall");
    return name.length > suffix && text_is(text_from(name, name.length - suffix), "_wall") &&
           !text_has(name, ':');
}

// Before 1.16 a wall's sides were booleans, not none, low or tall.
static void upgrade_wall(parsed_state *state) {
    for (size_t i = 0; i < 4; i++) {
        bool joined = parsed_state_has(state, wall_sides[i], "true");
        if (joined || parsed_state_has(state, wall_sides[i], "false"))
            replace(state, wall_sides[i], wall_sides[i], joined ? "low" : "none");
    }
}

block_text history_remove_qualifier(parsed_state *state) {
    const block_property *qualifier = parsed_state_find(state, text_of("before"));
    for (size_t i = 0; qualifier && i < sizeof light_changes / sizeof *light_changes; i++) {
        if (text_is(state->name, light_changes[i].block)) {
            const block_property removed = *qualifier;
            parsed_state_remove(state, removed.name);
            return removed.value;
        }
    }
    return text_of("");
}

void history_upgrade(parsed_state *state, int32_t data_version) {
    upgrade_name(state, data_version);
    upgrade_properties(state);
    if (text_is(state->name, "cauldron"))
        upgrade_cauldron(state);
    if (is_vanilla_wall(state->name))
        upgrade_wall(state);
    // Where a file states its version, that alone decides the light, as it does in the game.
    if (data_version != BLOCK_NEWEST_VERSION)
        history_remove_qualifier(state);
    for (size_t i = 0; i < sizeof light_changes / sizeof *light_changes; i++)
        if (data_version < light_changes[i].since && text_is(state->name, light_changes[i].block))
            add_if_absent(state, "before", light_changes[i].before);
}

static void downgrade_properties(parsed_state *state, int32_t data_version) {
    for (size_t i = 0; i < sizeof property_renames / sizeof *property_renames; i++)
        if (data_version < property_renames[i].until &&
            text_is(state->name, property_renames[i].block) &&
            parsed_state_has(state, property_renames[i].property, property_renames[i].value))
            replace(state, property_renames[i].property, property_renames[i].old_property,
                    property_renames[i].old_value);
    if (data_version < VERSION_1_16 && is_vanilla_wall(state->name))
        for (size_t i = 0; i < 4; i++)
            replace(state, wall_sides[i], wall_sides[i],
                    parsed_state_has(state, wall_sides[i], "none") ? "false" : "true");
}

void history_downgrade(parsed_state *state, int32_t data_version) {
    downgrade_properties(state, data_version);
    for (size_t i = 0; i < sizeof renames / sizeof *renames; i++)
        if (data_version < renames[i].since && text_is(state->name, renames[i].now))
            state->name = text_of(renames[i].old);
    if (data_version < VERSION_FILLED_CAULDRONS && text_is(state->name, "water_cauldron"))
        state->name = text_of("cauldron");
}

// A '*' in the pattern stands for any run of characters.
static bool matches(block_text pattern, block_text name) {
    if (pattern.length == 0)
        return name.length == 0;
    const bool is_star = pattern.bytes[0] == '*';
    return (is_star && matches(text_from(pattern, 1), name)) ||
           (name.length > 0 && (is_star || pattern.bytes[0] == name.bytes[0]) &&
            matches(text_from(pattern, !is_star), text_from(name, 1)));
}

static bool differs_from(void *name, block_text pattern) {
    return !matches(pattern, *(const block_text *)name);
}

bool history_has_block(block_text name, int32_t data_version) {
    if (text_has(name, ':'))
        return true;
    for (size_t i = 0;
         i < sizeof additions / sizeof *additions && data_version <= additions[i].after; i++)
        if (!brace_expand(additions[i].names, differs_from, &name))
            return false;
    return true;
}
