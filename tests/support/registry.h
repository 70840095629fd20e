// The test host's registry: the toy blocks, where state 5 is called "s5" and biome 7 "b7".

#ifndef TESTS_SUPPORT_REGISTRY_H
#define TESTS_SUPPORT_REGISTRY_H

#include "support/toy_blocks.h"

// The ways in which it can differ from another host's. All are off when zeroed.
typedef struct registry_quirks {
    uint32_t renumbering;   // an id is the number in its name XOR this
    uint32_t unknown_state; // it has no description of this one
    uint32_t unknown_name;  // it does not find the name of this state
    bool no_biomes;         // it neither gives nor finds their names
    bool dim_torches;       // they emit less
    bool merges_variants;   // the names of a toy block's higher numbers give its lowest
} registry_quirks;

// It reads `quirks` at each call.
wick_registry naming_registry(registry_quirks *quirks);

#endif
