// The kernels that expand and match palette indices, built once for each CPU level.

#include "section/indices.h"

#include "section/bit_plane_ops.h"

static uint32_t highest_byte(vec bytes) {
    uint8_t lanes[32], result = 0;
    vec_store(lanes, bytes);
    for (int i = 0; i < 32; i++)
        result = lanes[i] > result ? lanes[i] : result;
    return result;
}

// The highest byte has the highest upper nibble; a shift puts the lower ones there too.
static bool nibbles_below(const uint8_t *data, uint32_t limit) {
    const vec allowed = vec_splat16((uint16_t)((limit * 16 - 1) * 0x0101));
    vec upper = allowed, lower = allowed;
#pragma GCC unroll 8
    for (int i = 0; i < SECTION_CELLS / 2; i += 32) {
        const vec pairs = vec_load(data + i);
        upper = vec_max8(upper, pairs);
        lower = vec_max8(lower, vec_shl16(pairs, 4));
    }
    return !vec_any(vec_xor(vec_max8(upper, lower), allowed));
}

// Adding 2^bits - limit to a field carries out of it exactly when it is too large. Even and odd
// fields are tested apart, so that each has an empty neighbour to carry into.
static bool all_below(const wick_view *view, uint32_t limit) {
    const int bits = (int)view->bits, per_word = 64 / bits;
    if (limit >> bits)
        return true;
    if (bits == 4)
        return nibbles_below(view->data, limit);
    const uint64_t field = (1U << bits) - 1;
    uint64_t even_ones = 0;
    for (int i = 0; i < per_word; i += 2)
        even_ones |= UINT64_C(1) << i * bits;
    // With an odd number of fields the last even one has no odd partner, only unused bits.
    const uint64_t odd_ones = even_ones & ~((uint64_t)(per_word & 1) << (per_word - 1) * bits);
    const vec even = vec_splat64(even_ones * field), odd = vec_splat64(odd_ones * field);
    const vec bias = vec_splat64(even_ones * (field + 1 - limit));
    const size_t vectors = SECTION_CELLS / per_word / 4;
    vec sums = vec_zero();
    for (size_t i = 0; i < vectors; i++) {
        vec words = vec_load((const char *)view->data + i * sizeof words);
        sums = vec_or(sums, vec_or(vec_add64(vec_and(words, even), bias),
                                   vec_add64(vec_and(vec_shr64(words, bits), odd), bias)));
    }
    bool below = !vec_any(vec_and_not(sums, even));
    for (size_t cell = vectors * 4 * per_word, index = vectors * 4; cell < SECTION_CELLS; index++) {
        uint64_t word = view_word(view, index);
        for (int i = 0; i < per_word && cell < SECTION_CELLS; i++, cell++, word >>= bits)
            below &= (word & field) < limit;
    }
    return below;
}

static uint32_t expand_nibbles(const uint8_t *data, uint8_t *out) {
    vec most = vec_zero();
#pragma GCC unroll 4
    for (int i = 0; i < SECTION_CELLS / 64; i++) {
        const vec pairs = vec_load(data + i * 32), mask = vec_splat16(0x0F0F);
        const vec evens = vec_and(pairs, mask), odds = vec_and(vec_shr16(pairs, 4), mask);
        vec_store_interleaved2(out + i * 64, evens, odds);
        most = vec_max8(most, vec_max8(evens, odds));
    }
    return highest_byte(most);
}

// Copies while it looks, which for cells that are in place already does no harm.
static uint32_t copy_bytes(const uint8_t *from, uint8_t *out) {
    vec most = vec_zero();
#pragma GCC unroll 8
    for (int i = 0; i < SECTION_CELLS; i += 32) {
        const vec cells = vec_load(from + i);
        vec_store(out + i, cells);
        most = vec_max8(most, cells);
    }
    return highest_byte(most);
}

// Moves the lowest eight fields of a word into its eight bytes.
ALWAYS_INLINE uint64_t spread_fields(uint64_t word, int bits) {
    const uint64_t four = (UINT64_C(1) << 4 * bits) - 1;
    const uint64_t two = ((UINT64_C(1) << 2 * bits) - 1) * 0x0000000100000001U;
    const uint64_t one = ((UINT64_C(1) << bits) - 1) * 0x0001000100010001U;
    word = (word & four) | (word >> 4 * bits & four) << 32;
    word = (word & two) | (word >> 2 * bits & two) << 16;
    return (word & one) | (word >> bits & one) << 8;
}

