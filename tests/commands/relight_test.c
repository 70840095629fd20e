// wick-host relight in place, on generated worlds.

#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>

#include "commands/dark_world.h"
#include "minecraft/base/bytes.h"
#include "support/check.h"
#include "support/file.h"

static const wick_chunk_pos corner = {-2, -2}; // so that five by five chunks span four regions

// Names, inodes, sizes and times.
#define LISTING "find w -type f -printf '%p %i %s %T@\\n' | sort"

static unsigned vary_storage(lit_chunk *chunk) {
    static const int32_t versions[] = {GAME_1_14_4, GAME_1_16_5, GAME_1_17_1, GAME_1_20_4,
                                       GAME_26_3};
    unsigned number = (unsigned)(chunk->recipe.x + 2 + 6 * (chunk->recipe.z + 2));
    darken(chunk);
    chunk->sections[2].light[WICK_BLOCK_LIGHT] = chunk->light[WICK_SKY_LIGHT]; // stale
    chunk->recipe.version = versions[number % 5];
    chunk->recipe.unlit = number % 3 == 0;
    chunk->recipe.starlight = number % 3 == 1;
    chunk->sections[0].starlight_sky_state = chunk->recipe.starlight;
    chunk->recipe.padding_bytes = number % 9 < 2 ? 140000 : 10; // several LZ4 blocks, some raw
    return (1 + number % 4) | (number % 7 == 0 ? REGION_EXTERNAL : 0);
}

static void every_version_and_storage_is_relit_and_kept(void **state) {
    (void)state;
    store_lit_world("old/region", corner, 6, 6, vary_storage);
    assert_shell("cp -r old w");
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 36, 0);
    assert_exact("w", 16);
    for (int32_t i = 0; i < 36; i++) {
        mc_chunk *before = load_chunk("old/region", i % 6 - 2, i / 6 - 2);
        mc_chunk *after = load_chunk("w/region", i % 6 - 2, i / 6 - 2);
        assert_same_but_for_light(before->nbt, after->nbt);
        assert_int_equal(after->compression, before->compression);
        assert_int_equal(after->external, before->external);
        bool is_inner = i % 6 % 5 != 0 && i / 6 % 5 != 0;
        assert_int_equal(after->light_on, is_inner || mc_chunk_is_lit(before));
        assert_null(memmem(after->nbt.bytes, after->nbt.size, "starlight", 9));
        // From below the world to above the torches, zeros too. Every chunk is beside a torch.
        for (int32_t y = -2; y <= 3; y++)
            assert_int_equal(mc_chunk_section(after, y)->levels[WICK_SKY_LIGHT],
                             y < -1 || y > 2 ? MC_LIGHT_ABSENT
                             : y < 1         ? 0
                                             : 15);
        free(before);
        free(after);
    }
    assert_shell(LISTING " >.before");
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 0, 36);
    assert_shell(LISTING " | cmp - .before");
}

static unsigned spoil_some(lit_chunk *chunk) {
    int32_t x = chunk->recipe.x, z = chunk->recipe.z;
    chunk->recipe.unlit = x == -1 && z == -1;
    chunk->light[WICK_BLOCK_LIGHT][2047] |= x == 0 && z == -1;
    chunk->light[WICK_SKY_LIGHT][100] ^= x == 1 && z == -1;
    // At z 0 Starlight agrees with the blocks. At -1, 1 only a stray tag of it is left.
    chunk->recipe.starlight = z == 0;
    chunk->sections[0].starlight_sky_state = z == 0 || (x == -1 && z == 1);
    return ANVIL_ZLIB;
}

static void only_what_is_wrong_is_rewritten(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, spoil_some);
    assert_shell(LISTING " >.before");
    assert_relit(RUN_HOST("relight", "w", "--json", "--chunks", "1,1,-1,-1", "--dry-run"), 0, 4, 5);
    assert_shell(LISTING " | cmp - .before");
    const host_run *run = RUN_HOST("relight", "w", "--json", "--chunks", "-1,-1,1,1");
    assert_relit(run, 0, 4, 5);
    assert_int_equal(number_in(run->json, "regions_written"), 3);
    assert_exact("w", 9);
}

