// What `learn` says of blocks that are hard to tell, and how it treats its file.

#include <wick/light.h>

#include "learn/renamed_world.h"
#include "support/check.h"

// What the mod's blocks really do. The panel covers its west face.
static const char truth[] = "state\temission\topacity\tdown\tup\tnorth\tsouth\twest\teast\n"
                            "mod:lamp\t12\t15\n"
                            "mod:bright_rock\t12\t15\n"
                            "mod:ember\t3\t0\n"
                            "mod:ore\t0\t15\n"
                            "mod:beam\t0\t15\n"
                            "mod:fog\t0\t3\n"
                            "mod:tank_a\t0\t0\n"
                            "mod:tank_b\t9\t0\n"
                            "mod:step\t0\t0\tF\t0\t0\t0\t0\t0\n"
                            "mod:panel\t0\t0\t0\t0\t0\t0\tF\t0\n";

typedef struct placed {
    int x, y, z; // x and z within the chunk. The floor is stone up to y 15
    const char *name;
} placed;

#define BLOCKS(...) ((const placed[]){__VA_ARGS__, {0}})
#define NO_BLOCKS ((const placed[]){{0}})

static void store_scene_chunk(const char *folder, int32_t x, int32_t z, const placed *blocks) {
    const char *palettes[2][16] = {{"minecraft:stone"}, {"minecraft:air"}};
    uint16_t cells[2][WICK_SECTION_CELLS] = {{0}}, counts[2] = {1, 1};
    for (; blocks->name; blocks++) {
        int section = blocks->y / 16;
        cells[section][wick_cell_index(blocks->x, blocks->y, blocks->z)] = counts[section];
        palettes[section][counts[section]++] = blocks->name;
    }
    section_recipe sections[] = {{0, palettes[0], .cells = counts[0] > 1 ? cells[0] : NULL},
                                 {1, palettes[1], .cells = counts[1] > 1 ? cells[1] : NULL},
                                 {2, .palette = PALETTE("minecraft:air")}};
    store_chunk(folder, &(chunk_recipe){x, z, .unlit = true, .sections = sections,
                                        .section_count = COUNT_OF(sections)});
}

static void replace_all(void *context, uint8_t *nbt, size_t size) {
    for (const char *const *pair = context; pair && *pair; pair += 2)
        for (uint8_t *at; (at = memmem(nbt, size, pair[0], strlen(pair[0])));)
            memcpy(at, pair[1], strlen(pair[0]));
}

// Makes "world": 3 by 3 lit chunks with these blocks in the middle one, at 0, 0. `replacements` is
// optional: pairs of names, equally long, of which the second takes the first one's place.
static void store_lit_scene(const placed *blocks, const char *const *replacements) {
    for (int i = 0; i < 25; i++)
        store_scene_chunk("draft", i % 5 - 2, i / 5 - 2, i == 12 ? blocks : NO_BLOCKS);
    write_text("truth.tsv", truth);
    RUN_OK("relight", "draft", "--sky", "--blocks", "truth.tsv");
    copy_chunks("draft", "world", (chunk_area){-1, -1, 1, 1}, replace_all, (void *)replacements);
}

static const json_t *learn(void) {
    return RUN_OK("learn", "world", "--sky", "--out", "out.tsv", "--json")->json;
}

static const json_t *assert_row(const json_t *report, const char *name, const char *basis,
                                int emission, int opacity) {
    const json_t *state = learned_state(report, name);
    assert_string_equal(text_in(state, "basis"), basis);
    assert_int_equal(number_in(state, "emission"), emission);
    assert_int_equal(number_in(state, "opacity"), opacity);
    return state;
}

static void assert_no_row(const json_t *report, const char *name, const char *doubt) {
    const json_t *state = learned_state(report, name);
    assert_string_equal(text_in(state, "basis"), "no_row");
    assert_true(has_doubt(state, doubt));
}

static const json_t *verify(void) {
    const host_run *run = RUN_HOST("verify", "world", "--sky", "--blocks", "out.tsv", "--chunks",
                                   "0,0,0,0", "--json");
    require(run->json && !json_object_get(run->json, "error"), "%s", run->err);
    return run->json;
}

static json_int_t still_unknown(void) {
    return number_in(json_object_get(verify(), "unknown_blocks"), "count");
}

static void plain_cases_are_certain(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({3, 20, 3, "mod:lamp"}, {15, 20, 9, "mod:fog"}, {9, 25, 9, "mod:step"}),
                    NULL);
    const json_t *report = learn();
    const json_t *lamp = assert_row(report, "mod:lamp", "certain", 12, 15);
    assert_int_equal(number_in(lamp, "for"), 1);
    assert_int_equal(number_in(lamp, "against"), 0);
    assert_int_equal(number_in(json_object_get(lamp, "example"), "y"), 20);
    assert_row(report, "mod:fog", "certain", 0, 3);
    assert_string_not_equal(text_in(assert_row(report, "mod:step", "certain", 0, 0), "shape"),
                            "none");
    assert_int_equal(number_in(verify(), "exact"), 1);
    assert_shell("grep -q '^mod:lamp\t12\t15\t.*\tcertain\t.*\tat 3 20 3 ' out.tsv");
}

