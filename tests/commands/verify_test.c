// wick-host verify on generated worlds.

#include "commands/lit_world.h"
#include "commands/run_host.h"
#include "support/check.h"
#include "support/random.h"

static const wick_chunk_pos corner = {-2, -2}; // so that five by five chunks span four regions

static void assert_figures(const host_run *run, int status, int interior, int exact) {
    if (!json_object_get(run->json, "interior"))
        fail_msg("no report: %s", run->err);
    assert_int_equal(number_in(run->json, "interior"), interior);
    assert_int_equal(number_in(run->json, "exact"), exact);
    assert_int_equal(run->status, status);
}

static const json_t *item_in(const host_run *run, const char *list, size_t index) {
    return json_array_get(json_object_get(run->json, list), index);
}

static unsigned vary_storage(lit_chunk *chunk) {
    static const int32_t versions[] = {GAME_1_14_4, GAME_1_16_5, GAME_1_17_1, GAME_1_20_4,
                                       GAME_26_3};
    prng rng = {(uint32_t)chunk->recipe.x * 977 + (uint32_t)chunk->recipe.z * 7919};
    chunk->recipe.version = versions[rng_next(&rng) % 5];
    chunk->recipe.starlight = rng_next(&rng) % 3 == 0;
    chunk->sections[0].starlight_sky_state = chunk->recipe.starlight;
    return (1 + rng_next(&rng) % 4) | (rng_next(&rng) % 7 == 0 ? REGION_EXTERNAL : 0);
}

static void light_crosses_regions_versions_and_compressions(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){-3, -3}, 38, 38, vary_storage);
    static const char *const threads[] = {"0", "1", "7"};
    for (int i = 0; i < 3; i++) {
        const host_run *run = RUN_HOST("verify", "w", "--json", "--threads", threads[i]);
        assert_figures(run, 0, 36 * 36, 36 * 36);
        assert_int_equal(number_in(run->json, "chunks"), 38 * 38);
        assert_string_equal(run->err, "");
    }
}

static void the_world_border_is_within_reach(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){1874998, -1875001}, 4, 4, NULL);
    assert_figures(RUN_HOST("verify", "w", "--json"), 0, 4, 4);
}

static unsigned spoil_light(lit_chunk *chunk) {
    static const uint8_t one_cell[WICK_LIGHT_BYTES] = {[WICK_LIGHT_BYTES - 1] = 0x30};
    int32_t x = chunk->recipe.x, z = chunk->recipe.z;
    if (x == -1 && z == 1) {
        chunk->light[WICK_SKY_LIGHT][wick_cell_index(0, 5, 0) / 2] = 0xEE;
        chunk->light[WICK_SKY_LIGHT][wick_cell_index(5, 9, 3) / 2] = 0x2F;
    }
    // Below the world, in place of the air on top.
    if (x == 1 && z == -1)
        chunk->sections[2] = (section_recipe){-1, .light = {one_cell}};
    if (x == 2)
        chunk->light[WICK_BLOCK_LIGHT][0] = 0xFF;
    return ANVIL_ZLIB;
}

static void wrong_cells_are_counted_and_located(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, spoil_light);
    const host_run *run = RUN_HOST("verify", "w", "--json");
    assert_figures(run, 1, 9, 7);
    assert_int_equal(number_in(run->json, "block_wrong"), 1);
    assert_int_equal(number_in(run->json, "sky_wrong"), 3);
    char *worst = json_dumps(json_object_get(run->json, "worst"), JSON_COMPACT);
    assert_string_equal(
        worst, "[{\"dimension\":\"minecraft:overworld\",\"chunk_x\":-1,\"chunk_z\":1,"
               "\"block_wrong\":0,\"sky_wrong\":3,\"cell\":{\"x\":-11,\"y\":25,\"z\":19,"
               "\"light\":\"sky\",\"saved\":2,\"computed\":15,\"state\":\"minecraft:air\"}},"
               "{\"dimension\":\"minecraft:overworld\",\"chunk_x\":1,\"chunk_z\":-1,"
               "\"block_wrong\":1,\"sky_wrong\":0,\"cell\":{\"x\":31,\"y\":-1,\"z\":-1,"
               "\"light\":\"block\",\"saved\":3,\"computed\":0,\"state\":\"minecraft:air\"}}]");
    free(worst);

    run = RUN_HOST("verify", "w", "--worst=1");
    assert_int_equal(run->status, 1);
    assert_mentions(run->out, "-11 25 19");
    assert_mentions(run->out, "sky 2, should be 15, in minecraft:air");
    assert_mentions(run->out, "differs in 2 of 9 interior chunks");
    assert_null(strstr(run->out, "31 -1 -1"));
}

