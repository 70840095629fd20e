// unpack stays inside its folder, writes what the world's game can read, and opens released packs.

#include <stdio.h>

#include "anvil/loaded.h"
#include "commands/lit_world.h"
#include "pack/open_pack.h"
#include "pack/same_world.h"
#include "support/check.h"

#define EMPTY_ZSTD_FRAME "\x28\xB5\x2F\xFD\x20\x00\x01\x00\x00"

static void open_small_world(open_pack *pack) {
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 1, 1, NULL);
    RUN_OK("pack", "w", "--out", "w.wickworld");
    pack_open(pack, "w.wickworld");
}

// Unpacks the first dimension and one more member into in/back.
static const host_run *unpack_with(open_pack *pack, const char *name, const char *bytes,
                                   size_t length) {
    const wick_pack_member members[] = {
        pack->file.members[0],
        {.name = name, .bytes = bytes, .length = length, .kind = WICK_MEMBER_DATA}};
    assert_done(
        pack_file_join(&pack->store, members, COUNT_OF(members), "odd.wickworld", NULL, &pack->why),
        &pack->why);
    return RUN_HOST("unpack", "odd.wickworld", "--out", "in/back");
}

static const host_run *unpack_with_empty(open_pack *pack, const char *name) {
    return unpack_with(pack, name, EMPTY_ZSTD_FRAME, sizeof EMPTY_ZSTD_FRAME - 1);
}

static void no_member_leads_out_of_the_folder(void **state) {
    (void)state;
    static const char *const names[] = {"file:/../x",
                                        "file:/a/../../x",
                                        "file:x",
                                        "file:-other/x",
                                        "file:",
                                        "file:_nether",
                                        "file://x",
                                        "file:_nether/../x",
                                        "folder:/..",
                                        "folder:/./x",
                                        "chunks:/../region/r.0.0.mca"};
    static const char *const locations[] = {"/../region", "x/region", "/region/..", "/data", ""};
    open_pack pack;
    open_small_world(&pack);
    assert_shell("mkdir in");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_bad_input(unpack_with_empty(&pack, names[i]), "would lie outside the world");
    for (size_t i = 0; i < COUNT_OF(locations); i++)
        assert_bad_input(
            unpack_with(&pack, "location:minecraft:overworld", locations[i], strlen(locations[i])),
            "names no folder of regions");
    assert_bad_input(unpack_with(&pack, "file:/x", "junk", 4), "damaged or cut short");
    assert_shell(
        "test -z \"$(ls -A in)\" && mkdir in/back in/elsewhere && ln -s ../elsewhere in/back/data");
    assert_bad_input(unpack_with_empty(&pack, "file:/data/x"), "is a link");
    assert_bad_input(unpack_with(&pack, "location:minecraft:overworld", "/data/region", 12),
                     "is a link");
    assert_shell("rmdir in/elsewhere");
    succeeded(unpack_with_empty(&pack, "file:_nether/x"));
    assert_shell("test $(ls in) = back && rm -r in");
    assert_mentions(succeeded(unpack_with_empty(&pack, "mine"))->out,
                    "mine: it is another program's");
    pack_close(&pack);
}

static void write_level_dat(const char *path, int32_t version) {
    char text[64];
    snprintf(text, sizeof text, "{Data:{DataVersion:%d}}", version);
    write_snbt(path, text);
}

static void no_chunk_is_newer_than_level_dat(void **state) {
    (void)state;
    static const char *const statuses[] = {"minecraft:full", "minecraft:noise"};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_shell("rm -rf w old");
        store_chunk("w/region", &(chunk_recipe){.version = GAME_1_16_5});
        store_chunk("w/region",
                    &(chunk_recipe){.x = 40, .version = GAME_1_20_4, .status = statuses[i]});
        write_level_dat("w/level.dat", GAME_1_20_4);
        write_level_dat("old/level.dat", GAME_1_17_1);
        RUN_OK("pack", "w", "--out", "w.wickworld");
        assert_bad_input(RUN_HOST("unpack", "w.wickworld", "--out", "old"),
                         "chunk 40, 0 has data version 3700, and is newer than");
        assert_shell("test $(ls old) = level.dat && cp old/level.dat w");
        assert_mentions(RUN_OK("pack", "w", "--out", "w.wickworld")->err, "--allow-newer");
        assert_bad_input(RUN_HOST("unpack", "w.wickworld", "--out", "new"), "is newer than");
        RUN_OK("unpack", "w.wickworld", "--out", "old", "--allow-newer");
        assert_int_equal(assert_same_world("w", "old"), 2);
    }
}

static bool has_text(const mc_chunk *chunk, const char *text) {
    return memmem(chunk->nbt.bytes, chunk->nbt.size, text, strlen(text)) != NULL;
}

