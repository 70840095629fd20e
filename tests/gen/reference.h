// The reference for pipelines of 16-cubes near the origin: the header's rules by plain recursion,
// with a copy of every cube after every stage.

#ifndef TESTS_GEN_PLAIN_H
#define TESTS_GEN_PLAIN_H

#include <wick/gen.h>

enum { REFERENCE_CELLS = 4096, REFERENCE_CONTENTS = REFERENCE_CELLS + 64, REFERENCE_STAGES = 5 };

typedef struct gen_reference gen_reference;

// The stages must outlive it.
gen_reference *reference_create(const wick_stage *stages);
void reference_destroy(gen_reference *reference);

// A cube's blocks and biomes after a stage.
const uint32_t *reference_cube(gen_reference *reference, uint32_t stage, int32_t x, int32_t y,
                               int32_t z);

#endif
