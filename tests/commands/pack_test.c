// What pack and unpack carry besides the chunks: entities, points of interest and settings.

#include <fcntl.h>
#include <unistd.h>

#include "commands/lit_world.h"
#include "commands/run_host.h"
#include "support/check.h"

#define NETHER "dimensions/minecraft/the_nether"

// NULL expects no chunk. Returns its timestamp.
static uint32_t assert_text(const char *folder, int32_t x, const char *text) {
    region_file region;
    mc_buffer storage = {0};
    anvil_inflater inflater = {0};
    stored_chunk stored = {0};
    mc_span plain = {0};
    region_open(&region, folder, (region_pos){x >> 5, 0}, NULL);
    mc_outcome outcome = region_read(&region, x, 0, &storage, &stored, NULL);
    assert_int_equal(outcome, text ? MC_OK : MC_ABSENT);
    if (text) {
        anvil_inflate(&inflater, stored.compression, stored.bytes, 1 << 20, &plain, NULL);
        assert_true(mc_span_is(plain, text));
    }
    anvil_inflater_free(&inflater);
    mc_buffer_free(&storage);
    region_close(&region);
    return stored.timestamp;
}

static void make_world(void) {
    store_lit_world("w/region", (wick_chunk_pos){-1, 0}, 3, 1, NULL);
    store_bytes("w/entities", -1, 0, ANVIL_LZ4 | REGION_EXTERNAL, span_of_text("a painting"));
    store_bytes("w/entities", 1, 0, ANVIL_ZLIB, span_of_text("a villager"));
    store_bytes("w/entities", 7, 0, ANVIL_ZLIB, span_of_text("a cow in no chunk"));
    store_bytes("w/poi", 1, 0, ANVIL_GZIP, span_of_text("a bed"));
    patch_file("w/entities/r.0.0.mca", REGION_SECTOR_BYTES + 4, 1700000000, 4);
    write_file("w/level.dat", "\n\0\0\0", 4);
    RUN_OK("pack", "w", "--out", "w.wickworld");
}

static void entities_poi_and_level_dat_come_back(void **state) {
    (void)state;
    make_world();
    const host_run *run = RUN_HOST("unpack", "w.wickworld", "--out", "back", "--json");
    assert_int_equal(number_in(run->json, "exact"), 3);
    assert_int_equal(number_in(run->json, "with_entities"), 3);
    assert_int_equal(number_in(run->json, "with_poi"), 1);
    assert_text("back/entities", -1, "a painting");
    assert_int_equal(assert_text("back/entities", 1, "a villager"), 1700000000);
    assert_text("back/entities", 7, "a cow in no chunk");
    assert_text("back/poi", 1, "a bed");
    assert_shell("cmp w/level.dat back/level.dat && " HOST "pack back --out again.wickworld >log &&"
                 " cmp w.wickworld again.wickworld");

    assert_shell("mkdir scratch && TMPDIR=scratch " HOST "pack w.wickworld --chunks 0,0,1,0"
                 " --out part.wickworld >log && rmdir scratch && " HOST
                 "unpack part.wickworld --out part >log && cmp w/level.dat part/level.dat");
    assert_text("part/entities", -1, NULL);
    assert_text("part/entities", 1, "a villager");
}

static void nothing_of_a_world_is_overwritten(void **state) {
    (void)state;
    make_world();
    write_text("other/level.dat", "mine");
    store_bytes("other/poi", 40, 0, ANVIL_ZLIB, span_of_text("my portal"));
    write_text("other/session.lock", "");
    assert_shell("cp -r other kept");
    assert_bad_input(RUN_HOST("unpack", "w.wickworld", "--out", "other"), "poi is not empty");
    assert_shell("diff -r other kept && rm -r other/poi");

    int game = open("other/session.lock", O_WRONLY | O_CLOEXEC);
    assert_int_equal(fcntl(game, F_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    assert_bad_input(RUN_HOST("unpack", "w.wickworld", "--out", "other"), "the world is in use");
    close(game);
    assert_mentions(RUN_HOST("unpack", "w.wickworld", "--out", "other")->out, "keeps its own");
    assert_shell("cmp other/level.dat kept/level.dat");
}

static void damaged_entities_stop_a_pack(void **state) {
    (void)state;
    make_world();
    store_stream("w/entities", 0, 0, ANVIL_ZLIB, span_of_text("junk"));
    assert_bad_input(RUN_HOST("pack", "w", "--out", "w.wickworld"),
                     "entities/r.0.0.mca: chunk 0, 0: the zlib stream is damaged");
}

static void a_dimension_goes_where_its_world_looks_for_it(void **state) {
    (void)state;
    store_lit_world("new/" NETHER "/region", (wick_chunk_pos){0, 0}, 1, 1, NULL);
    store_bytes("new/" NETHER "/entities", 0, 0, ANVIL_ZLIB, span_of_text("a ghast"));
    write_file("new/level.dat", "\n\0\0\0", 4);
    write_file("new/data/minecraft/world_gen_settings.dat", "\n\0\0\0", 4);
    write_text("new/data/minecraft/game_rules.dat", "rules");
    assert_shell(HOST "pack new --out new.wickworld >log && " HOST
                      "unpack new.wickworld --out back >log && diff -r new/data back/data");
    assert_text("back/" NETHER "/entities", 0, "a ghast");

    make_world();
    assert_shell(HOST "unpack w.wickworld --out back >log && " HOST
                      "unpack new.wickworld --out w >log && test ! -e w/data");
    assert_text("back/dimensions/minecraft/overworld/poi", 1, "a bed");
    assert_text("w/DIM-1/entities", 0, "a ghast");

    assert_shell("mkdir mod && mv w/DIM-1 mod/DIM7 && " HOST
                 "pack mod --out 7.wickworld >log && " HOST "unpack 7.wickworld --out w >log");
    assert_text("w/DIM7/entities", 0, "a ghast");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(entities_poi_and_level_dat_come_back),
        scratch_test(nothing_of_a_world_is_overwritten),
        scratch_test(damaged_entities_stop_a_pack),
        scratch_test(a_dimension_goes_where_its_world_looks_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
