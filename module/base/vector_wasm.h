// Half of a vector in a WebAssembly v128; see vector_halves.h.

#ifndef WICK_BASE_VECTOR_WASM_H
#define WICK_BASE_VECTOR_WASM_H

#include <stdint.h>
#include <wasm_simd128.h>

#include "base/cpu.h"

typedef v128_t half;

// clang-format off
ALWAYS_INLINE half half_load(const void *from) { return wasm_v128_load(from); }
ALWAYS_INLINE void half_store(void *to, half h) { wasm_v128_store(to, h); }
ALWAYS_INLINE half half_splat64(uint64_t value) { return wasm_u64x2_splat(value); }
ALWAYS_INLINE half half_and(half a, half b) { return wasm_v128_and(a, b); }
ALWAYS_INLINE half half_or(half a, half b) { return wasm_v128_or(a, b); }
ALWAYS_INLINE half half_xor(half a, half b) { return wasm_v128_xor(a, b); }
ALWAYS_INLINE half half_and_not(half a, half b) { return wasm_v128_andnot(a, b); }
ALWAYS_INLINE half half_add16(half a, half b) { return wasm_i16x8_add(a, b); }
ALWAYS_INLINE half half_add64(half a, half b) { return wasm_i64x2_add(a, b); }
ALWAYS_INLINE half half_equal8(half a, half b) { return wasm_i8x16_eq(a, b); }
ALWAYS_INLINE half half_equal16(half a, half b) { return wasm_i16x8_eq(a, b); }
ALWAYS_INLINE half half_narrow(half a, half b) { return wasm_u8x16_narrow_i16x8(a, b); }
ALWAYS_INLINE half half_max8(half a, half b) { return wasm_u8x16_max(a, b); }
ALWAYS_INLINE uint32_t half_top_bits(half h) { return wasm_i8x16_bitmask(h); }
ALWAYS_INLINE uint16_t half_first_row(half h) { return wasm_u16x8_extract_lane(h, 0); }
ALWAYS_INLINE uint16_t half_last_row(half h) { return wasm_u16x8_extract_lane(h, 7); }
// clang-format on

// WebAssembly takes a shift modulo the lane's width, where the other CPUs shift all bits out.
#define SHIFT(name, operation, width)                                                              \
    ALWAYS_INLINE half half_##name(half h, int bits) {                                             \
        return bits < (width) ? operation(h, (uint32_t)bits) : half_splat64(0);                    \
    }
SHIFT(shl16, wasm_i16x8_shl, 16)
SHIFT(shr16, wasm_u16x8_shr, 16)
SHIFT(shl64, wasm_i64x2_shl, 64)
SHIFT(shr64, wasm_u64x2_shr, 64)
#undef SHIFT

ALWAYS_INLINE half half_zip_low(half a, half b) {
    return wasm_i8x16_shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

ALWAYS_INLINE half half_zip_high(half a, half b) {
    return wasm_i8x16_shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

ALWAYS_INLINE half half_flag16(half h) {
    return wasm_u16x8_min(h, wasm_u16x8_splat(1));
}

ALWAYS_INLINE uint64_t half_merge(half h) {
    return wasm_u64x2_extract_lane(h, 0) | wasm_u64x2_extract_lane(h, 1);
}

ALWAYS_INLINE half half_rows_down(half h, half before) {
    return wasm_i16x8_shuffle(before, h, 7, 8, 9, 10, 11, 12, 13, 14);
}

ALWAYS_INLINE half half_rows_up(half h, half after) {
    return wasm_i16x8_shuffle(h, after, 1, 2, 3, 4, 5, 6, 7, 8);
}

#endif
