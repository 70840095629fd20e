// The bytes of a pack, against a plain reading of docs/pack-format.md.

#include "store/fixture.h"

// A codec that compresses nothing, and shows the test the plain bytes.
typedef struct codec_spy {
    byte_buffer last;
    size_t damaged_at;
    uint8_t damage; // is XORed there while decoding
} codec_spy;

static wick_status spy_encode(void *context, const void *plain, uint64_t length,
                              wick_write_fn write, void *writer) {
    codec_spy *spy = context;
    spy->last.length = 0;
    append_bytes(&spy->last, plain, length);
    return write(writer, plain, length);
}

static wick_status spy_decode(void *context, const void *encoded, uint64_t length, void *plain,
                              uint64_t plain_length) {
    const codec_spy *spy = context;
    assert_int_equal(length, plain_length);
    memcpy(plain, encoded, length);
    ((uint8_t *)plain)[spy->damaged_at % length] ^= spy->damage;
    return WICK_OK;
}

static wick_codec codec_of(codec_spy *spy) {
    return (wick_codec){sizeof(wick_codec), "spy", spy, spy_encode, spy_decode};
}

static wick_handle one_section(test_host *host, const wick_codec *codec) {
    return store_of(
        host, (wick_store_options){.flags = WICK_WORLD_BOUNDED, .height = 16, .codec = codec});
}

static uint8_t predict(const uint8_t *array, int at, int row, bool is_light) {
    const int layer = 16 * row, below = at < layer ? 0 : array[at - layer];
    if (at % layer < row)
        return (uint8_t)below;
    const int before = array[at - row], corner = at < layer ? 0 : array[at - layer - row];
    if (below == corner)
        return (uint8_t)before;
    return (uint8_t)(is_light && before && below && corner ? before + below - corner : below);
}

static void predict_rows(const uint8_t *array, int row, bool is_light, byte_buffer *masks,
                         byte_buffer *literals) {
    uint8_t all[512] = {0}, marks[64] = {0};
    for (int at = 0; at < 256 * row; at++) {
        if (array[at] == predict(array, at, row, is_light))
            continue;
        all[at / 8] |= 1 << at % 8;
        marks[at / 64] |= 1 << at / 8 % 8;
        append_bytes(literals, &array[at], 1);
    }
    append_bytes(masks, marks, 4 * (size_t)row);
    for (size_t i = 0; i < sizeof all; i++)
        if (all[i])
            append_bytes(masks, &all[i], 1);
}

// Makes the store cold, and frees the streams that it should have.
static void assert_streams(test_host *host, wick_handle store, const codec_spy *spy,
                           byte_buffer masks, byte_buffer literals) {
    const uint64_t digest = digest_of(host, store);
    assert_ok(CALL(host, stores.compact, store));
    const uint32_t lengths[] = {(uint32_t)masks.length, (uint32_t)literals.length};
    const uint8_t *end = spy->last.bytes + spy->last.length;
    assert_int_equal(spy->last.bytes[0], 1);
    assert_memory_equal(spy->last.bytes + 1, lengths, sizeof lengths);
    assert_memory_equal(end - literals.length - masks.length, masks.bytes, masks.length);
    assert_memory_equal(end - literals.length, literals.bytes, literals.length);
    assert_int_equal(digest_of(host, store), digest);
    free(masks.bytes);
    free(literals.bytes);
}

// Values below `count` in the order of first use, which mostly copy a neighbour.
static void scatter(prng *rng, uint32_t count, uint32_t cells[WICK_SECTION_CELLS]) {
    const int fresh = rng_between(rng, 0, 100);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        const uint32_t back = 1U << 4 * rng_below(rng, 3);
        cells[cell] = cell < count                            ? cell
                      : cell < back || rng_chance(rng, fresh) ? rng_next(rng) % count
                                                              : cells[cell - back];
    }
}

