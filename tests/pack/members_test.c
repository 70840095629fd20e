// A host lists and opens the dimensions of a whole world's pack through wick.store/1.

#include <stdio.h>

#include <zstd.h>

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "minecraft/base/bytes.h"
#include "pack/open_pack.h"
#include "support/byte_buffer.h"
#include "support/check.h"

static void store_block(const char *folder, int32_t version, const char *name) {
    store_chunk(folder, &(chunk_recipe){.version = version,
                                        .sections = &(section_recipe){.palette = PALETTE(name)},
                                        .section_count = 1});
}

static void open_two_dimensions(open_pack *pack) {
    store_block("w/region", GAME_1_20_4, "minecraft:stone");
    store_block("w/DIM-1/region", GAME_1_20_4, "minecraft:netherrack");
    write_text("w/icon.png", "icon");
    RUN_OK("pack", "w", "--out", "w.wickworld");
    pack_open(pack, "w.wickworld");
}

static void any_dimension_opens_by_its_name(void **state) {
    (void)state;
    open_pack pack;
    open_two_dimensions(&pack);
    const pack_file *file = &pack.file;
    assert_string_equal(name_at(&pack, pack.store.handle, 0, 0, 0), "minecraft:stone");
    wick_pack_member listed[4] = {[3].kind = 99};
    uint32_t total;
    assert_int_equal(
        PACK_CALL(&pack, list_members, file->bytes, file->size, listed, 3, sizeof *listed, &total),
        WICK_OK);
    assert_int_equal(total, 5);
    assert_int_equal(listed[3].kind, 99);
    assert_int_equal(listed[2].kind, WICK_MEMBER_DIMENSION);
    assert_string_equal(listed[2].name, "minecraft:the_nether");

    wick_handle store;
    wick_unpack_options options = {.size = sizeof options, .dimension = "minecraft:the_nether"};
    assert_int_equal(PACK_CALL(&pack, unpack, file->bytes, file->size, &options, &store), WICK_OK);
    assert_string_equal(name_at(&pack, store, 0, 0, 0), "minecraft:netherrack");
    options.dimension = "file:/icon.png";
    assert_int_equal(PACK_CALL(&pack, unpack, file->bytes, file->size, &options, &store),
                     WICK_ABSENT);

    // A dimension's bytes are a pack of version 1, which is its own only member.
    wick_pack_info info = {.size = sizeof info};
    assert_int_equal(PACK_CALL(&pack, pack_info, listed[2].bytes, listed[2].length, &info),
                     WICK_OK);
    assert_int_equal(info.version, 1);
    assert_int_equal(PACK_CALL(&pack, list_members, listed[2].bytes, listed[2].length, listed, 1,
                               sizeof *listed, &total),
                     WICK_OK);
    assert_int_equal(total, 1);
    assert_ptr_equal(listed[0].bytes, listed[2].bytes);
    assert_string_equal(listed[0].name, "");
    assert_in_range((uintptr_t)listed[0].name - (uintptr_t)listed[0].bytes, 0,
                    listed[0].length - 1);
    pack_close(&pack);
}

static void any_flipped_or_missing_byte_is_reported(void **state) {
    (void)state;
    open_pack pack;
    open_two_dimensions(&pack);
    mc_buffer copy = compress_as(0, (mc_span){pack.file.bytes, pack.file.size});
    wick_pack_info info = {.size = sizeof info};
    for (size_t i = 0; i < copy.size; i++) {
        assert_int_equal(PACK_CALL(&pack, pack_info, copy.bytes, i, &info), WICK_DAMAGED);
        copy.bytes[i] ^= 0x10;
        assert_int_not_equal(PACK_CALL(&pack, pack_info, copy.bytes, copy.size, &info), WICK_OK);
        copy.bytes[i] ^= 0x10;
    }
    mc_buffer_free(&copy);
    pack_close(&pack);
}

static void only_sound_members_are_joined(void **state) {
    (void)state;
    open_pack pack;
    open_two_dimensions(&pack);
    const struct {
        wick_pack_member member;
        wick_status status;
    } cases[] = {
        {pack.file.members[0], WICK_HOST_FAILED},
        {pack.file.members[1], WICK_INVALID},
        {{.bytes = "junk", .length = 4}, WICK_INVALID},
        {{.name = "a", .bytes = "junk", .length = 4}, WICK_DAMAGED},
        {{.name = "a", .bytes = pack.file.bytes, .length = pack.file.size}, WICK_DAMAGED},
        {{.name = "a", .kind = 7}, WICK_UNSUPPORTED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(PACK_CALL(&pack, join_members, &cases[i].member, 1,
                                   sizeof(wick_pack_member), refuse_bytes, NULL),
                         cases[i].status);
    pack_close(&pack);
}

// The directory has the names of the states, and the store's data.
static bool directory_has(const wick_pack_member *dimension, const char *text) {
    enum { DIRECTORY_LENGTH_AT = 24, HEADER_BYTES = 48 };
    static char plain[1 << 16];
    const uint8_t *bytes = dimension->bytes;
    const size_t size = ZSTD_decompress(plain, sizeof plain, bytes + HEADER_BYTES,
                                        mc_load_le32(bytes + DIRECTORY_LENGTH_AT));
    assert_false(ZSTD_isError(size));
    return memmem(plain, size, text, strlen(text)) != NULL;
}

static void only_the_games_states_are_named(void **state) {
    (void)state;
    open_pack pack;
    store_block("w/region", GAME_1_16_5, "minecraft:enchanting_table");
    RUN_OK("pack", "w", "--out", "w.wickworld");
    pack_open(&pack, "w.wickworld");
    assert_true(directory_has(pack.file.members, "minecraft:enchanting_table"));
    assert_false(directory_has(pack.file.members, "before"));
    pack_close(&pack);

    char released[PATH_MAX];
    snprintf(released, sizeof released, "%s/store/version-1-anvil.wickworld",
             required_env("WICK_TESTS"));
    pack_open(&pack, released);
    assert_true(directory_has(pack.file.members, "[before=1.18]"));
    assert_string_equal(name_at(&pack, pack.store.handle, -30 * 16 + 1, 0, 0),
                        "minecraft:enchanting_table");
    pack_close(&pack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(any_dimension_opens_by_its_name),
        scratch_test(any_flipped_or_missing_byte_is_reported),
        scratch_test(only_sound_members_are_joined),
        scratch_test(only_the_games_states_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
