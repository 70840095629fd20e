// The numbers that `serve` sends for states that its version of the game lacks.

#include "blocks/fixture.h"
#include "minecraft/protocol/block_ids.h"

static void a_newer_block_is_sent_as_one_of_its_kind(void **fixture) {
    static const char *const cases[][2] = {
        {"red_poplar_leaves[distance=2]", "oak_leaves[distance=2]"},
        {"poplar_log[axis=x]", "oak_log[axis=x]"},
        {"cyan_wool_stairs[facing=east,half=top]", "oak_stairs[facing=east,half=top]"},
        {"straw_bed[part=head]", "white_bed[part=head]"},
        {"copper_lantern[hanging=true]", "lantern[hanging=true]"},
        {"cinnabar", "stone"},
        {"shelf_mushroom", "air"},
    };
    mc_block_ids ids;
    assert_true(mc_block_ids_init(&ids, *fixture, NULL));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(mc_block_id(&ids, typed(*fixture, cases[i][0])),
                         mc_block_id(&ids, typed(*fixture, cases[i][1])));
    mc_block_ids_free(&ids);
}

static void a_legacy_state_is_sent_as_the_current_one(void **fixture) {
    static const char *const names[] = {"enchanting_table", "tall_seagrass[half=upper]",
                                        "sea_pickle[pickles=3]", "barrier[waterlogged=true]"};
    mc_block_ids ids;
    assert_true(mc_block_ids_init(&ids, *fixture, NULL));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(mc_block_id(&ids, saved(*fixture, names[i], 1976)),
                         mc_block_id(&ids, typed(*fixture, names[i])));
    mc_block_ids_free(&ids);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST(a_newer_block_is_sent_as_one_of_its_kind),
        TABLE_TEST(a_legacy_state_is_sent_as_the_current_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
