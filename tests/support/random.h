// Seeded random numbers, the same on every machine.

#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct prng {
    uint64_t state;
} prng;

static inline uint32_t rng_next(prng *rng) {
    uint64_t mixed = rng->state += 0x9E3779B97F4A7C15U;
    for (int round = 0; round < 2; round++)
        mixed = (mixed ^ mixed >> 31) * 0xD6E8FEB86659FD93U;
    return (uint32_t)(mixed >> 32);
}

static inline int rng_below(prng *rng, int bound) {
    return (int)((uint64_t)rng_next(rng) * (uint32_t)bound >> 32);
}

static inline int rng_between(prng *rng, int low, int high) {
    return low + rng_below(rng, high - low + 1);
}

static inline bool rng_chance(prng *rng, int percent) {
    return rng_below(rng, 100) < percent;
}

// WICK_SEEDS: above 1 for a longer search, and below 1 for a sample.
static inline double seed_factor(void) {
    const char *factor = getenv("WICK_SEEDS");
    return factor ? strtod(factor, NULL) : 1;
}

// How many seeds a property test tries. Tests take their settings from a seed's remainders, so a
// sample keeps the first six. One with N settings, where N is larger, runs N * seed_count(...).
static inline int seed_count(int usual) {
    const int count = (int)(usual * seed_factor()), least = usual < 6 ? usual : 6;
    return count > least ? count : least;
}

#endif
