// pack keeps the whole world, and names what it leaves out.

#include <stdio.h>

#include "commands/lit_world.h"
#include "pack/same_world.h"
#include "support/check.h"

static size_t round_trip(const char *world) {
    const json_int_t chunks =
        number_in(RUN_OK("pack", world, "--out", "w.wickworld", "--json")->json, "chunks");
    assert_int_equal(number_in(RUN_OK("info", "w.wickworld", "--json")->json, "chunks"), chunks);
    assert_shell("rm -rf back");
    assert_int_equal(
        number_in(RUN_OK("unpack", "w.wickworld", "--out", "back", "--json")->json, "exact"),
        chunks);
    return assert_same_world(world, "back");
}

static void the_small_worlds_come_back_whole(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t chunks;
    } worlds[] = {{"upgraded", 9}, {"painted", 9}, {"paper-26.1", 2}, {"beside-unfinished", 12}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        copy_test_world(worlds[i].name, worlds[i].name);
        assert_int_equal(round_trip(worlds[i].name), worlds[i].chunks);
    }
}

static void write_level_dat(const char *path, bool with_player) {
    char text[128];
    snprintf(text, sizeof text, "{Data:{DataVersion:%d,%sLevelName:'Harbour'}}", GAME_1_20_4,
             with_player ? "Player:{diary:'secret'}," : "");
    mc_buffer nbt = snbt_document(text);
    write_compressed(path, ANVIL_GZIP, mc_span_of(&nbt));
    mc_buffer_free(&nbt);
}

// It has 9 chunks of terrain and 3 of entities.
static void make_world(void) {
    store_lit_world("w/region", (wick_chunk_pos){-1, 0}, 3, 1, NULL);
    store_chunk("w/region", &(chunk_recipe){.x = 2, .status = "minecraft:carvers"});
    store_chunk("w/region", &(chunk_recipe){.x = 3, .version = GAME_1_13_2});
    store_chunk("w/region", &(chunk_recipe){.x = 4, .status = ""});
    store_chunk_as("w/region",
                   &(chunk_recipe){.x = 5, .status = "minecraft:noise", .padding_bytes = 1200000},
                   ANVIL_ZLIB | REGION_EXTERNAL);
    store_bytes("w/entities", 1, 0, ANVIL_ZLIB, span_of_text("a villager"));
    store_bytes("w/entities", 2, 0, ANVIL_ZLIB, span_of_text("a cow in an unfinished chunk"));
    store_bytes("w/entities", 70, 0, ANVIL_ZLIB, span_of_text("a boat in no region"));
    store_lit_world("w/DIM-1/region", (wick_chunk_pos){0, 0}, 1, 1, NULL);
    store_lit_world("w/dimensions/mod/moon/region", (wick_chunk_pos){0, 0}, 1, 1, NULL);
    write_level_dat("w/level.dat", false);
    write_text("w/region/r.9.9.mca", "");
    write_text("w/data/map_0.dat", "a map");
    write_text("w/DIM-1/data/raids.dat", "raids");
    write_text("w/datapacks/p/data/p/advancements/a.json", "{}");
    write_text("w/caf\xE9 \x1B.txt", "");
    assert_shell("mkdir w/DIM1 w/stats && seq 400000 > w/large");
}

static void every_dimension_chunk_and_file_comes_back(void **state) {
    (void)state;
    make_world();
    assert_int_equal(round_trip("w"), 12);
    const host_run *run = RUN_OK("pack", "back", "--out", "again.wickworld", "--json");
    assert_int_equal(json_array_size(json_object_get(run->json, "dimensions")), 3);
    assert_int_equal(json_array_size(json_object_get(run->json, "left_out")), 0);
    assert_int_equal(number_in(run->json, "unfinished"), 2);
    assert_int_equal(number_in(run->json, "outdated"), 1);
    assert_int_equal(number_in(run->json, "unreadable"), 1);
    assert_mentions(run->err, "chunk 4, 0");
    assert_shell("cmp w.wickworld again.wickworld && " HOST
                 "pack w.wickworld --level fast --out fast.wickworld >log &&"
                 " ! cmp -s w.wickworld fast.wickworld && " HOST
                 "unpack fast.wickworld --out fast >log");
    assert_same_world("w", "fast");
}

