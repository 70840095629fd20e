// The vanilla blocks, with no data from outside: one case or more for each rule.

#include "fixture.h"
#include "minecraft/base/brace_expansion.h"
#include "minecraft/blocks/property_schema.h"
#include "minecraft/blocks/vanilla.h"

static void emission_and_opacity_follow_the_properties(void **fixture) {
    static const struct {
        const char *state;
        uint32_t emission, opacity;
    } cases[] = {
        {"stone", 0, 15},
        {"glass", 0, 0},
        {"tinted_glass", 0, 15},
        {"cherry_leaves", 0, 1},
        {"lava[level=3]", 15, 1},
        {"magma_block", 3, 15},
        {"oak_fence", 0, 0},
        {"oak_fence[waterlogged=true]", 0, 1},
        {"waxed_copper_grate[waterlogged=true]", 0, 0},
        {"blast_furnace", 0, 15},
        {"blast_furnace[lit=true]", 13, 15},
        {"redstone_torch", 7, 0},
        {"redstone_torch[lit=false]", 0, 0},
        {"waxed_weathered_copper_bulb[lit=true]", 8, 15},
        {"lime_candle[candles=3]", 0, 0},
        {"lime_candle[candles=3,lit=true]", 9, 0},
        {"cave_vines_plant", 0, 0},
        {"cave_vines_plant[berries=true]", 14, 0},
        {"glow_lichen", 0, 0},
        {"glow_lichen[down=true]", 7, 0},
        {"sculk_vein", 0, 1},
        {"sculk_vein[east=true]", 0, 0},
        {"light", 15, 0},
        {"light[level=4]", 4, 0},
        {"respawn_anchor[charges=2]", 7, 15},
        {"sea_pickle[pickles=2]", 9, 1},
        {"sea_pickle[pickles=2,waterlogged=false]", 0, 0},
        {"trial_spawner[trial_spawner_state=cooldown]", 0, 1},
        {"trial_spawner[trial_spawner_state=waiting_for_players]", 4, 1},
        {"trial_spawner[trial_spawner_state=active]", 8, 1},
        {"vault", 6, 1},
        {"vault[vault_state=ejecting]", 12, 1},
        {"stone_slab[type=double,waterlogged=true]", 0, 15},
        {"snow[layers=7]", 0, 0},
        {"snow[layers=8]", 0, 15},
        {"piston", 0, 15},
        {"piston[extended=true]", 0, 0},
        {"poplar_log", 0, 15},
        {"orange_poplar_leaves", 0, 1},
        {"lime_wool_slab[type=double]", 0, 15},
        {"black_concrete_stairs[waterlogged=true]", 0, 1},
        {"shelf_mushroom[age=1,facing=east]", 0, 0},
        {"straw_bed[part=head]", 0, 0},
        {"red_shrub", 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_light(*fixture, cases[i].state, cases[i].emission, cases[i].opacity);
}

static void shapes_cover_the_faces_that_their_boxes_touch(void **fixture) {
    // The mask is `before` up to the row `split`, and `after` from there.
    static const struct {
        const char *state;
        uint32_t face;
        uint16_t before, split, after;
    } cases[] = {
        {"glowstone", WICK_FACE_UP, 0, 0, 0},
        {"oak_slab[type=double]", WICK_FACE_DOWN, 0, 0, 0},
        {"oak_slab", WICK_FACE_DOWN, 0, 0, 0xffff},
        {"oak_slab", WICK_FACE_UP, 0, 0, 0},
        {"oak_slab", WICK_FACE_WEST, 0xffff, 8, 0},
        {"oak_slab[type=top]", WICK_FACE_SOUTH, 0, 8, 0xffff},
        {"farmland", WICK_FACE_NORTH, 0xffff, 15, 0},
        {"snow[layers=3]", WICK_FACE_EAST, 0xffff, 6, 0},
        {"oak_stairs", WICK_FACE_NORTH, 0, 0, 0xffff},
        {"oak_stairs", WICK_FACE_UP, 0xffff, 8, 0},
        {"oak_stairs", WICK_FACE_EAST, 0xffff, 8, 0x00ff},
        {"oak_stairs[half=top,facing=south]", WICK_FACE_WEST, 0xff00, 8, 0xffff},
        {"oak_stairs[facing=east,shape=outer_left]", WICK_FACE_UP, 0xff00, 8, 0},
        {"oak_stairs[facing=west,shape=outer_right]", WICK_FACE_UP, 0x00ff, 8, 0},
        {"oak_stairs[shape=inner_left]", WICK_FACE_UP, 0xffff, 8, 0x00ff},
        {"oak_stairs[shape=inner_right]", WICK_FACE_UP, 0xffff, 8, 0xff00},
        {"piston[extended=true,facing=up]", WICK_FACE_NORTH, 0xffff, 12, 0},
        {"piston_head[facing=down]", WICK_FACE_WEST, 0xffff, 4, 0},
        {"oak_shelf[facing=east]", WICK_FACE_UP, 0, 0, 0x001f},
        {"end_portal_frame", WICK_FACE_UP, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wick_block_info info = info_of(*fixture, typed(*fixture, cases[i].state));
        for (int v = 0; v < 16; v++)
            if (info.faces[cases[i].face][v] !=
                (v < cases[i].split ? cases[i].before : cases[i].after))
                fail_msg("%s: face %u, row %d", cases[i].state, cases[i].face, v);
    }
    wick_block_info frame = info_of(*fixture, typed(*fixture, "end_portal_frame[eye=true]"));
    assert_int_equal(frame.faces[WICK_FACE_UP][3], 0);
    assert_int_equal(frame.faces[WICK_FACE_UP][4], 0x0ff0);
}

static void omitted_properties_take_their_defaults(void **fixture) {
    static const char *const cases[][2] = {
        {"oak_log", "minecraft:oak_log[axis=y]"},
        {"oak_leaves", "minecraft:oak_leaves[distance=7,persistent=false,waterlogged=false]"},
        {"observer", "minecraft:observer[facing=south,powered=false]"},
        {"end_rod", "minecraft:end_rod[facing=up]"},
        {"conduit", "minecraft:conduit[waterlogged=true]"},
        {"lever", "minecraft:lever[face=wall,facing=north,powered=false]"},
        {"snow", "minecraft:snow[layers=1]"},
        {"enchanting_table", "minecraft:enchanting_table"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(mc_blocks_name(*fixture, typed(*fixture, cases[i][0])), cases[i][1]);
}

static void plausible_names_outside_the_game_are_unknown(void **fixture) {
    static const char *const names[] = {"maple_stairs", "oak_wall",      "quartz_wall",
                                        "stone_wall",   "crimson_log",   "teal_wool",
                                        "mod:stone",    "Stone",         "waxed_copper",
                                        "oak_stairs_",  "poplar_leaves", "potted_red_shrub"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!mc_blocks_is_unknown(*fixture, saved(*fixture, names[i], MC_NEWEST_VERSION)))
            fail_msg("%s is known", names[i]);
}

static bool expect_new_known_block(void *table, mc_text name) {
    uint32_t state, next = mc_blocks_state_count(table);
    assert_true(mc_blocks_intern(table, name, NULL, 0, MC_NEWEST_VERSION, &state, NULL));
    if (state != next && !mc_text_is(name, "air"))
        fail_msg("%.*s is in two families", MC_SHOWN(name));
    assert_int_equal(typed(table, mc_blocks_name(table, state)), state);
    return true;
}

static void every_block_is_in_one_family_and_its_default_is_allowed(void **fixture) {
    for (size_t i = 0; i < mc_vanilla_family_count; i++)
        mc_brace_expand(mc_vanilla_families[i].names, expect_new_known_block, *fixture);
    assert_true(mc_blocks_state_count(*fixture) > 1000);
}

static uint32_t count_values(const mc_property_schema *definition) {
    uint32_t count = 0;
    for (int number = 0; number < 100; number++) {
        char digits[4];
        snprintf(digits, sizeof digits, "%d", number);
        count += mc_schema_allows(definition, mc_text_of(digits));
    }
    for (mc_text values = definition->values; values.length > 0;)
        count += mc_text_take(&values, '|').bytes[0] > '9';
    return count;
}

static bool count_name(void *count, mc_text name) {
    (void)name;
    ++*(uint32_t *)count;
    return true;
}

static void there_are_as_many_states_as_in_26_3(void **fixture) {
    (void)fixture;
    uint32_t total = 0;
    for (size_t i = 0; i < mc_vanilla_family_count; i++) {
        uint32_t states = 0;
        mc_brace_expand(mc_vanilla_families[i].names, count_name, &states);
        mc_property_schema definition;
        for (mc_text list = mc_text_of(mc_vanilla_families[i].properties);
             mc_schema_next(&list, &definition);)
            states *= definition.optional ? 1 : count_values(&definition);
        total += states;
    }
    assert_int_equal(total, 35723);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST(emission_and_opacity_follow_the_properties),
        TABLE_TEST(shapes_cover_the_faces_that_their_boxes_touch),
        TABLE_TEST(omitted_properties_take_their_defaults),
        TABLE_TEST(plausible_names_outside_the_game_are_unknown),
        TABLE_TEST(every_block_is_in_one_family_and_its_default_is_allowed),
        cmocka_unit_test(there_are_as_many_states_as_in_26_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
