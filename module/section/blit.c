// The blit kernels, built once for each CPU level.

#include "section/blit.h"

#include "section/bit_plane_ops.h"

enum { GROUP = sizeof(vec), LAYER_CELLS = 256 };

ALWAYS_INLINE uint32_t group_bits(const bit_plane *cells, int first) {
    uint32_t bits;
    memcpy(&bits, (const char *)cells + first / 8, sizeof bits);
    return bits;
}

// Moves the lowest bits of a word's eight bytes together.
ALWAYS_INLINE uint64_t gather_fields(uint64_t bytes, int bits) {
    bytes = (bytes & 0x00FF00FF00FF00FFU) | (bytes >> 8 & 0x00FF00FF00FF00FFU) << bits;
    bytes = (bytes & 0x0000FFFF0000FFFFU) | (bytes >> 16 & 0x0000FFFF0000FFFFU) << 2 * bits;
    return (bytes & UINT32_MAX) | bytes >> 32 << 4 * bits;
}

ALWAYS_INLINE void pack_words(const uint8_t *cells, int bits, uint64_t *words) {
    const int per_word = 64 / bits;
    for (size_t index = 0; index < view_word_count(bits); index++) {
        uint64_t word = 0;
        for (int done = 0; done < per_word; done += 8) {
            uint64_t bytes;
            memcpy(&bytes, cells + index * per_word + done, sizeof bytes);
            word |= gather_fields(bytes, bits) << done * bits;
        }
        words[index] = word & UINT64_MAX >> 64 % bits;
    }
}

static uint32_t search_for_used(const index_bytes *indices, uint32_t count, uint8_t *used) {
    bit_plane first_uses = no_cells;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *first = memchr(indices->cells, (int)i, SECTION_CELLS);
        if (first)
            bit_plane_set(&first_uses, (uint32_t)(first - indices->cells));
    }
    uint16_t cells[BYTE_INDICES];
    const uint32_t found = bit_plane_list(&first_uses, cells);
    for (uint32_t i = 0; i < found; i++)
        used[i] = indices->cells[cells[i]];
    return found;
}

#ifdef KERNEL_AVX2

// Most palettes take one step, so that the loop's end is foreseen.
static uint32_t find(const uint32_t palette[BYTE_INDICES], uint32_t count, uint32_t state) {
    const vec wanted = _mm256_set1_epi32((int)state);
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t hits = 0;
#pragma GCC unroll 4
        for (int i = 0; i < 32; i += 8) {
            const vec equal = _mm256_cmpeq_epi32(vec_load(palette + first + i), wanted);
            hits |= (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(equal)) << i;
        }
        const uint32_t place = first + _tzcnt_u32(hits);
        if (hits || first + 32 >= count)
            return place < count ? place : count;
    }
    return count;
}

// In a bitmap of the indices seen, the low nibble finds a byte and the high nibble a bit.
static uint32_t list_used(const index_bytes *indices, uint32_t count, uint8_t *used) {
    if (count > 128)
        return search_for_used(indices, count, used);
    const vec powers = vec_splat64(0x8040201008040201U), nibble = vec_splat16(0x0F0F);
    const vec places = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    vec seen = vec_zero();
    uint32_t found = 0;
    for (const uint8_t *group = indices->cells; group < indices->cells + SECTION_CELLS;
         group += GROUP) {
        const vec cells = vec_load(group);
        const vec bit = _mm256_shuffle_epi8(powers, vec_and(vec_shr16(cells, 4), nibble));
        uint32_t fresh =
            vec_top_bits(vec_equal8(vec_and(_mm256_shuffle_epi8(seen, cells), bit), vec_zero()));
        while (fresh) {
            const uint8_t index = used[found++] = group[_tzcnt_u32(fresh)];
            const vec each = _mm256_set1_epi8((char)index);
            fresh &= ~vec_top_bits(vec_equal8(cells, each));
            seen = vec_or(seen, vec_and(vec_equal8(places, vec_and(each, nibble)),
                                        _mm256_set1_epi8((char)(1 << (index >> 4)))));
        }
    }
    return found;
}

// A byte shuffle is a table of 16 entries, and gives 0 where the sum reaches the top bit.
ALWAYS_INLINE vec translate(const uint8_t *from, const index_table *table, int parts) {
    const vec indices = vec_load(from);
    vec result = vec_zero();
    for (int part = 0; part < parts; part++) {
        const vec entries =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(table->to + part * 16)));
        const vec within = _mm256_adds_epu8(vec_xor(indices, _mm256_set1_epi8((char)(part * 16))),
                                            _mm256_set1_epi8(0x70));
        result = vec_or(result, _mm256_shuffle_epi8(entries, parts == 1 ? indices : within));
    }
    return result;
}