static void open_values_that_change_nothing_get_rows(void **state) {
    (void)state;
    store_lit_scene(
        BLOCKS({5, 5, 5, "mod:ore"}, {8, 16, 8, "minecraft:torch"}, {9, 16, 8, "mod:ember"}), NULL);
    const json_t *report = learn();
    assert_true(has_doubt(assert_row(report, "mod:ore", "harmless", 0, 15), "never_beside_light"));
    assert_true(has_doubt(assert_row(report, "mod:ember", "harmless", 0, 0), "emission_hidden"));
    assert_int_equal(number_in(verify(), "exact"), 1);
    assert_shell("grep -q '^mod:ember\t.*\tharmless\t0\\.\\.13\t0\t.*emission_hidden' out.tsv");
    assert_mentions(RUN_HOST("learn", "world", "--sky", "--out", "out.tsv")->out,
                    "it was never seen beside light");
}

static void open_values_that_matter_in_an_unlit_chunk_get_none(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({5, 5, 5, "mod:ore"}, {7, 5, 5, "mod:beam"}, {3, 20, 3, "mod:lamp"}),
                    NULL);
    store_scene_chunk("world", 5, 5,
                      BLOCKS({5, 16, 5, "mod:ore"}, {7, 5, 5, "mod:beam"}, {8, 5, 5, "mod:beam"},
                             {3, 20, 3, "mod:lamp"}, {9, 20, 9, "mod:fog"}));
    const json_t *report = learn();
    assert_no_row(report, "mod:ore", "matters_unlit");
    assert_no_row(report, "mod:fog", "only_unlit");
    assert_row(report, "mod:beam", "harmless", 0, 15); // buried there too
    assert_row(report, "mod:lamp", "certain", 12, 15);
    assert_shell("grep -q '^# mod:ore\t' out.tsv");
    assert_int_equal(still_unknown(), 1);
    assert_mentions(RUN_HOST("learn", "world", "--sky", "--out", "out.tsv")->out,
                    "mod:fog: only_unlit");
}

static void siblings_settle_only_what_they_share(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({3, 20, 3, "mod:lamp[facing=east,lit=true]"}), NULL);
    store_scene_chunk("world", 5, 5,
                      BLOCKS({3, 20, 3, "mod:lamp[facing=west,lit=true]"},
                             {5, 20, 3, "mod:lamp[facing=east,lit=false]"}));
    const json_t *report = learn();
    assert_row(report, "mod:lamp[facing=west,lit=true]", "siblings", 12, 15);
    assert_no_row(report, "mod:lamp[facing=east,lit=false]", "only_unlit");
}

static void a_row_does_not_describe_a_state_that_has_none(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({3, 20, 3, "mod:lamp"}), NULL);
    store_scene_chunk("world", 5, 5, BLOCKS({5, 20, 3, "mod:lamp[lit=false]"}));
    assert_no_row(learn(), "mod:lamp", "covers_other");
}

static void a_lamp_that_its_state_does_not_show_is_not_put_out(void **state) {
    (void)state;
    placed tanks[14] = {{2, 20, 2, "mod:tank_b"}};
    for (int i = 1; i < 13; i++)
        tanks[i] = (placed){i, 28, 14, "mod:tank_a"};
    store_lit_scene(tanks, PALETTE("mod:tank_b", "mod:tank_a"));
    assert_no_row(learn(), "mod:tank_a", "emission_varies");
}

// Two lamps side by side, above a whole floor of the same state that is dark.
static void rare_lamps_of_a_common_state_are_not_put_out(void **state) {
    (void)state;
    store_lit_scene(
        BLOCKS({2, 20, 2, "mod:bright_rock"}, {3, 20, 2, "mod:bright_rock"}),
        PALETTE("mod:bright_rock", "mod:common_rock", "minecraft:stone", "mod:common_rock"));
    assert_no_row(learn(), "mod:common_rock", "emission_varies");
    assert_shell("cp -r world before");
    RUN_HOST("relight", "world", "--sky", "--blocks", "out.tsv");
    assert_shell("diff -r -x session.lock world before");
}

static void a_selection_gives_no_row_that_could_be_wrong_outside_it(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({5, 5, 5, "mod:ore"}, {8, 16, 8, "minecraft:torch"},
                           {9, 16, 8, "mod:ember"}, {3, 28, 3, "mod:lamp"}),
                    NULL);
    const host_run *run =
        RUN_HOST("learn", "world", "--sky", "--chunks", "0,0,0,0", "--out", "out.tsv", "--json");
    assert_no_row(run->json, "mod:ore", "matters_unread");
    assert_no_row(run->json, "mod:ember", "matters_unread");
    assert_row(run->json, "mod:lamp", "certain", 12, 15);
}

