// verify, relight and render on worlds as other tools leave them: those of tests/worlds, zip
// archives, and formats that are not Anvil.

#include <zip.h>

#include "commands/dark_world.h"
#include "support/check.h"

// It succeeds in silence, and has nothing to do the second time.
static void relight_copy_of(const char *name) {
    copy_test_world(name, "w");
    const host_run *run = RUN_HOST("relight", "w");
    assert_string_equal(run->err, "");
    assert_int_equal(run->status, 0);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 0, 9);
}

static void each_world_gets_its_right_light(void **state) {
    (void)state;
    static const struct {
        const char *world;
        uint32_t kind;
        int32_t x, y, z;
        uint32_t level;
    } rows[] = {
        {"beside-unfinished", WICK_BLOCK_LIGHT, 47, 16, 30, 13},
        {"beside-missing", WICK_BLOCK_LIGHT, 47, 16, 24, 13},
        {"lower-case-status", WICK_BLOCK_LIGHT, 21, 16, 20, 13},
        {"no-position", WICK_BLOCK_LIGHT, 21, 16, 20, 13},
        {"blocks-of-26.3", WICK_BLOCK_LIGHT, 21, 16, 20, 13},
        {"folder-data-pack", WICK_BLOCK_LIGHT, 21, 16, 20, 13},
        {"upgraded", WICK_BLOCK_LIGHT, 21, 16, 20, 13},
        {"wet-barrier-1.20.4", WICK_SKY_LIGHT, 24, 18, 24, 15},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        relight_copy_of(rows[i].world);
        uint32_t level = saved_level("w/region", rows[i].kind, rows[i].x, rows[i].y, rows[i].z);
        require(level == rows[i].level, "%s: the level is %u", rows[i].world, level);
    }
}

static void only_a_chunk_amid_finished_ones_is_marked(void **state) {
    (void)state;
    relight_copy_of("beside-unfinished");
    for (int32_t i = 0; i < 9; i++) {
        mc_chunk *chunk = load_chunk("w/region", i % 3, i / 3);
        assert_int_equal(chunk->light_on, i == 4);
        free(chunk);
    }
}

static void sky_arrays_are_where_the_game_keeps_them(void **state) {
    (void)state;
    relight_copy_of("sky-island");
    mc_chunk *chunk = load_chunk("w/region", 1, 1);
    for (int32_t y = -6; y <= 21; y++)
        assert_int_equal(mc_chunk_section(chunk, y)->levels[WICK_SKY_LIGHT] != MC_LIGHT_ABSENT,
                         y >= 5 && y <= 7);
    free(chunk);
}

static void an_unlit_world_fails_until_it_is_relit(void **state) {
    (void)state;
    copy_test_world("unlit", "w");
    const host_run *run = RUN_HOST("verify", "w", "--json");
    assert_int_equal(run->status, 1);
    assert_int_equal(number_in(run->json, "missing_light"), 1);
    relight_copy_of("unlit");
    assert_exact("w", 1);
}

static void unpopulated_chunks_are_lit_on_request(void **state) {
    (void)state;
    copy_test_world("painted", "w");
    const host_run *run = RUN_HOST("relight", "w");
    assert_mentions(run->out, "as WorldPainter writes them: 9");
    assert_mentions(run->out, "pass --unpopulated");
    assert_relit(RUN_HOST("relight", "w", "--json", "--unpopulated"), 0, 9, 0);
    assert_relit(RUN_HOST("relight", "w", "--json", "--unpopulated"), 0, 0, 9);
}

// The same blocks in each, so the same picture.
static void upgraded_and_unpopulated_chunks_are_drawn(void **state) {
    (void)state;
    copy_test_world("unlit", "w");
    RUN_OK("render", "w", "--out", "unlit.png");
    copy_test_world("upgraded", "w");
    RUN_OK("render", "w", "--out", "upgraded.png");
    copy_test_world("painted", "w");
    RUN_OK("render", "w", "--out", "painted.png", "--unpopulated");
    assert_shell("cmp unlit.png upgraded.png && cmp unlit.png painted.png");
}

