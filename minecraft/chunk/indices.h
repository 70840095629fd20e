// Turns a section's palette indices, as NBT holds them, into the words of a wick_view.

#ifndef MC_CHUNK_INDICES_H
#define MC_CHUNK_INDICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <wick/supplier.h>

#define INDICES_MAX_BITS 16U

// The width that the game gives to the indices of a palette with two entries or more.
unsigned indices_width(size_t palette_count);

// The words that a section takes when no index straddles two.
static inline size_t indices_word_count(unsigned bits) {
    size_t per_word = 64 / bits;
    return (WICK_SECTION_CELLS + per_word - 1) / per_word;
}

// Both fill indices_word_count(bits) words, and return false if an index is past the palette.
// `stored` is as many big-endian words, or 64 * bits of them if its indices straddle.
bool indices_from_padded(const uint8_t *stored, unsigned bits, size_t palette_count,
                         uint64_t *words);
bool indices_from_straddling(const uint8_t *stored, unsigned bits, size_t palette_count,
                             uint64_t *words);

#endif