// Each store may write past its word's cells; the next word's store overwrites that.
ALWAYS_INLINE void expand_words(const wick_view *view, int bits, size_t first, uint8_t *out) {
    const int per_word = 64 / bits;
    const wick_view unaliased = *view;
    for (size_t index = first; index < view_word_count(bits); index++) {
        uint64_t word = view_word(&unaliased, index);
        for (int done = 0; done < per_word; done += 8) {
            uint64_t bytes = spread_fields(word >> done * bits, bits);
            memcpy(out + index * per_word + done, &bytes, sizeof bytes);
        }
    }
}

#ifdef KERNEL_AVX2

// Two words at a time, one in each 128-bit lane. A shuffle gives every field the two bytes that
// hold it, and a multiplication shifts it into the upper one.
ALWAYS_INLINE uint32_t expand_fields(const wick_view *view, int bits, uint8_t *out) {
    const int per_word = 64 / bits;
    uint16_t pick[2][16], scale[2][16];
#pragma GCC unroll 32
    for (int i = 0; i < 32; i++) {
        int lane = i / 16, field = i % 16 < per_word ? i % 16 : 0;
        int byte = lane * 8 + field * bits / 8;
        pick[i & 1][i / 2] = (uint16_t)(byte | (byte + 1) << 8);
        scale[i & 1][i / 2] = (uint16_t)(256 >> field * bits % 8);
    }
    const vec even_pick = vec_load(pick[0]), even_scale = vec_load(scale[0]);
    const vec odd_pick = vec_load(pick[1]), odd_scale = vec_load(scale[1]);
    const vec low = vec_splat16((1U << bits) - 1), high = vec_shl16(low, 8);
    const char *data = view->data;
    const size_t pairs = SECTION_CELLS / per_word / 2; // of words that have no unused field
    vec most = vec_zero();
#pragma GCC unroll 2
    for (size_t i = 0; i < pairs; i++) {
        vec words = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(data + i * 16)));
        vec evens = _mm256_mullo_epi16(_mm256_shuffle_epi8(words, even_pick), even_scale);
        vec odds = _mm256_mullo_epi16(_mm256_shuffle_epi8(words, odd_pick), odd_scale);
        vec bytes = vec_or(vec_and(vec_shr16(evens, 8), low), vec_and(odds, high));
        uint8_t *to = out + i * 2 * per_word;
        _mm_storeu_si128((void *)to, _mm256_castsi256_si128(bytes));
        _mm_storeu_si128((void *)(to + per_word), _mm256_extracti128_si256(bytes, 1));
        most = vec_max8(most, bytes);
    }
    expand_words(view, bits, pairs * 2, out);
    return highest_byte(vec_max8(most, vec_load(out + SECTION_CELLS - sizeof most)));
}

#else

ALWAYS_INLINE uint32_t expand_fields(const wick_view *view, int bits, uint8_t *out) {
    expand_words(view, bits, 0, out);
    return copy_bytes(out, out);
}

#endif

static uint32_t expand(const wick_view *view, index_bytes *out) {
    switch (view->bits) {
    case 4:
        return expand_nibbles(view->data, out->cells);
    case 5:
        return expand_fields(view, 5, out->cells);
    case 6:
        return expand_fields(view, 6, out->cells);
    case 7:
        return expand_fields(view, 7, out->cells);
    case 8:
        return copy_bytes(view->data, out->cells);
    default:
        expand_words(view, (int)view->bits, 0, out->cells);
        return copy_bytes(out->cells, out->cells);
    }
}

enum { GROUP_ROWS = 4, GROUP_CELLS = GROUP_ROWS * 16 };