// All ones in byte i if bit i is set.
ALWAYS_INLINE vec bytes_of_bits(uint32_t bits) {
    const vec homes =
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const vec powers = vec_splat64(0x8040201008040201U);
    const vec spread = _mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), homes);
    return vec_equal8(vec_and(spread, powers), powers);
}

// `parts` is the number of 16 entries in the table, or 0 if it has only one entry.
ALWAYS_INLINE void blend_layers(uint8_t *onto, const uint8_t *from,
                                const index_table *restrict table, const bit_plane *cells,
                                int parts) {
    const vec only = _mm256_set1_epi8((char)table->to[0]);
    for (int y = 0; y < 16; y++) {
        const vec layer = bit_plane_layer(cells, y);
        if (!vec_any(layer))
            continue;
        const bool full = !vec_any(vec_xor(layer, vec_ones()));
#pragma GCC unroll 8
        for (int group = 0; group < LAYER_CELLS / GROUP; group++) {
            const int first = y * LAYER_CELLS + group * GROUP;
            vec fresh = parts ? translate(from + first, table, parts) : only;
            if (!full)
                fresh = _mm256_blendv_epi8(vec_load(onto + first), fresh,
                                           bytes_of_bits(group_bits(cells, first)));
            vec_store(onto + first, fresh);
        }
    }
}

static void blend(index_bytes *onto, const uint8_t *from, const index_table *table,
                  const bit_plane *cells) {
    if (table->count == 1)
        blend_layers(onto->cells, from, table, cells, 0);
    else if (table->count <= 16)
        blend_layers(onto->cells, from, table, cells, 1);
    else if (table->count <= 32)
        blend_layers(onto->cells, from, table, cells, 2);
    else
        blend_layers(onto->cells, from, table, cells, (int)(table->count + 15) / 16);
}

static void pack_nibbles(const uint8_t *cells, uint64_t *words) {
    const vec weights = vec_splat16(0x1001);
#pragma GCC unroll 4
    for (int i = 0; i < SECTION_CELLS / 64; i++) {
        const vec low = _mm256_maddubs_epi16(vec_load(cells + i * 64), weights);
        const vec high = _mm256_maddubs_epi16(vec_load(cells + i * 64 + GROUP), weights);
        vec_store(words + i * 4, _mm256_permute4x64_epi64(_mm256_packus_epi16(low, high), 0xD8));
    }
}

// As gather_fields, by multiplying and adding neighbours.
ALWAYS_INLINE vec gather_lanes(vec bytes, int bits) {
    const vec twos = _mm256_maddubs_epi16(vec_splat16((uint16_t)(1 | 256 << bits)), bytes);
    const vec fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 | 65536 << 2 * bits));
    return vec_or(vec_and(fours, vec_splat64(UINT32_MAX)),
                  vec_shl64(vec_shr64(fours, 32), 4 * bits));
}

// Four words at a time: each takes its first eight cells from one vector, and the rest from
// another.
ALWAYS_INLINE void pack_fields(const uint8_t *cells, int bits, uint64_t *words) {
    const int per_word = 64 / bits;
    const vec used = vec_splat64(UINT64_MAX >> 64 % bits);
    for (size_t index = 0; index < view_word_count(bits); index += 4) {
        const uint8_t *at = cells + index * per_word;
        const vec even = _mm256_loadu2_m128i((const void *)(at + 2 * per_word), (const void *)at);
        const vec odd =
            _mm256_loadu2_m128i((const void *)(at + 3 * per_word), (const void *)(at + per_word));
        const vec first = gather_lanes(_mm256_unpacklo_epi64(even, odd), bits);
        const vec rest = gather_lanes(_mm256_unpackhi_epi64(even, odd), bits);
        vec_store(words + index, vec_and(vec_or(first, vec_shl64(rest, 8 * bits)), used));
    }
}

#else

static uint32_t find(const uint32_t palette[BYTE_INDICES], uint32_t count, uint32_t state) {
    uint32_t place = 0;
    while (place < count && palette[place] != state)
        place++;
    return place;
}

static uint32_t list_used(const index_bytes *indices, uint32_t count, uint8_t *used) {
    return search_for_used(indices, count, used);
}

static void blend(index_bytes *onto, const uint8_t *from, const index_table *table,
                  const bit_plane *cells) {
    for (int first = 0; first < SECTION_CELLS; first += GROUP) {
        uint32_t bits = group_bits(cells, first);
        if (bits == UINT32_MAX && table->count == 1) {
            memset(onto->cells + first, table->to[0], GROUP);
            continue;
        }
        for (; bits; bits &= bits - 1) {
            const int cell = first + __builtin_ctz(bits);
            onto->cells[cell] = table->to[table->count == 1 ? 0 : from[cell]];
        }
    }
}

static void pack_nibbles(const uint8_t *restrict cells, uint64_t *restrict words) {
    for (int i = 0; i < SECTION_CELLS / 2; i++)
        ((uint8_t *)words)[i] = (uint8_t)(cells[2 * i] | cells[2 * i + 1] << 4);
}

