// pack, info and unpack as a user runs them, and packs in the other commands.

#include <stdio.h>

#include "anvil/loaded.h"
#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "support/check.h"
#include "support/file.h"

static void assert_same_chunks(const char *original, const char *copy) {
    problem why;
    block_table *blocks = block_table_create(&why);
    anvil_loaded a, b;
    require(blocks && anvil_load(&a, original, blocks, ANVIL_KEEP_NBT, &why) &&
                anvil_load(&b, copy, blocks, ANVIL_KEEP_NBT, &why),
            "%s", why.message);
    assert_int_equal(b.chunk_count, a.chunk_count);
    assert_int_equal(b.has_sky, a.has_sky);
    for (size_t i = 0; i < a.chunk_count; i++) {
        const nbt_span left = a.chunks[i]->nbt, right = b.chunks[i]->nbt;
        require(left.size == right.size && !memcmp(left.bytes, right.bytes, left.size),
                "%s: chunk %d, %d differs", original, a.chunks[i]->x, a.chunks[i]->z);
    }
    anvil_loaded_free(&a);
    anvil_loaded_free(&b);
    block_table_destroy(blocks);
}

static void assert_round_trip(const char *world, const char *level) {
    const host_run *run =
        RUN_HOST("pack", world, "--out", "w.wickworld", "--level", level, "--json");
    require(run->status == 0, "%s", run->err);
    const json_int_t chunks = number_in(run->json, "chunks");
    assert_int_equal(number_in(RUN_HOST("info", "w.wickworld", "--json")->json, "chunks"), chunks);
    run = RUN_HOST("unpack", "w.wickworld", "--out", "back", "--json");
    require(run->status == 0, "%s", run->err);
    assert_int_equal(number_in(run->json, "exact"), chunks);
    assert_same_chunks(world, "back");
    assert_shell("rm -r back");
}

// Its palette has an old name, two entries that are one state, and one that no cell uses.
static void store_odd_world(void) {
    static const int32_t versions[] = {GAME_1_14_4, GAME_1_17_1, GAME_1_20_4, GAME_26_3};
    uint16_t cells[2][WICK_SECTION_CELLS];
    uint8_t light[WICK_LIGHT_BYTES] = {1, 2, 3}, dark[WICK_LIGHT_BYTES] = {0};
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        cells[0][cell] = (uint16_t)(4 - cell % 5);
        cells[1][cell] = (uint16_t)(3 - cell % 3);
    }
    const char *const *palette =
        PALETTE("minecraft:stone", "minecraft:stone[lost=yes]", "minecraft:grass_path",
                "minecraft:enchanting_table", "mod:thing", "minecraft:dirt");
    const section_recipe sections[] = {
        {.y = -1, .light = {NULL, dark}},
        {.y = 0, .palette = palette, .cells = cells[0], .light = {light}},
        {.y = 1, .palette = palette, .cells = cells[1]}};
    for (int32_t i = 0; i < 4; i++)
        store_chunk("odd/region", &(chunk_recipe){.x = i * 20 - 30,
                                                  .version = versions[i],
                                                  .padding_bytes = 99,
                                                  .sections = sections,
                                                  .section_count = 3});
}

static void odd_chunks_come_back_byte_for_byte(void **state) {
    (void)state;
    store_odd_world();
    assert_round_trip("odd", "fast");
    assert_round_trip("odd", "small");
}

static void mistakes_are_named_and_nothing_is_overwritten(void **state) {
    (void)state;
    store_odd_world();
    assert_int_equal(RUN_HOST("pack", "odd", "--out", "w.wickworld")->status, 0);
    assert_shell("cp -r odd kept && cp w.wickworld kept.wickworld && head -c -1 w.wickworld > "
                 "cut.wickworld");
    assert_bad_input(RUN_HOST("unpack", "w.wickworld", "--out", "odd"), "is not empty");
    assert_bad_input(RUN_HOST("unpack", "cut.wickworld", "--out", "new"), "cut short");
    assert_bad_input(RUN_HOST("verify", "cut.wickworld"), "cut short");
    assert_bad_input(RUN_HOST("info", "odd/region/r.0.0.mca"), "not a pack");
    assert_bad_input(RUN_HOST("relight", "w.wickworld"), "unpack it first");
    assert_shell("diff -r odd kept && test ! -e new");
    store_stream("odd/region", 1, 1, ANVIL_ZLIB, (nbt_span){(const uint8_t *)"junk", 4});
    assert_bad_input(RUN_HOST("pack", "odd", "--out", "w.wickworld"), "chunk 1, 1");
    assert_shell("cmp w.wickworld kept.wickworld");
}

static void the_games_worlds_come_back_and_verify_alike(void **state) {
    (void)state;
    static const char *const worlds[] = {
        "build-1.21.10",          "gallery-1.20.5", "overworld-1.20.1", "nether-1.20.1",
        "paper-nether-1.20.4",    "height-1.17.1",  "overworld-1.21.3", "overworld-1.18.1",
        "paper-overworld-1.20.4", "ocean-1.14.4"};
    char world[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        snprintf(world, sizeof world, "%s/worlds/%s", setting("WICK_DATA"), worlds[i]);
        if (!path_is_folder(world))
            skip();
        assert_round_trip(world, strstr(world, "height-") ? "small" : "default");
    }
    const json_int_t exact = number_in(RUN_HOST("verify", world, "--json")->json, "exact");
    assert_int_equal(number_in(RUN_HOST("verify", "w.wickworld", "--json")->json, "exact"), exact);
}

static void render_takes_a_pack_and_leaves_no_scratch(void **state) {
    (void)state;
    store_odd_world();
    assert_shell("mkdir scratch && \"$WICK_HOST\" pack odd --out w.wickworld >log &&"
                 " TMPDIR=scratch \"$WICK_HOST\" render w.wickworld --out a.png >log 2>&1 &&"
                 " test -s a.png && rmdir scratch");
}

static void a_scenario_opens_a_pack(void **state) {
    (void)state;
    store_odd_world();
    static const char lines[] = "world pack w.wickworld\nexpect state 161 0 0 enchanting_table\n"
                                "expect state 164 0 0 stone\nload 10 0\nsettle\n"
                                "expect sky 160 40 0 15\n";
    write_file("play.wick", lines, strlen(lines));
    assert_int_equal(RUN_HOST("pack", "odd", "--out", "w.wickworld")->status, 0);
    const host_run *run = RUN_HOST("run", "play.wick");
    require(run->status == 0, "%s", run->err);
}

static void the_benchmarks_sides_agree(void **state) {
    (void)state;
    assert_shell("\"$WICK_BENCH\" store-pack store-unpack --row default --check >log");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(odd_chunks_come_back_byte_for_byte),
        scratch_test(mistakes_are_named_and_nothing_is_overwritten),
        scratch_test(the_games_worlds_come_back_and_verify_alike),
        scratch_test(render_takes_a_pack_and_leaves_no_scratch),
        scratch_test(a_scenario_opens_a_pack),
        scratch_test(the_benchmarks_sides_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