// Adds the region of the world "w" to an archive, under this name.
static void add_to_zip(const char *path, const char *name) {
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    assert_non_null(archive);
    assert_true(
        zip_file_add(archive, name, zip_source_file(archive, "w/region/r.0.0.mca", 0, -1), 0) >= 0);
    assert_int_equal(zip_close(archive), 0);
}

static void a_zipped_world_is_read_and_never_written(void **state) {
    (void)state;
    relight_copy_of("unlit");
    assert_shell("mkdir temporary");
    setenv("TMPDIR", "temporary", 1);
    static const char *const names[] = {"region/r.0.0.mca", "My Map/region/r.0.0.mca",
                                        "saves\\map\\region\\r.0.0.mca"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        remove("map.zip");
        add_to_zip("map.zip", names[i]);
        add_to_zip("map.zip", "__MACOSX/My Map/region/._r.0.0.mca");
        add_to_zip("map.zip", "Resources/font/r.png");
        assert_exact("map.zip", 1);
    }
    RUN_OK("render", "map.zip", "--out", "zip.png");
    RUN_OK("render", "w", "--out", "w.png");
    assert_relit(RUN_HOST("relight", "map.zip", "--json", "--dry-run"), 0, 0, 9);
    assert_bad_input(RUN_HOST("relight", "map.zip"), "unzip it first");

    add_to_zip("maps.zip", "a/region/r.0.0.mca");
    add_to_zip("maps.zip", "b/region/r.0.0.mca");
    assert_bad_input(RUN_HOST("verify", "maps.zip"), "maps.zip/");
    assert_exact("maps.zip/b", 1);

    add_to_zip("climbing.zip", "../../region/r.0.0.mca");
    assert_bad_input(RUN_HOST("verify", "climbing.zip"), "climbing.zip");
    assert_shell("head -c 300 map.zip >cut.zip");
    assert_bad_input(RUN_HOST("verify", "cut.zip"), "cut.zip");
    unsetenv("TMPDIR");
    assert_shell("cmp zip.png w.png && rmdir temporary && test ! -e region");
}

static void other_formats_are_refused_by_name(void **state) {
    (void)state;
    write_file("linear/region/r.0.0.linear", "\xC3\xFF\x13\x18\x3C\xCA\x9D\x9A", 8);
    write_file("lobby.slime", "\xB1\x0B\x0C", 3);
    write_text("bedrock/db/CURRENT", "MANIFEST-000001");
    write_file("bedrock/level.dat", "\x0A\0\0\0", 4);
    store_chunk("bare/region", &(chunk_recipe){.version = -1});
    // Half converted, so that a run on its Anvil files alone would leave terrain out.
    copy_test_world("unlit", "w");
    assert_shell("cp linear/region/r.0.0.linear w/region/r.1.0.linear");
    static const char *const rows[][2] = {{"linear", "Linear format"},
                                          {"w", "Linear format"},
                                          {"lobby.slime", "a Slime world"},
                                          {"bedrock", "a Bedrock world"},
                                          {"bare", "no data version"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        static const char *const commands[] = {"verify", "relight"};
        for (size_t j = 0; j < COUNT_OF(commands); j++) {
            const host_run *run = RUN_HOST(commands[j], rows[i][0]);
            assert_int_equal(run->status, 2);
            assert_mentions(run->err, rows[i][1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_world_gets_its_right_light),
        scratch_test(only_a_chunk_amid_finished_ones_is_marked),
        scratch_test(sky_arrays_are_where_the_game_keeps_them),
        scratch_test(an_unlit_world_fails_until_it_is_relit),
        scratch_test(unpopulated_chunks_are_lit_on_request),
        scratch_test(upgraded_and_unpopulated_chunks_are_drawn),
        scratch_test(a_zipped_world_is_read_and_never_written),
        scratch_test(other_formats_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