static void threads_and_shards_write_the_same_files(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){-2, -2}, 4, 37, darken);
    store_lit_world("w/DIM-1/region", corner, 3, 3, darken);
    assert_shell("for w in threads from0 from1; do cp -r w $w; done");
    // Three unmarked chunks of the Nether lie out of every torch's reach, and have nothing to gain.
    assert_relit(RUN_HOST("relight", "w", "--json", "--threads", "0"), 0, 4 * 37 + 6, 3);
    assert_exact("w", 2 * 35 + 1);
    assert_relit(RUN_HOST("relight", "threads", "--json", "--threads", "40"), 0, 4 * 37 + 6, 3);
    assert_shell("for i in 0 1 2; do \"$WICK_HOST\" relight from0 --shard $i/3 & done; wait");
    static const char *const shards[] = {"1/3", "2/3", "3/3"};
    json_int_t chunks = 0;
    for (int i = 0; i < 3; i++)
        chunks +=
            number_in(RUN_HOST("relight", "from1", "--json", "--shard", shards[i])->json, "chunks");
    assert_int_equal(chunks, 4 * 37 + 9);
    assert_shell("diff -r w threads && diff -r w from0 && diff -r w from1");
}

static void a_dimension_is_lit_by_its_own_sky(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 3, 3, darken);
    store_lit_world("w_nether/DIM-1/region", corner, 2, 2, darken);
    assert_relit(RUN_HOST("relight", "w", "--json", "--dimension", "nether"), 0, 3, 1);
    mc_chunk *chunk = load_chunk("w_nether/DIM-1/region", -1, -1);
    assert_false(chunk->has_sky_light);
    free(chunk);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 9, 4);
}

static void light_reaches_sections_that_were_left_out(void **state) {
    (void)state;
    section_recipe high = {9, .palette = PALETTE("minecraft:glowstone")};
    section_recipe ends[] = {{-128, .palette = high.palette}, {127, .palette = high.palette}};
    store_chunk("w/region", &(chunk_recipe){0, 0, .sections = &high, .section_count = 1});
    store_chunk("w/region", &(chunk_recipe){1, 0, .unlit = true});
    store_chunk("w/region", &(chunk_recipe){9, 0, .sections = ends, .section_count = 2});
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 3, 0);
    mc_chunk *chunk = load_chunk("w/region", 1, 0);
    const uint8_t *array = mc_chunk_section(chunk, 9)->arrays[WICK_BLOCK_LIGHT];
    assert_int_equal(array ? wick_nibble(array, wick_cell_index(2, 5, 5)) : 0, 12);
    free(chunk);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 0, 3);
}

static void a_bare_chunk_gains_its_tags_and_keeps_its_tail(void **state) {
    (void)state;
    mc_buffer nbt = {0};
    mc_put_tag(&nbt, MC_NBT_COMPOUND, "named");
    mc_put_integer(&nbt, MC_NBT_BYTE, "isLightOn", 1); // where the game does not look
    mc_put_tag(&nbt, MC_NBT_COMPOUND, "Level");
    mc_put_string(&nbt, "Status", "full");
    mc_put_integer(&nbt, MC_NBT_INT, "xPos", 0);
    mc_put_integer(&nbt, MC_NBT_INT, "zPos", 0);
    size_t level_end = nbt.size;
    mc_put_end(&nbt);
    mc_put_integer(&nbt, MC_NBT_INT, "DataVersion", GAME_1_16_5);
    mc_put_bytes(&nbt, "\0tail", 5);
    store_stream("w/region", 0, 0, ANVIL_UNCOMPRESSED, mc_span_of(&nbt));
    const section_recipe floor = {0, .palette = PALETTE("minecraft:stone")};
    for (int32_t i = 0; i < 9; i++)
        if (i != 4)
            store_chunk("w/region", &(chunk_recipe){i % 3 - 1, i / 3 - 1, GAME_1_16_5,
                                                    .sections = &floor, .section_count = 1});
    assert_relit(RUN_HOST("relight", "w", "--json", "--chunks", "0,0,0,0"), 0, 1, 0);
    mc_chunk *chunk = load_chunk("w/region", 0, 0);
    size_t rest = nbt.size - level_end;
    assert_true(chunk->light_on && chunk->has_sky_light);
    assert_memory_equal(chunk->nbt.bytes, nbt.bytes, level_end);
    assert_memory_equal(chunk->nbt.bytes + chunk->nbt.size - rest, nbt.bytes + level_end, rest);
    free(chunk);
    mc_buffer_free(&nbt);
}

