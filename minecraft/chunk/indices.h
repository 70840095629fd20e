// Turns a section's palette indices, as NBT holds them, into the words of a wick_view.

#ifndef MC_CHUNK_INDICES_H
#define MC_CHUNK_INDICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <wick/supplier.h>

#define MC_INDICES_MAX_BITS 16U

// The bits that tell `count` values apart.
static inline unsigned mc_bits_for(size_t count) {
    return count > 1 ? 64 - (unsigned)__builtin_clzll(count - 1) : 0;
}

// The width that the game gives to the indices of a palette of blocks.
static inline unsigned mc_indices_width(size_t count) {
    return count > 16 ? mc_bits_for(count) : 4;
}

// The longs that `count` values of `bits` take. Before 1.16 a value may straddle two of them.
static inline size_t mc_longs_needed(size_t count, unsigned bits, bool straddling) {
    return straddling ? (count * bits + 63) / 64 : (count + 64 / bits - 1) / (64 / bits);
}

static inline size_t mc_indices_word_count(unsigned bits) {
    return mc_longs_needed(WICK_SECTION_CELLS, bits, false);
}

// Both fill mc_indices_word_count(bits) words, and return false if an index is past the palette.
// `stored` is as many big-endian words, or 64 * bits of them if its indices straddle.
bool mc_indices_from_padded(const uint8_t *stored, unsigned bits, size_t palette_count,
                            uint64_t *words);
bool mc_indices_from_straddling(const uint8_t *stored, unsigned bits, size_t palette_count,
                                uint64_t *words);

#endif
