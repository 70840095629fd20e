// A set of sections of one chunk, by y.

#ifndef MC_CHUNK_SECTION_SET_H
#define MC_CHUNK_SECTION_SET_H

#include "minecraft/chunk/chunk.h"

// Zeroed, it is empty.
typedef struct mc_section_set {
    uint8_t bits[MC_MAX_SECTIONS / 8];
} mc_section_set;

static inline bool mc_section_set_has(const mc_section_set *set, int32_t y) {
    const uint32_t index = (uint32_t)(y - MC_LOWEST_SECTION);
    return set->bits[index / 8] >> index % 8 & 1;
}

// Adds a section and the two that touch it. The game keeps sky light for those, in the section's
// own chunk and the eight around, if it holds a block.
static inline void mc_section_set_add_around(mc_section_set *set, int32_t y) {
    for (int32_t index = y - MC_LOWEST_SECTION - 1; index <= y - MC_LOWEST_SECTION + 1; index++)
        if (index >= 0 && index < MC_MAX_SECTIONS)
            set->bits[index / 8] |= (uint8_t)(1U << index % 8);
}

static inline void mc_section_set_merge(mc_section_set *set, const mc_section_set *more) {
    for (size_t i = 0; i < sizeof set->bits; i++)
        set->bits[i] |= more->bits[i];
}

#endif
