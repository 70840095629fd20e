// Packs: exact, repeatable, by name, and never mistaken for another world.

#include <stdio.h>
#include <xxhash.h>

#include "store/store_rig.h"

static void assert_same_pack(store_rig *t, wick_handle store, uint32_t level, bytes expected) {
    bytes found = pack_of(t, store, level);
    assert_int_equal(found.length, expected.length);
    assert_memory_equal(found.data, expected.data, found.length);
    free(found.data);
}

static void every_level_opens_under_other_numbers_and_packs_alike(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0),
              *other = store_rig_open((naming){.shift = 70001}, 2);
    const wick_handle store = store_of_everything(t, NULL);
    const bytes usual = pack_of(t, store, WICK_PACK_DEFAULT);
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        const bytes pack = pack_of(t, store, level);
        const wick_handle copy = unpack_of(other, pack);
        assert_int_equal(digest_of(other, copy), digest_of(t, store));
        assert_int_equal(info_of(other, copy).trusted_chunks, 5);
        assert_same_pack(other, copy, level, pack);
        assert_same_pack(other, copy, WICK_PACK_DEFAULT, usual);
        assert_true(level != WICK_PACK_SMALL || pack.length < usual.length);
        free(pack.data);
    }
    free(usual.data);
    store_rig_close(other);
    store_rig_close(t);
}

static void released_packs_still_open(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    const uint64_t expected = digest_of(t, store_of_everything(t, NULL));
    static const char *const levels[] = {"default", "fast", "small"};
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        char path[4096];
        uint8_t contents[32768];
        snprintf(path, sizeof path, "%s/store/version-1-%s.wickworld", rig_path("WICK_TESTS"),
                 levels[level]);
        FILE *file = fopen(path, "rb");
        require(file, "cannot open %s", path);
        const bytes pack = {contents, fread(contents, 1, sizeof contents, file)};
        fclose(file);
        assert_int_equal(digest_of(t, unpack_of(t, pack)), expected);
    }
    store_rig_close(t);
}

static void history_leaves_no_trace_and_only_changes_are_encoded_again(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    const wick_handle store = store_of_everything(t, NULL);
    const bytes pack = pack_of(t, store, WICK_PACK_DEFAULT);
    const uint64_t encodes = info_of(t, store).encodes;
    uint32_t before;
    assert_ok(STORE(get_block, store, -8, -16, 0, &before));
    assert_int_equal(before, TOY_STONE);
    for (uint32_t i = 0; i <= 300; i++)
        assert_ok(STORE(set_block, store, -8, -16, 0, TOY_STONE + (300 - i) * TOY_STATES));
    assert_ok(STORE(set_payload, store, 20, 0, 0, "gone", 4));
    assert_ok(STORE(set_payload, store, 20, 0, 0, NULL, 0));
    assert_same_pack(t, store, WICK_PACK_DEFAULT, pack);
    assert_int_equal(info_of(t, store).encodes, encodes + 2);
    free(pack.data);
    store_rig_close(t);
}

static void note_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t stand_in) {
    assert_true(kind == WICK_NAME_STATE && length == 2 && !memcmp(name, "s5", 2));
    assert_int_equal(*(uint32_t *)context, 0);
    *(uint32_t *)context = stand_in;
}

static void unknown_names_and_other_light_rules_lose_nothing(void **state) {
    (void)state;
    store_rig *whole = store_rig_open((naming){0}, 0);
    store_rig *t =
        store_rig_open((naming){.shift = 9, .lacks_lamps = true, .dim_torches = true}, 0);
    const wick_handle store = store_of_everything(whole, NULL);
    const bytes pack = pack_of(whole, store, WICK_PACK_SMALL);
    uint32_t stand_in = 0, found;
    const wick_unpack_options options = {
        .size = sizeof options, .missing = note_missing, .context = &stand_in};
    wick_handle copy;
    assert_ok(STORE(unpack, pack.data, pack.length, &options, &copy));
    assert_ok(STORE(get_block, copy, 8, -16, 2, &found));
    assert_true(found == stand_in && stand_in >= WICK_FIRST_STAND_IN);
    assert_int_equal(info_of(t, copy).trusted_chunks, 0);
    assert_ok(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), &error));
    const bytes again = pack_of(t, copy, WICK_PACK_SMALL);
    assert_int_equal(digest_of(whole, unpack_of(whole, again)), digest_of(whole, store));
    free(pack.data);
    free(again.data);
    store_rig_close(t);
    store_rig_close(whole);
}

static void one_chunk_is_read_without_the_rest(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    const wick_handle store = store_of_everything(t, NULL);
    const wick_unpack_options corner = {
        .size = sizeof corner, .flags = WICK_UNPACK_AREA, .min_chunk_x = -1, .max_chunk_x = -1};
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        const bytes pack = pack_of(t, store, level);
        pack.data[pack.length - 1] ^= 1;
        wick_handle part;
        assert_refused(STORE(unpack, pack.data, pack.length, NULL, &part), WICK_DAMAGED,
                       "chunk 1, 1");
        assert_ok(STORE(unpack, pack.data, pack.length, &corner, &part));
        assert_int_equal(chunk_digest_of(t, part, -1, 0), chunk_digest_of(t, store, -1, 0));
        assert_int_equal(info_of(t, part).chunks, 1);
        assert_int_equal(info_of(t, part).trusted_chunks, 0);
        free(pack.data);
    }
    store_rig_close(t);
}

