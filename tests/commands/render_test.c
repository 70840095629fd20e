// wick-host render: the pixel that stands for a block has the colour of its light.

#include "commands/dark_world.h"
#include "commands/render/colours.h"
#include "demo/png_reader.h"
#include "support/check.h"

static const wick_chunk_pos corner = {-2, -2};

#define RENDER(...) RUN_HOST("render", "w", "--out", "map.png", "--json", __VA_ARGS__)

// A torch stands at 1, 16, 14.
static rgb colour_at(const host_run *run, int x, int z) {
    const json_t *map = json_object_get(run->json, "map");
    require(map, "no map: %s", run->err);
    json_int_t blocks = number_in(map, "blocks_per_dot"), pixels = number_in(map, "pixels_per_dot");
    assert_int_equal(link("map.png", "taken.png"), 0);
    picture page = take_png("taken.png");
    assert_int_equal(page.width, number_in(run->json, "width"));
    rgb colour = *picture_at(
        &page, (int)(number_in(map, "left") + (x - number_in(map, "x")) / blocks * pixels),
        (int)(number_in(map, "top") + (z - number_in(map, "z")) / blocks * pixels));
    picture_free(&page);
    return colour;
}

static void assert_colour(const host_run *run, int x, int z, rgb expected) {
    rgb found = colour_at(run, x, z);
    assert_memory_equal(&found, &expected, sizeof found);
}

static void levels_show_from_above_and_in_slices(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, NULL);
    const host_run *run = RENDER("--light", "block", "--scale", "2");
    assert_int_equal(run->status, 0);
    assert_colour(run, 1, 14, colour_of_level(VIEW_BLOCK, 14));
    assert_colour(run, -2, 16, colour_of_level(VIEW_BLOCK, 9));
    assert_colour(RENDER("--light", "block", "--scale=1", "--y", "20"), -2, 16,
                  colour_of_level(VIEW_BLOCK, 5));
    assert_colour(RENDER("--light", "sky", "--scale=1", "--y", "900"), 3, 3,
                  colour_of_level(VIEW_SKY, 15));
    assert_colour(RENDER("--light", "sky", "--scale=1", "--y", "-900"), 3, 3,
                  colour_of_level(VIEW_SKY, 0));
    assert_colour(RENDER("--light", "sky", "--scale=1", "--y", "15"), 3, 3, COLOUR_SOLID);
}

static void night_is_dark_but_for_the_torches(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, NULL);
    rgb day = colour_at(RENDER("--scale=1"), 10, 4);
    const host_run *run = RENDER("--light", "night", "--scale=1");
    rgb night = colour_at(run, 10, 4), beside_torch = colour_at(run, 2, 14);
    assert_true(night.green < day.green / 2);
    assert_true(beside_torch.red > day.red && beside_torch.red > beside_torch.blue);
}

static unsigned spoil_two_cells(lit_chunk *chunk) {
    if (chunk->recipe.x == -1 && chunk->recipe.z == 1) {
        chunk->light[WICK_SKY_LIGHT][wick_cell_index(5, 9, 3) / 2] = 0x2F;
        chunk->light[WICK_BLOCK_LIGHT][wick_cell_index(8, 15, 8) / 2] = 0x07;
    }
    return ANVIL_ZLIB;
}

static void wrong_cells_show_where_they_are(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, spoil_two_cells);
    const host_run *run = RENDER("--light", "wrong", "--scale=1", "--threads", "5");
    assert_int_equal(number_in(run->json, "wrong_cells"), 2);
    assert_colour(run, -11, 19, colour_of_fault(WICK_SKY_LIGHT, false));
    assert_colour(run, -8, 24, colour_of_fault(WICK_BLOCK_LIGHT, true));
    assert_colour(run, -12, 19, COLOUR_NEAR_WRONG);
    assert_colour(run, 8, 8, COLOUR_RIGHT);
    assert_colour(run, 40, 40, COLOUR_NOT_COMPARED);
    assert_int_equal(
        number_in(RENDER("--light", "wrong", "--scale=1", "--y", "25")->json, "wrong_cells"), 1);

    // A far chunk shrinks the map, and the worst cell still wins its dot.
    store_lit_world("w/region", (wick_chunk_pos){100000, 0}, 1, 1, NULL);
    run = RENDER("--light", "wrong");
    assert_int_equal(number_in(json_object_get(run->json, "map"), "blocks_per_dot"), 512);
    assert_colour(run, -11, 19, colour_of_fault(WICK_SKY_LIGHT, false));
}

static void unlit_and_damaged_chunks_are_marked(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, darken);
    assert_colour(RENDER("--light", "block", "--scale=1"), 8, 8, COLOUR_UNLIT);
    assert_colour(RENDER("--light", "block", "--scale=1", "--computed"), -2, 16,
                  colour_of_level(VIEW_BLOCK, 9));
    store_stream("w/region", 1, 1, ANVIL_ZLIB, span_of_text("junk"));
    const host_run *run = RENDER("--chunks", "0,0,1,1", "--scale=1");
    assert_int_equal(run->status, 2);
    assert_int_equal(number_in(run->json, "finished"), 3);
    assert_colour(run, 20, 20, COLOUR_DAMAGED);
}

static unsigned add_a_roof(lit_chunk *chunk) {
    chunk->sections[2].palette = chunk->sections[0].palette;
    return ANVIL_ZLIB;
}

static void the_nether_is_seen_from_under_its_roof(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, add_a_roof);
    store_lit_world("w/DIM-1/region", corner, 5, 5, add_a_roof);
    assert_colour(RENDER("--light", "block", "--scale=1"), 2, 14, colour_of_level(VIEW_BLOCK, 0));
    assert_colour(RENDER("--light", "block", "--scale=1", "--dimension", "nether"), 2, 14,
                  colour_of_level(VIEW_BLOCK, 13));
}

static void mistakes_are_named(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 1, 1, NULL);
    assert_bad_input(RUN_HOST("render", "w"), "--out is missing");
    assert_bad_input(RUN_HOST("render", "w", "--out", "w/level.dat"), "does not end in .png");
    assert_bad_input(RUN_HOST("render", "w", "--out", "no/map.png"), "cannot write no/map.png");
    assert_mentions(RENDER("--light", "dusk")->err, "'dusk' is not day, night");
    assert_mentions(RENDER("--light", "wrong", "--computed")->err, "contradicts");
    assert_mentions(RENDER("--chunks", "5,5,6,6")->err,
                    "no finished chunk to draw within --chunks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(levels_show_from_above_and_in_slices),
        scratch_test(night_is_dark_but_for_the_torches),
        scratch_test(wrong_cells_show_where_they_are),
        scratch_test(unlit_and_damaged_chunks_are_marked),
        scratch_test(the_nether_is_seen_from_under_its_roof),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
