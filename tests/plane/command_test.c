// wick-host plane, run as a user would.

#include <stdio.h>

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "demo/png_reader.h"

#define MAP "map 4\naAA\naA\xc3\xa9\nend\n"
#define SCENE MAP "door 0 0 east open\nobject 2 5 1 5\nlight 1 1 9 ff0000\nambient 2 1 0000ff\n"

static const host_run *draw_bytes(const void *bytes, size_t size) {
    write_file("a.scene", bytes, size);
    return RUN_HOST("plane", "a.scene", "--out", "a.png", "--scale", "8", "--json");
}

static picture picture_of(const void *bytes, size_t size) {
    succeeded(draw_bytes(bytes, size));
    return take_png("a.png");
}

static void assert_same_picture(const picture *expected, const void *bytes, size_t size) {
    picture found = picture_of(bytes, size);
    assert_true(found.width == expected->width && found.height == expected->height);
    assert_memory_equal(found.pixels, expected->pixels, sizeof(rgb) * found.width * found.height);
    picture_free(&found);
}

static void the_picture_shows_lights_shadows_and_ambients(void **state) {
    (void)state;
    picture image = picture_of(SCENE, strlen(SCENE));
    const int left = (image.width - 12 * 8) / 2 + 4, top = image.height - left - 7 * 8;
    const rgb through_door = *picture_at(&image, left + 5 * 8, top + 8);
    const rgb in_shadow = *picture_at(&image, left + 8, top + 6 * 8);
    const rgb in_ambient = *picture_at(&image, left + 10 * 8, top + 6 * 8);
    assert_true(through_door.red > 100 && through_door.blue < 30);
    assert_true(in_shadow.red < 30 && in_shadow.red == in_shadow.blue);
    assert_true(in_ambient.blue > 200 && in_ambient.red < 30);
    picture_free(&image);
    static const char viewed[] = MAP "ambient 2 1 010000\nviewer 0 0 20\n";
    const json_t *report = draw_bytes(viewed, strlen(viewed))->json;
    assert_int_equal(number_in(report, "rooms"), 3);
    assert_int_equal(number_in(report, "lit_cells"), 16);
    assert_int_equal(number_in(report, "seen_cells"), 32);
}

static void a_scene_reads_the_same_however_it_was_saved(void **state) {
    (void)state;
    picture expected = picture_of(SCENE, strlen(SCENE));
    static const char untidy[] = "\xef\xbb\xbf\r\n# A title\r\nMAP 4 \r\n\r\n  aAA\t \r\n \r\n  "
                                 "aA\xc3\xa9\r\nEnd # of it\r\n"
                                 "Door\t0  0 East OPEN\r\n\r\nobject 1 5 2 5 \r\nlight 1 1 9 "
                                 "FF0000 # red\rambient 2 1 0000ff";
    assert_same_picture(&expected, untidy, strlen(untidy));
    char apart[sizeof SCENE + 16];
    snprintf(apart, sizeof apart, "map 4\naAA\naAe\xcc\x81\nend\n%s", &SCENE[strlen(MAP)]);
    assert_same_picture(&expected, apart, strlen(apart));
    uint8_t latin[sizeof SCENE], wide[2 * sizeof SCENE] = {0xff, 0xfe};
    size_t length = 0;
    for (const uint8_t *at = (const uint8_t *)SCENE; *at; at++, length++)
        latin[length] = wide[2 + 2 * length] = *at == 0xc3 ? *++at + 0x40 : *at;
    assert_same_picture(&expected, latin, length);
    assert_same_picture(&expected, wide, 2 + 2 * length);
    picture_free(&expected);
}

static void a_tile_is_one_character_as_a_reader_sees_it(void **state) {
    (void)state;
    static const struct {
        const char *scene;
        int width, rooms;
    } cases[] = {
        {"map\na\u0302\u0301e\u0302\u0301\nend", 2, 2}, // two letters, accents apart
        {"map\n\u1ea5a\u0302\u0301\nend\nfloor \u00e2\u0301 ff0000", 2, 1}, // three forms of one
        {"map\n\U0001f1eb\U0001f1f7\U0001f44d\U0001f3fd.\nend", 3, 3}, // a flag, and a skin tone
        {"map\n\u1112\u1161\u11ab\ud55c\nend", 2, 1},                  // Hangul, apart and composed
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const json_t *report = draw_bytes(cases[i].scene, strlen(cases[i].scene))->json;
        assert_int_equal(number_in(report, "width"), cases[i].width);
        assert_int_equal(number_in(report, "rooms"), cases[i].rooms);
    }
}

