// The bytes of a pack, against a plain reading of docs/pack-format.md.

#include <xxhash.h>

#include "store/store_rig.h"

// A codec that compresses nothing, and shows the test the plain bytes.
typedef struct peephole {
    bytes last;
    size_t damaged_at;
    uint8_t damage; // is XORed there while decoding
} peephole;

static wick_status show(void *context, const void *plain, uint64_t length, wick_write_fn write,
                        void *writer) {
    peephole *seen = context;
    seen->last.length = 0;
    bytes_add(&seen->last, plain, length);
    return write(writer, plain, length);
}

static wick_status give_back(void *context, const void *encoded, uint64_t length, void *plain,
                             uint64_t plain_length) {
    const peephole *seen = context;
    assert_int_equal(length, plain_length);
    memcpy(plain, encoded, length);
    ((uint8_t *)plain)[seen->damaged_at % length] ^= seen->damage;
    return WICK_OK;
}

static wick_codec codec_of(peephole *seen) {
    return (wick_codec){sizeof(wick_codec), "peephole", seen, show, give_back};
}

static wick_handle one_section(store_rig *t, const wick_codec *codec) {
    const wick_store_options options = {
        .size = sizeof options, .flags = WICK_WORLD_BOUNDED, .height = 16, .codec = codec};
    wick_handle store;
    assert_ok(STORE(create_store, &options, &store));
    return store;
}

static uint8_t foretold(const uint8_t *array, int at, int row, bool is_light) {
    const int layer = 16 * row, below = at < layer ? 0 : array[at - layer];
    if (at % layer < row)
        return (uint8_t)below;
    const int before = array[at - row], corner = at < layer ? 0 : array[at - layer - row];
    if (below == corner)
        return (uint8_t)before;
    return (uint8_t)(is_light && before && below && corner ? before + below - corner : below);
}

static void sift(const uint8_t *array, int row, bool is_light, bytes *masks, bytes *kept) {
    uint8_t all[512] = {0}, marks[64] = {0};
    for (int at = 0; at < 256 * row; at++) {
        if (array[at] == foretold(array, at, row, is_light))
            continue;
        all[at / 8] |= 1 << at % 8;
        marks[at / 64] |= 1 << at / 8 % 8;
        bytes_add(kept, &array[at], 1);
    }
    bytes_add(masks, marks, 4 * (size_t)row);
    for (size_t i = 0; i < sizeof all; i++)
        if (all[i])
            bytes_add(masks, &all[i], 1);
}

// Makes the store cold, and frees the streams that it should have.
static void assert_streams(store_rig *t, wick_handle store, const peephole *seen, bytes masks,
                           bytes kept) {
    const uint64_t digest = digest_of(t, store);
    assert_ok(STORE(compact, store));
    const uint32_t lengths[] = {(uint32_t)masks.length, (uint32_t)kept.length};
    const uint8_t *end = seen->last.data + seen->last.length;
    assert_int_equal(seen->last.data[0], 1);
    assert_memory_equal(seen->last.data + 1, lengths, sizeof lengths);
    assert_memory_equal(end - kept.length - masks.length, masks.data, masks.length);
    assert_memory_equal(end - kept.length, kept.data, kept.length);
    assert_int_equal(digest_of(t, store), digest);
    free(masks.data);
    free(kept.data);
}

// Values below `count` in the order of first use, which mostly copy a neighbour.
static void scatter(dice *d, uint32_t count, uint32_t cells[WICK_SECTION_CELLS]) {
    const int fresh = dice_between(d, 0, 100);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        const uint32_t back = 1U << 4 * dice_below(d, 3);
        cells[cell] = cell < count                           ? cell
                      : cell < back || dice_chance(d, fresh) ? dice_next(d) % count
                                                             : cells[cell - back];
    }
}

