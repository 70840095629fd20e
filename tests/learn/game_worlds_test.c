// `learn` on worlds that the game lit: a modded one, and vanilla ones with their blocks renamed.

#include "learn/renamed_world.h"
#include "support/check.h"

static json_int_t wrong_cells(const json_t *report) {
    return number_in(report, "block_wrong") + number_in(report, "sky_wrong");
}

typedef struct game_world {
    const char *name, *sky_option;
    int percent;
} game_world;

// cmocka's state holds the scratch folder, so each test names its world itself.
static void learn_renamed(game_world world) {
    const char *path = find_data(world.name);
    int32_t version =
        copy_chunks(path, "modded", AREA_EVERYWHERE, rename_blocks, &(renaming){world.percent, 1});
    const json_t *vanilla = RUN_HOST("verify", path, world.sky_option, "--json")->json;
    json_int_t exact = number_in(vanilla, "exact"), wrong = wrong_cells(vanilla);

    const host_run *run = RUN_OK("learn", "modded", world.sky_option, "--out", "out", "--json");
    json_int_t states = number_in(run->json, "unknown_states"), rows = number_in(run->json, "rows");
    print_message("%d states, %d rows, %d certain\n", (int)states, (int)rows,
                  (int)number_in(json_object_get(run->json, "bases"), "certain"));
    assert_learned_truly(run->json, version);
    assert_true(states > 0 && rows * 100 >= states * 98);

    run = RUN_HOST("verify", "modded", world.sky_option, "--blocks", "out", "--json");
    print_message("%d of %d chunks are exact again\n", (int)number_in(run->json, "exact"),
                  (int)exact);
    assert_true(number_in(run->json, "exact") * 10 >= exact * 9);
    assert_true(wrong_cells(run->json) <= wrong);
}

#define RENAMED_TEST(test, ...)                                                                    \
    static void test(void **state) {                                                               \
        (void)state;                                                                               \
        learn_renamed((game_world){__VA_ARGS__});                                                  \
    }

RENAMED_TEST(overworld, "worlds/overworld-1.20.1", "--sky", 100)
RENAMED_TEST(overworld_with_stale_trees, "worlds/overworld-1.21.3", "--sky", 100)
RENAMED_TEST(overworld_with_stale_borders, "worlds/overworld-1.18.1", "--sky", 50)
RENAMED_TEST(overworld_of_paper, "worlds/paper-overworld-1.20.4", "--sky", 100)
RENAMED_TEST(nether, "worlds/nether-1.20.1", "--no-sky", 100)
RENAMED_TEST(build, "worlds/build-1.21.10", "--sky", 100)
RENAMED_TEST(gallery, "worlds/gallery-1.20.5", "--sky", 100)

static void a_real_mod(void **state) {
    (void)state;
    const char *path = find_data("hard-worlds/modded-1.16.5");
    const host_run *run = RUN_OK("learn", path, "--out", "mod.tsv", "--json");
    assert_int_equal(number_in(learned_state(run->json, "twilightforest:firefly_jar"), "emission"),
                     15);
    run = RUN_HOST("verify", path, "--blocks", "mod.tsv", "--json");
    assert_true(number_in(run->json, "exact") * 10 >= 157 * 9);

    // After a relight the firefly at -268 41 -107 is still lit, so it is learned again.
    copy_chunks(path, "copy", AREA_EVERYWHERE, rename_blocks, &(renaming){0});
    RUN_OK("relight", "copy", "--blocks", "mod.tsv");
    run = RUN_HOST("learn", "copy", "--chunks", "-17,-7,-17,-7", "--out", "again.tsv", "--json");
    const json_t *firefly =
        learned_state(run->json, "twilightforest:firefly[facing=south,waterlogged=false]");
    assert_int_equal(number_in(firefly, "emission"), 15);
    assert_int_equal(number_in(firefly, "against"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_real_mod),
        scratch_test(overworld),
        scratch_test(overworld_with_stale_trees),
        scratch_test(overworld_with_stale_borders),
        scratch_test(overworld_of_paper),
        scratch_test(nether),
        scratch_test(build),
        scratch_test(gallery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
