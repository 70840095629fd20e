// States that earlier versions of the game saved.

#include "fixture.h"

enum { V1_13_2 = 1631, V1_14_4 = 1976, V1_17_1 = 2730, V1_18 = 2860, V1_21_3 = 4082 };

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
        {BLOCK_NEWEST_VERSION, "grass", "short_grass"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            block_table_name(*fixture, saved(*fixture, cases[i].old, cases[i].version)),
            block_table_name(*fixture, typed(*fixture, cases[i].now)));
}

static void a_mods_blocks_are_left_as_they_are(void **fixture) {
    static const char *const names[] = {"mod:grass", "mod:slate_wall[east=true]"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(block_table_name(*fixture, saved(*fixture, names[i], V1_14_4)),
                            names[i]);
}

static void the_enchanting_table_glows_from_1_18(void **fixture) {
    uint32_t dark = saved(*fixture, "enchanting_table", V1_17_1);
    uint32_t glowing = saved(*fixture, "enchanting_table", V1_18);
    assert_int_equal(info_of(*fixture, dark).emission, 0);
    assert_int_equal(info_of(*fixture, glowing).emission, 7);
    assert_int_equal(saved(*fixture, block_table_name(*fixture, dark), BLOCK_NEWEST_VERSION), dark);
    assert_int_equal(typed(*fixture, "enchanting_table"), glowing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST(old_spellings_are_todays_states),
        TABLE_TEST(a_mods_blocks_are_left_as_they_are),
        TABLE_TEST(the_enchanting_table_glows_from_1_18),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
