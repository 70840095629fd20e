// A small Polar world, in any version of the format.

#ifndef TESTS_PACK_POLAR_SAMPLE_H
#define TESTS_PACK_POLAR_SAMPLE_H

#include "minecraft/base/buffer.h"

#define POLAR_SAMPLE_VERSIONS 8

// It has chunk -1, 2, with sections -1 and 0. The lower is stone with block light 5, but for a
// chest named "Loot" at -13 -16 32, and the upper is empty. The caller frees the result.
mc_buffer polar_sample(unsigned version, bool compressed);

#endif
