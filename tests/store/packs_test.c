// Packs: exact, repeatable, by name, and never mistaken for another world.

#include "store/fixture.h"

static void every_level_opens_under_other_numbers_and_packs_alike(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0}),
              *other = host_open((host_options){.workers = 2, .quirks.renumbering = 70001});
    const wick_handle store = store_of_everything(host, NULL);
    const byte_buffer usual = pack_of(host, store, WICK_PACK_DEFAULT);
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        const byte_buffer pack = pack_of(host, store, level);
        const wick_handle copy = unpack_of(other, pack);
        assert_int_equal(digest_of(other, copy), digest_of(host, store));
        assert_int_equal(store_info_of(other, copy).trusted_chunks, 5);
        assert_same_bytes(pack, pack_of(other, copy, level));
        assert_same_bytes(usual, pack_of(other, copy, WICK_PACK_DEFAULT));
        assert_true(level != WICK_PACK_SMALL || pack.length < usual.length);
        free(pack.bytes);
    }
    free(usual.bytes);
    host_close(other);
    host_close(host);
}

static void released_packs_still_open(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const uint64_t expected = digest_of(host, store_of_everything(host, NULL));
    static const char *const levels[] = {"default", "fast", "small"};
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        char path[4096];
        uint8_t contents[32768];
        snprintf(path, sizeof path, "%s/store/version-1-%s.wickworld", required_env("WICK_TESTS"),
                 levels[level]);
        FILE *file = fopen(path, "rb");
        require(file, "cannot open %s", path);
        const byte_buffer pack = {contents, fread(contents, 1, sizeof contents, file)};
        fclose(file);
        assert_int_equal(digest_of(host, unpack_of(host, pack)), expected);
    }
    host_close(host);
}

static void history_leaves_no_trace_and_only_changes_are_encoded_again(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const wick_handle store = store_of_everything(host, NULL);
    const byte_buffer pack = pack_of(host, store, WICK_PACK_DEFAULT);
    const uint64_t encodes = store_info_of(host, store).encodes;
    uint32_t before;
    assert_ok(CALL(host, stores.get_block, store, -8, -16, 0, &before));
    assert_int_equal(before, TOY_STONE);
    for (uint32_t i = 0; i <= 300; i++)
        assert_ok(
            CALL(host, stores.set_block, store, -8, -16, 0, TOY_STONE + (300 - i) * TOY_STATES));
    assert_ok(CALL(host, stores.set_payload, store, 20, 0, 0, "gone", 4));
    assert_ok(CALL(host, stores.set_payload, store, 20, 0, 0, NULL, 0));
    assert_same_bytes(pack, pack_of(host, store, WICK_PACK_DEFAULT));
    assert_int_equal(store_info_of(host, store).encodes, encodes + 2);
    free(pack.bytes);
    host_close(host);
}

static void note_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t stand_in) {
    assert_true(kind == WICK_NAME_STATE && length == 2 && !memcmp(name, "s5", 2));
    assert_int_equal(*(uint32_t *)context, 0);
    *(uint32_t *)context = stand_in;
}

static void unknown_names_and_other_light_rules_lose_nothing(void **state) {
    (void)state;
    test_host *whole = host_open((host_options){0});
    test_host *host = host_open((host_options){
        .quirks = {.renumbering = 9, .unknown_name = TOY_LAMP, .dim_torches = true}});
    const wick_handle store = store_of_everything(whole, NULL);
    const byte_buffer pack = pack_of(whole, store, WICK_PACK_SMALL);
    uint32_t stand_in = 0, found;
    const wick_unpack_options options = {
        .size = sizeof options, .missing = note_missing, .context = &stand_in};
    wick_handle copy;
    assert_ok(CALL(host, stores.unpack, pack.bytes, pack.length, &options, &copy));
    assert_ok(CALL(host, stores.get_block, copy, 8, -16, 2, &found));
    assert_true(found == stand_in && stand_in >= WICK_FIRST_STAND_IN);
    assert_int_equal(store_info_of(host, copy).trusted_chunks, 0);
    host_swap(host);
    const byte_buffer again = pack_of(host, copy, WICK_PACK_SMALL);
    assert_int_equal(digest_of(whole, unpack_of(whole, again)), digest_of(whole, store));
    free(pack.bytes);
    free(again.bytes);
    host_close(host);
    host_close(whole);
}

static void one_chunk_is_read_without_the_rest(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const wick_handle store = store_of_everything(host, NULL);
    const wick_unpack_options corner = {
        .size = sizeof corner, .flags = WICK_UNPACK_AREA, .min_chunk_x = -1, .max_chunk_x = -1};
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        const byte_buffer pack = pack_of(host, store, level);
        pack.bytes[pack.length - 1] ^= 1;
        wick_handle part;
        assert_refused(CALL(host, stores.unpack, pack.bytes, pack.length, NULL, &part),
                       WICK_DAMAGED, "chunk 1, 1");
        assert_ok(CALL(host, stores.unpack, pack.bytes, pack.length, &corner, &part));
        assert_int_equal(chunk_digest_of(host, part, -1, 0), chunk_digest_of(host, store, -1, 0));
        assert_int_equal(store_info_of(host, part).chunks, 1);
        assert_int_equal(store_info_of(host, part).trusted_chunks, 0);
        free(pack.bytes);
    }
    host_close(host);
}