// Each group of rows is compared with all values so far, and then with those that it adds. A cell's
// tag is its place in the list plus one.
static uint32_t enumerate(const void *cells, uint16_t distinct[MAX_DISTINCT], index_bytes *out) {
    vec wanted[MAX_DISTINCT];
    uint32_t count = 0;
    for (size_t first = 0; first < SECTION_CELLS; first += GROUP_CELLS) {
        const char *group = (const char *)cells + first * sizeof *distinct;
        uint8_t *places = out->cells + first;
        vec rows[GROUP_ROWS], tags[GROUP_ROWS], tag = vec_zero();
#pragma GCC unroll 4
        for (int i = 0; i < GROUP_ROWS; i++) {
            rows[i] = vec_load(group + i * sizeof *rows);
            tags[i] = vec_zero();
        }
        for (uint32_t next = 0;; count++) {
            for (; next < count; next++) {
                tag = vec_add16(tag, vec_splat16(1));
#pragma GCC unroll 4
                for (int i = 0; i < GROUP_ROWS; i++)
                    tags[i] = vec_or(tags[i], vec_and(vec_equal16(rows[i], wanted[next]), tag));
            }
            const uint64_t untagged =
                vec_top_bits(vec_equal8(vec_narrow(tags[0], tags[1]), vec_zero())) |
                (uint64_t)vec_top_bits(vec_equal8(vec_narrow(tags[2], tags[3]), vec_zero())) << 32;
            if (!untagged)
                break;
            if (count == MAX_DISTINCT)
                return 0;
            memcpy(&distinct[count], group + __builtin_ctzll(untagged) * sizeof *distinct,
                   sizeof *distinct);
            wanted[count] = vec_splat16(distinct[count]);
        }
        // No byte is 0, so none borrows from the next.
        vec_store(places, vec_add16(vec_narrow(tags[0], tags[1]), vec_splat16(0xFEFF)));
        vec_store(places + 32, vec_add16(vec_narrow(tags[2], tags[3]), vec_splat16(0xFEFF)));
    }
    return count;
}

// Fills `out` with `bits_of(cells)` for each 32 cells, and returns from the caller its layers.
#define MARK_AND_RETURN(bits_of)                                                                   \
    do {                                                                                           \
        unsigned layers = 0;                                                                       \
        for (int y = 0; y < 16; y++) {                                                             \
            uint32_t any = 0;                                                                      \
            _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++) {                                  \
                const uint8_t *cells = indices->cells + y * 256 + i * 32;                          \
                const uint32_t bits = (bits_of);                                                   \
                memcpy(&out->rows[y][i * 2], &bits, sizeof bits);                                  \
                any |= bits;                                                                       \
            }                                                                                      \
            layers |= (unsigned)(any != 0) << y;                                                   \
        }                                                                                          \
        return (layer_mask)layers;                                                                 \
    } while (0)

// What match_nibbles needs of a CPU with a byte shuffle:
//   table_of, look_up   a table of 16 bytes, and its entry for each byte of a vector
//   join_pairs          each two bytes of two vectors as one: the first, plus the second shifted
//   order_joined        puts in order what two rounds of that have made of four vectors
#if defined(KERNEL_AVX2)
#define HAS_BYTE_SHUFFLE

ALWAYS_INLINE vec table_of(const uint8_t *bytes) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)bytes));
}

ALWAYS_INLINE vec look_up(vec table, vec indices) {
    return _mm256_shuffle_epi8(table, indices);
}

ALWAYS_INLINE vec join_pairs(vec first, vec second, int shift) {
    const vec weights = vec_splat16((uint16_t)(0x100 << shift | 1));
    return _mm256_packus_epi16(_mm256_maddubs_epi16(first, weights),
                               _mm256_maddubs_epi16(second, weights));
}

