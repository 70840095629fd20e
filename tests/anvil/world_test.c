// Finding a world's dimensions, their skies and their chunks.

#include "anvil/loaded.h"
#include "anvil/saved_files.h"
#include "anvil/world.h"
#include "support/check.h"
#include "support/file.h"

static void add_region(const char *folder) {
    char path[PATH_MAX];
    assert_true(path_format(path, NULL, "%s/r.0.0.mca", folder));
    write_text(path, "");
}

static anvil_world find(const char *path, const char *only) {
    anvil_world world;
    mc_error why;
    assert_done(anvil_find_world(&world, path, only, &why), &why);
    return world;
}

// Spells each dimension as its name, the last part of its world's folder, and its sky.
static void assert_finds(const char *path, const char *only, const char *expected) {
    static const char *const skies[] = {[ANVIL_SKY_UNKNOWN] = "?",
                                        [ANVIL_SKY_YES] = "sky",
                                        [ANVIL_SKY_NO] = "dark",
                                        [ANVIL_SKY_BY_VERSION] = "end"};
    anvil_world world = find(path, only);
    mc_error spelled = {0};
    for (size_t i = 0; i < world.dimension_count; i++) {
        const anvil_dimension *dimension = &world.dimensions[i];
        mc_error before = spelled;
        mc_fail(&spelled, "%s%s%s %s %s", before.message, i ? ", " : "", dimension->name,
                basename(dimension->world_folder), skies[dimension->sky]);
    }
    anvil_world_free(&world);
    assert_string_equal(spelled.message, expected);
}

static void assert_not_found(const char *path, const char *only, const char *cause) {
    anvil_world world;
    mc_error why;
    assert_false(anvil_find_world(&world, path, only, &why));
    assert_mentions(why.message, cause);
}

static void the_classic_layout_is_found(void **state) {
    (void)state;
    add_region("w/DIM1/region");
    add_region("w/DIM-1/region");
    add_region("w/DIM7/region");
    add_region("w/region");
    add_region("w/entities");
    add_region("w/DIMLY/region");
    assert_finds("w/", NULL,
                 ANVIL_OVERWORLD " w sky, " ANVIL_NETHER " w dark, " ANVIL_END " w end, DIM7 w ?");
    assert_finds("w", "nether", ANVIL_NETHER " w dark");
    assert_finds("w", "the_end", ANVIL_END " w end");
    assert_finds("w/region", NULL, ANVIL_OVERWORLD " w sky");
    assert_finds("w/DIM-1", NULL, ANVIL_NETHER " w dark");
    assert_int_equal(chdir("w/DIM-1/region"), 0);
    assert_finds(".", NULL, ANVIL_NETHER " w dark");
    assert_finds("../../DIM1//region", NULL, ANVIL_END " w end");
}

static void namespaced_dimensions_are_found(void **state) {
    (void)state;
    add_region("w/dimensions/minecraft/overworld/region");
    add_region("w/dimensions/minecraft/overworld/poi");
    add_region("w/dimensions/minecraft/the_nether/region");
    add_region("w/dimensions/mod/space/moon/region");
    add_region("w/dimensions/mod/region/region");
    assert_int_equal(symlink("..", "w/dimensions/mod/circle"), 0);
    assert_finds("w", "mod:space/moon", "mod:space/moon w ?");
    add_region("elsewhere/region");
    assert_int_equal(symlink("../../../elsewhere", "w/dimensions/mod/far"), 0);
    assert_finds("w", NULL,
                 ANVIL_OVERWORLD " w sky, " ANVIL_NETHER
                                 " w dark, mod:far w ?, mod:region w ?, mod:space/moon w ?");
    assert_finds("w/dimensions/minecraft/the_nether", NULL, ANVIL_NETHER " w dark");
}

static void bukkits_siblings_are_found_once(void **state) {
    (void)state;
    add_region("w/region");
    add_region("w_nether/DIM-1/region");
    add_region("w_the_end/DIM1/region");
    const char *all =
        ANVIL_OVERWORLD " w sky, " ANVIL_NETHER " w_nether dark, " ANVIL_END " w_the_end end";
    assert_finds("w", NULL, all);
    assert_finds("w/.", NULL, all);
    assert_int_equal(symlink("../w_nether/DIM-1", "w/DIM-1"), 0);
    assert_finds("w", "nether", ANVIL_NETHER " w dark");
}

static void finding_nothing_is_explained(void **state) {
    (void)state;
    write_text("empty/region/notes.txt", "");
    write_text("beta/region/r.0.0.mcr", "");
    write_text("pocket/db/CURRENT", "");
    add_region("w/region");
    add_region("w/DIM1/region");
    assert_not_found("nowhere", NULL, "nowhere: No such file");
    assert_not_found("empty", NULL, "empty: found no region files");
    write_text("server/lobby/level.dat", "");
    assert_not_found("server", NULL, "name a world in it, such as server/lobby");
    assert_not_found("beta", NULL, "Minecraft 1.1 or older");
    assert_not_found("pocket", NULL, "Bedrock");
    assert_not_found("w/region/r.0.0.mca", NULL, "not a folder");
    assert_not_found("w", "nether", "no dimension 'nether', only " ANVIL_OVERWORLD ", " ANVIL_END);
}

static void put_named_type(mc_buffer *out, const char *dimension, const char *type) {
    mc_put_tag(out, MC_NBT_COMPOUND, dimension);
    mc_put_string(out, "type", type);
    mc_put_end(out);
}

