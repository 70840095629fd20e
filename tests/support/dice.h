// Seeded random numbers, the same on every machine.

#ifndef TESTS_SUPPORT_DICE_H
#define TESTS_SUPPORT_DICE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct dice {
    uint64_t state;
} dice;

static inline uint32_t dice_next(dice *d) {
    uint64_t mixed = d->state += 0x9E3779B97F4A7C15U;
    for (int round = 0; round < 2; round++)
        mixed = (mixed ^ mixed >> 31) * 0xD6E8FEB86659FD93U;
    return (uint32_t)(mixed >> 32);
}

static inline int dice_below(dice *d, int bound) {
    return (int)((uint64_t)dice_next(d) * (uint32_t)bound >> 32);
}

static inline int dice_between(dice *d, int low, int high) {
    return low + dice_below(d, high - low + 1);
}

static inline bool dice_chance(dice *d, int percent) {
    return dice_below(d, 100) < percent;
}

// How many seeds a property test tries: `usual`, times WICK_SEEDS for a longer search.
static inline int seed_count(int usual) {
    const char *factor = getenv("WICK_SEEDS");
    return factor ? usual * (int)strtol(factor, NULL, 10) : usual;
}

#endif
