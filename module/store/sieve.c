#include "store/sieve.h"

// A group is the eight bytes that one mask covers.
enum { GROUP = 8, LAYERS = 16, MOST_MASKS = 512 };

// Only the lower half counts.
typedef uint8_t group __attribute__((vector_size(16)));
typedef uint64_t group_words __attribute__((vector_size(16)));

ALWAYS_INLINE group group_load(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return (group)(group_words){word, 0};
}

ALWAYS_INLINE void group_store(void *to, group bytes) {
    memcpy(to, &(uint64_t){((group_words)bytes)[0]}, GROUP);
}

#ifdef KERNEL_AVX2

#include <immintrin.h>

// Byte shuffles by mask. One moves the chosen bytes together. The other moves them back, and has
// the top bit set for the rest.
#define RANK(mask, i) ((uint64_t)__builtin_popcount((mask) & ((1 << (i)) - 1)))
#define GATHER(mask, i) (((mask) >> (i)&1) * (uint64_t)(i) << 8 * RANK(mask, i))
#define SCATTER(mask, i) (((mask) >> (i)&1 ? RANK(mask, i) : 0x80) << 8 * (i))
#define SHUFFLE(f, m) f(m, 0) | f(m, 1) | f(m, 2) | f(m, 3) | f(m, 4) | f(m, 5) | f(m, 6) | f(m, 7)
#define SHUFFLES_4(f, m)                                                                           \
    SHUFFLE(f, m), SHUFFLE(f, (m) + 1), SHUFFLE(f, (m) + 2), SHUFFLE(f, (m) + 3)
#define SHUFFLES_16(f, m)                                                                          \
    SHUFFLES_4(f, m), SHUFFLES_4(f, (m) + 4), SHUFFLES_4(f, (m) + 8), SHUFFLES_4(f, (m) + 12)
#define SHUFFLES_64(f, m)                                                                          \
    SHUFFLES_16(f, m), SHUFFLES_16(f, (m) + 16), SHUFFLES_16(f, (m) + 32), SHUFFLES_16(f, (m) + 48)
#define SHUFFLES(f) SHUFFLES_64(f, 0), SHUFFLES_64(f, 64), SHUFFLES_64(f, 128), SHUFFLES_64(f, 192)
static const uint64_t gathers[256] = {SHUFFLES(GATHER)}, scatters[256] = {SHUFFLES(SCATTER)};

ALWAYS_INLINE group shuffle(group bytes, group places) {
    return (group)_mm_shuffle_epi8((__m128i)bytes, (__m128i)places);
}

ALWAYS_INLINE uint8_t keep_others(group bytes, group foretold, uint8_t **kept) {
    const uint32_t mask = ~(uint32_t)_mm_movemask_epi8((__m128i)(bytes == foretold)) & 0xFF;
    group_store(*kept, shuffle(bytes, group_load(&gathers[mask])));
    *kept += __builtin_popcount(mask);
    return (uint8_t)mask;
}

ALWAYS_INLINE group put_back(group foretold, uint32_t mask, const uint8_t **kept) {
    const group places = group_load(&scatters[mask]), others = shuffle(group_load(*kept), places);
    *kept += __builtin_popcount(mask);
    return (group)_mm_blendv_epi8((__m128i)others, (__m128i)foretold, (__m128i)places);
}

#else

ALWAYS_INLINE uint8_t keep_others(group bytes, group foretold, uint8_t **kept) {
    const uint64_t others = ((group_words)(bytes != foretold))[0] & 0x0101010101010101U;
    for (uint64_t left = others; left; left &= left - 1)
        *(*kept)++ = (uint8_t)(((group_words)bytes)[0] >> __builtin_ctzll(left));
    return (uint8_t)(others * 0x0102040810204080U >> 56);
}

ALWAYS_INLINE group put_back(group foretold, uint32_t mask, const uint8_t **kept) {
    uint64_t word = ((group_words)foretold)[0];
    for (; mask; mask &= mask - 1) {
        const int shift = 8 * __builtin_ctz(mask);
        const uint64_t byte = *(*kept)++;
        word = (word & ~(UINT64_C(0xFF) << shift)) | byte << shift;
    }
    return group_load(&word);
}

#endif

// What lies below the first layer.
static const uint8_t zeros[MOST_MASKS * GROUP / LAYERS];

// The row before, and the one below that.
typedef struct history {
    group before, below_before;
} history;

// Blocks repeat the row before if the layer below did. Light keeps its slope, except beside the
// dark of solid blocks.
ALWAYS_INLINE group foretell(array_kind kind, history past, group below) {
    const group as_before = (group)(below == past.below_before);
    if (kind != LIGHT_ARRAY)
        return (past.before & as_before) | (below & ~as_before);
    const group rise = past.before - past.below_before;
    const group dark = (group)((past.before == 0) | (below == 0) | (past.below_before == 0));
    return below + (rise & ~(dark & ~as_before));
}

