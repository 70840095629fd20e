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
    VERSION_26_2 = 4903,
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

// Properties that were replaced by another, oldest first. Of several rows that fit, the first wins.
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
    JIGSAW("down", "down_north"),
    JIGSAW("down", "down_west"),
    JIGSAW("down", "down_east"),
    JIGSAW("up", "up_south"),
    JIGSAW("up", "up_west"),
    JIGSAW("up", "up_east"),
    HEART("creaking", "disabled", "uprooted", VERSION_ACTIVE_HEART),
    HEART("creaking", "dormant", "dormant", VERSION_ACTIVE_HEART),
    HEART("creaking", "active", "awake", VERSION_ACTIVE_HEART),
    HEART("active", "false", "uprooted", VERSION_HEART_STATE),
    HEART("active", "false", "dormant", VERSION_HEART_STATE),
    HEART("active", "true", "awake", VERSION_HEART_STATE),
};

// Properties that blocks gained after a release, which the blocks' names match as `additions` do.
// A row with `values` is for values that a property gained, and gives the one to use in their
// place.
static const struct {
    int32_t after;
    const char *blocks, *property, *values, *substitute;
} later_properties[] = {
    {4671, "note_block", "instrument", "trumpet*", "harp"},                               // 1.21.11
    {4082, "creaking_heart", "natural", NULL, NULL},                                      // 1.21.3
    {3700, "trial_spawner", "ominous", NULL, NULL},                                       // 1.20.4
    {3465, "*_skull {zombie,player,creeper,dragon,piglin}_*head", "powered", NULL, NULL}, // 1.20.1
    {3465, "barrier", "waterlogged", NULL, NULL},
    {3337, "decorated_pot", "cracked", NULL, NULL}, // 1.19.4
    {3120, "note_block", "instrument", "zombie *skeleton creeper dragon piglin custom_head",
     "harp"},                                             // 1.19.2
    {2975, "*_leaves", "waterlogged", NULL, NULL},        // 1.18.2
    {2586, "*rail", "waterlogged", NULL, NULL},           // 1.16.5
    {2567, "{,soul_}lantern", "waterlogged", NULL, NULL}, // 1.16.1
    {2567, "chain", "axis", NULL, NULL},
    {1976, "bell", "powered", NULL, NULL}, // 1.14.4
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

uint8_t mc_version_range(int32_t data_version) {
    uint8_t range = (data_version >= VERSION_1_14) + (data_version == MC_NEWEST_VERSION);
    for (size_t i = 0; i < sizeof light_changes / sizeof *light_changes; i++)
        range += data_version >= light_changes[i].since;
    return range;
}

static void add_if_absent(mc_state *state, const char *property, const char *value) {
    mc_state_add(state, (mc_property){mc_text_of(property), mc_text_of(value)}, NULL);
}

static void replace(mc_state *state, const char *old_property, const char *property,
                    const char *value) {
    mc_state_remove(state, mc_text_of(old_property));
    add_if_absent(state, property, value);
}

static void upgrade_name(mc_state *state, int32_t data_version) {
    for (size_t i = 0; i < sizeof renames / sizeof *renames; i++)
        if (mc_text_is(state->name, renames[i].old))
            state->name = mc_text_of(renames[i].now);
    if (data_version < VERSION_1_14 && mc_text_is(state->name, "stone_slab"))
        state->name = mc_text_of("smooth_stone_slab");
    // In 1.19.4 the grown flower was still a crop.
    if (mc_text_is(state->name, "torchflower_crop") && mc_state_has(state, "age", "2"))
        *state = (mc_state){.name = mc_text_of("torchflower")};
}

static void upgrade_properties(mc_state *state) {
    for (size_t i = 0; i < sizeof property_renames / sizeof *property_renames; i++) {
        if (mc_text_is(state->name, property_renames[i].block) &&
            mc_state_has(state, property_renames[i].old_property, property_renames[i].old_value))
            replace(state, property_renames[i].old_property, property_renames[i].property,
                    property_renames[i].value);
    }
}

// Before 1.17 one block stood for the empty cauldron and the one with water.
static void upgrade_cauldron(mc_state *state) {
    int level = mc_state_number(state, "level");
    if (level > 0)
        state->name = mc_text_of("water_cauldron");
    else if (level == 0)
        mc_state_remove(state, mc_text_of("level"));
}

static bool is_vanilla_wall(mc_text name) {
    size_t suffix = strlen("_wall");
    return name.length > suffix && mc_text_is(mc_text_from(name, name.length - suffix), "_wall") &&
           !mc_text_has(name, ':');
}

// Before 1.16 a wall's sides were booleans, not none, low or tall.
static void upgrade_wall(mc_state *state) {
    for (size_t i = 0; i < 4; i++) {
        bool joined = mc_state_has(state, wall_sides[i], "true");
        if (joined || mc_state_has(state, wall_sides[i], "false"))
            replace(state, wall_sides[i], wall_sides[i], joined ? "low" : "none");
    }
}

mc_text mc_remove_qualifier(mc_state *state) {
    const mc_property *qualifier = mc_state_find(state, mc_text_of("before"));
    for (size_t i = 0; qualifier && i < sizeof light_changes / sizeof *light_changes; i++) {
        if (mc_text_is(state->name, light_changes[i].block)) {
            const mc_property removed = *qualifier;
            mc_state_remove(state, removed.name);
            return removed.value;
        }
    }
    return mc_text_of("");
}

void mc_upgrade(mc_state *state, int32_t data_version) {
    upgrade_name(state, data_version);
    upgrade_properties(state);
    if (mc_text_is(state->name, "cauldron"))
        upgrade_cauldron(state);
    if (is_vanilla_wall(state->name))
        upgrade_wall(state);
    // Where a file states its version, that alone decides the light, as it does in the game.
    if (data_version != MC_NEWEST_VERSION)
        mc_remove_qualifier(state);
    for (size_t i = 0; i < sizeof light_changes / sizeof *light_changes; i++)
        if (data_version < light_changes[i].since &&
            mc_text_is(state->name, light_changes[i].block))
            add_if_absent(state, "before", light_changes[i].before);
}

static void downgrade_properties(mc_state *state, int32_t data_version) {
    for (size_t i = 0; i < sizeof property_renames / sizeof *property_renames; i++)
        if (data_version < property_renames[i].until &&
            mc_text_is(state->name, property_renames[i].block) &&
            mc_state_has(state, property_renames[i].property, property_renames[i].value))
            replace(state, property_renames[i].property, property_renames[i].old_property,
                    property_renames[i].old_value);
    if (data_version < VERSION_1_16 && is_vanilla_wall(state->name))
        for (size_t i = 0; i < 4; i++)
            replace(state, wall_sides[i], wall_sides[i],
                    mc_state_has(state, wall_sides[i], "none") ? "false" : "true");
}

void mc_downgrade(mc_state *state, int32_t data_version) {
    downgrade_properties(state, data_version);
    for (size_t i = 0; i < sizeof renames / sizeof *renames; i++)
        if (data_version < renames[i].since && mc_text_is(state->name, renames[i].now))
            state->name = mc_text_of(renames[i].old);
    if (data_version < VERSION_FILLED_CAULDRONS && mc_text_is(state->name, "water_cauldron"))
        state->name = mc_text_of("cauldron");
}

// A '*' in the pattern stands for any run of characters.
static bool matches(mc_text pattern, mc_text name) {
    if (pattern.length == 0)
        return name.length == 0;
    const bool is_star = pattern.bytes[0] == '*';
    return (is_star && matches(mc_text_from(pattern, 1), name)) ||
           (name.length > 0 && (is_star || pattern.bytes[0] == name.bytes[0]) &&
            matches(mc_text_from(pattern, !is_star), mc_text_from(name, 1)));
}

static bool differs_from(void *name, mc_text pattern) {
    return !matches(pattern, *(const mc_text *)name);
}

static bool is_among(mc_text name, const char *patterns) {
    return !mc_brace_expand(patterns, differs_from, &name);
}

bool mc_has_block(mc_text name, int32_t data_version) {
    if (mc_text_has(name, ':'))
        return true;
    for (size_t i = 0;
         i < sizeof additions / sizeof *additions && data_version <= additions[i].after; i++)
        if (is_among(name, additions[i].names))
            return false;
    return true;
}

void mc_fit_properties(mc_state *state, int32_t data_version) {
    if (mc_text_has(state->name, ':'))
        return;
    for (size_t i = 0; i < sizeof later_properties / sizeof *later_properties &&
                       data_version <= later_properties[i].after;
         i++) {
        const char *name = later_properties[i].property;
        const mc_property *given = mc_state_find(state, mc_text_of(name));
        if (!given || !is_among(state->name, later_properties[i].blocks))
            continue;
        if (!later_properties[i].values)
            mc_state_remove(state, mc_text_of(name));
        else if (is_among(given->value, later_properties[i].values))
            replace(state, name, name, later_properties[i].substitute);
    }
    if (data_version < VERSION_FILLED_CAULDRONS && mc_text_is(state->name, "cauldron"))
        add_if_absent(state, "level", "0");
}

// The game went by collision boxes until 26.3, and exempted every wall but this one.
bool mc_was_passable(const mc_state *state, int32_t data_version) {
    bool is_empty = data_version <= VERSION_26_2 && mc_text_is(state->name, "resin_brick_wall") &&
                    mc_state_has(state, "up", "false");
    for (size_t i = 0; i < 4; i++)
        is_empty = is_empty && mc_state_has(state, wall_sides[i], "none");
    return is_empty;
}