static void store_odd_chunks(const char *folder) {
    store_stream(folder, 1, 0, ANVIL_ZLIB, span_of_text("junk"));
    store_stream(folder, 2, 0, 127, span_of_text("mod:zstd"));
    store_chunk(folder, &(chunk_recipe){3, 0, .status = "minecraft:features"});
    store_chunk(folder, &(chunk_recipe){4, 0, .version = GAME_1_13_2});
    mc_buffer nbt = write_chunk(&(chunk_recipe){
        5, 0, .section_count = 1, .sections = &(section_recipe){0, .palette = PALETTE("stone")}});
    uint8_t *name = memmem(nbt.bytes, nbt.size, "Name", 4);
    name[0] = 'G';
    store_stream(folder, 5, 0, ANVIL_UNCOMPRESSED, mc_span_of(&nbt));
    mc_buffer_free(&nbt);
    store_stream(folder, 6, 0, ANVIL_ZLIB, span_of_text("unlisted"));
}

static void what_is_not_rewritten_stays_where_it_is(void **state) {
    (void)state;
    static const char path[] = "w/region/r.0.0.mca";
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 1, 1, darken); // sector 2
    store_odd_chunks("w/region");                                      // sectors 3 to 8
    patch_file(path, 4 * 6, 0, 4);
    patch_file(path, 4 * 7, 2 << 8 | 1, 4); // shares the sector of a chunk that is rewritten
    patch_file(path, 4 * 8, 9 << 8 | 2, 4); // lies just past the end
    patch_file(path, 4 * 9, 1 << 8 | 1, 4); // lies in the header
    patch_file(path, REGION_SECTOR_BYTES, 0x65432100, 4);
    write_text("w/region/r.5.5.mca", "junk");
    mc_buffer before = {0}, after = {0};
    assert_true(file_read_all(path, 1 << 20, &before, NULL));

    const host_run *run = RUN_HOST("relight", "w", "--json");
    assert_relit(run, 2, 1, 0);
    assert_int_equal(number_in(run->json, "damaged"), 7);
    assert_int_equal(number_in(run->json, "unfinished"), 1);
    assert_int_equal(number_in(run->json, "outdated"), 1);
    assert_int_equal(json_array_size(json_object_get(run->json, "kept")), 7);
    assert_mentions(run->err, "chunk 1, 0: the zlib stream is damaged; kept as it is");
    assert_mentions(run->err, "chunk 2, 0: compression 127 is unknown");
    assert_mentions(run->err, "chunk 5, 0: section 0: a palette entry is of unknown form");
    assert_true(file_read_all(path, 1 << 20, &after, NULL));
    assert_int_equal(mc_load_be32(after.bytes), 11 << 8 | 1);
    assert_int_equal(after.size, 12 * REGION_SECTOR_BYTES);
    assert_memory_equal(after.bytes + 4, before.bytes + 4, before.size - 4);
    assert_shell("test $(cat w/region/r.5.5.mca) = junk");
    assert_relit(RUN_HOST("relight", "w", "--json"), 2, 0, 1);
    mc_buffer_free(&before);
    mc_buffer_free(&after);
}

static void sectors_are_used_again(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 5, 5, darken);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 25, 0);
    assert_shell("test $(wc -c <w/region/r.0.0.mca) = $((27 * 4096))");
}

static unsigned plant_a_modded_torch(lit_chunk *chunk) {
    if (chunk->recipe.x == 0 && chunk->recipe.z == 0)
        chunk->palette[1] = "mod:torch";
    return darken(chunk);
}

