// Pictures, their font and their files.

#include <limits.h>

#include "anvil/saved_files.h"
#include "picture/font.h"
#include "picture/png_file.h"
#include "png_reader.h"

static const rgb white = {255, 255, 255};

static picture blank(int width, int height) {
    picture image;
    require(picture_create(&image, width, height, NULL), "no memory");
    return image;
}

// `art` has a '#' for each pixel that is not black, row after row. Frees the picture.
static void expect_art(picture *image, const char *art) {
    char seen[256] = "";
    for (int i = 0; i < image->width * image->height; i++)
        seen[i] = image->pixels[i].red ? '#' : '.';
    assert_string_equal(seen, art);
    picture_free(image);
}

static void impossible_sizes_are_refused(void **unused) {
    (void)unused;
    static const int64_t sizes[][2] = {{0, 1}, {1, -1}, {INT64_MAX, 2}, {100000, 100000}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        picture image;
        mc_error why;
        assert_false(picture_create(&image, sizes[i][0], sizes[i][1], &why));
        assert_mentions(why.message, "is not possible");
        picture_free(&image);
    }
}

static void fills_are_clipped(void **unused) {
    (void)unused;
    picture image = blank(4, 3);
    picture_fill(&image, -5, -5, 7, 6, white);
    picture_fill(&image, 3, 1, INT_MAX, INT_MAX, white);
    picture_fill(&image, 1, 2, -1, 1, white);
    expect_art(&image, "##.."
                       "...#"
                       "...#");
}

static void pasting_averages_and_clips(void **unused) {
    (void)unused;
    picture source = blank(4, 2), image = blank(2, 2);
    picture_fill(&source, 0, 0, 3, 2, (rgb){200, 100, 10});
    picture_paste(&image, -1, 1, &source, 2);
    assert_memory_equal(picture_at(&image, 0, 1), (&(rgb){100, 50, 5}), sizeof(rgb));
    expect_art(&image, "..#.");
    picture_free(&source);
}

static void text_is_drawn_where_it_is_measured(void **unused) {
    (void)unused;
    picture image = blank(font_width("T\xc2\xb5", 1), FONT_CAP_HEIGHT - 1);
    font_draw(&image, 0, 0, 1, white, "T\xc2\xb5 and more");
    expect_art(&image, "#####.#####"
                       "..#...#...#"
                       "..#...#...#"
                       "..#...#...#"
                       "..#...#...#"
                       "..#...#...#");
    image = blank(8, 3);
    font_draw(&image, -2, 0, 2, white, "T");
    expect_art(&image, "########"
                       "########"
                       "..##....");
    assert_int_equal(font_width("", 3), 0);
}

static void every_character_has_a_glyph_of_its_own(void **unused) {
    (void)unused;
    enum { GLYPHS = 96, GLYPH_PIXELS = FONT_ADVANCE * FONT_HEIGHT };
    picture column = blank(FONT_ADVANCE, GLYPHS * FONT_HEIGHT);
    for (int i = 0; i < GLYPHS; i++) {
        font_draw(&column, 0, i * FONT_HEIGHT, 1, white, (char[]){(char)(' ' + i), 0});
        for (int earlier = 0; earlier < i; earlier++)
            assert_memory_not_equal(picture_at(&column, 0, i * FONT_HEIGHT),
                                    picture_at(&column, 0, earlier * FONT_HEIGHT),
                                    GLYPH_PIXELS * sizeof(rgb));
    }
    picture_free(&column);
}

static void a_png_holds_every_pixel(void **unused) {
    (void)unused;
    picture image = blank(7, 5);
    for (uint32_t i = 0; i < 35; i++)
        image.pixels[i] = rgb_of(i * 0x3779b1U);
    assert_true(picture_write_png(&image, "a.png", NULL));
    picture read = take_png("a.png");
    assert_int_equal(read.width, 7);
    assert_int_equal(read.height, 5);
    assert_memory_equal(read.pixels, image.pixels, 35 * sizeof(rgb));
    picture_free(&read);
    picture_free(&image);
}

// A small file fails only when it is closed, and a large one while it is written.
static void a_full_disk_is_reported(void **unused) {
    (void)unused;
    for (int side = 1; side <= 2000; side += 1999) {
        picture image = blank(side, side);
        mc_error why;
        assert_false(picture_write_png(&image, "/dev/full", &why));
        assert_string_equal(why.message, "cannot write /dev/full: No space left on device");
        picture_free(&image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(fills_are_clipped),
        cmocka_unit_test(pasting_averages_and_clips),
        cmocka_unit_test(text_is_drawn_where_it_is_measured),
        cmocka_unit_test(every_character_has_a_glyph_of_its_own),
        scratch_test(a_png_holds_every_pixel),
        cmocka_unit_test(a_full_disk_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
