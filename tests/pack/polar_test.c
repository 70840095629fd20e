// pack takes .polar files.

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "pack/convert/polar.h"
#include "pack/open_pack.h"
#include "pack/polar_sample.h"
#include "support/check.h"

static void assert_sample(open_pack *pack) {
    const wick_handle store = pack->store.handle;
    assert_mentions(name_at(pack, store, -13, -16, 32), "minecraft:chest[facing=east,");
    assert_string_equal(name_at(pack, store, -12, -16, 32), "minecraft:stone");
    assert_string_equal(name_at(pack, store, -13, 0, 32), "minecraft:air");
    uint8_t bytes[WICK_LIGHT_BYTES];
    uint32_t length, level;
    assert_int_equal(
        PACK_CALL(pack, get_payload, store, -13, -16, 32, bytes, sizeof bytes, &length), WICK_OK);
    assert_true(memmem(bytes, length, "Loot", 4) && memmem(bytes, length, "minecraft:chest", 15));
    assert_int_equal(PACK_CALL(pack, get_light, store, WICK_BLOCK_LIGHT, -1, -1, 2, bytes, &level),
                     WICK_OK);
    assert_int_equal(level, 5);
}

static void every_version_is_read(void **state) {
    (void)state;
    for (unsigned version = 1; version <= POLAR_SAMPLE_VERSIONS; version++) {
        mc_buffer file = polar_sample(version, version % 2);
        write_file("a.polar", file.bytes, file.size);
        mc_buffer_free(&file);
        assert_int_equal(
            number_in(RUN_OK("pack", "a.polar", "--out", "a.wickworld", "--json")->json, "chunks"),
            1);
        open_pack pack;
        pack_open(&pack, "a.wickworld");
        assert_sample(&pack);
        pack_close(&pack);
    }
    assert_shell(
        HOST
        "unpack a.wickworld --out a >log && test \"$(cat a/polar_user_data.bin)\" = 'world data'");
}

static void assert_not_opened(mc_span file, size_t limit, const char *cause) {
    polar_world world;
    mc_error why;
    assert_false(polar_open(&world, file, limit, &why));
    assert_mentions(why.message, cause);
    polar_close(&world);
}

static void damage_and_limits_are_named(void **state) {
    (void)state;
    for (int compressed = 0; compressed < 2; compressed++) {
        mc_buffer file = polar_sample(7, compressed);
        for (size_t size = strlen(POLAR_MAGIC); size < file.size; size++)
            assert_not_opened((mc_span){file.bytes, size}, POLAR_MAX_BYTES, "cut short");
        if (compressed)
            assert_not_opened(mc_span_of(&file), 100, "inflates past the limit");
        file.bytes[5] = 9;
        write_file("new.polar", file.bytes, file.size);
        mc_buffer_free(&file);
    }
    assert_bad_input(RUN_HOST("pack", "new.polar", "--out", "a.wickworld"),
                     "new.polar: it has Polar version 9");
    write_file("many.polar", "Polr\0\1\0\0\0\0\x81\x80\x40", 13);
    assert_bad_input(RUN_HOST("pack", "many.polar", "--out", "a.wickworld"), "more chunks than");
    write_text("text.polar", "hello");
    assert_bad_input(RUN_HOST("pack", "text.polar", "--out", "a.wickworld"), "not a Polar world");
}

static void a_servers_lobby_is_read(void **state) {
    (void)state;
    const char *path = find_data("polar/emclobby.polar");
    assert_int_equal(
        number_in(RUN_OK("pack", path, "--out", "a.wickworld", "--json")->json, "chunks"), 5985);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_version_is_read),
        scratch_test(damage_and_limits_are_named),
        scratch_test(a_servers_lobby_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
