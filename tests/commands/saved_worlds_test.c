// wick-host verify and relight on worlds that the game saved. Each lies in WICK_DATA/worlds, with a
// chunks.tsv that gives the wrong cells of each interior chunk.

#include <glob.h>

#include "commands/dark_world.h"
#include "commands/run_host.h"
#include "support/check.h"
#include "support/file.h"

static const json_t *find_listed(const json_t *worst, long x, long z) {
    for (size_t i = 0; i < json_array_size(worst); i++) {
        const json_t *entry = json_array_get(worst, i);
        if (number_in(entry, "chunk_x") == x && number_in(entry, "chunk_z") == z)
            return entry;
    }
    return NULL;
}

static void check_against_table(const char *world, const char *table_path) {
    const host_run *run = RUN_HOST("verify", world, "--json", "--worst", "1000000");
    assert_string_equal(run->err, "");
    FILE *table = fopen(table_path, "r");
    char line[256];
    require(table && fgets(line, sizeof line, table), "cannot read chunks.tsv");

    long interior = 0, exact = 0, block_total = 0, sky_total = 0;
    for (char *at; (at = fgets(line, sizeof line, table)); interior++) {
        long x = strtol(at, &at, 10), z = strtol(at, &at, 10);
        long block = strtol(at, &at, 10), sky = strtol(at, &at, 10);
        // That table took seagrass to dim light, as it does in later versions.
        sky = strstr(world, "ocean-1.14.4") ? 0 : sky;
        const json_t *entry = find_listed(json_object_get(run->json, "worst"), x, z);
        long found_block = entry ? (long)number_in(entry, "block_wrong") : 0;
        long found_sky = entry ? (long)number_in(entry, "sky_wrong") : 0;
        if (found_block != block || found_sky != sky)
            fail_msg("%s: chunk %ld, %ld has %ld and %ld wrong cells, not %ld and %ld", world, x, z,
                     found_block, found_sky, block, sky);
        exact += block == 0 && sky == 0;
        block_total += block;
        sky_total += sky;
    }
    fclose(table);
    print_message("%s: %ld of %ld exact\n", basename(world), exact, interior);
    assert_int_equal(number_in(run->json, "interior"), interior);
    assert_int_equal(number_in(run->json, "exact"), exact);
    assert_int_equal(number_in(run->json, "block_wrong"), block_total);
    assert_int_equal(number_in(run->json, "sky_wrong"), sky_total);
    assert_int_equal(number_in(json_object_get(run->json, "unknown_blocks"), "count"), 0);
    assert_int_equal(run->status, exact != interior);
}

static void assert_same_light(const anvil_loaded *game, const anvil_loaded *ours, int32_t x,
                              int32_t z) {
    mc_neighbourhood theirs = chunks_around(game, x, z), mine = chunks_around(ours, x, z);
    mc_height height = mc_height_union(game->height, ours->height);
    for (uint32_t kind = 0; kind < (game->has_sky ? 2U : 1U); kind++) {
        mc_layers expected[MC_MAX_SECTIONS + 2], found[MC_MAX_SECTIONS + 2];
        mc_saved_light(&theirs, kind, height, NULL, expected);
        mc_saved_light(&mine, kind, height, NULL, found);
        for (uint32_t i = 0; i < height.section_count + 2; i++)
            if (!mc_layers_equal(expected[i], found[i]))
                fail_msg("chunk %d, %d: light %u differs in entry %u", x, z, kind, i);
    }
}

static void strip_and_relight(const char *world, const char *table_path) {
    mc_error why;
    mc_blocks *blocks = block_table_create(&why);
    anvil_loaded game, ours;
    assert_done(anvil_load(&game, world, blocks, MC_KEEP_LIGHT | MC_KEEP_NBT, &why), &why);
    assert_shell("rm -rf w");
    for (size_t i = 0; i < game.chunk_count; i++) {
        mc_buffer dark = without_light(game.chunks[i]->nbt);
        store_stream(game.has_sky ? "w/region" : "w/DIM-1/region", game.chunks[i]->x,
                     game.chunks[i]->z, ANVIL_UNCOMPRESSED, mc_span_of(&dark));
        mc_buffer_free(&dark);
    }
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, (int)game.chunk_count, 0);
    assert_done(anvil_load(&ours, "w", blocks, MC_KEEP_LIGHT | MC_KEEP_NBT, &why), &why);
    assert_int_equal(ours.chunk_count, game.chunk_count);
    for (size_t i = 0; i < game.chunk_count; i++)
        assert_same_but_for_light(game.chunks[i]->nbt, ours.chunks[i]->nbt);

    FILE *table = fopen(table_path, "r");
    char line[256];
    require(table && fgets(line, sizeof line, table), "cannot read chunks.tsv");
    for (char *at; (at = fgets(line, sizeof line, table));) {
        long x = strtol(at, &at, 10), z = strtol(at, &at, 10);
        long block = strtol(at, &at, 10), sky = strtol(at, &at, 10);
        if (block == 0 && sky == 0)
            assert_same_light(&game, &ours, (int32_t)x, (int32_t)z);
    }
    fclose(table);
    anvil_loaded_free(&game);
    anvil_loaded_free(&ours);
    mc_blocks_destroy(blocks);
}