static void a_shape_that_no_vanilla_block_has_gets_no_row(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({8, 16, 8, "minecraft:torch"}, {9, 16, 8, "mod:panel"}), NULL);
    const json_t *report = learn();
    assert_no_row(report, "mod:panel", "no_fit");
    assert_int_equal(
        number_in(json_object_get(learned_state(report, "mod:panel"), "counterexample"), "x"), 9);
}

static void only_what_is_still_unknown_is_learned(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({3, 20, 3, "mod:lamp"}, {9, 20, 9, "mod:fog"}), NULL);
    assert_shell("echo 'mod:lamp 12 15' >lamp.tsv");
    const host_run *run =
        RUN_HOST("learn", "world", "--sky", "--blocks", "lamp.tsv", "--out", "out.tsv", "--json");
    assert_int_equal(number_in(run->json, "unknown_states"), 1);
    assert_row(run->json, "mod:fog", "certain", 0, 3);

    assert_bad_input(RUN_HOST("learn", "world", "--blocks", "out.tsv", "--out", "./out.tsv"),
                     "rows would be lost");
    run = RUN_OK("learn", "world", "--blocks", "truth.tsv", "--out", "out.tsv");
    assert_mentions(run->out, "nothing to learn");
    assert_int_equal(still_unknown(), 2);
}

static void only_its_own_file_is_replaced(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({3, 20, 3, "mod:lamp"}), NULL);
    assert_shell("cp truth.tsv before && touch out.tsv && mkdir folder");
    assert_bad_input(RUN_HOST("learn", "world", "--out", "truth.tsv"), "did not write this file");
    assert_bad_input(RUN_HOST("learn", "world", "--out", "folder"), "folder");
    assert_bad_input(RUN_HOST("learn", "world", "--out", "absent/out.tsv"), "absent/out.tsv");
    assert_bad_input(RUN_HOST("learn", "world"), "--out");
    learn();
    learn();
    assert_shell("cmp truth.tsv before && echo 'mod:ore 0 15' >>out.tsv && cp out.tsv before");
    assert_bad_input(RUN_HOST("learn", "world", "--out", "out.tsv"), "edited");
    assert_shell("cmp out.tsv before && ! ls | grep draft.");
}

static void strange_names_stay_text(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({3, 20, 3, "mod:lamp"}, {9, 20, 9, "mod:fog"}, {5, 5, 5, "mod:ore"},
                           {7, 20, 7, "mod:beam[a=xxxxxxxxxxxxxxxxxx]"}),
                    PALETTE("mod:lamp", "#m:<b>%n", "mod:fog", "Mod:Ore", "xxxxxxxxxxxxxxxxxx",
                            "';state;emission|'"));
    assert_shell("mv world \"$(printf 'state emission\\n\\033[2J')\" && ln -s state* world");
    const host_run *run =
        RUN_HOST("learn", "state emission\n\033[2J", "--sky", "--out", "out.tsv", "--json");
    assert_no_row(run->json, "#m:<b>%n", "bad_name");
    assert_no_row(run->json, "Mod:Ore", "bad_name");
    assert_int_equal(number_in(run->json, "rows"), 2);
    assert_int_equal(still_unknown(), 2);
    assert_shell("! tr -d '\\t\\n' <out.tsv | grep '[[:cntrl:]]'");
    run = RUN_HOST("learn", "state emission\n\033[2J", "--sky", "--out", "out.tsv");
    assert_null(strchr(run->out, '\033'));
    assert_mentions(run->out, "#m:<b>%n: bad_name");
}

static void damage_is_named_and_the_rest_is_learned(void **state) {
    (void)state;
    store_lit_scene(BLOCKS({3, 20, 3, "mod:lamp"}), NULL);
    store_stream("world", 7, 7, ANVIL_ZLIB, span_of_text("junk"));
    const host_run *run = RUN_HOST("learn", "world", "--sky", "--out", "out.tsv", "--json");
    assert_int_equal(run->status, 2);
    assert_mentions(run->err, "7, 7");
    assert_int_equal(number_in(run->json, "damaged"), 1);
    assert_int_equal(number_in(verify(), "exact"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(plain_cases_are_certain),
        scratch_test(open_values_that_change_nothing_get_rows),
        scratch_test(open_values_that_matter_in_an_unlit_chunk_get_none),
        scratch_test(siblings_settle_only_what_they_share),
        scratch_test(a_row_does_not_describe_a_state_that_has_none),
        scratch_test(a_lamp_that_its_state_does_not_show_is_not_put_out),
        scratch_test(rare_lamps_of_a_common_state_are_not_put_out),
        scratch_test(a_selection_gives_no_row_that_could_be_wrong_outside_it),
        scratch_test(a_shape_that_no_vanilla_block_has_gets_no_row),
        scratch_test(only_what_is_still_unknown_is_learned),
        scratch_test(only_its_own_file_is_replaced),
        scratch_test(strange_names_stay_text),
        scratch_test(damage_is_named_and_the_rest_is_learned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
