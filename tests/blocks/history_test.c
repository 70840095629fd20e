// States that earlier versions of the game saved.

#include "fixture.h"

enum {
    V1_13_2 = 1631,
    V1_14_4 = 1976,
    V1_15_2 = 2230,
    V1_16 = 2566,
    V1_17_1 = 2730,
    V1_18 = 2860,
    V1_20_4 = 3700,
    V1_20_5 = 3837,
    V1_21_3 = 4082
};

static void old_spellings_are_todays_states(void **fixture) {
    static const struct {
        int32_t version;
        const char *old, *now;
    } cases[] = {
        {V1_13_2, "sign[rotation=3]", "oak_sign[rotation=3]"},
        {V1_13_2, "stone_slab[type=top]", "smooth_stone_slab[type=top]"},
        {V1_14_4, "stone_slab[type=top]", "stone_slab[type=top]"},
        {V1_14_4, "minecraft:grass_path", "dirt_path"},
        {V1_14_4, "grass", "short_grass"},
        {V1_14_4, "cauldron[level=0]", "cauldron"},
        {V1_14_4, "cauldron[level=2]", "water_cauldron[level=2]"},
        {V1_14_4, "brick_wall[east=true,west=false,up=false]", "brick_wall[east=low,up=false]"},
        {V1_14_4, "jigsaw[facing=down]", "jigsaw[orientation=down_south]"},
        {V1_14_4, "lantern[hanging=true]", "lantern[hanging=true,waterlogged=false]"},
        {V1_18, "chain[axis=x]", "iron_chain[axis=x]"},
        {V1_18, "torchflower_crop[age=2]", "torchflower"},
        {V1_21_3, "creaking_heart[creaking=active]", "creaking_heart[creaking_heart_state=awake]"},
        {MC_NEWEST_VERSION, "grass", "short_grass"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            mc_blocks_name(*fixture, saved(*fixture, cases[i].old, cases[i].version)),
            mc_blocks_name(*fixture, typed(*fixture, cases[i].now)));
}

static void a_mods_blocks_are_left_as_they_are(void **fixture) {
    static const char *const names[] = {"mod:grass", "mod:slate_wall[east=true]"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(mc_blocks_name(*fixture, saved(*fixture, names[i], V1_14_4)), names[i]);
}

static void expect_name_of(mc_blocks *table, uint32_t state, const char *expected) {
    const wick_registry *registry = mc_blocks_registry(table);
    char name[128] = "";
    uint32_t length, id;
    assert_int_equal(
        registry->name_of(registry->context, WICK_NAME_STATE, state, name, sizeof name, &length),
        WICK_OK);
    assert_int_equal(length, strlen(expected));
    assert_string_equal(name, expected);
    assert_int_equal(registry->id_of(registry->context, WICK_NAME_STATE, name, length, &id),
                     WICK_OK);
    assert_int_equal(id, mc_blocks_current(table, state));
}

static void each_version_has_its_own_light_under_the_games_name(void **fixture) {
    static const struct {
        const char *name;
        int32_t last_old, first_new;
        uint32_t old_emission, new_emission, new_opacity;
    } cases[] = {
        {"minecraft:enchanting_table", V1_17_1, V1_18, 0, 7, 0},
        {"minecraft:seagrass", V1_15_2, V1_16, 0, 0, 1},
        {"minecraft:tall_seagrass[half=upper]", V1_15_2, V1_16, 0, 0, 1},
        {"minecraft:sea_pickle[pickles=2,waterlogged=true]", V1_15_2, V1_16, 9, 9, 1},
        {"minecraft:barrier[waterlogged=true]", V1_20_4, V1_20_5, 0, 0, 1},
        {"minecraft:light[level=4,waterlogged=true]", V1_20_4, V1_20_5, 4, 4, 1},
    };
    mc_blocks *table = *fixture;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t old = saved(table, cases[i].name, cases[i].last_old);
        const uint32_t now = saved(table, cases[i].name, cases[i].first_new);
        assert_int_equal(info_of(table, old).emission, cases[i].old_emission);
        assert_int_equal(info_of(table, old).opacity, 0);
        expect_light(table, cases[i].name, cases[i].new_emission, cases[i].new_opacity);
        assert_int_equal(typed(table, cases[i].name), now);
        assert_int_equal(mc_blocks_current(table, old), now);
        assert_int_equal(mc_blocks_current(table, now), now);
        assert_string_equal(mc_blocks_name(table, old), cases[i].name);
        expect_name_of(table, old, cases[i].name);
    }
}

static void a_state_whose_light_never_changed_has_one_number(void **fixture) {
    static const char *const names[] = {"barrier", "light", "sea_pickle[waterlogged=false]",
                                        "kelp_plant"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(saved(*fixture, names[i], V1_14_4), typed(*fixture, names[i]));
}

static void the_qualifier_is_read_and_never_written(void **fixture) {
    static const char qualified[] = "minecraft:enchanting_table[before=1.18]";
    const uint32_t dark = saved(*fixture, "enchanting_table", V1_17_1);
    assert_int_equal(typed(*fixture, qualified), dark);
    assert_int_equal(saved(*fixture, qualified, MC_NEWEST_VERSION), dark);
    // The game ignores such a property in a chunk.
    assert_int_equal(saved(*fixture, qualified, V1_18), typed(*fixture, "enchanting_table"));
    expect_refusal(*fixture, "enchanting_table[before=1.17]", "it takes 1.18");
    assert_string_equal(mc_blocks_name(*fixture, saved(*fixture, "m:b[before=1.18]", V1_18)),
                        "m:b[before=1.18]");
}

static void a_state_is_written_in_the_words_of_its_chunks_version(void **fixture) {
    static const struct {
        int32_t version;
        const char *name;
    } cases[] = {
        {V1_14_4, "minecraft:grass_path"},
        {V1_17_1, "minecraft:dirt_path"},
        {V1_18, "minecraft:grass"},
        {V1_20_4, "minecraft:short_grass"},
        {V1_21_3, "minecraft:chain[axis=x,waterlogged=false]"},
        {V1_16, "minecraft:cauldron[level=2]"},
        {V1_17_1, "minecraft:water_cauldron[level=2]"},
        {V1_15_2, "minecraft:jigsaw[facing=west]"},
        {V1_15_2, "minecraft:brick_wall[east=true,north=false,south=false,up=true,"
                  "waterlogged=false,west=false]"},
        {V1_21_3, "minecraft:creaking_heart[axis=y,creaking=dormant,natural=false]"},
        {V1_14_4, "minecraft:seagrass"},
        {V1_14_4, "mod:iron_chain[east=low]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char name[MC_MAX_NAME_BYTES];
        const uint32_t state = saved(*fixture, cases[i].name, cases[i].version);
        assert_true(mc_blocks_name_in_version(*fixture, state, cases[i].version, name));
        assert_string_equal(name, cases[i].name);
    }
}

static void a_block_is_missing_from_the_versions_before_it(void **fixture) {
    static const struct {
        const char *name;
        int32_t without, with;
    } cases[] = {
        {"poplar_shelf", 4903, 5023},        {"oak_shelf", V1_21_3, 4554},
        {"cherry_hanging_sign", 3218, 3337}, {"copper_door", 3578, V1_20_4},
        {"copper_block", V1_16, V1_17_1},    {"iron_chain", V1_15_2, V1_16},
        {"beehive", V1_14_4, V1_15_2},
    };
    char name[MC_MAX_NAME_BYTES];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t state = typed(*fixture, cases[i].name);
        assert_true(mc_blocks_name_in_version(*fixture, state, cases[i].with, name));
        assert_false(mc_blocks_name_in_version(*fixture, state, cases[i].without, name));
        assert_string_equal(name, mc_blocks_name(*fixture, state));
    }
    assert_true(mc_blocks_name_in_version(*fixture, saved(*fixture, "mod:copper_pipe", V1_14_4),
                                          V1_14_4, name));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST(old_spellings_are_todays_states),
        TABLE_TEST(a_mods_blocks_are_left_as_they_are),
        TABLE_TEST(each_version_has_its_own_light_under_the_games_name),
        TABLE_TEST(a_state_whose_light_never_changed_has_one_number),
        TABLE_TEST(the_qualifier_is_read_and_never_written),
        TABLE_TEST(a_state_is_written_in_the_words_of_its_chunks_version),
        TABLE_TEST(a_block_is_missing_from_the_versions_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
