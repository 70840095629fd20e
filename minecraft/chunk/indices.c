#include "minecraft/chunk/indices.h"

#include "minecraft/base/bytes.h"

// Bounds-checks all the indices of a word at once (SWAR). Each index is split into its top bit and
// the rest. Adding `bias` to the rest carries into the top bit exactly when the rest is too large.
typedef struct range_check {
    uint64_t tops, rests, bias;
    bool top_allowed; // some valid indices have their top bit set
} range_check;

static range_check prepare_check(unsigned bits, size_t palette_count) {
    uint64_t ones = 0;
    for (unsigned shift = 0; shift + bits <= 64; shift += bits)
        ones |= UINT64_C(1) << shift;
    uint64_t half = UINT64_C(1) << (bits - 1);
    bool top_allowed = palette_count > half;
    uint64_t bias = (top_allowed ? 2 * half : half) - palette_count;
    return (range_check){ones * half, ones * (half - 1), ones * bias, top_allowed};
}

// The top bit of each index in the result says whether that index is past the palette.
static inline uint64_t find_excess(const range_check *check, uint64_t word) {
    uint64_t carried = (word & check->rests) + check->bias;
    return check->top_allowed ? carried & word : carried | word;
}

static uint64_t low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

// The bits of the last word that hold indices.
static uint64_t last_word_mask(unsigned bits) {
    return low_bits((WICK_SECTION_CELLS - (mc_indices_word_count(bits) - 1) * (64 / bits)) * bits);
}

bool mc_indices_from_padded(const uint8_t *stored, unsigned bits, size_t palette_count,
                            uint64_t *words) {
    const range_check check = prepare_check(bits, palette_count);
    size_t last = mc_indices_word_count(bits) - 1;
    uint64_t excess = 0;
    for (size_t i = 0; i < last; i++) {
        uint64_t word = mc_load_be64(stored + 8 * i);
        excess |= find_excess(&check, word);
        words[i] = mc_le64(word);
    }
    uint64_t word = mc_load_be64(stored + 8 * last) & last_word_mask(bits);
    words[last] = mc_le64(word);
    return ((excess | find_excess(&check, word)) & check.tops) == 0;
}

// Straddling indices are one long run of bits, so each new word is a slice of it.
bool mc_indices_from_straddling(const uint8_t *stored, unsigned bits, size_t palette_count,
                                uint64_t *words) {
    if (64 % bits == 0)
        return mc_indices_from_padded(stored, bits, palette_count, words);
    const range_check check = prepare_check(bits, palette_count);
    size_t slice_bits = (size_t)(64 / bits) * bits;
    size_t stored_words = (size_t)64 * bits;
    size_t word_count = mc_indices_word_count(bits);
    uint64_t excess = 0;
    for (size_t i = 0; i < word_count; i++) {
        size_t source = i * slice_bits / 64;
        size_t shift = i * slice_bits % 64;
        uint64_t word = mc_load_be64(stored + 8 * source) >> shift;
        if (shift > 0 && source + 1 < stored_words)
            word |= mc_load_be64(stored + 8 * (source + 1)) << (64 - shift);
        word &= low_bits(slice_bits);
        excess |= find_excess(&check, word);
        words[i] = mc_le64(word);
    }
    return (excess & check.tops) == 0;
}
