// The operations of vector.h in two 128-bit registers, which every supported CPU has.

#ifndef WICK_BASE_VECTOR_HALVES_H
#define WICK_BASE_VECTOR_HALVES_H

#include <stdbool.h>

#if defined(__x86_64__)
#include "base/vector_sse2.h"
#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#include "base/vector_neon.h"
#elif defined(__wasm_simd128__)
#include "base/vector_wasm.h"
#else
#error "Wick runs on x86-64, little-endian aarch64, and WebAssembly with its vectors"
#endif

typedef struct vec {
    half low, high;
} vec;

#define ON_BOTH_HALVES(name)                                                                       \
    ALWAYS_INLINE vec vec_##name(vec a, vec b) {                                                   \
        return (vec){half_##name(a.low, b.low), half_##name(a.high, b.high)};                      \
    }
ON_BOTH_HALVES(and)
ON_BOTH_HALVES(or)
ON_BOTH_HALVES(xor)
ON_BOTH_HALVES(and_not)
ON_BOTH_HALVES(add16)
ON_BOTH_HALVES(add64)
ON_BOTH_HALVES(equal8)
ON_BOTH_HALVES(equal16)
ON_BOTH_HALVES(max8)

#define SHIFT_BOTH_HALVES(name)                                                                    \
    ALWAYS_INLINE vec vec_##name(vec v, int bits) {                                                \
        return (vec){half_##name(v.low, bits), half_##name(v.high, bits)};                         \
    }
SHIFT_BOTH_HALVES(shl16)
SHIFT_BOTH_HALVES(shr16)
SHIFT_BOTH_HALVES(shl64)
SHIFT_BOTH_HALVES(shr64)

ALWAYS_INLINE vec vec_load(const void *from) {
    return (vec){half_load(from), half_load((const char *)from + 16)};
}

ALWAYS_INLINE void vec_store(void *to, vec v) {
    half_store(to, v.low);
    half_store((char *)to + 16, v.high);
}

ALWAYS_INLINE vec vec_splat64(uint64_t value) {
    return (vec){half_splat64(value), half_splat64(value)};
}

// clang-format off
ALWAYS_INLINE vec vec_splat16(uint16_t value) { return vec_splat64(value * 0x0001000100010001U); }
ALWAYS_INLINE vec vec_zero(void) { return vec_splat64(0); }
ALWAYS_INLINE vec vec_ones(void) { return vec_splat64(UINT64_MAX); }
ALWAYS_INLINE bool vec_any(vec v) { return half_merge(half_or(v.low, v.high)) != 0; }
ALWAYS_INLINE uint16_t vec_first_row(vec v) { return half_first_row(v.low); }
ALWAYS_INLINE uint16_t vec_last_row(vec v) { return half_last_row(v.high); }
// clang-format on

ALWAYS_INLINE vec vec_narrow(vec a, vec b) {
    return (vec){half_narrow(a.low, a.high), half_narrow(b.low, b.high)};
}

ALWAYS_INLINE vec vec_rows_down(vec v, vec before) {
    return (vec){half_rows_down(v.low, before.high), half_rows_down(v.high, v.low)};
}

ALWAYS_INLINE vec vec_rows_up(vec v, vec after) {
    return (vec){half_rows_up(v.low, v.high), half_rows_up(v.high, after.low)};
}

ALWAYS_INLINE vec vec_rows_beside(vec v) {
    return vec_or(vec_rows_down(v, vec_zero()), vec_rows_up(v, vec_zero()));
}

ALWAYS_INLINE vec vec_flag16(vec v) {
    return (vec){half_flag16(v.low), half_flag16(v.high)};
}

ALWAYS_INLINE uint64_t merge_rows(vec v) {
    uint64_t rows = half_merge(half_or(v.low, v.high));
    rows |= rows >> 32;
    return (rows | rows >> 16) & 0xFFFF;
}

ALWAYS_INLINE uint64_t vec_merge_rows(vec a, vec b, vec c) {
    return merge_rows(a) | merge_rows(b) << 16 | merge_rows(c) << 32;
}

ALWAYS_INLINE uint32_t vec_top_bits(vec v) {
    return half_top_bits(v.low) | half_top_bits(v.high) << 16;
}

ALWAYS_INLINE void vec_store_interleaved2(uint8_t *to, vec a, vec b) {
    vec_store(to, (vec){half_zip_low(a.low, b.low), half_zip_high(a.low, b.low)});
    vec_store(to + 32, (vec){half_zip_low(a.high, b.high), half_zip_high(a.high, b.high)});
}

// Rotates the six bits of each byte's position among the 64 to the left, `times` over.
ALWAYS_INLINE void halves_shuffle(half *a, half *b, half *c, half *d, int times) {
#pragma GCC unroll 4
    for (int i = 0; i < times; i++) {
        half first = half_zip_low(*a, *c), second = half_zip_high(*a, *c);
        *c = half_zip_low(*b, *d);
        *d = half_zip_high(*b, *d);
        *a = first;
        *b = second;
    }
}

ALWAYS_INLINE void vec_store_interleaved4(uint8_t *to, vec a, vec b, vec c, vec d) {
    halves_shuffle(&a.low, &b.low, &c.low, &d.low, 2);
    vec_store(to, (vec){a.low, b.low});
    vec_store(to + 32, (vec){c.low, d.low});
    halves_shuffle(&a.high, &b.high, &c.high, &d.high, 2);
    vec_store(to + 64, (vec){a.high, b.high});
    vec_store(to + 96, (vec){c.high, d.high});
}

ALWAYS_INLINE void vec_load_interleaved4(const uint8_t *from, vec *a, vec *b, vec *c, vec *d) {
    *a = (vec){half_load(from), half_load(from + 64)};
    *b = (vec){half_load(from + 16), half_load(from + 80)};
    *c = (vec){half_load(from + 32), half_load(from + 96)};
    *d = (vec){half_load(from + 48), half_load(from + 112)};
    halves_shuffle(&a->low, &b->low, &c->low, &d->low, 4);
    halves_shuffle(&a->high, &b->high, &c->high, &d->high, 4);
}

#endif
