// The reference for pipelines of 16-cubes near the origin: the header's rules by plain recursion,
// with a copy of every cube after every stage.

#ifndef TESTS_GEN_PLAIN_H
#define TESTS_GEN_PLAIN_H

#include <wick/gen.h>

enum { PLAIN_CELLS = 4096, PLAIN_CONTENTS = PLAIN_CELLS + 64, PLAIN_STAGES = 5 };

typedef struct plain plain;

// The stages must outlive it.
plain *plain_create(const wick_stage *stages);
void plain_destroy(plain *reference);

// A cube's blocks and biomes after a stage.
const uint32_t *plain_cube(plain *reference, uint32_t stage, int32_t x, int32_t y, int32_t z);

#endif
