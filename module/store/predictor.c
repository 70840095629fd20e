#include "store/sieve.h"

// A group is the eight bytes that one mask covers.
enum { GROUP = 8, LAYERS = 16, MOST_MASKS = 512 };

// Only the lower half counts.
typedef uint8_t group __attribute__((vector_size(16)));
typedef uint64_t group_words __attribute__((vector_size(16)));

ALWAYS_INLINE uint64_t word_at(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

ALWAYS_INLINE group group_load(const void *from) {
    return (group)(group_words){word_at(from), 0};
}

ALWAYS_INLINE void group_store(void *to, group bytes) {
    memcpy(to, &(uint64_t){((group_words)bytes)[0]}, GROUP);
}

// A table with a group for each mask, to which each bit i adds f(mask, i).
#define BYTES(f, m) f(m, 0) | f(m, 1) | f(m, 2) | f(m, 3) | f(m, 4) | f(m, 5) | f(m, 6) | f(m, 7)
#define TABLE_4(f, m) BYTES(f, m), BYTES(f, (m) + 1), BYTES(f, (m) + 2), BYTES(f, (m) + 3)
#define TABLE_16(f, m) TABLE_4(f, m), TABLE_4(f, (m) + 4), TABLE_4(f, (m) + 8), TABLE_4(f, (m) + 12)
#define TABLE_64(f, m)                                                                             \
    TABLE_16(f, m), TABLE_16(f, (m) + 16), TABLE_16(f, (m) + 32), TABLE_16(f, (m) + 48)
#define TABLE(f) TABLE_64(f, 0), TABLE_64(f, 64), TABLE_64(f, 128), TABLE_64(f, 192)
#define CHOSEN(mask, i) (((uint64_t)(mask) >> (i)) & 1)

#define UNCHOSEN(mask, i) ((1 - CHOSEN(mask, i)) * 0xFF << 8 * (i))
static const uint64_t unchosen[256] = {TABLE(UNCHOSEN)};

// With a byte shuffle, a group's kept bytes are moved as the group is met. Without one, a loop over
// 64 bits of masks at a time moves all of an array's, as it mispredicts fewer branches. So each
// build does the work in only one of keep_group and keep_all, and of place_all and take_group.

#ifdef KERNEL_AVX2

#include <immintrin.h>

#define RANK(mask, i) ((uint64_t)__builtin_popcount((mask) & ((1 << (i)) - 1)))
#define GATHER(mask, i) (CHOSEN(mask, i) * (i) << 8 * RANK(mask, i))
#define SCATTER(mask, i) ((RANK(mask, i) | (1 - CHOSEN(mask, i)) << 7) << 8 * (i))
static const uint64_t gathers[256] = {TABLE(GATHER)}, scatters[256] = {TABLE(SCATTER)};

ALWAYS_INLINE uint8_t differing(group a, group b) {
    return (uint8_t)~_mm_movemask_epi8((__m128i)(a == b));
}

ALWAYS_INLINE group shuffle(group bytes, const uint64_t *places) {
    return (group)_mm_shuffle_epi8((__m128i)bytes, (__m128i)group_load(places));
}

ALWAYS_INLINE void keep_group(group bytes, uint32_t mask, uint8_t **kept) {
    group_store(*kept, shuffle(bytes, &gathers[mask]));
    *kept += __builtin_popcount(mask);
}

ALWAYS_INLINE group take_group(const uint8_t *place, uint32_t mask, const uint8_t **kept) {
    (void)place;
    const group bytes = shuffle(group_load(*kept), &scatters[mask]);
    *kept += __builtin_popcount(mask);
    return bytes;
}

#define keep_all(bytes, masks, count, kept) (kept)
#define place_all(kept, masks, count, bytes) ((void)0)

#else

ALWAYS_INLINE uint8_t differing(group a, group b) {
    return (uint8_t)((((group_words)(a != b))[0] & 0x8040201008040201U) * 0x0101010101010101U >>
                     56);
}

#define keep_group(bytes, mask, kept) ((void)0)
#define take_group(place, mask, kept) ((void)(kept), group_load(place))

static uint8_t *keep_all(const uint8_t *bytes, const uint8_t *masks, size_t count, uint8_t *kept) {
    for (size_t i = 0; i < count; i += GROUP)
        for (uint64_t left = word_at(masks + i); left; left &= left - 1)
            *kept++ = bytes[i * GROUP + (size_t)__builtin_ctzll(left)];
    return kept;
}

static void place_all(const uint8_t *kept, const uint8_t *masks, size_t count, uint8_t *bytes) {
    memset(bytes, 0, count * GROUP);
    for (size_t i = 0; i < count; i += GROUP)
        for (uint64_t left = word_at(masks + i); left; left &= left - 1)
            bytes[i * GROUP + (size_t)__builtin_ctzll(left)] = *kept++;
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

// `past` is of the last two groups. A layer's first row has none, and gets one that foretells the
// row below.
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
        history past[2] = {0};
#pragma GCC unroll 32
        for (size_t i = 0; i < groups; i++) {
            const group bytes = group_load(layer + i * GROUP),
                        under = group_load(below + i * GROUP);
            const uint8_t mask =
                differing(bytes, foretell(kind, history_at(kind, past, i, under), under));
            *masks++ = mask;
            keep_group(bytes, mask, &kept);
            remember(past, bytes, under);
        }
    }
    return kept;
}

