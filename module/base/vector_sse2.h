// Half of a vector in an SSE2 register; see vector_halves.h.

#ifndef WICK_BASE_VECTOR_SSE2_H
#define WICK_BASE_VECTOR_SSE2_H

#include <emmintrin.h>
#include <stdint.h>

#include "base/cpu.h"

typedef __m128i half;

// clang-format off
ALWAYS_INLINE half half_load(const void *from) { return _mm_loadu_si128(from); }
ALWAYS_INLINE void half_store(void *to, half h) { _mm_storeu_si128(to, h); }
ALWAYS_INLINE half half_splat64(uint64_t value) { return _mm_set1_epi64x((long long)value); }
ALWAYS_INLINE half half_and(half a, half b) { return _mm_and_si128(a, b); }
ALWAYS_INLINE half half_or(half a, half b) { return _mm_or_si128(a, b); }
ALWAYS_INLINE half half_xor(half a, half b) { return _mm_xor_si128(a, b); }
ALWAYS_INLINE half half_and_not(half a, half b) { return _mm_andnot_si128(b, a); }
ALWAYS_INLINE half half_shl16(half h, int bits) { return _mm_slli_epi16(h, bits); }
ALWAYS_INLINE half half_shr16(half h, int bits) { return _mm_srli_epi16(h, bits); }
ALWAYS_INLINE half half_shl64(half h, int bits) { return _mm_slli_epi64(h, bits); }
ALWAYS_INLINE half half_shr64(half h, int bits) { return _mm_srli_epi64(h, bits); }
ALWAYS_INLINE half half_add16(half a, half b) { return _mm_add_epi16(a, b); }
ALWAYS_INLINE half half_add64(half a, half b) { return _mm_add_epi64(a, b); }
ALWAYS_INLINE half half_equal8(half a, half b) { return _mm_cmpeq_epi8(a, b); }
ALWAYS_INLINE half half_equal16(half a, half b) { return _mm_cmpeq_epi16(a, b); }
ALWAYS_INLINE half half_narrow(half a, half b) { return _mm_packus_epi16(a, b); }
ALWAYS_INLINE half half_max8(half a, half b) { return _mm_max_epu8(a, b); }
ALWAYS_INLINE half half_zip_low(half a, half b) { return _mm_unpacklo_epi8(a, b); }
ALWAYS_INLINE half half_zip_high(half a, half b) { return _mm_unpackhi_epi8(a, b); }
ALWAYS_INLINE uint32_t half_top_bits(half h) { return (uint32_t)_mm_movemask_epi8(h); }
ALWAYS_INLINE uint16_t half_first_row(half h) { return (uint16_t)_mm_extract_epi16(h, 0); }
ALWAYS_INLINE uint16_t half_last_row(half h) { return (uint16_t)_mm_extract_epi16(h, 7); }
// clang-format on

ALWAYS_INLINE half half_flag16(half h) {
    return _mm_andnot_si128(_mm_cmpeq_epi16(h, _mm_setzero_si128()), _mm_set1_epi16(1));
}

ALWAYS_INLINE uint64_t half_merge(half h) {
    return (uint64_t)_mm_cvtsi128_si64(_mm_or_si128(h, _mm_unpackhi_epi64(h, h)));
}

ALWAYS_INLINE half half_rows_down(half h, half before) {
    return _mm_or_si128(_mm_slli_si128(h, 2), _mm_srli_si128(before, 14));
}

ALWAYS_INLINE half half_rows_up(half h, half after) {
    return _mm_or_si128(_mm_srli_si128(h, 2), _mm_slli_si128(after, 14));
}

#endif