static void assert_predicted_as_specified(test_host *host, prng *rng, uint32_t count,
                                          bool is_light) {
    uint32_t cells[WICK_SECTION_CELLS];
    uint8_t arrays[2][WICK_SECTION_CELLS] = {0};
    scatter(rng, count, cells);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        if (count <= 16)
            arrays[0][cell / 2] |= (uint8_t)(cells[cell] << cell % 2 * 4);
        else
            arrays[0][cell] = (uint8_t)cells[cell];
        arrays[1][cell] = (uint8_t)(cells[cell] >> 8);
    }
    byte_buffer masks = {0}, literals = {0};
    for (int i = 0; i < (count > 256 ? 2 : 1); i++)
        predict_rows(arrays[i], count <= 16 ? 8 : 16, is_light, &masks, &literals);
    codec_spy spy = {0};
    const wick_codec codec = codec_of(&spy);
    const wick_handle store = one_section(host, &codec);
    const wick_view view = {.size = sizeof view, .bits = 32, .data = cells};
    assert_ok(is_light
                  ? CALL(host, stores.set_light, store, 0, 0, 0, 0, arrays[0], WICK_LEVEL_MIXED)
                  : CALL(host, stores.set_section, store, 0, 0, 0, &view));
    assert_streams(host, store, &spy, masks, literals);
    assert_ok(CALL(host, stores.destroy_store, store));
    free(spy.last.bytes);
}

static void arrays_are_predicted_as_specified_on_each_cpu(void **state) {
    (void)state;
    static const uint32_t counts[] = {2, 5, 16, 17, 256, 257, 4096};
    for (int baseline = 0; baseline < 2; baseline++) {
        test_host *host = host_open((host_options){.baseline_cpu = baseline});
        for (int seed = 0; seed < seed_count(4); seed++) {
            prng rng = {(uint64_t)seed};
            for (size_t i = 0; i < COUNT_OF(counts); i++)
                assert_predicted_as_specified(host, &rng, counts[i], false);
            assert_predicted_as_specified(host, &rng, 3, true);
            assert_predicted_as_specified(host, &rng, 16, true);
        }
        host_close(host);
    }
}

static void heightmaps_take_only_the_planes_that_they_need(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    codec_spy spy = {0};
    const wick_codec codec = codec_of(&spy);
    const wick_handle store = store_of(host, (wick_store_options){.height = 512, .codec = &codec});
    const int32_t maps[3][WICK_HEIGHTMAP_COLUMNS] = {
        {[7] = 512}, {[7] = 512}, {[7] = 500, [9] = 127}};
    for (uint32_t kind = 0; kind < 3; kind++)
        assert_ok(CALL(host, stores.set_heightmap, store, kind, 0, 0, maps[kind]));
    assert_ok(CALL(host, stores.compact, store));
    const uint8_t *kinds = spy.last.bytes + 9 + 2 * 2 * 32; // after the palettes
    assert_memory_equal(((uint8_t[]){kinds[0], kinds[1], kinds[514], kinds[515]}), "\7\2\0\1", 4);
    for (uint32_t kind = 0; kind < 3; kind++) {
        int32_t found[WICK_HEIGHTMAP_COLUMNS];
        assert_ok(CALL(host, stores.get_heightmap, store, kind, 0, 0, found));
        assert_memory_equal(found, maps[kind], sizeof found);
    }
    host_close(host);
    free(spy.last.bytes);
}

static void streams_that_do_not_add_up_are_damage(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    codec_spy spy = {0};
    const wick_codec codec = codec_of(&spy);
    const wick_handle store = one_section(host, &codec);
    assert_ok(CALL(host, stores.set_block, store, 3, 4, 5, TOY_STONE));
    assert_ok(CALL(host, stores.compact, store));
    uint32_t lengths[2];
    memcpy(lengths, spy.last.bytes + 1, sizeof lengths);
    const size_t literals_at = spy.last.length - lengths[1], masks_at = literals_at - lengths[0];
    for (spy.damaged_at = 0; spy.damaged_at < literals_at; spy.damaged_at++) {
        spy.damage = 0x80;
        if (spy.damaged_at < 9 || spy.damaged_at >= masks_at)
            assert_refused(CALL(host, stores.pin_chunk, store, 0, 0), WICK_DAMAGED, "its content");
    }
    host_close(host);
    free(spy.last.bytes);
}

