#include "light/falco_sections.h"

#include <stdbool.h>
#include <stdio.h>

#define SEED 20260731U

enum { AIR, STONE, GLOWSTONE, LANTERN, TORCH, REDSTONE_TORCH, MAGMA, STATE_COUNT };

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    static const uint8_t emission[STATE_COUNT] = {
        [GLOWSTONE] = 15, [LANTERN] = 15, [TORCH] = 14, [REDSTONE_TORCH] = 7, [MAGMA] = 3};
    (void)context;
    if (state >= STATE_COUNT)
        return WICK_ABSENT;
    info->emission = emission[state];
    info->opacity = state == STONE || state == GLOWSTONE || state == MAGMA ? 15 : 0;
    return WICK_OK;
}

const wick_registry falco_registry = {.size = sizeof falco_registry, .describe = describe};

// The generator of java.util.Random, whose sequence is part of Java's specification.
#define JAVA_MULTIPLIER 0x5DEECE66DULL

static uint32_t java_next_31_bits(uint64_t *state) {
    *state = (*state * JAVA_MULTIPLIER + 11) & ((1ULL << 48) - 1);
    return (uint32_t)(*state >> 17);
}

static uint32_t java_next_int(uint64_t *state, uint32_t bound) {
    uint32_t bits = java_next_31_bits(state);
    if ((bound & (bound - 1)) == 0)
        return (uint32_t)((uint64_t)bits * bound >> 31);
    while (bits - bits % bound + (bound - 1) > INT32_MAX)
        bits = java_next_31_bits(state);
    return bits % bound;
}

void falco_section_build(falco_section *section, unsigned index) {
    static const unsigned source_counts[] = {1, 8, 64};
    unsigned sources = source_counts[index % 3], percent_solid = index / 3 % 2 * 30;
    bool mixed = index >= 6;
    snprintf(section->name, sizeof section->name, "%s-%usrc-%upct", mixed ? "mixed" : "uniform",
             sources, percent_solid);

    uint64_t random = SEED ^ JAVA_MULTIPLIER;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        section->states[cell] = java_next_int(&random, 100) < percent_solid ? STONE : AIR;
    for (unsigned source = 0; source < sources; source++)
        section->states[java_next_int(&random, WICK_SECTION_CELLS)] =
            (uint8_t)(GLOWSTONE + (mixed ? source % (STATE_COUNT - GLOWSTONE) : 0));
}