static void write_settings(const char *path, const char *const *nesting) {
    mc_buffer out = {0};
    size_t depth = 0;
    for (; nesting[depth]; depth++)
        mc_put_tag(&out, MC_NBT_COMPOUND, nesting[depth]);
    put_named_type(&out, "mod:like_nether", ANVIL_NETHER);
    put_named_type(&out, "mod:packed", "mod:type");
    mc_put_tag(&out, MC_NBT_COMPOUND, ANVIL_OVERWORLD);
    mc_put_tag(&out, MC_NBT_COMPOUND, "type");
    mc_put_integer(&out, MC_NBT_BYTE, "has_skylight", 0);
    mc_put_integer(&out, MC_NBT_INT, "min_y", -128);
    mc_put_integer(&out, MC_NBT_INT, "height", 512);
    for (size_t i = 0; i < depth + 2; i++)
        mc_put_end(&out);
    write_compressed(path, ANVIL_GZIP, mc_span_of(&out));
    mc_buffer_free(&out);
}

static void assert_settings_apply(void) {
    assert_finds("w", NULL, ANVIL_OVERWORLD " w dark, mod:like_nether w dark, mod:packed w ?");
    anvil_world world = find("w/region", NULL);
    assert_int_equal(world.dimensions[0].declared_height.first_section, -8);
    assert_int_equal(world.dimensions[0].declared_height.section_count, 32);
    anvil_world_free(&world);
}

static void settings_give_the_type(void **state) {
    (void)state;
    add_region("w/region");
    add_region("w/dimensions/mod/like_nether/region");
    add_region("w/dimensions/mod/packed/region");
    write_settings("w/level.dat",
                   (const char *[]){"", "Data", "WorldGenSettings", "dimensions", NULL});
    assert_settings_apply();

    write_file("w/level.dat", "\x1f\x8b broken", 9);
    anvil_world world = find("w", NULL);
    assert_int_equal(world.dimensions[0].sky, ANVIL_SKY_YES);
    assert_mentions(world.dimensions[0].settings_fault.message, "level.dat: the gzip stream");
    anvil_world_free(&world);

    write_settings("w/data/minecraft/world_gen_settings.dat",
                   (const char *[]){"", "data", "dimensions", NULL});
    assert_settings_apply();
}

static void assert_inferred(anvil_sky sky, anvil_sky_source source) {
    mc_blocks *blocks = block_table_create(NULL);
    anvil_world world = find("backup", NULL);
    mc_error why;
    assert_done(anvil_infer_sky(&world.dimensions[0], blocks, &why), &why);
    assert_int_equal(world.dimensions[0].sky, sky);
    assert_int_equal(world.dimensions[0].sky_source, source);
    anvil_world_free(&world);
    mc_blocks_destroy(blocks);
}

static void an_unknown_sky_goes_by_the_lit_chunks(void **state) {
    (void)state;
    static const uint8_t light[WICK_LIGHT_BYTES];
    section_recipe dark = {0, .palette = PALETTE("minecraft:stone")};
    section_recipe bright = {0, .light = {NULL, light}};
    store_chunk("backup", &(chunk_recipe){.x = 0});
    store_chunk("backup", &(chunk_recipe){1, .unlit = true, .sections = &bright, 1});
    assert_inferred(ANVIL_SKY_YES, ANVIL_SKY_ASSUMED);
    store_chunk("backup", &(chunk_recipe){2, .sections = &dark, 1});
    assert_inferred(ANVIL_SKY_NO, ANVIL_SKY_FROM_ARRAYS);
    store_chunk("backup", &(chunk_recipe){99, .sections = &bright, 1});
    assert_inferred(ANVIL_SKY_YES, ANVIL_SKY_FROM_ARRAYS);
}

static void loading_keeps_the_finished_chunks(void **state) {
    (void)state;
    mc_blocks *blocks = block_table_create(NULL);
    anvil_loaded loaded;
    mc_error why;
    store_chunk("w/DIM1/region", &(chunk_recipe){5, 5, .status = "minecraft:noise"});
    assert_false(anvil_load(&loaded, "w", blocks, 0, &why));
    assert_mentions(why.message, "w/DIM1/region: it has no finished chunk");

    section_recipe deep = {-4, .palette = PALETTE("minecraft:stone")};
    store_chunk("w/DIM1/region", &(chunk_recipe){-40, 3, .sections = &deep, 1});
    store_chunk("w/DIM1/region", &(chunk_recipe){7, 2, .unlit = true});
    store_chunk("w/DIM1/region", &(chunk_recipe){7, -2, .version = GAME_1_21_10});
    assert_done(anvil_load(&loaded, "w", blocks, 0, &why), &why);
    assert_int_equal(loaded.chunk_count, 3);
    assert_true(loaded.has_sky && loaded.height.first_section == -4);
    assert_int_equal(loaded.height.section_count, 20);
    assert_null(anvil_loaded_chunk(&loaded, 5, 5));
    assert_ptr_equal(anvil_loaded_chunk(&loaded, -40, 3), loaded.chunks[2]);
    anvil_loaded_free(&loaded);

    store_chunk("w/DIM1/region", &(chunk_recipe){8, 2, .status = ""});
    assert_false(anvil_load(&loaded, "w", blocks, 0, &why));
    assert_mentions(why.message, "chunk 8, 2: it has no Status");
    mc_blocks_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_classic_layout_is_found),
        scratch_test(namespaced_dimensions_are_found),
        scratch_test(bukkits_siblings_are_found_once),
        scratch_test(finding_nothing_is_explained),
        scratch_test(settings_give_the_type),
        scratch_test(an_unknown_sky_goes_by_the_lit_chunks),
        scratch_test(loading_keeps_the_finished_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