static void a_wrong_scene_gets_its_line_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"# nothing\n", "a.scene: it holds no map"},
        {"\r\nlight 1 1 1 ffffff", ":2: a scene must open with its map"},
        {"\n```text\n" SCENE "```\n", "a.scene: it is in a Markdown code fence"},
        {"\nmap\naa\n", ":2: the map is not closed"},
        {"map\nend", ":2: the map has no rows"},
        {"map\naaa\n\naa\nend", ":4: this row has 2 tiles, but the first has 3"},
        {"map\naa\nviewer 1 1 1", ":3: a row of the map has a blank in it"},
        {"map 0", ":1: CELLS_PER_TILE is '0'"},
        {"map 30000\naa\nend", ":3: 2 by 1 tiles of 30000 by 30000 cells are more than the limit"},
        {"map 2049\na\nend",
         ":3: 1 by 1 tiles of 2049 by 2049 cells are more than the limit of 4194304"},
        {MAP "\033[31mlight 1 1 5 ffffff", "line 5 has the control character 0x1b"},
        {MAP "map", ":5: a scene has only one map"},
        {MAP "lamp 1 1", ":5: 'lamp' is not one of: map, floor, door"},
        {MAP "light 12 0 5 ffffff", ":5: cell (12, 0) is outside the plane of 12 by 8 cells"},
        {MAP "light 1 1 256 ffffff", ":5: RADIUS is '256', not a whole number from 0 to 255"},
        {MAP "light 1 1 5 red", ":5: COLOUR is 'red'"},
        {MAP "light 1 1 5 #ffffff", ":5: expected: light X Y RADIUS COLOUR ('#' starts a comment)"},
        {MAP "ambient 3 0 ffffff", ":5: tile (3, 0) is outside"},
        {MAP "door 0 0 up open", ":5: 'up' is not one of: north"},
        {MAP "door 0 0 west open", ":5: a door on that side of tile (0, 0) would lead outside"},
        {MAP "object 1 1 2", ":5: Y is missing"},
        {MAP "object 1 1 2 99", ":5: cell (2, 99) is outside"},
        {MAP "viewer 0 8 1", ":5: cell (0, 8) is outside"},
        {MAP "floor aA ffffff", ":5: 'aA' is not a character of the map"},
        {MAP "floor \"\" ffffff", ":5: '' is not a character of the map"},
        {MAP "floor b ffffff", ":5: 'b' is not a character of the map"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("a.scene", cases[i][0]);
        assert_bad_input(RUN_HOST("plane", "a.scene"), cases[i][1]);
    }
    assert_bad_input(RUN_HOST("plane", "gone.scene"), "gone.scene: No such file");
    assert_int_not_equal(access("wick-plane.png", F_OK), 0);
}

static void the_manual_shows_the_picture_of_the_example(void **state) {
    (void)state;
    char line[4096];
    snprintf(line, sizeof line, "cp '%s/../docs/images/plane.png' shown.png",
             required_env("WICK_TESTS"));
    assert_shell(line);
    snprintf(line, sizeof line, "%s/../host-stub/examples/keep.scene", required_env("WICK_TESTS"));
    RUN_OK("plane", line);
    picture shown = take_png("shown.png"), drawn = take_png("wick-plane.png");
    assert_true(shown.width == drawn.width && shown.height == drawn.height);
    assert_true(memcmp(shown.pixels, drawn.pixels, sizeof(rgb) * shown.width * shown.height) == 0);
    picture_free(&shown);
    picture_free(&drawn);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_picture_shows_lights_shadows_and_ambients),
        scratch_test(a_scene_reads_the_same_however_it_was_saved),
        scratch_test(a_tile_is_one_character_as_a_reader_sees_it),
        scratch_test(a_wrong_scene_gets_its_line_and_the_cause),
        scratch_test(the_manual_shows_the_picture_of_the_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