static void for_each_world(void (*check)(const char *world, const char *table_path)) {
    char pattern[PATH_MAX];
    assert_true(path_format(pattern, NULL, "%s/*/chunks.tsv", find_data("worlds")));
    glob_t tables;
    assert_int_equal(glob(pattern, 0, NULL, &tables), 0);
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        const char *table = tables.gl_pathv[i];
        char world[PATH_MAX];
        snprintf(world, sizeof world, "%.*s", (int)(strrchr(table, '/') - table), table);
        check(world, table);
    }
    globfree(&tables);
}

static void every_chunk_has_the_listed_differences(void **state) {
    (void)state;
    for_each_world(check_against_table);
}

static void stripped_worlds_get_the_games_light_again(void **state) {
    (void)state;
    for_each_world(strip_and_relight);
}

static void the_games_lz4_is_read(void **state) {
    (void)state;
    const char *world = find_data("worlds/lz4-1.21.11-unlit");
    const host_run *run = RUN_OK("verify", world, "--json");
    assert_int_equal(number_in(run->json, "chunks"), 256);
    assert_int_equal(number_in(run->json, "unfinished"), 256);
    assert_int_equal(number_in(run->json, "interior"), 0);
}

static void numeric_ids_are_refused_by_name(void **state) {
    (void)state;
    const char *world = find_data("worlds/legacy-1.8.9");
    assert_bad_input(RUN_HOST("verify", world), "saved by Minecraft 1.8.9 or older");
    assert_bad_input(RUN_HOST("relight", world, "--out", "copy"), "saved by Minecraft 1.8.9");
    assert_shell("test ! -e copy");
}

// Copies a world of WICK_DATA/hard-worlds to "w".
static void copy_hard_world(const char *name) {
    copy_folder(find_data("hard-worlds"), name, "w");
}

static void light_from_unfinished_chunks_stays(void **state) {
    (void)state;
    copy_hard_world("edge-1.18");
    RUN_OK("relight", "w");
    assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, 308, 11, 1087), 5);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 0, 73);
}

static void a_mods_lamps_are_neither_wrong_nor_put_out(void **state) {
    (void)state;
    copy_hard_world("modded-1.16.5");
    const host_run *run = RUN_OK("verify", "w", "--json");
    assert_int_equal(number_in(run->json, "unchecked"), 157);
    assert_int_equal(number_in(run->json, "wrong"), 0);
    static const char *const assumptions[] = {"transparent", "opaque"};
    for (size_t i = 0; i < 2; i++) {
        RUN_OK("relight", "w", "--unknown-blocks", assumptions[i]);
        assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, -268, 41, -107), 15);
        assert_relit(RUN_HOST("relight", "w", "--json", "--unknown-blocks", assumptions[i]), 0, 0,
                     221);
    }
}

static void absent_arrays_under_islands_are_not_wrong(void **state) {
    (void)state;
    copy_hard_world("end-islands");
    const host_run *run = RUN_HOST("verify", "w", "--json");
    assert_int_equal(number_in(run->json, "sky_wrong"), 12);
    assert_int_equal(number_in(run->json, "block_wrong"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_chunk_has_the_listed_differences),
        scratch_test(stripped_worlds_get_the_games_light_again),
        scratch_test(the_games_lz4_is_read),
        scratch_test(numeric_ids_are_refused_by_name),
        scratch_test(light_from_unfinished_chunks_stays),
        scratch_test(a_mods_lamps_are_neither_wrong_nor_put_out),
        scratch_test(absent_arrays_under_islands_are_not_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
