// A set of a chunk's sections. Index 0 is the section below the world.

#ifndef WICK_WORLD_SECTION_SET_H
#define WICK_WORLD_SECTION_SET_H

#include "base/bytes.h"
#include "world/dimension.h"

enum { SECTION_SET_WORDS = (MAX_SECTIONS + 2 + 63) / 64 };

typedef struct section_set {
    uint64_t words[SECTION_SET_WORDS];
} section_set;

static inline void section_set_add(section_set *set, int index) {
    set->words[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void section_set_remove(section_set *set, int index) {
    set->words[index / 64] &= ~(UINT64_C(1) << index % 64);
}

static inline bool section_set_has(const section_set *set, int index) {
    return set->words[index / 64] >> index % 64 & 1;
}

// The sections from 0 up to `count`.
static inline section_set section_set_below(int count) {
    section_set set = {0};
    for (int word = 0; word * 64 < count; word++)
        set.words[word] = count - word * 64 >= 64 ? UINT64_MAX : (UINT64_C(1) << count % 64) - 1;
    return set;
}

static inline void section_set_merge(section_set *set, const section_set *other) {
    for (int i = 0; i < SECTION_SET_WORDS; i++)
        set->words[i] |= other->words[i];
}

// The lowest member from `index` up, or -1.
static inline int section_set_next(const section_set *set, int index) {
    uint64_t from = UINT64_MAX << index % 64;
    for (int word = index / 64; word < SECTION_SET_WORDS; word++, from = UINT64_MAX)
        if (set->words[word] & from)
            return word * 64 + __builtin_ctzll(set->words[word] & from);
    return -1;
}

static inline bool section_set_empty(const section_set *set) {
    uint64_t any = 0;
#pragma GCC unroll 8
    for (int i = 0; i < SECTION_SET_WORDS; i++)
        any |= set->words[i];
    return !any;
}

#define SECTIONS_EACH(index, set)                                                                  \
    for (int(index) = section_set_next(set, 0); (index) >= 0;                                      \
         (index) = section_set_next(set, (index) + 1))

// In a swap's state, a set of members below `count` takes a bit for each.
static inline void section_set_save(const section_set *set, int count, writer *out) {
    write_bytes(out, set->words, (size_t)(count + 7) / 8);
}

static inline section_set section_set_restore(reader *in, int count) {
    section_set set = {0};
    read_bytes(in, set.words, (size_t)(count + 7) / 8);
    return read_expect(in, section_set_next(&set, count) < 0) ? set : (section_set){0};
}

#endif
