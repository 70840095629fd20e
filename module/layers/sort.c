// Insertion sort for a few items, and LSD radix sort for more.

#include "layers/sort.h"

enum { FEW = 64, DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

static void sort_few(keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const keyed next = items[i];
        size_t gap = i;
        for (; gap > 0 && items[gap - 1].key > next.key; gap--)
            items[gap] = items[gap - 1];
        items[gap] = next;
    }
}

static void sort_by_digit(const keyed *from, keyed *to, size_t count, int shift) {
    uint32_t places[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        places[(from[i].key >> shift) % DIGITS]++;
    for (uint32_t digit = 0, before = 0; digit < DIGITS; digit++) {
        const uint32_t these = places[digit];
        places[digit] = before;
        before += these;
    }
    for (size_t i = 0; i < count; i++)
        to[places[(from[i].key >> shift) % DIGITS]++] = from[i];
}

keyed *sort_keyed(keyed *items, keyed *spare, size_t count) {
    if (count <= FEW) {
        sort_few(items, count);
        return items;
    }
    // Bits on which all keys agree need no pass.
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= items[i].key ^ items[0].key;
    while (varying) {
        const int shift = __builtin_ctzll(varying);
        sort_by_digit(items, spare, count, shift);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        keyed *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}