// Packing works within 128-bit lanes.
ALWAYS_INLINE vec order_joined(vec bytes) {
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

#elif defined(__wasm_simd128__)
#define HAS_BYTE_SHUFFLE

ALWAYS_INLINE vec table_of(const uint8_t *bytes) {
    return (vec){half_load(bytes), half_load(bytes)};
}

ALWAYS_INLINE vec look_up(vec table, vec indices) {
    return (vec){wasm_i8x16_swizzle(table.low, indices.low),
                 wasm_i8x16_swizzle(table.low, indices.high)};
}

// The product's upper byte is the sum. The lower never carries, as no byte overflows when shifted.
ALWAYS_INLINE vec sum_pairs(vec bytes, int shift) {
    const half weights = wasm_u16x8_splat((uint16_t)(0x100 | 1 << shift));
    return vec_shr16((vec){wasm_i16x8_mul(bytes.low, weights), wasm_i16x8_mul(bytes.high, weights)},
                     8);
}

ALWAYS_INLINE vec join_pairs(vec first, vec second, int shift) {
    return vec_narrow(sum_pairs(first, shift), sum_pairs(second, shift));
}

ALWAYS_INLINE vec order_joined(vec bytes) {
    return bytes;
}

#endif

#ifdef HAS_BYTE_SHUFFLE

// 0xFF for each of the 16 indices from `first` that is chosen.
ALWAYS_INLINE vec chosen_from(const index_codes *table, uint32_t first, uint8_t mask,
                              uint8_t value) {
    return vec_equal8(vec_and(table_of(table->codes + first), vec_splat16(mask * 0x0101)),
                      vec_splat16(value * 0x0101));
}

// What an index gives in an even and in an odd cell: a bit for each plane, or the top bit if it is
// past the palette.
typedef struct nibble_marks {
    vec even, odd;
} nibble_marks;

// For each four of 128 cells, a byte with their bits of the first plane below those of the second.
ALWAYS_INLINE vec mark_fours(const uint8_t *nibbles, nibble_marks marks, vec *seen) {
    vec twos[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const vec pairs = vec_load(nibbles + i * 32), low = vec_splat16(0x0F0F);
        twos[i] = vec_or(look_up(marks.even, vec_and(pairs, low)),
                         look_up(marks.odd, vec_and(vec_shr16(pairs, 4), low)));
        *seen = vec_or(*seen, twos[i]);
    }
    return join_pairs(twos[0], twos[1], 2);
}

// Joins two vectors of nibbles into a layer.
ALWAYS_INLINE vec join_fours(vec first, vec second) {
    return order_joined(join_pairs(first, second, 4));
}

ALWAYS_INLINE bool mark_planes(const uint8_t *nibbles, const char *upcoming, nibble_marks marks,
                               int count, bit_plane *out, layer_mask *layers) {
    const vec low = vec_splat16(0x0F0F);
    unsigned found[2] = {0, 0};
    vec seen = vec_zero();
    for (int y = 0; y < 16; y++) {
        prefetch_bytes(upcoming + y * 128, 128);
        const vec first = mark_fours(nibbles + y * 128, marks, &seen);
        const vec second = mark_fours(nibbles + y * 128 + 64, marks, &seen);
#pragma GCC unroll 2
        for (int i = 0; i < count; i++) {
            const vec cells = count == 1 ? join_fours(first, second)
                                         : join_fours(vec_and(vec_shr16(first, i * 4), low),
                                                      vec_and(vec_shr16(second, i * 4), low));
            vec_store(out[i].rows[y], cells);
            found[i] |= (unsigned)vec_any(cells) << y;
        }
    }
    for (int i = 0; i < count; i++)
        layers[i] = (layer_mask)found[i];
    return !vec_top_bits(seen);
}

static bool match_nibbles(const uint8_t *nibbles, const void *upcoming, const index_codes *table,
                          const code_test *tests, int count, bit_plane *out, layer_mask *layers) {
    static const uint8_t tops[32] = {[16] = 128, 128, 128, 128, 128, 128, 128, 128,
                                     128,        128, 128, 128, 128, 128, 128, 128};
    const code_test *last = &tests[count - 1];
    const vec chosen = vec_or(
        vec_and(chosen_from(table, 0, tests->mask, tests->value), vec_splat16(0x0101)),
        vec_and(chosen_from(table, 0, last->mask, last->value), vec_splat16((count - 1) * 0x1010)));
    const vec past = table_of(tops + 16 - table->count);
    const nibble_marks marks = {vec_or(chosen, past), vec_or(vec_add16(chosen, chosen), past)};
    return count == 1 ? mark_planes(nibbles, upcoming, marks, 1, out, layers)
                      : mark_planes(nibbles, upcoming, marks, 2, out, layers);
}

#endif

#ifdef KERNEL_AVX2

// The low nibble of an index finds a byte of a bitmap, and the high nibble a bit in it.
ALWAYS_INLINE uint32_t in_bitmap(vec index, vec lower, vec upper) {
    const vec byte = vec_or(_mm256_shuffle_epi8(lower, index),
                            _mm256_shuffle_epi8(upper, vec_xor(index, vec_splat16(0x8080))));
    const vec bit = _mm256_shuffle_epi8(vec_splat64(0x8040201008040201U),
                                        vec_and(vec_shr16(index, 4), vec_splat16(0x0707)));
    return vec_top_bits(vec_equal8(vec_and(byte, bit), bit));
}

ALWAYS_INLINE uint32_t in_two_tables(vec index, vec first, vec second) {
    return vec_top_bits(_mm256_blendv_epi8(_mm256_shuffle_epi8(first, index),
                                           _mm256_shuffle_epi8(second, index),
                                           vec_shl16(index, 3)));
}

// A byte shuffle is a 16-entry table that gives 0 for an index with its top bit set.
static layer_mask match(const index_bytes *indices, const index_codes *table, uint8_t mask,
                        uint8_t value, bit_plane *out) {
    const vec first = chosen_from(table, 0, mask, value);
    if (table->count <= 16)
        MARK_AND_RETURN(vec_top_bits(_mm256_shuffle_epi8(first, vec_load(cells))));
    const vec second = chosen_from(table, 16, mask, value);
    if (table->count <= 32)
        MARK_AND_RETURN(in_two_tables(vec_load(cells), first, second));
    vec bitmap[2] = {vec_zero(), vec_zero()};
    for (uint32_t i = 0; i < table->count; i += 16)
        bitmap[i >> 7] = vec_or(bitmap[i >> 7], vec_and(chosen_from(table, i, mask, value),
                                                        vec_splat16(0x0101 << (i >> 4 & 7))));
    MARK_AND_RETURN(in_bitmap(vec_load(cells), bitmap[0], bitmap[1]));
}

#else

enum { MOST_COMPARES = 12 };

ALWAYS_INLINE uint32_t in_table(const uint8_t *cells, const uint8_t *chosen) {
    uint32_t bits = 0;
#pragma GCC unroll 32
    for (int k = 31; k >= 0; k--)
        bits = bits * 2 + chosen[cells[k]];
    return bits;
}

ALWAYS_INLINE uint32_t in_list(vec index, const vec *wanted, int count) {
    vec hits = vec_zero();
    for (int k = 0; k < count; k++)
        hits = vec_or(hits, vec_equal8(index, wanted[k]));
    return vec_top_bits(hits);
}

// Without a byte shuffle, compare with each index on the smaller side of the choice.
static layer_mask match(const index_bytes *indices, const index_codes *table, uint8_t mask,
                        uint8_t value, bit_plane *out) {
    uint8_t chosen[256];
    uint32_t total = 0;
    for (uint32_t i = 0; i < table->count; i++)
        total += chosen[i] = (table->codes[i] & mask) == value;
    const bool invert = total * 2 > table->count;
    if ((invert ? table->count - total : total) > MOST_COMPARES)
        MARK_AND_RETURN(in_table(cells, chosen));
    vec wanted[MOST_COMPARES];
    int count = 0;
    for (uint32_t i = 0; i < table->count; i++)
        if (chosen[i] != invert)
            wanted[count++] = vec_splat16((uint16_t)(i * 0x0101));
    const uint32_t flip = invert ? UINT32_MAX : 0;
    if (count == 1)
        MARK_AND_RETURN(in_list(vec_load(cells), wanted, 1) ^ flip);
    if (count == 2)
        MARK_AND_RETURN(in_list(vec_load(cells), wanted, 2) ^ flip);
    MARK_AND_RETURN(in_list(vec_load(cells), wanted, count) ^ flip);
}

#endif

static layer_mask select_cells(const index_bytes *indices, const index_set *set, uint32_t count,
                               bit_plane *out) {
    return match(indices, &(index_codes){set->chosen, count}, 1, 1, out);
}

const index_kernels PER_CPU(index_kernels) = {
    .all_below = all_below,
    .expand = expand,
    .enumerate = enumerate,
    .match = match,
    .select = select_cells,
#ifdef HAS_BYTE_SHUFFLE
    .match_nibbles = match_nibbles,
#endif
};