static void any_flipped_or_missing_byte_is_reported(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const byte_buffer pack = pack_of(host, store_of_everything(host, NULL), WICK_PACK_DEFAULT);
    uint8_t *shorter = must_allocate(pack.length, 1);
    wick_handle store;
    for (size_t i = 0; i < pack.length; i++) {
        const bool in_version = i >= 8 && i < 12 && i != 8;
        pack.bytes[i] ^= 1 << i % 8;
        assert_refused(CALL(host, stores.unpack, pack.bytes, pack.length, NULL, &store),
                       in_version ? WICK_UNSUPPORTED : WICK_DAMAGED, "pack");
        pack.bytes[i] ^= 1 << i % 8;
        assert_refused(CALL(host, stores.unpack, pack.bytes, i, NULL, &store), WICK_DAMAGED,
                       "pack");
        memcpy(shorter, pack.bytes, i);
        memcpy(shorter + i, pack.bytes + i + 1, pack.length - i - 1);
        assert_int_not_equal(
            host->stores.unpack(host->loader.engine, shorter, pack.length - 1, NULL, &store, NULL),
            WICK_OK);
    }
    pack.bytes[8] = 3;
    assert_refused(CALL(host, stores.unpack, pack.bytes, pack.length, NULL, &store),
                   WICK_UNSUPPORTED, "format version 3");
    free(shorter);
    free(pack.bytes);
    host_close(host);
}

static void a_lie_about_size_takes_no_memory(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const byte_buffer pack = pack_of(host, store_of_everything(host, NULL), WICK_PACK_DEFAULT);
    memcpy(pack.bytes + 28, &(uint32_t){WICK_MAX_CHUNK_BYTES}, 4);
    memcpy(pack.bytes + 40, &(uint64_t){XXH3_64bits(pack.bytes, 40)}, 8);
    const long long calls = faults.calls[AT_ALLOCATE];
    wick_handle store;
    assert_refused(CALL(host, stores.unpack, pack.bytes, pack.length, NULL, &store), WICK_DAMAGED,
                   "claim");
    assert_int_equal(faults.calls[AT_ALLOCATE], calls);
    free(pack.bytes);
    host_close(host);
}

static void a_tall_world_is_exact(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    model blocks = {.width = 2, .depth = 1, .min_y = -1024, .height = 2032};
    model_init(&blocks);
    model_randomise(&blocks, &(prng){7});
    model_set(&blocks, 0, -1024, 0, TOY_LAMP);
    model_set(&blocks, 31, 1007, 15, TOY_TORCH);
    const wick_handle store = store_of_model(host, &blocks, (wick_store_options){0});
    assert_ok(CALL(host, stores.relight, store));
    const byte_buffer pack = pack_of(host, store, WICK_PACK_SMALL);
    const wick_handle copy = unpack_of(host, pack);
    assert_blocks_match(host, copy, &blocks);
    assert_int_equal(assert_trusted_light_right(host, copy, &blocks), 2);
    free(pack.bytes);
    model_free(&blocks);
    host_close(host);
}

static void a_thousand_cycles_change_nothing_and_take_no_more(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    wick_handle store = store_of_everything(host, NULL);
    const byte_buffer first = pack_of(host, store, WICK_PACK_DEFAULT);
    long long taken = 0;
    for (uint32_t cycle = 0; cycle < 1000; cycle++) {
        // Alternating the level makes each pack encode every chunk again.
        const byte_buffer pack = pack_of(host, store, cycle % 2);
        assert_ok(CALL(host, stores.destroy_store, store));
        store = unpack_of(host, pack);
        free(pack.bytes);
        taken = cycle == 9 ? host->live_bytes : taken;
    }
    assert_int_equal(host->live_bytes, taken);
    assert_same_bytes(first, pack_of(host, store, WICK_PACK_DEFAULT));
    free(first.bytes);
    host_close(host);
}

static void the_hosts_codec_is_used_and_may_fail(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    bool failing = true;
    wick_codec codec = shifting_codec;
    codec.context = &failing;
    wick_handle store = store_of_everything(host, &codec), copy;
    const uint64_t expected = digest_of(host, store);
    assert_refused(CALL(host, stores.compact, store), WICK_HOST_FAILED, "codec failed to encode");
    failing = false;
    assert_ok(CALL(host, stores.compact, store));
    host_swap(host);
    failing = true;
    assert_refused(CALL(host, stores.pin_chunk, store, 0, 0), WICK_HOST_FAILED,
                   "chunk 0, 0: the codec");
    failing = false;
    const byte_buffer pack = pack_of(host, store, WICK_PACK_SMALL);
    assert_non_null(memmem(pack.bytes, pack.length, "diftu", 5));
    assert_refused(CALL(host, stores.unpack, pack.bytes, pack.length, NULL, &copy),
                   WICK_UNSUPPORTED, "codec shifting");
    const wick_unpack_options options = {.size = sizeof options, .codec = &codec};
    assert_ok(CALL(host, stores.unpack, pack.bytes, pack.length, &options, &copy));
    assert_int_equal(digest_of(host, copy), expected);
    free(pack.bytes);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_opens_under_other_numbers_and_packs_alike),
        cmocka_unit_test(released_packs_still_open),
        cmocka_unit_test(history_leaves_no_trace_and_only_changes_are_encoded_again),
        cmocka_unit_test(unknown_names_and_other_light_rules_lose_nothing),
        cmocka_unit_test(one_chunk_is_read_without_the_rest),
        cmocka_unit_test(any_flipped_or_missing_byte_is_reported),
        cmocka_unit_test(a_lie_about_size_takes_no_memory),
        cmocka_unit_test(a_tall_world_is_exact),
        cmocka_unit_test(a_thousand_cycles_change_nothing_and_take_no_more),
        cmocka_unit_test(the_hosts_codec_is_used_and_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