// A layer's first row has no history, and this one foretells the row below.
ALWAYS_INLINE history history_at(array_kind kind, const history *past, size_t place, group below) {
    const size_t row_groups = kind == BYTE_ARRAY ? 2 : 1;
    return place < row_groups ? (history){below, below} : past[row_groups - 1];
}

ALWAYS_INLINE void remember(history *past, group bytes, group below) {
    past[1] = past[0];
    past[0] = (history){bytes, below};
}

ALWAYS_INLINE uint8_t *sift_rows(array_kind kind, const uint8_t *layer, uint8_t *masks,
                                 uint8_t *kept) {
    const size_t groups = array_bytes(kind) / LAYERS / GROUP;
    const uint8_t *below = zeros;
    for (int y = 0; y < LAYERS; y++, below = layer, layer += groups * GROUP) {
        history past[2] = {0}; // of the last two groups
#pragma GCC unroll 32
        for (size_t i = 0; i < groups; i++) {
            const group bytes = group_load(layer + i * GROUP),
                        under = group_load(below + i * GROUP);
            *masks++ =
                keep_others(bytes, foretell(kind, history_at(kind, past, i, under), under), &kept);
            remember(past, bytes, under);
        }
    }
    return kept;
}

ALWAYS_INLINE size_t count_bits(const uint8_t *masks, size_t count) {
    size_t bits = 0;
    for (size_t i = 0; i < count; i += GROUP)
        bits += (size_t)__builtin_popcountll(((group_words)group_load(masks + i))[0]);
    return bits;
}

// Each row waits for the one before, so two layers go side by side.
ALWAYS_INLINE void mend_rows(array_kind kind, uint8_t *layer, const uint8_t *masks,
                             const uint8_t *kept) {
    const size_t groups = array_bytes(kind) / LAYERS / GROUP;
    const uint8_t *below = zeros;
    for (int y = 0; y < LAYERS; y += 2, masks += 2 * groups) {
        history past[2][2] = {0};
        const uint8_t *next[2] = {kept, kept + count_bits(masks, groups)};
#pragma GCC unroll 16
        for (size_t i = 0; i < groups; i++) {
            group under = group_load(below + i * GROUP);
#pragma GCC unroll 2
            for (size_t upper = 0; upper < 2; upper++) {
                const size_t place = upper * groups + i;
                const group foretold =
                    foretell(kind, history_at(kind, past[upper], i, under), under);
                const group bytes = put_back(foretold, masks[place], &next[upper]);
                group_store(layer + place * GROUP, bytes);
                remember(past[upper], bytes, under);
                under = bytes;
            }
        }
        kept = next[1];
        below = layer + groups * GROUP;
        layer += 2 * groups * GROUP;
    }
}

static void sift(const uint8_t *array, array_kind kind, writer *masks, writer *kept) {
    const size_t count = array_bytes(kind) / GROUP;
    uint8_t all[MOST_MASKS];
    prefetch_bytes(array, (unsigned)array_bytes(NIBBLE_ARRAY));
    uint8_t *room = write_room(kept, count * GROUP);
    uint8_t *marks = write_room(masks, count / GROUP + count);
    if (!room || !marks)
        return;
    uint8_t *end = kind == NIBBLE_ARRAY ? sift_rows(NIBBLE_ARRAY, array, all, room)
                   : kind == BYTE_ARRAY ? sift_rows(BYTE_ARRAY, array, all, room)
                                        : sift_rows(LIGHT_ARRAY, array, all, room);
    kept->length = (size_t)(end - kept->bytes);
    end = marks + count / GROUP;
    for (size_t i = 0; i < count / GROUP; i++)
        marks[i] = keep_others(group_load(all + i * GROUP), group_load(zeros), &end);
    masks->length = (size_t)(end - masks->bytes);
}

static bool mend(uint8_t *array, array_kind kind, reader *masks, reader *kept) {
    const size_t count = array_bytes(kind) / GROUP;
    const uint8_t *marks = read_room(masks, count / GROUP);
    const uint8_t *next = marks ? read_room(masks, count_bits(marks, count / GROUP)) : NULL;
    if (!next)
        return false;
    uint8_t all[MOST_MASKS];
    for (size_t i = 0; i < count / GROUP; i++)
        group_store(all + i * GROUP, put_back(group_load(zeros), marks[i], &next));
    next = read_room(kept, count_bits(all, count));
    if (!next)
        return false;
    if (kind == NIBBLE_ARRAY)
        mend_rows(NIBBLE_ARRAY, array, all, next);
    else if (kind == BYTE_ARRAY)
        mend_rows(BYTE_ARRAY, array, all, next);
    else
        mend_rows(LIGHT_ARRAY, array, all, next);
    return true;
}

const sieve_kernels PER_CPU(sieve_kernels) = {.sift = sift, .mend = mend};
