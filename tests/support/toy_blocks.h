// A registry that has every emission and opacity, and faces that occlude alone or in pairs.

#ifndef TESTS_SUPPORT_TOY_BLOCKS_H
#define TESTS_SUPPORT_TOY_BLOCKS_H

#include <wick/registry.h>

#include "support/random.h"

enum {
    TOY_AIR,
    TOY_STONE,
    TOY_WATER,
    TOY_GLASS,
    TOY_ORE,      // as stone
    TOY_LAMP,     // opaque, emits 15
    TOY_TORCH,    // clear, emits 14
    TOY_LOW_SLAB, // beside the next, blocks all light between the two
    TOY_HIGH_SLAB,
    TOY_FIRST_SHAPED,                        // random faces, and some have opacity or emission
    TOY_FIRST_PLAIN = TOY_FIRST_SHAPED + 55, // plus 16 * emission + opacity
    TOY_STATES = TOY_FIRST_PLAIN + 256,
};

static inline uint32_t toy_plain(int emission, int opacity) {
    return (uint32_t)(TOY_FIRST_PLAIN + 16 * emission + opacity);
}

// Any state is the same block as its remainder by TOY_STATES, so that states can be large.
const wick_block_info *toy_block(uint32_t state);

// Any block, the common ones more often.
uint32_t toy_random(prng *rng);

extern const wick_registry toy_registry;

#endif
