// pack, info and unpack as a user runs them, and packs in the other commands.

#include <stdio.h>

#include "anvil/loaded.h"
#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "pack/file.h"
#include "support/host.h"

static void assert_same_chunks(const char *original, const char *copy) {
    mc_error why;
    mc_blocks *blocks = block_table_create(&why);
    anvil_loaded a, b;
    assert_done(blocks && anvil_load(&a, original, blocks, MC_KEEP_NBT, &why) &&
                    anvil_load(&b, copy, blocks, MC_KEEP_NBT, &why),
                &why);
    assert_int_equal(b.chunk_count, a.chunk_count);
    assert_int_equal(b.has_sky, a.has_sky);
    for (size_t i = 0; i < a.chunk_count; i++) {
        const mc_span left = a.chunks[i]->nbt, right = b.chunks[i]->nbt;
        require(left.size == right.size && !memcmp(left.bytes, right.bytes, left.size),
                "%s: chunk %d, %d differs", original, a.chunks[i]->x, a.chunks[i]->z);
    }
    anvil_loaded_free(&a);
    anvil_loaded_free(&b);
    mc_blocks_destroy(blocks);
}

static void assert_round_trip(const char *world, const char *level) {
    const host_run *run = RUN_OK("pack", world, "--out", "w.wickworld", "--level", level, "--json");
    const json_int_t chunks = number_in(run->json, "chunks");
    assert_int_equal(number_in(RUN_HOST("info", "w.wickworld", "--json")->json, "chunks"), chunks);
    run = RUN_OK("unpack", "w.wickworld", "--out", "back", "--json");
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

// As a server would: sets the first cell of each chunk's section 1, and packs again.
static uint32_t change_every_chunk(mc_blocks *blocks, const anvil_loaded *world) {
    mc_error why;
    uint32_t gold;
    test_host *host = host_open((host_options){.registry = mc_blocks_registry(blocks)});
    store_ref store = {.api = &host->stores, .engine = host->loader.engine};
    assert_done(mc_blocks_intern_text(blocks, (mc_text){"gold_block", 10}, MC_NEWEST_VERSION, &gold,
                                      &why) &&
                    pack_file_open(&store, "w.wickworld", &why),
                &why);
    for (size_t i = 0; i < world->chunk_count; i++)
        assert_ok(CALL(host, stores.set_block, store.handle, world->chunks[i]->x * 16, 16,
                       world->chunks[i]->z * 16, gold));
    assert_done(pack_file_write(&store, WICK_PACK_FAST, "w.wickworld", NULL, &why), &why);
    host_close(host);
    return gold;
}

static void assert_other_tags_kept(mc_nbt_value before, mc_nbt_value after) {
    mc_reader reader = mc_reader_over(before.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)tag.name.size, tag.name.bytes);
        const mc_nbt_value was = mc_nbt_read(&reader, tag.type), is = mc_nbt_find(after, name);
        if (!strcmp(name, "Level"))
            assert_other_tags_kept(was, is);
        else if (strstr("block_entities TileEntities", name)) // their order may differ
            assert_int_equal(is.payload.size, was.payload.size);
        else if (!strstr("sections Sections Heightmaps isLightOn", name))
            require(is.payload.size == was.payload.size &&
                        !memcmp(is.payload.bytes, was.payload.bytes, was.payload.size),
                    "the tag %s differs", name);
    }
}

static void assert_only_changed(const mc_chunk *was, const mc_chunk *is, uint32_t gold) {
    mc_error why;
    mc_nbt_value before, after;
    assert_done(mc_nbt_parse(was->nbt, &before, &why) && mc_nbt_parse(is->nbt, &after, &why), &why);
    assert_other_tags_kept(before, after);
    assert_false(is->light_on);
    for (int32_t y = -4; y < 8; y++)
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell += 13)
            assert_int_equal(
                mc_section_state(mc_chunk_section(is, y), cell),
                y == 1 && cell == 0 ? gold : mc_section_state(mc_chunk_section(was, y), cell));
}

static void assert_changes_come_back(const char *world) {
    mc_error why;
    mc_blocks *blocks = block_table_create(&why);
    anvil_loaded a, b;
    assert_done(blocks && anvil_load(&a, world, blocks, MC_KEEP_NBT, &why), &why);
    RUN_OK("pack", world, "--out", "w.wickworld");
    const uint32_t gold = change_every_chunk(blocks, &a);
    const host_run *run = RUN_OK("unpack", "w.wickworld", "--out", "back", "--json");
    assert_int_equal(number_in(run->json, "changed"), a.chunk_count);
    assert_done(anvil_load(&b, "back", blocks, MC_KEEP_NBT, &why), &why);
    for (size_t i = 0; i < a.chunk_count; i++)
        assert_only_changed(a.chunks[i], b.chunks[i], gold);
    anvil_loaded_free(&a);
    anvil_loaded_free(&b);
    mc_blocks_destroy(blocks);
    assert_shell("rm -r back");
}

static void changed_chunks_keep_their_version_and_other_tags(void **state) {
    (void)state;
    store_odd_world();
    assert_changes_come_back("odd");
}

static void the_games_chunks_keep_them_too(void **state) {
    (void)state;
    static const char *const worlds[] = {"worlds/overworld-1.21.3", "worlds/ocean-1.14.4"};
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        assert_changes_come_back(find_data(worlds[i]));
}