static void any_flipped_or_missing_byte_is_reported(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    const bytes pack = pack_of(t, store_of_everything(t, NULL), WICK_PACK_DEFAULT);
    uint8_t *shorter = must_allocate(pack.length, 1);
    wick_handle store;
    for (size_t i = 0; i < pack.length; i++) {
        const bool in_version = i >= 8 && i < 12 && i != 8;
        pack.data[i] ^= 1 << i % 8;
        assert_refused(STORE(unpack, pack.data, pack.length, NULL, &store),
                       in_version ? WICK_UNSUPPORTED : WICK_DAMAGED, "pack");
        pack.data[i] ^= 1 << i % 8;
        assert_refused(STORE(unpack, pack.data, i, NULL, &store), WICK_DAMAGED, "pack");
        memcpy(shorter, pack.data, i);
        memcpy(shorter + i, pack.data + i + 1, pack.length - i - 1);
        assert_int_not_equal(
            t->stores.unpack(t->r.wick.engine, shorter, pack.length - 1, NULL, &store, NULL),
            WICK_OK);
    }
    pack.data[8] = 2;
    assert_refused(STORE(unpack, pack.data, pack.length, NULL, &store), WICK_UNSUPPORTED,
                   "format version 2");
    free(shorter);
    free(pack.data);
    store_rig_close(t);
}

static void a_lie_about_size_takes_no_memory(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    const bytes pack = pack_of(t, store_of_everything(t, NULL), WICK_PACK_DEFAULT);
    memcpy(pack.data + 28, &(uint32_t){WICK_MAX_CHUNK_BYTES}, 4);
    memcpy(pack.data + 40, &(uint64_t){XXH3_64bits(pack.data, 40)}, 8);
    const long long calls = t->r.book.calls;
    wick_handle store;
    assert_refused(STORE(unpack, pack.data, pack.length, NULL, &store), WICK_DAMAGED, "claim");
    assert_int_equal(t->r.book.calls, calls);
    free(pack.data);
    store_rig_close(t);
}

static void a_tall_world_is_exact(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    model blocks = {.width = 2, .depth = 1, .min_y = -1024, .height = 2032};
    model_init(&blocks);
    model_randomise(&blocks, &(dice){7});
    model_set(&blocks, 0, -1024, 0, TOY_LAMP);
    model_set(&blocks, 31, 1007, 15, TOY_TORCH);
    const wick_handle store = store_of_model(t, &blocks, (wick_store_options){0});
    assert_ok(STORE(relight, store));
    const bytes pack = pack_of(t, store, WICK_PACK_SMALL);
    const wick_handle copy = unpack_of(t, pack);
    assert_blocks_match(t, copy, &blocks);
    assert_int_equal(assert_trusted_light_right(t, copy, &blocks), 2);
    free(pack.data);
    model_free(&blocks);
    store_rig_close(t);
}

static void a_thousand_cycles_change_nothing_and_take_no_more(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    wick_handle store = store_of_everything(t, NULL);
    const bytes first = pack_of(t, store, WICK_PACK_DEFAULT);
    long long taken = 0;
    for (uint32_t cycle = 0; cycle < 1000; cycle++) {
        // Each level makes the other encode every chunk again.
        const bytes pack = pack_of(t, store, cycle % 2);
        assert_ok(STORE(destroy_store, store));
        store = unpack_of(t, pack);
        free(pack.data);
        taken = cycle == 9 ? t->r.book.bytes : taken;
    }
    assert_int_equal(t->r.book.bytes, taken);
    assert_same_pack(t, store, WICK_PACK_DEFAULT, first);
    free(first.data);
    store_rig_close(t);
}

static void the_hosts_codec_is_used_and_may_fail(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    bool failing = true;
    wick_codec codec = shifting_codec;
    codec.context = &failing;
    wick_handle store = store_of_everything(t, &codec), copy;
    const uint64_t expected = digest_of(t, store);
    assert_refused(STORE(compact, store), WICK_HOST_FAILED, "codec failed to encode");
    failing = false;
    assert_ok(wick_swap(&t->r.wick, rig_path("WICK_MODULE"), &error));
    failing = true;
    assert_refused(STORE(pin_chunk, store, 0, 0), WICK_HOST_FAILED, "chunk 0, 0: the codec");
    failing = false;
    const bytes pack = pack_of(t, store, WICK_PACK_SMALL);
    assert_non_null(memmem(pack.data, pack.length, "diftu", 5));
    assert_refused(STORE(unpack, pack.data, pack.length, NULL, &copy), WICK_UNSUPPORTED,
                   "codec shifting");
    const wick_unpack_options options = {.size = sizeof options, .codec = &codec};
    assert_ok(STORE(unpack, pack.data, pack.length, &options, &copy));
    assert_int_equal(digest_of(t, copy), expected);
    free(pack.data);
    store_rig_close(t);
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
