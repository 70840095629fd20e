// The demo's second landscape: a piece of the example generator's world.

#ifndef HOST_COMMANDS_DEMO_GENERATED_H
#define HOST_COMMANDS_DEMO_GENERATED_H

#include "commands/demo/scene.h"

// Its piece has sea, caves, lava and a cabin.
#define DEMO_SEED 24

// Fills an empty scene through a pipeline of the module, and sets `*seconds` to the time it took.
bool scene_generate(scene *world, uint64_t seed, block_table *blocks, const common_options *common,
                    double *seconds, problem *why);

#endif