static unsigned leave_gaps(lit_chunk *chunk) {
    int32_t x = chunk->recipe.x, z = chunk->recipe.z;
    chunk->recipe.unlit = x == -2 && z == -2;
    chunk->recipe.status = x == 2 && z == -2 ? "minecraft:light" : NULL;
    chunk->recipe.version = x == -2 && z == 2 ? GAME_1_13_2 : 0;
    return ANVIL_ZLIB;
}

static void only_lit_chunks_make_an_interior(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, leave_gaps);
    const host_run *run = RUN_HOST("verify", "w", "--json");
    assert_figures(run, 0, 6, 6);
    assert_int_equal(number_in(run->json, "chunks"), 25);
    assert_int_equal(number_in(run->json, "finished"), 23);
    assert_int_equal(number_in(run->json, "lit"), 22);
    assert_int_equal(number_in(run->json, "unfinished"), 1);
    assert_int_equal(number_in(run->json, "outdated"), 1);
    assert_mentions(run->err,
                    "chunk -2, 2 is one of 1 that were skipped: saved by Minecraft 1.13.2");
}

static void damage_is_named_once_and_the_rest_is_checked(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, NULL);
    store_stream("w/region", -1, -1, ANVIL_ZLIB, span_of_text("junk"));
    write_text("w/region/r.9.9.mca", "junk");
    const host_run *run = RUN_HOST("verify", "w", "--json", "--threads", "0");
    assert_figures(run, 2, 5, 5);
    assert_int_equal(number_in(run->json, "damaged"), 2);
    assert_string_equal(
        run->err,
        "wick-host: w/region/r.-1.-1.mca: chunk -1, -1: the zlib stream is damaged\n"
        "wick-host: w/region/r.9.9.mca: the file ends within its header, after 4 bytes\n");
    assert_int_equal(number_in(item_in(run, "damage", 0), "chunk_x"), -1);
    assert_mentions(text_in(item_in(run, "damage", 1), "message"), "r.9.9.mca");
    assert_mentions(RUN_HOST("verify", "w")->out, "Damaged and not checked: 2.");

    write_text("w/region/r.5.5.mca/inside", "");
    assert_bad_input(RUN_HOST("verify", "w"), "w/region/r.5.5.mca: not a file");
}

static void an_old_world_is_refused_by_name(void **state) {
    (void)state;
    store_chunk("w/region", &(chunk_recipe){.version = 1343, .status = ""});
    assert_bad_input(RUN_HOST("verify", "w"), "w/region: saved by Minecraft 1.12.2");
    assert_mentions(text_in(RUN_HOST("verify", "w", "--json")->json, "error"), "1.12.2");
}

static unsigned remove_sky(lit_chunk *chunk) {
    chunk->sections[1].light[WICK_SKY_LIGHT] = NULL;
    return ANVIL_ZLIB;
}

// The End gained its sky with an update, so one save has chunks of both kinds.
static unsigned update_the_east(lit_chunk *chunk) {
    chunk->recipe.version = chunk->recipe.x >= 0 ? 4537 : 4536;
    if (chunk->recipe.x == 1)
        chunk->light[WICK_SKY_LIGHT][WICK_LIGHT_BYTES - 1] = 0xFE;
    return chunk->recipe.x >= 0 ? ANVIL_ZLIB : remove_sky(chunk);
}

