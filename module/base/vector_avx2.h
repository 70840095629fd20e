// The operations of vector.h in one AVX2 register.

#ifndef WICK_BASE_VECTOR_AVX2_H
#define WICK_BASE_VECTOR_AVX2_H

#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/cpu.h"

typedef __m256i vec;

// clang-format off
ALWAYS_INLINE vec vec_load(const void *from) { return _mm256_loadu_si256(from); }
ALWAYS_INLINE void vec_store(void *to, vec v) { _mm256_storeu_si256(to, v); }
ALWAYS_INLINE vec vec_zero(void) { return _mm256_setzero_si256(); }
ALWAYS_INLINE vec vec_ones(void) { return _mm256_set1_epi8(-1); }
ALWAYS_INLINE vec vec_splat16(uint16_t value) { return _mm256_set1_epi16((short)value); }
ALWAYS_INLINE vec vec_splat64(uint64_t value) { return _mm256_set1_epi64x((long long)value); }
ALWAYS_INLINE vec vec_and(vec a, vec b) { return _mm256_and_si256(a, b); }
ALWAYS_INLINE vec vec_or(vec a, vec b) { return _mm256_or_si256(a, b); }
ALWAYS_INLINE vec vec_xor(vec a, vec b) { return _mm256_xor_si256(a, b); }
ALWAYS_INLINE vec vec_and_not(vec a, vec b) { return _mm256_andnot_si256(b, a); }
ALWAYS_INLINE bool vec_any(vec v) { return !_mm256_testz_si256(v, v); }
ALWAYS_INLINE vec vec_shl16(vec v, int bits) { return _mm256_slli_epi16(v, bits); }
ALWAYS_INLINE vec vec_shr16(vec v, int bits) { return _mm256_srli_epi16(v, bits); }
ALWAYS_INLINE vec vec_shl64(vec v, int bits) { return _mm256_slli_epi64(v, bits); }
ALWAYS_INLINE vec vec_shr64(vec v, int bits) { return _mm256_srli_epi64(v, bits); }
ALWAYS_INLINE vec vec_add16(vec a, vec b) { return _mm256_add_epi16(a, b); }
ALWAYS_INLINE vec vec_add64(vec a, vec b) { return _mm256_add_epi64(a, b); }
ALWAYS_INLINE uint16_t vec_first_row(vec v) { return (uint16_t)_mm256_extract_epi16(v, 0); }
ALWAYS_INLINE uint16_t vec_last_row(vec v) { return (uint16_t)_mm256_extract_epi16(v, 15); }
ALWAYS_INLINE vec vec_equal8(vec a, vec b) { return _mm256_cmpeq_epi8(a, b); }
ALWAYS_INLINE vec vec_equal16(vec a, vec b) { return _mm256_cmpeq_epi16(a, b); }
ALWAYS_INLINE vec vec_max8(vec a, vec b) { return _mm256_max_epu8(a, b); }
ALWAYS_INLINE uint32_t vec_top_bits(vec v) { return (uint32_t)_mm256_movemask_epi8(v); }
// clang-format on

ALWAYS_INLINE void vec_store_interleaved2(uint8_t *to, vec a, vec b) {
    const vec low = _mm256_unpacklo_epi8(a, b), high = _mm256_unpackhi_epi8(a, b);
    vec_store(to, _mm256_permute2x128_si256(low, high, 0x20));
    vec_store(to + 32, _mm256_permute2x128_si256(low, high, 0x31));
}

ALWAYS_INLINE vec vec_narrow(vec a, vec b) {
    return _mm256_permute4x64_epi64(_mm256_packus_epi16(a, b), 0xD8);
}

ALWAYS_INLINE vec vec_rows_down(vec v, vec before) {
    return _mm256_alignr_epi8(v, _mm256_permute2x128_si256(before, v, 0x21), 14);
}

ALWAYS_INLINE vec vec_rows_up(vec v, vec after) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(v, after, 0x21), v, 2);
}

ALWAYS_INLINE vec vec_rows_beside(vec v) {
    // The two shifts share one exchange of the halves, less the rows that would wrap around.
    const vec other = vec_and(_mm256_permute2x128_si256(v, v, 1), _mm256_setr_epi64x(-1, 0, 0, -1));
    return _mm256_or_si256(_mm256_alignr_epi8(v, other, 14), _mm256_alignr_epi8(other, v, 2));
}

ALWAYS_INLINE vec vec_flag16(vec v) {
    return _mm256_min_epu16(v, vec_splat16(1));
}

ALWAYS_INLINE uint64_t vec_merge_rows(vec a, vec b, vec c) {
    const vec ab = vec_or(_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
    const vec cc = vec_or(_mm256_unpacklo_epi16(c, c), _mm256_unpackhi_epi16(c, c));
    const vec all = vec_or(_mm256_unpacklo_epi32(ab, cc), _mm256_unpackhi_epi32(ab, cc));
    const __m128i half =
        _mm_or_si128(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
    return (uint64_t)_mm_cvtsi128_si64(_mm_or_si128(half, _mm_srli_si128(half, 8)));
}

ALWAYS_INLINE void vec_store_interleaved4(uint8_t *to, vec a, vec b, vec c, vec d) {
    vec ab_low = _mm256_unpacklo_epi8(a, b), ab_high = _mm256_unpackhi_epi8(a, b);
    vec cd_low = _mm256_unpacklo_epi8(c, d), cd_high = _mm256_unpackhi_epi8(c, d);
    vec w0 = _mm256_unpacklo_epi16(ab_low, cd_low), w1 = _mm256_unpackhi_epi16(ab_low, cd_low);
    vec w2 = _mm256_unpacklo_epi16(ab_high, cd_high), w3 = _mm256_unpackhi_epi16(ab_high, cd_high);
    vec_store(to, _mm256_permute2x128_si256(w0, w1, 0x20));
    vec_store(to + 32, _mm256_permute2x128_si256(w2, w3, 0x20));
    vec_store(to + 64, _mm256_permute2x128_si256(w0, w1, 0x31));
    vec_store(to + 96, _mm256_permute2x128_si256(w2, w3, 0x31));
}

ALWAYS_INLINE void vec_load_interleaved4(const uint8_t *from, vec *a, vec *b, vec *c, vec *d) {
    const vec group = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    vec w[4];
    for (int i = 0; i < 4; i++)
        w[i] = _mm256_shuffle_epi8(
            _mm256_loadu2_m128i((const void *)(from + 64 + 16 * i), (const void *)(from + 16 * i)),
            group);
    vec ab_low = _mm256_unpacklo_epi32(w[0], w[1]), cd_low = _mm256_unpackhi_epi32(w[0], w[1]);
    vec ab_high = _mm256_unpacklo_epi32(w[2], w[3]), cd_high = _mm256_unpackhi_epi32(w[2], w[3]);
    *a = _mm256_unpacklo_epi64(ab_low, ab_high);
    *b = _mm256_unpackhi_epi64(ab_low, ab_high);
    *c = _mm256_unpacklo_epi64(cd_low, cd_high);
    *d = _mm256_unpackhi_epi64(cd_low, cd_high);
}

#endif
