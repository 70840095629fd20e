// A world whose light follows from a formula: a stone floor up to y 15, and in every third chunk a
// torch on it, near a corner so that its light crosses into three neighbours.

#ifndef TESTS_COMMANDS_LIT_WORLD_H
#define TESTS_COMMANDS_LIT_WORLD_H

#include <wick/light.h>

#include "anvil/saved_files.h"

// Points into itself. A test may change any of it before it stores `recipe`.
typedef struct lit_chunk {
    chunk_recipe recipe;
    section_recipe sections[3]; // the floor, the torch and the air above
    const char *palette[3];     // of the torch's section
    uint16_t cells[WICK_SECTION_CELLS];
    uint8_t light[2][WICK_LIGHT_BYTES]; // of the torch's section, by kind
} lit_chunk;

void make_lit_chunk(lit_chunk *chunk, int32_t x, int32_t z);

// Stores `width` by `depth` chunks from `first` on. `change` is optional, and returns the
// compression.
void store_lit_world(const char *folder, wick_chunk_pos first, int32_t width, int32_t depth,
                     unsigned (*change)(lit_chunk *chunk));

#endif
