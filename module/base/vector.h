// A 256-bit vector, for kernel sources alone. As a layer of a section it is 16 rows of 16 bits.
//
// Each build supplies the type `vec` and these operations:
//
//   vec_load, vec_store        at any alignment
//   vec_zero, vec_ones, vec_splat16, vec_splat64
//   vec_and, vec_or, vec_xor, vec_and_not(a, b) = a & ~b
//   vec_any                    whether any bit is set
//   vec_shl16, vec_shr16, vec_shl64, vec_shr64, vec_add64       within lanes of that width
//   vec_rows_down(v, before)   row i takes row i - 1, and row 0 the last row of `before`
//   vec_rows_up(v, after)      row i takes row i + 1, and row 15 the first row of `after`
//   vec_rows_beside(v)         row i takes rows i - 1 and i + 1, where there are such
//   vec_first_row, vec_last_row
//   vec_add16, vec_flag16      the latter is 1 in each row that is not 0
//   vec_merge_rows(a, b, c)    the OR of all rows of each, in the lowest three 16-bit fields
//   vec_equal8, vec_max8       on bytes
//   vec_equal16, vec_narrow    the latter gives the rows of two vectors, all below 256, as bytes
//   vec_top_bits               the top bit of each byte, where a byte is all zeros or all ones
//   vec_store_interleaved2           64 bytes, from two vectors in turn
//   vec_store_interleaved4, vec_load_interleaved4     128 bytes, where byte 4i + k is byte i of
//   vector k

#ifndef WICK_BASE_VECTOR_H
#define WICK_BASE_VECTOR_H

#include <stdbool.h>
#include <stdint.h>

#include "base/cpu.h"

#ifdef KERNEL_AVX2
#include "base/vector_avx2.h"
#else
#include "base/vector_halves.h"
#endif

// Exchanges the bits of `low` outside `mask` with the bits of `high` inside it, `shift` lower.
ALWAYS_INLINE void vec_exchange(vec *low, vec *high, int shift, uint16_t mask) {
    vec differ = vec_and(vec_xor(vec_shr16(*low, shift), *high), vec_splat16(mask));
    *high = vec_xor(*high, differ);
    *low = vec_xor(*low, vec_shl16(differ, shift));
}

#endif
