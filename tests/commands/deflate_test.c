// Our deflater against libdeflate, which must read all that it writes.

#include <stdio.h>

#include <libdeflate.h>

#include "anvil/compressor.h"
#include "anvil/deflate/huffman.h"
#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "support/check.h"

#define MOST_BYTES 300000

static uint8_t plain[MOST_BYTES], again[MOST_BYTES];

// Noise over an alphabet of any size, and copies of any length from near and from past the window.
static void fill_with_pieces(dice *d, size_t size) {
    const int longest = 1 << dice_between(d, 1, 13), copy_percent = dice_below(d, 101);
    for (size_t at = 0; at < size;) {
        const size_t distance = 1 + (size_t)dice_below(d, 1 << dice_below(d, 18));
        const bool copies = distance <= at && dice_chance(d, copy_percent);
        const int alphabet = 1 << dice_below(d, 9), first = dice_below(d, 256);
        for (int left = dice_between(d, 1, longest); left > 0 && at < size; left--, at++)
            plain[at] = copies ? plain[at - distance] : (uint8_t)(first + dice_below(d, alphabet));
    }
}

static void assert_reads_back(const buffer *stream, size_t size) {
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    size_t used, made;
    assert_int_equal(libdeflate_deflate_decompress_ex(reader, stream->bytes, stream->size, again,
                                                      sizeof again, &used, &made),
                     LIBDEFLATE_SUCCESS);
    assert_int_equal(used, stream->size);
    assert_int_equal(made, size);
    assert_true(memcmp(again, plain, size) == 0);
    libdeflate_free_decompressor(reader);
}

static size_t size_at_level_6(size_t size) {
    static uint8_t packed[2 * MOST_BYTES];
    struct libdeflate_compressor *writer = libdeflate_alloc_compressor(6);
    size_t made = libdeflate_deflate_compress(writer, plain, size, packed, sizeof packed);
    libdeflate_free_compressor(writer);
    return made;
}

static void any_bytes_read_back_whatever_came_before_and_are_small(void **state) {
    (void)state;
    deflater *used = deflater_create();
    size_t ours = 0, theirs = 0;
    for (int seed = 0; seed < seed_count(300); seed++) {
        dice d = {(uint64_t)seed};
        size_t size = (size_t)(seed < 20 ? seed : dice_below(&d, MOST_BYTES >> dice_below(&d, 9)));
        fill_with_pieces(&d, size);
        deflater *fresh = deflater_create();
        buffer first = {0}, second = {0};
        assert_true(deflater_run(used, plain, size, &first));
        assert_true(deflater_run(fresh, plain, size, &second));
        assert_reads_back(&first, size);
        assert_true(nbt_span_equals(span_of(&first), span_of(&second)));
        ours += first.size;
        theirs += size_at_level_6(size);
        buffer_free(&first);
        buffer_free(&second);
        free(fresh);
    }
    free(used);
    require(ours < theirs + theirs / 20, "%zu bytes against %zu", ours, theirs);
}

// Counts that grow as Fibonacci's numbers make the deepest tree.
static void a_code_is_complete_and_within_its_length(void **state) {
    (void)state;
    for (unsigned longest = 7; longest <= HUFFMAN_LONGEST_CODE; longest++) {
        for (unsigned used = 0; used <= 30; used++) {
            uint32_t counts[32] = {0}, taken = 0;
            uint8_t lengths[32];
            uint16_t codes[32];
            for (unsigned i = 0; i < used; i++)
                counts[i] = i < 2 ? 1 : counts[i - 1] + counts[i - 2];
            huffman_make_code(counts, 32, longest, lengths, codes);
            for (unsigned i = 0; i < 32; i++) {
                assert_in_range(lengths[i], i < used, i < used || i < 2 ? longest : 0);
                taken += lengths[i] ? 1U << (longest - lengths[i]) : 0;
            }
            assert_int_equal(taken, 1U << longest);
        }
    }
}

// The game reads with zlib, which is stricter than libdeflate.
static void zlib_reads_both_wrappings(void **state) {
    (void)state;
    anvil_compressor compressor = {0};
    for (int seed = 0; seed < seed_count(60); seed++) {
        dice d = {(uint64_t)seed};
        const size_t size = (size_t)(seed < 6 ? seed : dice_below(&d, 100000));
        fill_with_pieces(&d, size);
        problem why;
        nbt_span stream;
        char path[32];
        require(anvil_compress(&compressor, seed % 2 ? ANVIL_GZIP : ANVIL_ZLIB,
                               (nbt_span){plain, size}, &stream, &why),
                "%s", why.message);
        snprintf(path, sizeof path, "streams/%d", seed);
        write_file(path, stream.bytes, stream.size);
    }
    anvil_compressor_free(&compressor);
    assert_shell(
        "python3 -c 'import sys, zlib\n"
        "for path in sys.argv[1:]: zlib.decompress(open(path, \"rb\").read(), 47)' streams/*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_read_back_whatever_came_before_and_are_small),
        cmocka_unit_test(a_code_is_complete_and_within_its_length),
        scratch_test(zlib_reads_both_wrappings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
