// The sky and the height that a world's data packs give its dimensions.

#include <stdio.h>

#include "anvil/saved_files.h"
#include "anvil/world.h"
#include "commands/run_host.h"
#include "support/check.h"
#include "support/file.h"

#define DARK_TYPE "{\"has_skylight\": false, \"min_y\": -128, \"height\": 512}"
#define BRIGHT_TYPE "\xEF\xBB\xBF{\"has_skylight\": true}"
#define MOON "w/dimensions/my/moon/region"

#define ENABLE(...)                                                                                \
    enable_data_packs("w/level.dat", (const char *const[]){"vanilla", __VA_ARGS__, NULL})

// Its regions are gone.
static anvil_dimension settings_of(const char *folder) {
    anvil_world world;
    mc_error why;
    assert_done(anvil_find_world(&world, folder, NULL, &why), &why);
    anvil_dimension found = world.dimensions[0];
    anvil_world_free(&world);
    return found;
}

static void make_world(void) {
    store_chunk(MOON, &(chunk_recipe){0});
    store_chunk("w/DIM-1/region", &(chunk_recipe){0});
    write_text("w/datapacks/a/data/my/dimension/moon.json", "{\"type\": \"my:deep/cave\"}");
    write_text("w/datapacks/a/data/my/dimension_type/deep/cave.json", DARK_TYPE);
    write_text("w/datapacks/b/data/my/dimension_type/deep/cave.json", BRIGHT_TYPE);
    write_text("w/datapacks/b/data/minecraft/dimension_type/the_nether.json", BRIGHT_TYPE);
}

static void the_last_enabled_pack_gives_the_type(void **state) {
    (void)state;
    make_world();
    assert_int_equal(settings_of(MOON).sky, ANVIL_SKY_UNKNOWN);
    ENABLE("file/a", "file/removed");
    assert_int_equal(settings_of(MOON).sky, ANVIL_SKY_NO);
    assert_int_equal(settings_of(MOON).declared_height.first_section, -8);
    assert_int_equal(settings_of(MOON).declared_height.section_count, 32);
    assert_string_equal(settings_of(MOON).settings_fault.message, "");
    assert_int_equal(settings_of("w/DIM-1").sky, ANVIL_SKY_NO);
    ENABLE("file/a", "file/b");
    assert_int_equal(settings_of(MOON).sky, ANVIL_SKY_YES);
    assert_int_equal(settings_of("w/DIM-1").sky, ANVIL_SKY_YES);

    write_text("w/datapacks/b/data/my/dimension_type/deep/cave.json", "{\n\"has_skylight\" true}");
    assert_int_equal(settings_of(MOON).sky, ANVIL_SKY_NO);
    assert_mentions(RUN_HOST("verify", "w")->err, "deep/cave.json: line 2");
}

static mc_height height_with(const char *type) {
    write_text("w/datapacks/a/data/my/dimension_type/deep/cave.json", type);
    return settings_of(MOON).declared_height;
}

static void numbers_are_read_as_the_game_reads_them(void **state) {
    (void)state;
    make_world();
    ENABLE("file/a");
    mc_height height = height_with("{\"has_skylight\": true, \"min_y\": -64.0, \"height\": 3.84e2,"
                                   " \"fixed_time\": 18446744073709551615}");
    assert_int_equal(height.first_section, -4);
    assert_int_equal(height.section_count, 24);
    height = height_with("{\"has_skylight\": true, \"height\": 384}");
    assert_int_equal(height.section_count, 0);
    height = height_with("{\"has_skylight\": true, \"min_y\": 1e300, \"height\": 384}");
    assert_int_equal(height.section_count, 0);
}

static void json_that_would_fill_the_memory_is_passed_over(void **state) {
    (void)state;
    make_world();
    ENABLE("file/a");
    mc_buffer text = {0};
    mc_put_bytes(&text, "[", 1);
    for (int i = 0; i < 1 << 19; i++)
        mc_put_bytes(&text, "{},", 3);
    mc_put_bytes(&text, "0]", sizeof "0]");
    height_with((const char *)text.bytes);
    assert_mentions(settings_of(MOON).settings_fault.message, "cave.json: it has too many values");
    mc_buffer_free(&text);
}

static void zip_pack(const char *method) {
    char line[400];
    snprintf(line, sizeof line,
             "cd w/datapacks/a && python3 -c 'import glob, zipfile\n"
             "with zipfile.ZipFile(\"../a.zip\", \"w\", zipfile.%s) as z:\n"
             " z.comment = b\"hello\"\n"
             " for f in glob.glob(\"**/*.json\", recursive=True): z.write(f)'",
             method);
    assert_shell(line);
}

static void a_zip_is_read_and_a_damaged_one_is_never_misread(void **state) {
    (void)state;
    make_world();
    ENABLE("file/a.zip");
    zip_pack("ZIP_STORED");
    assert_int_equal(settings_of(MOON).sky, ANVIL_SKY_NO);
    zip_pack("ZIP_DEFLATED");
    assert_int_equal(settings_of(MOON).declared_height.section_count, 32);

    mc_buffer zip = {0};
    assert_true(file_read_all("w/datapacks/a.zip", 4096, &zip, NULL));
    for (size_t at = 0; at < zip.size; at++) {
        patch_file("w/datapacks/a.zip", at, zip.bytes[at] ^ 0x81U, 1);
        anvil_dimension moon = settings_of(MOON);
        assert_true(moon.sky == ANVIL_SKY_UNKNOWN || moon.declared_height.section_count == 32);
        patch_file("w/datapacks/a.zip", at, zip.bytes[at], 1);
    }
    write_file("w/datapacks/a.zip", zip.bytes, zip.size / 2);
    assert_mentions(settings_of(MOON).settings_fault.message, "zip archive cannot be read");
    mc_buffer_free(&zip);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_last_enabled_pack_gives_the_type),
        scratch_test(numbers_are_read_as_the_game_reads_them),
        scratch_test(json_that_would_fill_the_memory_is_passed_over),
        scratch_test(a_zip_is_read_and_a_damaged_one_is_never_misread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
