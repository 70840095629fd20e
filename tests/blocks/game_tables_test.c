// Compares the vanilla blocks with every row of the tables that were dumped from the game.

#include <glob.h>

#include "fixture.h"
#include "minecraft/base/brace_expansion.h"
#include "minecraft/blocks/vanilla.h"
#include "table_row.h"

static glob_t find_tables(void) {
    glob_t tables = {0};
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/states/*.tsv", data_folder());
    assert_int_equal(glob(pattern, 0, NULL, &tables), 0);
    return tables;
}

static void expect_every_row(mc_blocks *table, const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char line[1024], name[512], ours[1024];
    assert_non_null(fgets(line, sizeof line, file));
    size_t rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        line[strcspn(line, "\n")] = '\0';
        const char *theirs = line + strcspn(line, "\t") + 1;
        snprintf(name, sizeof name, "%.*s", (int)strcspn(theirs, "\t"), theirs);
        const uint32_t state = typed(table, name);
        write_table_row(mc_blocks_name(table, state), info_of(table, state), ours);
        assert_string_equal(ours, theirs);
    }
    fclose(file);
    assert_true(rows > 0);
}

static void every_state_of_the_game_is_described_exactly(void **fixture) {
    glob_t tables = find_tables();
    for (size_t i = 0; i < tables.gl_pathc; i++)
        expect_every_row(*fixture, tables.gl_pathv[i]);
    globfree(&tables);
}

static void the_tables_load_as_blocks_files(void **fixture) {
    glob_t tables = find_tables();
    mc_error why;
    for (size_t i = 0; i < tables.gl_pathc; i++)
        assert_done(block_table_load_file(*fixture, tables.gl_pathv[i], &why), &why);
    for (size_t i = 0; i < tables.gl_pathc; i++)
        expect_every_row(*fixture, tables.gl_pathv[i]);
    globfree(&tables);
}

// The table holds the game's states already, so a block that adds one is our invention.
static bool is_in_the_game(void *table, mc_text name) {
    uint32_t state, known = mc_blocks_state_count(table);
    assert_true(mc_blocks_intern(table, name, NULL, 0, MC_NEWEST_VERSION, &state, NULL));
    if (state >= known)
        fail_msg("the game has no %s", mc_blocks_name(table, state));
    return true;
}

// The dumps end at 26.2.
static const char new_in_26_3[] =
    "poplar_{planks,sapling,stairs,slab,fence,fence_gate,door,trapdoor,button,pressure_plate,shelf}"
    " "
    "{,stripped_}poplar_{log,wood} poplar_{,wall_}{,hanging_}sign "
    "{red,orange,yellow}_poplar_leaves "
    "potted_poplar_sapling red_shrub shelf_mushroom straw_bed "
    "{white,orange,magenta,light_blue,yellow,lime,pink,gray,light_gray,cyan,purple,blue,brown,"
    "green,red,black}_{wool,concrete}_{stairs,slab}";

static bool is_known(void *table, mc_text name) {
    uint32_t state;
    assert_true(mc_blocks_intern(table, name, NULL, 0, MC_NEWEST_VERSION, &state, NULL));
    if (mc_blocks_is_unknown(table, state))
        fail_msg("%s is unknown", mc_blocks_name(table, state));
    return true;
}

static void the_blocks_of_26_3_are_known(void **fixture) {
    mc_brace_expand(new_in_26_3, is_known, *fixture);
}

static void no_pattern_names_a_block_that_the_game_lacks(void **fixture) {
    every_state_of_the_game_is_described_exactly(fixture);
    the_blocks_of_26_3_are_known(fixture);
    for (size_t i = 0; i < mc_vanilla_family_count; i++)
        mc_brace_expand(mc_vanilla_families[i].names, is_in_the_game, *fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST(every_state_of_the_game_is_described_exactly),
        TABLE_TEST(the_tables_load_as_blocks_files),
        TABLE_TEST(the_blocks_of_26_3_are_known),
        TABLE_TEST(no_pattern_names_a_block_that_the_game_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