ALWAYS_INLINE size_t count_bits(const uint8_t *masks, size_t count) {
    size_t bits = 0;
    for (size_t i = 0; i < count; i += GROUP)
        bits += (size_t)__builtin_popcountll(word_at(masks + i));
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
                const group bytes = take_group(layer + place * GROUP, masks[place], &next[upper]) |
                                    (foretold & group_load(&unchosen[masks[place]]));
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
    prefetch_bytes(array, (unsigned)array_bytes(NIBBLE_ARRAY));
    uint8_t *room = write_span(kept, count * GROUP);
    uint8_t *marks = write_span(masks, count / GROUP + count);
    if (!room || !marks)
        return;
    uint8_t all[MOST_MASKS];
    uint8_t *end = kind == NIBBLE_ARRAY ? sift_rows(NIBBLE_ARRAY, array, all, room)
                   : kind == BYTE_ARRAY ? sift_rows(BYTE_ARRAY, array, all, room)
                                        : sift_rows(LIGHT_ARRAY, array, all, room);
    kept->length = (size_t)(keep_all(array, all, count, end) - kept->bytes);
    end = marks + count / GROUP;
    for (size_t i = 0; i < count / GROUP; i++) {
        marks[i] = differing(group_load(all + i * GROUP), (group){0});
        keep_group(group_load(all + i * GROUP), marks[i], &end);
    }
    masks->length = (size_t)(keep_all(all, marks, count / GROUP, end) - masks->bytes);
}

static bool mend(uint8_t *array, array_kind kind, reader *masks, reader *kept) {
    const size_t count = array_bytes(kind) / GROUP;
    const uint8_t *marks = read_span(masks, count / GROUP);
    const uint8_t *next = marks ? read_span(masks, count_bits(marks, count / GROUP)) : NULL;
    if (!next)
        return false;
    uint8_t all[MOST_MASKS];
    place_all(next, marks, count / GROUP, all);
    for (size_t i = 0; i < count / GROUP; i++)
        group_store(all + i * GROUP, take_group(all + i * GROUP, marks[i], &next));
    next = read_span(kept, count_bits(all, count));
    if (!next)
        return false;
    place_all(next, all, count, array);
    if (kind == NIBBLE_ARRAY)
        mend_rows(NIBBLE_ARRAY, array, all, next);
    else if (kind == BYTE_ARRAY)
        mend_rows(BYTE_ARRAY, array, all, next);
    else
        mend_rows(LIGHT_ARRAY, array, all, next);
    return true;
}

const store_kernels PER_CPU(store_kernels) = {
    .sift = sift, .mend = mend, .hash = PER_CPU(hash_bytes)};