// A server builds in a chunk of 1.16 and in a new one, and packs that store on its own.
static void built_chunks_get_the_worlds_version_and_its_names(void **state) {
    (void)state;
    store_chunk("w/region",
                &(chunk_recipe){
                    .version = GAME_1_16_5,
                    .sections = &(section_recipe){.palette = PALETTE("minecraft:enchanting_table")},
                    .section_count = 1});
    write_level_dat("w/level.dat", GAME_1_16_5);
    RUN_OK("pack", "w", "--out", "w.wickworld");
    open_pack pack;
    pack_open(&pack, "w.wickworld");
    uint32_t path;
    assert_true(mc_blocks_parse(pack.blocks, "dirt_path", &path, NULL));
    for (int32_t x = 0; x <= 16; x += 16)
        assert_int_equal(PACK_CALL(&pack, set_block, pack.store.handle, x, 1, 0, path), WICK_OK);
    assert_true(pack_file_write(&pack.store, WICK_PACK_FAST, "built.wickworld", NULL, NULL));
    RUN_OK("unpack", "built.wickworld", "--out", "back");
    assert_shell("cmp w/level.dat back/level.dat");
    anvil_loaded back;
    assert_done(anvil_load(&back, "back", pack.blocks, MC_KEEP_NBT, &pack.why), &pack.why);
    assert_int_equal(back.chunk_count, 2);
    for (size_t i = 0; i < back.chunk_count; i++) {
        const mc_chunk *chunk = back.chunks[i];
        assert_int_equal(chunk->data_version, GAME_1_16_5);
        assert_true(chunk->in_level && has_text(chunk, "minecraft:grass_path"));
        assert_false(has_text(chunk, "dirt_path") || has_text(chunk, "before"));
    }
    anvil_loaded_free(&back);
    pack_close(&pack);
}

// The chunk of 1.20 makes the store taller than the old game's world.
static void blocks_that_the_old_game_would_drop_are_counted(void **state) {
    (void)state;
    store_chunk("w/region", &(chunk_recipe){.version = GAME_1_16_5});
    store_chunk("w/region",
                &(chunk_recipe){
                    .x = 40,
                    .version = GAME_1_20_4,
                    .sections = &(section_recipe){.y = -4, .palette = PALETTE("minecraft:stone")},
                    .section_count = 1});
    write_level_dat("w/level.dat", GAME_1_16_5);
    RUN_OK("pack", "w", "--out", "w.wickworld");
    open_pack pack;
    pack_open(&pack, "w.wickworld");
    uint32_t stone;
    assert_true(mc_blocks_parse(pack.blocks, "stone", &stone, NULL));
    for (int32_t y = 0; y >= -1; y--) {
        assert_int_equal(PACK_CALL(&pack, set_block, pack.store.handle, 0, y, 0, stone), WICK_OK);
        assert_shell("rm -rf back built.wickworld");
        assert_true(pack_file_write(&pack.store, WICK_PACK_FAST, "built.wickworld", NULL, NULL));
        const host_run *run = RUN_OK("unpack", "built.wickworld", "--out", "back", "--allow-newer");
        assert_int_equal(strstr(run->err, "1 chunks have blocks outside y 0 to 255") != NULL,
                         y < 0);
    }
    pack_close(&pack);
}

// wick-host 1.0 made each of them from the world of its name.
static void released_packs_open_whole(void **state) {
    (void)state;
    static const char *const names[] = {"paper-26.1", "blocks-of-26.3", "wet-barrier-1.20.4"};
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        copy_test_world(names[i], "w");
        // 1.0 packed one dimension, and none of that dimension's own files.
        assert_shell("rm -rf w/dimensions/minecraft/the_end w/dimensions/minecraft/overworld/data");
        snprintf(path, sizeof path, "%s/pack/1.0/%s.wickworld", required_env("WICK_TESTS"),
                 names[i]);
        RUN_OK("unpack", path, "--out", "back");
        assert_true(assert_same_world("w", "back") > 0);
        assert_shell("rm -r w back");
    }
}

static void what_the_host_of_1_1_saved_is_read(void **state) {
    (void)state;
    char frozen[PATH_MAX];
    snprintf(frozen, sizeof frozen, "%s/frozen", required_env("WICK_TESTS"));
    copy_folder(frozen, "1.1", "saved");
    copy_test_world("paper-26.1", "w");
    RUN_OK("unpack", "saved/paper-26.1.wickworld", "--out", "back");
    assert_true(assert_same_world("w", "back") > 0);

    copy_test_world("beside-missing", "before");
    assert_shell("! cmp -s before/region/r.0.0.mca saved/pasted/region/r.0.0.mca");
    RUN_OK("undo", "saved/pasted");
    assert_true(assert_same_world("before/region", "saved/pasted/region") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(no_member_leads_out_of_the_folder),
        scratch_test(no_chunk_is_newer_than_level_dat),
        scratch_test(built_chunks_get_the_worlds_version_and_its_names),
        scratch_test(blocks_that_the_old_game_would_drop_are_counted),
        scratch_test(released_packs_open_whole),
        scratch_test(what_the_host_of_1_1_saved_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