static void timestamps_come_back(void **state) {
    (void)state;
    store_odd_world();
    patch_file("odd/region/r.0.0.mca", REGION_SECTOR_BYTES + 4 * 10, 1700000010, 4);
    patch_file("odd/region/r.-1.0.mca", REGION_SECTOR_BYTES + 4 * 2, 1600000002, 4);
    RUN_OK("pack", "odd", "--out", "w.wickworld");
    RUN_OK("unpack", "w.wickworld", "--out", "back");
    assert_shell("cd odd; for f in region/*; do cmp -i 4096 -n 4096 $f ../back/$f || exit; done");
}

// It holds the odd world. Each chunk's hash says whether it came back.
static void the_released_pack_of_a_saved_world_still_unpacks(void **state) {
    (void)state;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/store/version-1-anvil.wickworld", required_env("WICK_TESTS"));
    assert_int_equal(number_in(RUN_HOST("unpack", path, "--out", "back", "--json")->json, "exact"),
                     4);
}

static void mistakes_are_named_and_nothing_is_overwritten(void **state) {
    (void)state;
    store_odd_world();
    RUN_OK("pack", "odd", "--out", "w.wickworld");
    assert_shell("cp -r odd kept && cp w.wickworld kept.wickworld && head -c -1 w.wickworld > "
                 "cut.wickworld");
    assert_bad_input(RUN_HOST("unpack", "w.wickworld", "--out", "odd"), "is not empty");
    assert_bad_input(RUN_HOST("unpack", "cut.wickworld", "--out", "new"), "cut short");
    assert_bad_input(RUN_HOST("verify", "cut.wickworld"), "cut short");
    assert_bad_input(RUN_HOST("info", "odd/region/r.0.0.mca"), "not a pack");
    assert_bad_input(RUN_HOST("relight", "w.wickworld"), "unpack it first");
    assert_bad_input(RUN_HOST("pack", "odd", "--out", "odd/region/r.0.0.mca"), "is not a pack");
    assert_bad_input(RUN_HOST("generate", "--radius", "0", "--out", "odd/region/r.0.0.mca"),
                     "is not a pack");
    assert_shell("diff -r odd kept && test ! -e new");
    store_stream("odd/region", 1, 1, ANVIL_ZLIB, span_of_text("junk"));
    assert_bad_input(RUN_HOST("pack", "odd", "--out", "w.wickworld"), "chunk 1, 1");
    assert_shell("cmp w.wickworld kept.wickworld");
    const host_run *run =
        RUN_HOST("pack", "odd", "--out", "w.wickworld", "--chunks", "2,0,99,1", "--json");
    assert_int_equal(number_in(run->json, "chunks"), 2);
}

static void a_pack_changes_its_level_and_nothing_else(void **state) {
    (void)state;
    assert_shell("\"$WICK_HOST\" generate --radius 1 --out a.wickworld >log &&"
                 " \"$WICK_HOST\" pack a.wickworld --level fast --out b.wickworld >log &&"
                 " ! cmp -s a.wickworld b.wickworld &&"
                 " \"$WICK_HOST\" pack b.wickworld --out b.wickworld >log &&"
                 " cmp a.wickworld b.wickworld");
}

static void the_games_worlds_come_back_and_verify_alike(void **state) {
    (void)state;
    static const char *const worlds[] = {"worlds/build-1.21.10",          "worlds/gallery-1.20.5",
                                         "worlds/overworld-1.20.1",       "worlds/nether-1.20.1",
                                         "worlds/paper-nether-1.20.4",    "worlds/height-1.17.1",
                                         "worlds/overworld-1.21.3",       "worlds/overworld-1.18.1",
                                         "worlds/paper-overworld-1.20.4", "worlds/ocean-1.14.4"};
    const char *world = NULL;
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        world = find_data(worlds[i]);
        assert_round_trip(world, strstr(world, "height-") ? "small" : "default");
    }
    const json_int_t exact = number_in(RUN_HOST("verify", world, "--json")->json, "exact");
    assert_int_equal(number_in(RUN_HOST("verify", "w.wickworld", "--json")->json, "exact"), exact);
}

static void verify_names_the_pack_and_not_its_scratch(void **state) {
    (void)state;
    store_odd_world();
    assert_shell("\"$WICK_HOST\" pack odd --out w.wickworld >log &&"
                 " { \"$WICK_HOST\" verify w.wickworld; \"$WICK_HOST\" verify w.wickworld --json; }"
                 " >said; test $(grep -c w.wickworld said) = 2 && ! grep wick-scratch- said");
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
    write_text("play.wick", lines);
    RUN_OK("pack", "odd", "--out", "w.wickworld");
    RUN_OK("run", "play.wick");
}

static void the_benchmarks_sides_agree(void **state) {
    (void)state;
    assert_shell("\"$WICK_BENCH\" store-pack store-unpack --row default --check >log");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(odd_chunks_come_back_byte_for_byte),
        scratch_test(changed_chunks_keep_their_version_and_other_tags),
        scratch_test(the_games_chunks_keep_them_too),
        scratch_test(timestamps_come_back),
        scratch_test(the_released_pack_of_a_saved_world_still_unpacks),
        scratch_test(mistakes_are_named_and_nothing_is_overwritten),
        scratch_test(a_pack_changes_its_level_and_nothing_else),
        scratch_test(the_games_worlds_come_back_and_verify_alike),
        scratch_test(verify_names_the_pack_and_not_its_scratch),
        scratch_test(render_takes_a_pack_and_leaves_no_scratch),
        scratch_test(a_scenario_opens_a_pack),
        scratch_test(the_benchmarks_sides_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
