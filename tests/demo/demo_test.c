// The demo's landscape and its light, and the command as a user runs it.

#include "anvil/saved_files.h"
#include "commands/demo/landscape.h"
#include "commands/run_host.h"
#include "png_reader.h"

static landscape *light_landscape(void) {
    landscape *world = must_allocate(1, sizeof *world);
    mc_error why;
    mc_blocks *blocks = block_table_create(&why);
    common_options common = cli_defaults();
    common.module = required_env("WICK_MODULE");
    session wick;
    double seconds;
    assert_true(landscape_generate(world, DEMO_SEED, blocks, &common, &seconds, &why));
    assert_true(session_open(&wick, &common, mc_blocks_registry(blocks), &why));
    assert_true(landscape_light(world, &wick, &seconds, &why));
    session_close(&wick);
    mc_blocks_destroy(blocks);
    return world;
}

static void every_material_is_used_and_holds_the_light_that_it_should(void **unused) {
    (void)unused;
    landscape *world = light_landscape();
    int counts[MATERIAL_COUNT] = {0}, lamplit_cave = 0;
    for (int i = 0; i < LANDSCAPE_HEIGHT * LANDSCAPE_SIDE * LANDSCAPE_SIDE; i++) {
        int x = i % LANDSCAPE_SIDE, z = i / LANDSCAPE_SIDE % LANDSCAPE_SIDE,
            y = i / LANDSCAPE_SIDE / LANDSCAPE_SIDE;
        material block = landscape_get(world, x, y, z);
        uint32_t sky = landscape_level(world, WICK_SKY_LIGHT, x, y, z);
        uint32_t lamps = landscape_level(world, WICK_BLOCK_LIGHT, x, y, z);
        counts[block]++;
        lamplit_cave += block == AIR && sky == 0 && lamps > 0;
        if (block == STONE)
            assert_int_equal(sky + lamps, 0);
        if (block == LANTERN || block == LAVA)
            assert_int_equal(lamps, 15);
        if (y == LANDSCAPE_HEIGHT - 1)
            assert_int_equal(sky, 15);
    }
    assert_true(lamplit_cave > 100);
    for (int block = 0; block < MATERIAL_COUNT; block++)
        require(counts[block] > 0, "no %s", material_looks[block].state);
    free(world);
}

// The sums of all channels in the day's half and in the night's.
static void measure_picture(const char *before, const char *options, long sums[2]) {
    char line[256];
    snprintf(line, sizeof line, "%s " HOST "demo --json --out a.png %s", before, options);
    json_t *report = succeeded(run_shell(line))->json;
    const char *named;
    double seconds;
    json_int_t peak;
    assert_int_equal(json_unpack(report, "{ss sf s{s{sI}}}", "picture", &named, "seconds", &seconds,
                                 "engine", "arena", "peak_bytes", &peak),
                     0);
    assert_string_equal(named, "a.png");
    assert_true(seconds > 0 && peak > 0);
    picture image = take_png("a.png");
    sums[0] = sums[1] = 0;
    for (int i = 0; i < image.width * image.height; i++)
        sums[i % image.width >= image.width / 2] +=
            image.pixels[i].red + image.pixels[i].green + image.pixels[i].blue;
    picture_free(&image);
}

static void the_picture_is_shaded_by_the_computed_light(void **unused) {
    (void)unused;
    long usual[2], lanterns_out[2];
    measure_picture("", "", usual);
    measure_picture("echo lantern 0 0 |", "--blocks /dev/stdin", lanterns_out);
    assert_true(usual[0] > 2 * usual[1]);
    long lost_by_day = usual[0] - lanterns_out[0], lost_by_night = usual[1] - lanterns_out[1];
    assert_true(lost_by_night > usual[1] / 100);
    assert_true(lost_by_night > 2 * lost_by_day);
}

static void failures_name_their_cause(void **unused) {
    (void)unused;
    static const char *const cases[][3] = {
        {"--out", "/no/such/demo.png", "cannot write /no/such/demo.png: No such file"},
        {"--blocks", "/no/such.tsv", "/no/such.tsv: No such file"},
        {"--module", "/no/such.so", "cannot load the module: /no/such.so"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const host_run *run = RUN_HOST("demo", "--json", cases[i][0], cases[i][1]);
        assert_int_equal(run->status, STATUS_BAD_INPUT);
        assert_mentions(text_in(run->json, "error"), cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_material_is_used_and_holds_the_light_that_it_should),
        scratch_test(the_picture_is_shaded_by_the_computed_light),
        scratch_test(failures_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