ALWAYS_INLINE void pack_fields(const uint8_t *cells, int bits, uint64_t *words) {
    pack_words(cells, bits, words);
}

#endif

static void differ(const index_bytes *a, const index_bytes *b, bit_plane *out) {
#pragma GCC unroll 4
    for (int first = 0; first < SECTION_CELLS; first += GROUP) {
        const uint32_t bits =
            ~vec_top_bits(vec_equal8(vec_load(a->cells + first), vec_load(b->cells + first)));
        memcpy((char *)out + first / 8, &bits, sizeof bits);
    }
}

static void pack(index_bytes *indices, uint32_t bits, uint64_t *words) {
    fill_vectors(indices->cells + SECTION_CELLS, 2, vec_zero());
    switch (bits) {
    case 4:
        pack_nibbles(indices->cells, words);
        break;
    case 5:
        pack_fields(indices->cells, 5, words);
        break;
    case 6:
        pack_fields(indices->cells, 6, words);
        break;
    case 7:
        pack_fields(indices->cells, 7, words);
        break;
    case 8:
        memcpy(words, indices->cells, SECTION_CELLS);
        break;
    default:
        pack_words(indices->cells, (int)bits, words);
    }
}

static uint32_t count_cells(const bit_plane *cells) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < SECTION_CELLS / 64; index++)
        count += (uint32_t)__builtin_popcountll(bit_plane_word(cells, index));
    return count;
}

// A one at every `period` bits.
static uint64_t ones_every(uint32_t period) {
    uint64_t ones = 1;
    for (; period < 64; period *= 2)
        ones |= ones << period;
    return ones;
}

// Each word's cells are moved apart, in halves and then quarters, until each lies in its field.
static void fill(uint64_t *words, uint32_t bits, const bit_plane *cells, uint32_t index) {
    typedef uint64_t four_words __attribute__((vector_size(4 * sizeof(uint64_t))));
    const uint64_t per_word = 64 / bits, all = UINT64_MAX >> (64 - 4 * per_word);
    const uint64_t field_ones = ones_every(bits) & UINT64_MAX >> 64 % bits;
    const four_words starts = {0, per_word, 2 * per_word, 3 * per_word};
    const four_words fresh = (four_words){0} + field_ones * index;
    const uint64_t kept[] = {ones_every(8 * bits) * 255, ones_every(4 * bits) * 15,
                             ones_every(2 * bits) * 3, field_ones};
    uint8_t padded[sizeof *cells + sizeof(uint64_t)];
    memcpy(padded, cells, sizeof *cells);
    memset(padded + sizeof *cells, 0, sizeof(uint64_t));
    for (size_t first = 0; first < SECTION_CELLS; first += 4 * per_word, words += 4) {
        uint64_t members;
        memcpy(&members, padded + first / 8, sizeof members);
        members = members >> first % 8 & all;
        if (members == all) {
            memcpy(words, &fresh, sizeof fresh);
        } else if (members) {
            four_words old, lows = ((four_words){0} + members) >> starts & ((1U << per_word) - 1);
#pragma GCC unroll 4
            for (int step = 0; step < 4; step++)
                lows = (lows | lows << (8U >> step) * (bits - 1)) & kept[step];
            memcpy(&old, words, sizeof old);
            old ^= (old ^ fresh) & ((lows << bits) - lows);
            memcpy(words, &old, sizeof old);
        }
    }
}

// A layer's rows move by being loaded from beside it, and `kept` drops what comes from another.
static bool move_cells(bit_plane *moved, const bit_plane *cells, const int by[3]) {
    static const uint16_t window[48] = {[16] = 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
                                        0xFFFF,        0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
                                        0xFFFF,        0xFFFF, 0xFFFF, 0xFFFF};
    uint16_t padded[18 * 16];
    vec_store(padded, vec_zero());
    memcpy(padded + 16, cells, sizeof *cells);
    vec_store(padded + 17 * 16, vec_zero());
    const vec kept = vec_load(window + 16 - by[2]);
    const int up = by[0] > 0 ? by[0] : 0, down = by[0] < 0 ? -by[0] : 0;
    vec any = vec_zero();
    bit_plane_clear(moved);
    for (int y = by[1] > 0 ? by[1] : 0; y < 16 && y - by[1] < 16; y++) {
        const vec rows = vec_and(vec_load(padded + 16 + (y - by[1]) * 16 - by[2]), kept);
        const vec layer = vec_shr16(vec_shl16(rows, up), down);
        vec_store(moved->rows[y], layer);
        any = vec_or(any, layer);
    }
    return vec_any(any);
}

const blit_kernels PER_CPU(blit_kernels) = {.find = find,
                                            .blend = blend,
                                            .differ = differ,
                                            .pack = pack,
                                            .fill = fill,
                                            .list_used = list_used,
                                            .count = count_cells,
                                            .move = move_cells};
