// An example world generator for wick.gen/1: hills, sea, caves, lava, trees, cabins and lamps.

#ifndef HOST_GENERATOR_GENERATOR_H
#define HOST_GENERATOR_GENERATOR_H

#include <wick/gen.h>

#include "blocks/table.h"

// The world that it is made for. Below is rock and above is air, so any other will do too.
enum { GENERATOR_MIN_Y = 0, GENERATOR_HEIGHT = 96, GENERATOR_SEA_LEVEL = 26, GENERATOR_SIDE = 32 };

enum { GENERATOR_TERRAIN, GENERATOR_CARVERS, GENERATOR_FEATURES, GENERATOR_STAGES };

// It must stay where it is while a pipeline uses it.
typedef struct generator {
    uint64_t seed;
    struct generator_blocks {
        uint32_t air, cave_air, stone, deepslate, ore, dirt, grass, sand, water, lava;
        uint32_t log, leaves[3], flowers[2], berries, post, lantern;
        uint32_t footing, wall, window, roof, glowstone;
    } blocks;
    wick_stage stages[GENERATOR_STAGES];
} generator;

bool generator_init(generator *self, uint64_t seed, mc_blocks *table, mc_error *why);

// For create_pipeline, with the default flags and budgets.
wick_pipeline_options generator_options(const generator *self);

// The y of the ground in a column, before caves and features.
int32_t generator_ground(const generator *self, int32_t x, int32_t z);

#endif