static void each_dimension_has_its_own_sky(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 3, 3, NULL);
    store_lit_world("w/DIM-1/region", corner, 4, 4, remove_sky);
    store_lit_world("w/DIM1/region", corner, 5, 5, update_the_east);
    store_lit_world("w/dimensions/mod/cave/region", corner, 3, 3, remove_sky);
    const host_run *run = RUN_HOST("verify", "w", "--json");
    assert_figures(run, 1, 15, 12);
    assert_int_equal(number_in(item_in(run, "dimensions", 2), "sky_wrong"), 3);
    assert_string_equal(text_in(item_in(run, "worst", 0), "dimension"), "minecraft:the_end");
    assert_string_equal(text_in(item_in(run, "dimensions", 3), "sky_from"), "saved_light");
    assert_mentions(RUN_HOST("verify", "w")->out, "(no sky, going by the saved light)");

    assert_figures(RUN_HOST("verify", "w", "--json", "--no-sky"), 0, 15, 15);
    assert_figures(RUN_HOST("verify", "w", "--json", "--dimension", "nether"), 0, 4, 4);
    assert_figures(RUN_HOST("verify", "w/DIM-1", "--json", "--sky"), 1, 4, 0);
    assert_mentions(RUN_HOST("verify", "w/DIM-1", "--sky")->out, "pass --no-sky");
}

static unsigned use_modded_torches(lit_chunk *chunk) {
    chunk->palette[1] = "mod:torch";
    return ANVIL_ZLIB;
}

static void unknown_blocks_are_named_and_can_be_described(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, use_modded_torches);
    const host_run *run = RUN_HOST("verify", "w", "--json");
    assert_figures(run, 0, 9, 0);
    assert_int_equal(number_in(run->json, "unchecked"), 9);
    assert_int_equal(number_in(run->json, "wrong"), 0);
    assert_int_equal(number_in(json_object_get(run->json, "unknown_blocks"), "count"), 1);
    assert_mentions(RUN_HOST("verify", "w")->out, "Unknown blocks: 1. Describe them with --blocks "
                                                  "FILE.\n  mod:torch\n");
    run = RUN_HOST("verify", "w", "--json", "--unknown-blocks", "opaque");
    assert_int_equal(number_in(run->json, "sky_wrong"), 3);

    static const char table[] = "id\tstate\temission\topacity\tdown\tup\tnorth\tsouth\twest\teast\n"
                                "0\tmod:torch\t14\t0\t0\t0\t0\t0\t0\t0\n";
    write_file("mod.tsv", table, sizeof table - 1);
    assert_figures(RUN_HOST("verify", "w", "--json", "--blocks", "mod.tsv"), 0, 9, 9);
    assert_bad_input(RUN_HOST("verify", "w", "--blocks", "missing.tsv"), "missing.tsv");
}

static void names_cannot_drive_the_terminal_or_break_the_json(void **state) {
    (void)state;
    store_lit_world("w/dimensions/mod/\033[2J\xff\n/region", corner, 3, 3, NULL);
    static const char safe[] = "mod:\\x1b[2J\\xff\\x0a";
    assert_mentions(RUN_HOST("verify", "w")->out, safe);
    assert_mentions(RUN_HOST("verify", "w", "--dimension", "end")->err, safe);
    const host_run *run = RUN_HOST("verify", "w", "--json");
    assert_string_equal(text_in(item_in(run, "dimensions", 0), "name"), safe);
}

static void memory_does_not_grow_with_the_world(void **state) {
    (void)state;
    store_lit_world("small/region", corner, 68, 10, NULL);
    const host_run *run = RUN_HOST("verify", "small", "--json", "--threads", "1");
    long small_peak = run->peak_kib;
    json_t *arena = json_object_get(json_object_get(run->json, "engine"), "arena");
    if (strcmp(text_in(arena, "allocator"), "jemalloc") != 0) {
        print_message("a sanitizer holds freed memory back\n");
        skip();
    }
    // Kept in memory, the chunks that this adds would take 25 MiB.
    store_lit_world("large/region", corner, 680, 10, NULL);
    run = RUN_HOST("verify", "large", "--json", "--threads", "1");
    assert_figures(run, 0, 678 * 8, 678 * 8);
    assert_in_range(run->peak_kib, 1, small_peak + 4096);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(light_crosses_regions_versions_and_compressions),
        scratch_test(the_world_border_is_within_reach),
        scratch_test(wrong_cells_are_counted_and_located),
        scratch_test(only_lit_chunks_make_an_interior),
        scratch_test(damage_is_named_once_and_the_rest_is_checked),
        scratch_test(an_old_world_is_refused_by_name),
        scratch_test(each_dimension_has_its_own_sky),
        scratch_test(unknown_blocks_are_named_and_can_be_described),
        scratch_test(names_cannot_drive_the_terminal_or_break_the_json),
        scratch_test(memory_does_not_grow_with_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