static void assert_sifted_as_specified(store_rig *t, dice *d, uint32_t count, bool is_light) {
    uint32_t cells[WICK_SECTION_CELLS];
    uint8_t arrays[2][WICK_SECTION_CELLS] = {0};
    scatter(d, count, cells);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        if (count <= 16)
            arrays[0][cell / 2] |= (uint8_t)(cells[cell] << cell % 2 * 4);
        else
            arrays[0][cell] = (uint8_t)cells[cell];
        arrays[1][cell] = (uint8_t)(cells[cell] >> 8);
    }
    bytes masks = {0}, kept = {0};
    for (int i = 0; i < (count > 256 ? 2 : 1); i++)
        sift(arrays[i], count <= 16 ? 8 : 16, is_light, &masks, &kept);
    peephole seen = {0};
    const wick_codec codec = codec_of(&seen);
    const wick_handle store = one_section(t, &codec);
    const wick_view view = {.size = sizeof view, .bits = 32, .data = cells};
    assert_ok(is_light ? STORE(set_light, store, 0, 0, 0, 0, arrays[0], WICK_LEVEL_MIXED)
                       : STORE(set_section, store, 0, 0, 0, &view));
    assert_streams(t, store, &seen, masks, kept);
    assert_ok(STORE(destroy_store, store));
    free(seen.last.data);
}

static void arrays_are_sifted_as_specified_on_each_cpu(void **state) {
    (void)state;
    static const uint32_t counts[] = {2, 5, 16, 17, 256, 257, 4096};
    for (int baseline = 0; baseline < 2; baseline++) {
        store_rig *t = store_rig_open((naming){.baseline_cpu = baseline}, 0);
        for (int seed = 0; seed < seed_count(4); seed++) {
            dice d = {(uint64_t)seed};
            for (size_t i = 0; i < COUNT_OF(counts); i++)
                assert_sifted_as_specified(t, &d, counts[i], false);
            assert_sifted_as_specified(t, &d, 3, true);
            assert_sifted_as_specified(t, &d, 16, true);
        }
        store_rig_close(t);
    }
}

static void heightmaps_take_only_the_planes_that_they_need(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    peephole seen = {0};
    const wick_codec codec = codec_of(&seen);
    const wick_store_options options = {.size = sizeof options, .height = 512, .codec = &codec};
    wick_handle store;
    assert_ok(STORE(create_store, &options, &store));
    const int32_t maps[3][WICK_HEIGHTMAP_COLUMNS] = {
        {[7] = 512}, {[7] = 512}, {[7] = 500, [9] = 127}};
    for (uint32_t kind = 0; kind < 3; kind++)
        assert_ok(STORE(set_heightmap, store, kind, 0, 0, maps[kind]));
    assert_ok(STORE(compact, store));
    const uint8_t *kinds = seen.last.data + 9 + 2 * 2 * 32; // after the palettes
    assert_memory_equal(((uint8_t[]){kinds[0], kinds[1], kinds[514], kinds[515]}), "\7\2\0\1", 4);
    for (uint32_t kind = 0; kind < 3; kind++) {
        int32_t found[WICK_HEIGHTMAP_COLUMNS];
        assert_ok(STORE(get_heightmap, store, kind, 0, 0, found));
        assert_memory_equal(found, maps[kind], sizeof found);
    }
    store_rig_close(t);
    free(seen.last.data);
}

static void streams_that_do_not_add_up_are_damage(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    peephole seen = {0};
    const wick_codec codec = codec_of(&seen);
    const wick_handle store = one_section(t, &codec);
    assert_ok(STORE(set_block, store, 3, 4, 5, TOY_STONE));
    assert_ok(STORE(compact, store));
    uint32_t lengths[2];
    memcpy(lengths, seen.last.data + 1, sizeof lengths);
    const size_t kept_at = seen.last.length - lengths[1], masks_at = kept_at - lengths[0];
    for (seen.damaged_at = 0; seen.damaged_at < kept_at; seen.damaged_at++) {
        seen.damage = 0x80;
        if (seen.damaged_at < 9 || seen.damaged_at >= masks_at)
            assert_refused(STORE(pin_chunk, store, 0, 0), WICK_DAMAGED, "its content");
    }
    store_rig_close(t);
    free(seen.last.data);
}

