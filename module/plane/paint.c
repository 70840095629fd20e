// Turns a mask into pixels, eight at a time, and leaves alone those that stay as they are.

#include <stdlib.h>

#include "plane/sweep.h"

#ifdef KERNEL_AVX2
#include <immintrin.h>
#endif

enum { GROUP = 8 };

ALWAYS_INLINE void paint_singly(uint32_t *restrict pixels, const uint8_t *restrict alphas,
                                uint64_t lit, uint32_t colour, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        pixels[i] = ((uint32_t)alphas[i] << 24 | colour) & -(uint32_t)(lit >> i & 1);
}

ALWAYS_INLINE void paint_group(uint32_t *restrict pixels, const uint8_t *restrict alphas,
                               uint64_t lit, uint32_t colour) {
#ifdef KERNEL_AVX2
    const __m256i bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    const __m256i shown = _mm256_cmpeq_epi32(_mm256_set1_epi32((int)lit) & bits, bits);
    const __m256i alpha = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)alphas));
    _mm256_storeu_si256((__m256i *)pixels,
                        (_mm256_slli_epi32(alpha, 24) | _mm256_set1_epi32((int)colour)) & shown);
#else
    paint_singly(pixels, alphas, lit, colour, GROUP);
#endif
}

// Paints at least the pixels in `dirty`, and none from `room` on, where the row ends.
ALWAYS_INLINE void paint_word(uint32_t *pixels, const uint8_t *alphas, uint64_t lit, uint64_t dirty,
                              uint32_t colour, unsigned room) {
    const unsigned first = __builtin_ctzll(dirty), end = 64 - __builtin_clzll(dirty);
    if (room < GROUP) {
        paint_singly(pixels, alphas, lit, colour, room);
        return;
    }
    const unsigned last = end < GROUP ? 0 : end - GROUP;
    for (unsigned x = first; x < last; x += GROUP)
        paint_group(pixels + x, alphas + x, lit >> x, colour);
    paint_group(pixels + last, alphas + last, lit >> last, colour);
}

bool PER_CPU(plane_paint)(light_canvas *canvas, const uint64_t *mask, uint32_t colour, int top,
                          int bottom) {
    const light_canvas old = *canvas;
    const size_t side = square_side(old.radius), words = mask_row_words(old.radius);
    const uint64_t recoloured = colour == old.colour ? 0 : UINT64_MAX;
    uint64_t differences = 0;
    for (int dy = top; dy < bottom; dy++) {
        const size_t row = old.radius + dy;
        for (size_t x = 0, at = row * words; x < side; x += 64, at++) {
            const uint64_t different = mask[at] ^ old.mask[at];
            const uint64_t dirty = different | (mask[at] & recoloured);
            differences |= different;
            old.mask[at] = mask[at];
            if (dirty)
                paint_word(old.pixels + row * side + x, old.falloff + abs(dy) * side + x, mask[at],
                           dirty, colour, (unsigned)(side - x));
        }
    }
    canvas->colour = colour;
    return differences != 0;
}