static void private_files_stay_out_unless_asked_for(void **state) {
    (void)state;
    static const char *const private_ones[] = {"playerdata",
                                               "players",
                                               "stats",
                                               "advancements",
                                               "old/stats",
                                               "playerdata - Copy",
                                               "stats_old",
                                               "level.dat_cut",
                                               "the player in level (1).dat",
                                               "the player in level.dat",
                                               "the player in level.dat_old"};
    make_world();
    write_level_dat("w/level.dat", true);
    assert_shell(
        "cd w && cp level.dat level.dat_old && mkdir old && cp level.dat old && for f in "
        "playerdata players/data stats advancements old/stats 'playerdata - Copy' stats_old;"
        " do mkdir -p \"$f\" && echo secret > \"$f/a\"; done && echo public > stats.txt &&"
        " cp level.dat 'level (1).dat' && head -c -4 level.dat > level.dat_cut");
    const host_run *run = RUN_OK("pack", "w", "--out", "w.wickworld", "--json");
    for (size_t i = 0; i < COUNT_OF(private_ones); i++)
        assert_mentions(why_left_out(run, private_ones[i]), "--players");
    assert_mentions(RUN_OK("pack", "w", "--out", "w.wickworld")->out, "playerdata: private");
    assert_shell(HOST "unpack w.wickworld --out back >log && ! grep -rq secret back && gzip -dc "
                      "back/level.dat | grep -q Harbour &&"
                      " ! cat back/level* back/old/level.dat | gzip -dc | grep -q secret && cmp "
                      "w/stats.txt back/stats.txt");
    assert_shell(HOST "pack w --players --out w.wickworld >log 2>&1 && " HOST
                      "unpack w.wickworld --out all >log");
    assert_same_world("w", "all");
}

static void a_damaged_level_dat_gives_no_player_away(void **state) {
    (void)state;
    make_world();
    write_level_dat("whole.dat", true);
    assert_shell("head -c -4 whole.dat > w/level.dat");
    const host_run *run = RUN_OK("pack", "w", "--out", "w.wickworld", "--json");
    assert_mentions(why_left_out(run, "level.dat"), "damaged");
    // Each store has a copy of level.dat too.
    assert_shell("rm w/level.dat && " HOST
                 "pack w --out none.wickworld >log 2>&1 && cmp w.wickworld none.wickworld");
}

static void a_selection_names_what_it_leaves_out(void **state) {
    (void)state;
    make_world();
    RUN_OK("pack", "w", "--out", "whole.wickworld");
    for (int i = 0; i < 2; i++) {
        const char *source = i ? "whole.wickworld" : "w";
        const host_run *run =
            RUN_OK("pack", source, "--dimension", "nether", "--out", "n.wickworld", "--json");
        assert_int_equal(number_in(run->json, "chunks"), 1);
        assert_mentions(why_left_out(run, "region"), "outside the selection");
        assert_mentions(why_left_out(run, "dimensions/mod/moon/region"), "outside the selection");
        assert_shell(
            "rm -rf n && " HOST
            "unpack n.wickworld --out n >log && test ! -e n/region && cmp w/level.dat n/level.dat");
        assert_int_equal(assert_same_world("w/DIM-1", "n/DIM-1"), 1);

        run = RUN_OK("pack", source, "--chunks", "1,0,2,0", "--out", "c.wickworld", "--json");
        assert_int_equal(number_in(run->json, "chunks"), 2);
        assert_int_equal(number_in(run->json, "with_entities"), 2);
        assert_mentions(why_left_out(run, "entities"), "outside the selection");
    }
    assert_bad_input(RUN_HOST("pack", "w", "--chunks", "900,900,901,901", "--out", "c.wickworld"),
                     "found no chunk");
    const host_run *run = RUN_HOST("verify", "whole.wickworld", "--dimension", "mod:moon");
    assert_mentions(run->out, "mod:moon in whole.wickworld");
    assert_null(strstr(run->out, "overworld"));
}

static void a_part_takes_only_the_settings_from_around_it(void **state) {
    (void)state;
    make_world();
    const host_run *run = RUN_OK("pack", "w/DIM-1", "--out", "n.wickworld", "--json");
    assert_mentions(why_left_out(run, "the rest of the world"), "outside the folder");
    assert_shell(HOST "unpack n.wickworld --out n >log && test \"$(ls n | sort | xargs)\" = "
                      "\"$(printf 'DIM-1\\nlevel.dat' | sort | xargs)\"");
    assert_same_world("w/DIM-1", "n/DIM-1");

    assert_shell(HOST "pack w/region --out r.wickworld >log 2>&1 && " HOST
                      "unpack r.wickworld --out r >log && test ! -e r/data");
    assert_same_world("w/region", "r/region");
    assert_same_world("w/entities", "r/entities");

    assert_shell("cp -r w/DIM-1/region bare && " HOST
                 "pack bare --sky --out b.wickworld >log && " HOST
                 "unpack b.wickworld --out b >log && test $(ls b) = region");
    assert_same_world("bare", "b/region");
}

