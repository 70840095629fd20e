// wick-host verify on worlds that the game saved. Each lies in WICK_DATA/worlds, with a chunks.tsv
// that gives the wrong cells of each interior chunk.

#include "bench/checks.h"

#include <glob.h>

#include "anvil/saved_files.h"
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

static void check_against_table(const char *table_path) {
    char world[PATH_MAX];
    snprintf(world, sizeof world, "%.*s", (int)(strrchr(table_path, '/') - table_path), table_path);
    const host_run *run = RUN_HOST("verify", world, "--json", "--worst", "1000000");
    assert_string_equal(run->err, "");
    FILE *table = fopen(table_path, "r");
    char line[256];
    require(table && fgets(line, sizeof line, table), "cannot read chunks.tsv");

    long interior = 0, exact = 0, block_total = 0, sky_total = 0;
    for (char *at; (at = fgets(line, sizeof line, table)); interior++) {
        long x = strtol(at, &at, 10), z = strtol(at, &at, 10);
        long block = strtol(at, &at, 10), sky = strtol(at, &at, 10);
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

static void every_chunk_has_the_listed_differences(void **state) {
    (void)state;
    char worlds[PATH_MAX], pattern[PATH_MAX];
    find_data(worlds, sizeof worlds, "worlds");
    assert_true(path_format(pattern, NULL, "%s/*/chunks.tsv", worlds));
    glob_t tables;
    assert_int_equal(glob(pattern, 0, NULL, &tables), 0);
    for (size_t i = 0; i < tables.gl_pathc; i++)
        check_against_table(tables.gl_pathv[i]);
    globfree(&tables);
}

static void the_games_lz4_is_read(void **state) {
    (void)state;
    char world[PATH_MAX];
    find_data(world, sizeof world, "worlds/lz4-1.21.11-unlit");
    const host_run *run = RUN_HOST("verify", world, "--json");
    assert_int_equal(run->status, 0);
    assert_int_equal(number_in(run->json, "chunks"), 256);
    assert_int_equal(number_in(run->json, "unfinished"), 256);
    assert_int_equal(number_in(run->json, "interior"), 0);
}

static void numeric_ids_are_refused_by_name(void **state) {
    (void)state;
    char world[PATH_MAX];
    find_data(world, sizeof world, "worlds/legacy-1.8.9");
    assert_bad_input(RUN_HOST("verify", world), "saved by Minecraft 1.8.9 or older");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_chunk_has_the_listed_differences),
        scratch_test(the_games_lz4_is_read),
        scratch_test(numeric_ids_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