// Adds an extra of four bytes to a pack with no chunks, in a zstd frame of one raw block.
static wick_status unpack_with_extra(test_host *host, uint8_t tag, uint8_t length,
                                     wick_error *error) {
    byte_buffer pack = pack_of(host, one_section(host, NULL), WICK_PACK_DEFAULT);
    const uint8_t frame[21] = {0x28, 0xB5,        0x2F,      0xFD,         0x20,
                               12,   12 << 3 | 1, [9] = tag, [13] = length};
    append_bytes(&pack, frame, sizeof frame);
    uint32_t lengths[2];
    memcpy(lengths, pack.bytes + 24, sizeof lengths);
    memcpy(pack.bytes + 16, &(uint64_t){pack.length}, 8);
    memcpy(pack.bytes + 24, (uint32_t[]){lengths[0] + sizeof frame, lengths[1] + 12}, 8);
    memcpy(pack.bytes + 32, &(uint64_t){XXH3_64bits(pack.bytes + 48, pack.length - 48)}, 8);
    memcpy(pack.bytes + 40, &(uint64_t){XXH3_64bits(pack.bytes, 40)}, 8);
    const wick_status status = host->stores.unpack(host->loader.engine, pack.bytes, pack.length,
                                                   NULL, &(wick_handle){0}, error);
    free(pack.bytes);
    return status;
}

static void an_unknown_extra_is_passed_over_unless_it_is_needed(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    assert_ok(unpack_with_extra(host, 6, 4, &error));
    assert_refused(unpack_with_extra(host, 7, 4, &error), WICK_UNSUPPORTED, "extra 7");
    assert_refused(unpack_with_extra(host, 6, 5, &error), WICK_DAMAGED, "directory");
    host_close(host);
}

static void two_names_for_one_state_leave_one_entry(void **state) {
    (void)state;
    test_host *host = host_open((host_options){.quirks.merges_variants = true});
    byte_buffer packs[2];
    for (uint32_t i = 0; i < 2; i++) {
        const wick_handle store = one_section(host, NULL);
        assert_ok(CALL(host, stores.set_block, store, 1, 2, 3, TOY_STONE));
        assert_ok(CALL(host, stores.set_block, store, 4, 5, 6, TOY_STONE + i * TOY_STATES));
        const byte_buffer first = pack_of(host, store, WICK_PACK_DEFAULT);
        packs[i] = pack_of(host, unpack_of(host, first), WICK_PACK_DEFAULT);
        free(first.bytes);
    }
    assert_same_bytes(packs[0], packs[1]);
    free(packs[0].bytes);
    host_close(host);
}

// Says whether a pack of one chunk's light, with this many random bytes, is in zstd.
static bool light_is_in_zstd(test_host *host, prng *rng, int odd_cells) {
    uint8_t array[WICK_LIGHT_BYTES] = {1};
    for (int i = 0; i < odd_cells; i++)
        array[rng_below(rng, WICK_LIGHT_BYTES)] = (uint8_t)rng_next(rng);
    const wick_handle store = one_section(host, NULL);
    assert_ok(CALL(host, stores.set_light, store, 0, 0, 0, 0, array, WICK_LEVEL_MIXED));
    const byte_buffer pack = pack_of(host, store, WICK_PACK_DEFAULT);
    assert_int_equal(digest_of(host, unpack_of(host, pack)), digest_of(host, store));
    uint32_t directory_length;
    memcpy(&directory_length, pack.bytes + 24, sizeof directory_length);
    const uint8_t *part = pack.bytes + 48 + directory_length;
    for (int lengths = 0; lengths < 2;)
        lengths += *part++ < 0x80;
    const bool is_zstd = memcmp(part, "\x28\xB5\x2F\xFD", 4) == 0;
    free(pack.bytes);
    return is_zstd;
}

static void the_default_level_keeps_small_parts_in_lz4(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    prng rng = {1};
    assert_false(light_is_in_zstd(host, &rng, 10));
    assert_true(light_is_in_zstd(host, &rng, 1000));
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_predicted_as_specified_on_each_cpu),
        cmocka_unit_test(heightmaps_take_only_the_planes_that_they_need),
        cmocka_unit_test(streams_that_do_not_add_up_are_damage),
        cmocka_unit_test(the_default_level_keeps_small_parts_in_lz4),
        cmocka_unit_test(an_unknown_extra_is_passed_over_unless_it_is_needed),
        cmocka_unit_test(two_names_for_one_state_leave_one_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