static void make_bukkit_world(void) {
    make_world();
    assert_shell("mkdir w_nether && mv w/DIM-1 w_nether && cp w/level.dat w_nether && echo 7 > "
                 "w_nether/uid.dat");
    store_lit_world("w_the_end/DIM1/region", (wick_chunk_pos){0, 0}, 2, 1, NULL);
}

static void bukkits_folders_come_back_beside_the_world_on_request(void **state) {
    (void)state;
    make_bukkit_world();
    RUN_OK("pack", "w", "--out", "w.wickworld");
    RUN_OK("unpack", "w.wickworld", "--out", "back/", "--siblings");
    assert_same_world("w", "back");
    assert_same_world("w_nether", "back_nether");
    assert_same_world("w_the_end", "back_the_end");

    assert_mentions(RUN_OK("unpack", "w.wickworld", "--out", "in/one")->err, "--siblings");
    assert_shell("test $(ls in) = one && cmp w_nether/uid.dat in/one/bukkit_nether/uid.dat");
    assert_same_world("w_nether/DIM-1", "in/one/DIM-1");
    assert_same_world("w_the_end/DIM1", "in/one/DIM1");
}

static void a_nether_in_two_places_is_kept_twice(void **state) {
    (void)state;
    make_bukkit_world();
    store_lit_world("w/DIM-1/region", (wick_chunk_pos){5, 5}, 1, 1, NULL);
    RUN_OK("pack", "w", "--out", "w.wickworld");
    RUN_OK("unpack", "w.wickworld", "--out", "back");
    assert_same_world("w/DIM-1", "back/DIM-1");
    assert_same_world("w_nether", "back/bukkit_nether");
}

static void links_lead_only_to_parts_of_the_world(void **state) {
    (void)state;
    make_world();
    assert_shell("cp -r w plain && mv w/DIM-1 w/datapacks . && ln -s ../DIM-1 ../datapacks w && "
                 "echo secret > key && ln -s ../key w/icon.png &&"
                 " mkfifo w/pipe && ln -s . datapacks/self && " HOST
                 "pack w --out w/w.wickworld >log 2>&1");
    const host_run *run = RUN_OK("pack", "w", "--out", "w/w.wickworld", "--json");
    assert_mentions(why_left_out(run, "icon.png"), "link");
    assert_mentions(why_left_out(run, "datapacks/self"), "link");
    assert_mentions(why_left_out(run, "pipe"), "neither");
    assert_mentions(why_left_out(run, "w.wickworld"), "replaces");
    RUN_OK("unpack", "w/w.wickworld", "--out", "back");
    assert_same_world("plain", "back");
}

static void a_world_is_packed_from_a_zip_archive(void **state) {
    (void)state;
    make_bukkit_world();
    assert_shell(
        "rm w/caf* && mkdir server scratch && mv w w_* server && python3 -m zipfile -c a.zip "
        "server &&"
        " TMPDIR=scratch " HOST
        "pack a.zip --out w.wickworld >log 2>&1 && rmdir scratch && ! grep wick-scratch log");
    RUN_OK("unpack", "w.wickworld", "--out", "back", "--siblings");
    assert_same_world("server/w", "back");
    assert_same_world("server/w_nether", "back_nether");
}

static void the_games_worlds_come_back_whole(void **state) {
    (void)state;
    static const char *const worlds[] = {"worlds/legacy-1.8.9", "worlds/lz4-1.21.11-unlit",
                                         "hard-worlds/edge-1.18", "hard-worlds/end-islands",
                                         "hard-worlds/modded-1.16.5"};
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        assert_true(round_trip(find_data(worlds[i])) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_small_worlds_come_back_whole),
        scratch_test(every_dimension_chunk_and_file_comes_back),
        scratch_test(private_files_stay_out_unless_asked_for),
        scratch_test(a_damaged_level_dat_gives_no_player_away),
        scratch_test(a_selection_names_what_it_leaves_out),
        scratch_test(a_part_takes_only_the_settings_from_around_it),
        scratch_test(bukkits_folders_come_back_beside_the_world_on_request),
        scratch_test(a_nether_in_two_places_is_kept_twice),
        scratch_test(links_lead_only_to_parts_of_the_world),
        scratch_test(a_world_is_packed_from_a_zip_archive),
        scratch_test(the_games_worlds_come_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
