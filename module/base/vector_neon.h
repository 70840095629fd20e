// Half of a vector in a NEON register; see vector_halves.h.

#ifndef WICK_BASE_VECTOR_NEON_H
#define WICK_BASE_VECTOR_NEON_H

#include <arm_neon.h>
#include <stdint.h>

#include "base/cpu.h"

typedef uint8x16_t half;

// clang-format off
ALWAYS_INLINE half half_load(const void *from) { return vld1q_u8(from); }
ALWAYS_INLINE void half_store(void *to, half h) { vst1q_u8(to, h); }
ALWAYS_INLINE half half_splat64(uint64_t value) { return (half)vdupq_n_u64(value); }
ALWAYS_INLINE half half_and(half a, half b) { return vandq_u8(a, b); }
ALWAYS_INLINE half half_or(half a, half b) { return vorrq_u8(a, b); }
ALWAYS_INLINE half half_xor(half a, half b) { return veorq_u8(a, b); }
ALWAYS_INLINE half half_and_not(half a, half b) { return vbicq_u8(a, b); }
ALWAYS_INLINE half half_shl16(half h, int bits) { return (half)((uint16x8_t)h << bits); }
ALWAYS_INLINE half half_shr16(half h, int bits) { return (half)((uint16x8_t)h >> bits); }
ALWAYS_INLINE half half_shl64(half h, int bits) { return (half)((uint64x2_t)h << bits); }
ALWAYS_INLINE half half_shr64(half h, int bits) { return (half)((uint64x2_t)h >> bits); }
ALWAYS_INLINE half half_add16(half a, half b) { return (half)((uint16x8_t)a + (uint16x8_t)b); }
ALWAYS_INLINE half half_flag16(half h) { return (half)vminq_u16((uint16x8_t)h, vdupq_n_u16(1)); }
ALWAYS_INLINE half half_add64(half a, half b) { return (half)((uint64x2_t)a + (uint64x2_t)b); }
ALWAYS_INLINE half half_equal8(half a, half b) { return vceqq_u8(a, b); }
ALWAYS_INLINE half half_equal16(half a, half b) { return (half)((uint16x8_t)a == (uint16x8_t)b); }
ALWAYS_INLINE half half_narrow(half a, half b) { return vuzp1q_u8(a, b); }
ALWAYS_INLINE half half_max8(half a, half b) { return vmaxq_u8(a, b); }
ALWAYS_INLINE half half_zip_low(half a, half b) { return vzip1q_u8(a, b); }
ALWAYS_INLINE half half_zip_high(half a, half b) { return vzip2q_u8(a, b); }
ALWAYS_INLINE uint16_t half_first_row(half h) { return vgetq_lane_u16((uint16x8_t)h, 0); }
ALWAYS_INLINE uint16_t half_last_row(half h) { return vgetq_lane_u16((uint16x8_t)h, 7); }
ALWAYS_INLINE half half_rows_down(half h, half before) { return vextq_u8(before, h, 14); }
ALWAYS_INLINE half half_rows_up(half h, half after) { return vextq_u8(h, after, 2); }
// clang-format on

ALWAYS_INLINE uint64_t half_merge(half h) {
    return vgetq_lane_u64((uint64x2_t)h, 0) | vgetq_lane_u64((uint64x2_t)h, 1);
}

ALWAYS_INLINE uint32_t half_top_bits(half h) {
    half weighted = vandq_u8(h, half_splat64(0x8040201008040201U));
    return vaddv_u8(vget_low_u8(weighted)) | (uint32_t)vaddv_u8(vget_high_u8(weighted)) << 8;
}

#endif