static void an_unknown_block_keeps_the_chunks_around_it(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, plant_a_modded_torch);
    const host_run *run = RUN_HOST("relight", "w", "--json");
    assert_relit(run, 2, 16, 0);
    assert_int_equal(number_in(run->json, "near_unknown_blocks"), 9);
    assert_string_equal(run->err, "wick-host: chunks that are kept as they are, within reach of an "
                                  "unknown block: 9\n");
    assert_mentions(text_in(json_array_get(json_object_get(run->json, "kept"), 0), "message"),
                    "chunk -1, -1: it is within reach of the unknown block mod:torch");
    assert_mentions(RUN_HOST("relight", "w")->out, "--unknown-blocks opaque or transparent");
    assert_relit(RUN_HOST("relight", "w", "--json", "--unknown-blocks", "transparent"), 0, 9, 16);
    assert_relit(RUN_HOST("relight", "w", "--json", "--unknown-blocks", "opaque"), 0, 1, 24);
}

static void files_keep_their_permissions_and_links(void **state) {
    (void)state;
    store_lit_world("w/region", corner, 5, 5, darken);
    assert_shell(
        "mkdir disk && mv w/region/r.0.0.mca disk && ln -s ../../disk/r.0.0.mca w/region &&"
        "ln w/region/r.-1.0.mca backup && cp backup expected && chmod 664 disk/* &&"
        "touch disk/r.0.0.mca.wick-draft w/region/c.9.9.mcc.wick-draft && chmod 750 w &&"
        "if [ $(id -u) = 0 ]; then chown -R 1234:5678 w disk; fi &&"
        "stat -Lc '%a %u %g' w/region/*.mca >.before");
    bool has_attributes = setxattr("disk/r.0.0.mca", "user.note", "kept", 4, 0) == 0;
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 25, 0);
    assert_exact("w", 9);
    assert_shell("stat -Lc '%a %u %g' w/region/*.mca | cmp - .before && cmp backup expected &&"
                 "test -L w/region/r.0.0.mca && test -z \"$(find . -name '*draft')\" &&"
                 "test $(stat -c %a:%u:%g w/session.lock) = 640:$(stat -c %u:%g w)");
    assert_int_equal(getxattr("disk/r.0.0.mca", "user.note", NULL, 0), has_attributes ? 4 : -1);
}

static unsigned light_the_high_air(lit_chunk *chunk) {
    chunk->sections[2].y = 4;
    chunk->sections[2].light[WICK_SKY_LIGHT] = chunk->light[WICK_SKY_LIGHT];
    return ANVIL_ZLIB;
}

// At an edge, a block of the missing neighbour may be what keeps that section.
static void a_sky_array_that_the_game_would_not_keep_is_removed(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 3, 3, light_the_high_air);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 1, 8);
    mc_chunk *chunk = load_chunk("w/region", 1, 1);
    assert_int_equal(mc_chunk_section(chunk, 4)->levels[WICK_SKY_LIGHT], MC_LIGHT_ABSENT);
    free(chunk);
}

static void timestamps_change_on_request(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 3, 1, NULL);
    store_lit_world("w/region", (wick_chunk_pos){0, 1}, 3, 1, darken);
    for (size_t slot = 0; slot < 64; slot++)
        patch_file("w/region/r.0.0.mca", REGION_SECTOR_BYTES + 4 * slot,
                   slot == 33 ? 0xF0000000 : 1000, 4);
    assert_shell("cp -r w plain");
    const time_t started = time(NULL);
    assert_relit(RUN_HOST("relight", "w", "--json", "--update-timestamps"), 0, 3, 3);
    assert_relit(RUN_HOST("relight", "plain", "--json"), 0, 3, 3);
    region_file updated, plain;
    assert_int_equal(region_open(&updated, "w/region", (region_pos){0, 0}, NULL), MC_OK);
    assert_int_equal(region_open(&plain, "plain/region", (region_pos){0, 0}, NULL), MC_OK);
    assert_int_equal(plain.timestamps[32], 1000);
    assert_int_equal(updated.timestamps[0], 1000);
    assert_in_range(updated.timestamps[32], started, time(NULL));
    assert_int_equal(updated.timestamps[33], 0xF0000001); // written by a clock that was ahead
    region_close(&updated);
    region_close(&plain);
}