// Adds an extra of four bytes to a pack with no chunks, in a zstd frame of one raw block.
static wick_status unpack_with_extra(store_rig *t, uint8_t tag, uint8_t length, wick_error *error) {
    bytes pack = pack_of(t, one_section(t, NULL), WICK_PACK_DEFAULT);
    const uint8_t frame[21] = {0x28, 0xB5,        0x2F,      0xFD,         0x20,
                               12,   12 << 3 | 1, [9] = tag, [13] = length};
    bytes_add(&pack, frame, sizeof frame);
    uint32_t lengths[2];
    memcpy(lengths, pack.data + 24, sizeof lengths);
    memcpy(pack.data + 16, &(uint64_t){pack.length}, 8);
    memcpy(pack.data + 24, (uint32_t[]){lengths[0] + sizeof frame, lengths[1] + 12}, 8);
    memcpy(pack.data + 32, &(uint64_t){XXH3_64bits(pack.data + 48, pack.length - 48)}, 8);
    memcpy(pack.data + 40, &(uint64_t){XXH3_64bits(pack.data, 40)}, 8);
    const wick_status status =
        t->stores.unpack(t->r.wick.engine, pack.data, pack.length, NULL, &(wick_handle){0}, error);
    free(pack.data);
    return status;
}

static void an_unknown_extra_is_passed_over_unless_it_is_needed(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    assert_ok(unpack_with_extra(t, 6, 4, &error));
    assert_refused(unpack_with_extra(t, 7, 4, &error), WICK_UNSUPPORTED, "extra 7");
    assert_refused(unpack_with_extra(t, 6, 5, &error), WICK_DAMAGED, "directory");
    store_rig_close(t);
}

static void two_names_for_one_state_leave_one_entry(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){.merges_variants = true}, 0);
    bytes packs[2];
    for (uint32_t i = 0; i < 2; i++) {
        const wick_handle store = one_section(t, NULL);
        assert_ok(STORE(set_block, store, 1, 2, 3, TOY_STONE));
        assert_ok(STORE(set_block, store, 4, 5, 6, TOY_STONE + i * TOY_STATES));
        const bytes first = pack_of(t, store, WICK_PACK_DEFAULT);
        packs[i] = pack_of(t, unpack_of(t, first), WICK_PACK_DEFAULT);
        free(first.data);
    }
    assert_int_equal(packs[1].length, packs[0].length);
    assert_memory_equal(packs[1].data, packs[0].data, packs[0].length);
    free(packs[0].data);
    free(packs[1].data);
    store_rig_close(t);
}

// Says whether the one part of a pack of one chunk's light, with so many odd cells, is in zstd.
static bool light_is_in_zstd(store_rig *t, dice *d, int odd_cells) {
    uint8_t array[WICK_LIGHT_BYTES] = {1};
    for (int i = 0; i < odd_cells; i++)
        array[dice_below(d, WICK_LIGHT_BYTES)] = (uint8_t)dice_next(d);
    const wick_handle store = one_section(t, NULL);
    assert_ok(STORE(set_light, store, 0, 0, 0, 0, array, WICK_LEVEL_MIXED));
    const bytes pack = pack_of(t, store, WICK_PACK_DEFAULT);
    assert_int_equal(digest_of(t, unpack_of(t, pack)), digest_of(t, store));
    uint32_t directory_length;
    memcpy(&directory_length, pack.data + 24, sizeof directory_length);
    const uint8_t *part = pack.data + 48 + directory_length;
    for (int lengths = 0; lengths < 2;)
        lengths += *part++ < 0x80;
    const bool is_zstd = memcmp(part, "\x28\xB5\x2F\xFD", 4) == 0;
    free(pack.data);
    return is_zstd;
}

static void the_default_level_keeps_slight_parts_in_lz4(void **state) {
    (void)state;
    store_rig *t = store_rig_open((naming){0}, 0);
    dice d = {1};
    assert_false(light_is_in_zstd(t, &d, 10));
    assert_true(light_is_in_zstd(t, &d, 1000));
    store_rig_close(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_sifted_as_specified_on_each_cpu),
        cmocka_unit_test(heightmaps_take_only_the_planes_that_they_need),
        cmocka_unit_test(streams_that_do_not_add_up_are_damage),
        cmocka_unit_test(the_default_level_keeps_slight_parts_in_lz4),
        cmocka_unit_test(an_unknown_extra_is_passed_over_unless_it_is_needed),
        cmocka_unit_test(two_names_for_one_state_leave_one_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
