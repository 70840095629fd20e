#include "section/indices.h"

#include "section/plane_ops.h"

// Adding 2^bits - limit to a field carries out of it exactly when it is too large. Even and odd
// fields are tested apart, so that each has an empty neighbour to carry into.
static bool all_below(const wick_view *view, uint32_t limit) {
    const int bits = (int)view->bits, per_word = 64 / bits;
    if (limit >> bits)
        return true;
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
    bool below = !vec_any(vec_without(sums, even));
    for (size_t cell = vectors * 4 * per_word, index = vectors * 4; cell < SECTION_CELLS; index++) {
        uint64_t word = view_word(view, index);
        for (int i = 0; i < per_word && cell < SECTION_CELLS; i++, cell++, word >>= bits)
            below &= (word & field) < limit;
    }
    return below;
}

static void expand_nibbles(const uint8_t *data, uint8_t *out) {
#pragma GCC unroll 4
    for (int i = 0; i < SECTION_CELLS / 32; i++) {
        vec pairs = vec_widen8(data + i * 16);
        vec_store(out + i * 32, vec_and(vec_or(pairs, vec_shl16(pairs, 4)), vec_splat16(0x0F0F)));
    }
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
ALWAYS_INLINE void expand_fields(const wick_view *view, int bits, uint8_t *out) {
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
    const size_t pairs = view_word_count(bits) / 2;
#pragma GCC unroll 2
    for (size_t i = 0; i < pairs; i++) {
        vec words = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(data + i * 16)));
        vec evens = _mm256_mullo_epi16(_mm256_shuffle_epi8(words, even_pick), even_scale);
        vec odds = _mm256_mullo_epi16(_mm256_shuffle_epi8(words, odd_pick), odd_scale);
        vec bytes = vec_or(vec_and(vec_shr16(evens, 8), low), vec_and(odds, high));
        uint8_t *to = out + i * 2 * per_word;
        _mm_storeu_si128((void *)to, _mm256_castsi256_si128(bytes));
        _mm_storeu_si128((void *)(to + per_word), _mm256_extracti128_si256(bytes, 1));
    }
    expand_words(view, bits, pairs * 2, out);
}

#else

ALWAYS_INLINE void expand_fields(const wick_view *view, int bits, uint8_t *out) {
    expand_words(view, bits, 0, out);
}

#endif

static void expand(const wick_view *view, index_bytes *out) {
    switch (view->bits) {
    case 4:
        expand_nibbles(view->data, out->cells);
        break;
    case 5:
        expand_fields(view, 5, out->cells);
        break;
    case 6:
        expand_fields(view, 6, out->cells);
        break;
    case 7:
        expand_fields(view, 7, out->cells);
        break;
    case 8:
        memcpy(out->cells, view->data, SECTION_CELLS);
        break;
    default:
        expand_words(view, (int)view->bits, 0, out->cells);
    }
}

static uint32_t highest(const index_bytes *indices) {
    vec most = vec_zero();
#pragma GCC unroll 4
    for (int i = 0; i < SECTION_CELLS; i += 64)
        most = vec_max8(most,
                        vec_max8(vec_load(indices->cells + i), vec_load(indices->cells + i + 32)));
    uint8_t lanes[32];
    vec_store(lanes, most);
    uint8_t result = 0;
    for (int i = 0; i < 32; i++)
        result = lanes[i] > result ? lanes[i] : result;
    return result;
}

ALWAYS_INLINE void put_bits(plane *out, int group, uint32_t bits) {
    memcpy((char *)out + group * sizeof bits, &bits, sizeof bits);
}

#ifdef KERNEL_AVX2

ALWAYS_INLINE vec table_of(const uint8_t *bytes) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)bytes));
}

// A byte shuffle is a 16-entry table that gives 0 for an index with its top bit set.
static void mark(const uint8_t *cells, const index_set *set, uint32_t count, plane *out) {
    if (count <= 16) {
        const vec table = table_of(set->chosen);
#pragma GCC unroll 8
        for (int i = 0; i < SECTION_CELLS / 32; i++)
            put_bits(out, i, vec_top_bits(_mm256_shuffle_epi8(table, vec_load(cells + i * 32))));
        return;
    }
    // The low nibble finds a byte of the set as a bitmap, and the high nibble a bit in it.
    uint8_t bitmap[2][16] = {{0}};
    for (uint32_t i = 0; i < count; i++)
        bitmap[i >> 7][i & 15] |= set->chosen[i] & 1U << (i >> 4 & 7);
    const vec lower = table_of(bitmap[0]), upper = table_of(bitmap[1]);
    const vec powers = vec_splat64(0x8040201008040201U);
#pragma GCC unroll 4
    for (int i = 0; i < SECTION_CELLS / 32; i++) {
        vec index = vec_load(cells + i * 32);
        vec byte = _mm256_shuffle_epi8(lower, index);
        if (count > 128)
            byte = vec_or(byte, _mm256_shuffle_epi8(upper, vec_xor(index, vec_splat16(0x8080))));
        vec bit = _mm256_shuffle_epi8(powers, vec_and(vec_shr16(index, 4), vec_splat16(0x0707)));
        put_bits(out, i, vec_top_bits(vec_equal8(vec_and(byte, bit), bit)));
    }
}

#else

enum { MOST_COMPARES = 12 };

static void mark_by_table(const uint8_t *cells, const index_set *set, plane *out) {
    for (int i = 0; i < SECTION_CELLS / 32; i++) {
        uint32_t bits = 0;
#pragma GCC unroll 32
        for (int k = 31; k >= 0; k--)
            bits = bits * 2 + (set->chosen[cells[i * 32 + k]] & 1);
        put_bits(out, i, bits);
    }
}

// Without a byte shuffle, compare with each index on the smaller side of the set.
static void mark(const uint8_t *cells, const index_set *set, uint32_t count, plane *out) {
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < count; i++)
        chosen += set->chosen[i] & 1;
    const bool invert = chosen * 2 > count;
    if ((invert ? count - chosen : chosen) > MOST_COMPARES) {
        mark_by_table(cells, set, out);
        return;
    }
    vec wanted[MOST_COMPARES];
    int compares = 0;
    for (uint32_t i = 0; i < count; i++)
        if ((set->chosen[i] != 0) != invert)
            wanted[compares++] = vec_splat16((uint16_t)(i * 0x0101));
    const uint32_t flip = invert ? UINT32_MAX : 0;
    for (int i = 0; i < SECTION_CELLS / 32; i += 2) {
        vec first = vec_load(cells + i * 32), second = vec_load(cells + i * 32 + 32);
        vec first_hits = vec_zero(), second_hits = vec_zero();
        for (int k = 0; k < compares; k++) {
            first_hits = vec_or(first_hits, vec_equal8(first, wanted[k]));
            second_hits = vec_or(second_hits, vec_equal8(second, wanted[k]));
        }
        put_bits(out, i, vec_top_bits(first_hits) ^ flip);
        put_bits(out, i + 1, vec_top_bits(second_hits) ^ flip);
    }
}

#endif

static layer_mask select_cells(const index_bytes *indices, const index_set *set, uint32_t count,
                               plane *out) {
    mark(indices->cells, set, count, out);
    return plane_layers(out);
}

const index_kernels PER_CPU(index_kernels) = {
    .all_below = all_below, .expand = expand, .highest = highest, .select = select_cells};
