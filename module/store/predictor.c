// The row predictor's kernels. Masks are themselves stored sparsely, under a second level of masks.

#include "store/predictor.h"

// A group is the eight bytes that one mask covers.
enum { GROUP = 8, LAYERS = 16, MAX_MASKS = 512 };

// Only the lower half counts.
typedef uint8_t byte_group __attribute__((vector_size(16)));
typedef uint64_t group_words __attribute__((vector_size(16)));

ALWAYS_INLINE uint64_t word_at(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

ALWAYS_INLINE byte_group group_load(const void *from) {
    return (byte_group)(group_words){word_at(from), 0};
}

ALWAYS_INLINE void group_store(void *to, byte_group bytes) {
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

// With a byte shuffle, literals are moved group by group. Without one, a loop over 64 mask bits at
// a time moves all of an array's, as it mispredicts fewer branches. So each build does the work in
// only one of pack_group and pack_all, and of unpack_group and unpack_all.

#ifdef KERNEL_AVX2

#include <immintrin.h>

#define RANK(mask, i) ((uint64_t)__builtin_popcount((mask) & ((1 << (i)) - 1)))
#define GATHER(mask, i) (CHOSEN(mask, i) * (i) << 8 * RANK(mask, i))
#define SCATTER(mask, i) ((RANK(mask, i) | (1 - CHOSEN(mask, i)) << 7) << 8 * (i))
static const uint64_t gathers[256] = {TABLE(GATHER)}, scatters[256] = {TABLE(SCATTER)};

ALWAYS_INLINE uint8_t differing(byte_group a, byte_group b) {
    return (uint8_t)~_mm_movemask_epi8((__m128i)(a == b));
}

ALWAYS_INLINE byte_group shuffle(byte_group bytes, const uint64_t *places) {
    return (byte_group)_mm_shuffle_epi8((__m128i)bytes, (__m128i)group_load(places));
}

ALWAYS_INLINE void pack_group(byte_group bytes, uint32_t mask, uint8_t **literals) {
    group_store(*literals, shuffle(bytes, &gathers[mask]));
    *literals += __builtin_popcount(mask);
}

ALWAYS_INLINE byte_group unpack_group(const uint8_t *place, uint32_t mask,
                                      const uint8_t **literals) {
    (void)place;
    const byte_group bytes = shuffle(group_load(*literals), &scatters[mask]);
    *literals += __builtin_popcount(mask);
    return bytes;
}

#define pack_all(bytes, masks, count, literals) (literals)
#define unpack_all(literals, masks, count, bytes) ((void)0)

#else

ALWAYS_INLINE uint8_t differing(byte_group a, byte_group b) {
    return (uint8_t)((((group_words)(a != b))[0] & 0x8040201008040201U) * 0x0101010101010101U >>
                     56);
}

#define pack_group(bytes, mask, literals) ((void)0)
#define unpack_group(place, mask, literals) ((void)(literals), group_load(place))

static uint8_t *pack_all(const uint8_t *bytes, const uint8_t *masks, size_t count,
                         uint8_t *literals) {
    for (size_t i = 0; i < count; i += GROUP)
        for (uint64_t left = word_at(masks + i); left; left &= left - 1)
            *literals++ = bytes[i * GROUP + (size_t)__builtin_ctzll(left)];
    return literals;
}

static void unpack_all(const uint8_t *literals, const uint8_t *masks, size_t count,
                       uint8_t *bytes) {
    memset(bytes, 0, count * GROUP);
    for (size_t i = 0; i < count; i += GROUP)
        for (uint64_t left = word_at(masks + i); left; left &= left - 1)
            bytes[i * GROUP + (size_t)__builtin_ctzll(left)] = *literals++;
}

#endif

// What lies below the first layer.
static const uint8_t zeros[MAX_MASKS * GROUP / LAYERS];

// The row before, and the one below that.
typedef struct row_history {
    byte_group before, below_before;
} row_history;

// Blocks repeat the row before if the layer below did. Light keeps its slope, except beside the
// dark of solid blocks.
ALWAYS_INLINE byte_group prediction(array_kind kind, row_history past, byte_group below) {
    const byte_group as_before = (byte_group)(below == past.below_before);
    if (kind != LIGHT_ARRAY)
        return (past.before & as_before) | (below & ~as_before);
    const byte_group rise = past.before - past.below_before;
    const byte_group dark =
        (byte_group)((past.before == 0) | (below == 0) | (past.below_before == 0));
    return below + (rise & ~(dark & ~as_before));
}

// `past` holds the last two groups. A layer's first row has none, and is predicted from below.
ALWAYS_INLINE row_history history_at(array_kind kind, const row_history *past, size_t place,
                                     byte_group below) {
    const size_t row_groups = kind == BYTE_ARRAY ? 2 : 1;
    return place < row_groups ? (row_history){below, below} : past[row_groups - 1];
}

ALWAYS_INLINE void remember(row_history *past, byte_group bytes, byte_group below) {
    past[1] = past[0];
    past[0] = (row_history){bytes, below};
}

ALWAYS_INLINE uint8_t *predict_rows(array_kind kind, const uint8_t *layer, uint8_t *masks,
                                    uint8_t *literals) {
    const size_t groups = array_bytes(kind) / LAYERS / GROUP;
    const uint8_t *below = zeros;
    for (int y = 0; y < LAYERS; y++, below = layer, layer += groups * GROUP) {
        row_history past[2] = {0};
#pragma GCC unroll 32
        for (size_t i = 0; i < groups; i++) {
            const byte_group bytes = group_load(layer + i * GROUP),
                             under = group_load(below + i * GROUP);
            const uint8_t mask =
                differing(bytes, prediction(kind, history_at(kind, past, i, under), under));
            *masks++ = mask;
            pack_group(bytes, mask, &literals);
            remember(past, bytes, under);
        }
    }
    return literals;
}

ALWAYS_INLINE size_t count_bits(const uint8_t *masks, size_t count) {
    size_t bits = 0;
    for (size_t i = 0; i < count; i += GROUP)
        bits += (size_t)__builtin_popcountll(word_at(masks + i));
    return bits;
}

// Each row depends on the one before, so two layers are interleaved to hide the latency.
ALWAYS_INLINE void reconstruct_rows(array_kind kind, uint8_t *layer, const uint8_t *masks,
                                    const uint8_t *literals) {
    const size_t groups = array_bytes(kind) / LAYERS / GROUP;
    const uint8_t *below = zeros;
    for (int y = 0; y < LAYERS; y += 2, masks += 2 * groups) {
        row_history past[2][2] = {0};
        const uint8_t *next[2] = {literals, literals + count_bits(masks, groups)};
#pragma GCC unroll 16
        for (size_t i = 0; i < groups; i++) {
            byte_group under = group_load(below + i * GROUP);
#pragma GCC unroll 2
            for (size_t upper = 0; upper < 2; upper++) {
                const size_t place = upper * groups + i;
                const byte_group predicted =
                    prediction(kind, history_at(kind, past[upper], i, under), under);
                const byte_group bytes =
                    unpack_group(layer + place * GROUP, masks[place], &next[upper]) |
                    (predicted & group_load(&unchosen[masks[place]]));
                group_store(layer + place * GROUP, bytes);
                remember(past[upper], bytes, under);
                under = bytes;
            }
        }
        literals = next[1];
        below = layer + groups * GROUP;
        layer += 2 * groups * GROUP;
    }
}

static void predict(const uint8_t *array, array_kind kind, writer *masks, writer *literals) {
    const size_t count = array_bytes(kind) / GROUP;
    prefetch_bytes(array, (unsigned)array_bytes(NIBBLE_ARRAY));
    uint8_t *room = write_span(literals, count * GROUP);
    uint8_t *marks = write_span(masks, count / GROUP + count);
    if (!room || !marks)
        return;
    uint8_t all[MAX_MASKS];
    uint8_t *end = kind == NIBBLE_ARRAY ? predict_rows(NIBBLE_ARRAY, array, all, room)
                   : kind == BYTE_ARRAY ? predict_rows(BYTE_ARRAY, array, all, room)
                                        : predict_rows(LIGHT_ARRAY, array, all, room);
    literals->length = (size_t)(pack_all(array, all, count, end) - literals->bytes);
    end = marks + count / GROUP;
    for (size_t i = 0; i < count / GROUP; i++) {
        marks[i] = differing(group_load(all + i * GROUP), (byte_group){0});
        pack_group(group_load(all + i * GROUP), marks[i], &end);
    }
    masks->length = (size_t)(pack_all(all, marks, count / GROUP, end) - masks->bytes);
}

static bool reconstruct(uint8_t *array, array_kind kind, reader *masks, reader *literals) {
    const size_t count = array_bytes(kind) / GROUP;
    const uint8_t *marks = read_span(masks, count / GROUP);
    const uint8_t *next = marks ? read_span(masks, count_bits(marks, count / GROUP)) : NULL;
    if (!next)
        return false;
    uint8_t all[MAX_MASKS];
    unpack_all(next, marks, count / GROUP, all);
    for (size_t i = 0; i < count / GROUP; i++)
        group_store(all + i * GROUP, unpack_group(all + i * GROUP, marks[i], &next));
    next = read_span(literals, count_bits(all, count));
    if (!next)
        return false;
    unpack_all(next, all, count, array);
    if (kind == NIBBLE_ARRAY)
        reconstruct_rows(NIBBLE_ARRAY, array, all, next);
    else if (kind == BYTE_ARRAY)
        reconstruct_rows(BYTE_ARRAY, array, all, next);
    else
        reconstruct_rows(LIGHT_ARRAY, array, all, next);
    return true;
}

const store_kernels PER_CPU(store_kernels) = {
    .predict = predict, .reconstruct = reconstruct, .hash = PER_CPU(hash_bytes)};