// It fills the 255 sectors that a chunk may have, and light would not fit.
static void a_chunk_of_1_14_never_moves_to_a_file_of_its_own(void **state) {
    (void)state;
    static const char *const folders[] = {"old/region", "new/region"};
    for (size_t i = 0; i < 2; i++) {
        lit_chunk chunk;
        make_lit_chunk(&chunk, 0, 0);
        darken(&chunk);
        chunk.recipe.version = i ? GAME_1_16_5 : GAME_1_14_4;
        chunk.recipe.padding_bytes = (REGION_MAX_SECTORS - 2) * REGION_SECTOR_BYTES;
        store_chunk_as(folders[i], &chunk.recipe, ANVIL_UNCOMPRESSED);
    }
    assert_shell("cp -r old before");
    assert_relit(RUN_HOST("relight", "old", "--json", "--dry-run"), 2, 0, 0);
    const host_run *run = RUN_HOST("relight", "old", "--json");
    assert_relit(run, 2, 0, 0);
    assert_mentions(run->err, "which 1.14 does not read");
    assert_relit(RUN_HOST("relight", "new", "--json"), 0, 1, 0);
    assert_shell("diff -r old/region before/region && test -f new/region/c.0.0.mcc");
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_bad_input(RUN_HOST("relight", "."), "found no region files");
    static const char *const shards[] = {"3/2", "0/0", "1", "-1/2", "/2", "1/2x"};
    for (size_t i = 0; i < COUNT_OF(shards); i++)
        assert_bad_input(RUN_HOST("relight", ".", "--shard", shards[i]), "is not I/N");
    static const char *const areas[] = {"1,2,3", "1,2,3,4,5", "1,,3,4", "1,2,3,99999999999"};
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        assert_bad_input(RUN_HOST("relight", ".", "--chunks", areas[i]), "is not two corners");
}

static long peak_for(const char *world, int side) {
    char folder[64];
    snprintf(folder, sizeof folder, "%s/region", world);
    for (int32_t i = 0; i < side * side; i++)
        store_lit_world(folder, (wick_chunk_pos){i % side * 32, i / side * 32}, 2, 2, darken);
    const host_run *run =
        run_program(required_env("WICK_FAULTY_HOST"),
                    (const char *const[]){"relight", world, "--json", "--threads=1", "--module",
                                          required_env("WICK_MODULE"), NULL});
    assert_relit(run, 0, side * side * 4, 0);
    json_t *arena = json_object_get(json_object_get(run->json, "engine"), "arena");
    if (strcmp(text_in(arena, "allocator"), "jemalloc") != 0) {
        print_message("a sanitizer holds freed memory back\n");
        skip();
    }
    return run->peak_kib;
}

// To keep either the chunks or the state of the regions would add over 10 MiB.
static void memory_does_not_grow_with_the_regions(void **state) {
    (void)state;
    long small_peak = peak_for("small", 4);
    assert_in_range(peak_for("large", 20), 1, small_peak + 3072);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(memory_does_not_grow_with_the_regions),
        scratch_test(every_version_and_storage_is_relit_and_kept),
        scratch_test(only_what_is_wrong_is_rewritten),
        scratch_test(threads_and_shards_write_the_same_files),
        scratch_test(a_dimension_is_lit_by_its_own_sky),
        scratch_test(light_reaches_sections_that_were_left_out),
        scratch_test(a_bare_chunk_gains_its_tags_and_keeps_its_tail),
        scratch_test(what_is_not_rewritten_stays_where_it_is),
        scratch_test(sectors_are_used_again),
        scratch_test(an_unknown_block_keeps_the_chunks_around_it),
        scratch_test(files_keep_their_permissions_and_links),
        scratch_test(a_sky_array_that_the_game_would_not_keep_is_removed),
        scratch_test(timestamps_change_on_request),
        scratch_test(a_chunk_of_1_14_never_moves_to_a_file_of_its_own),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
