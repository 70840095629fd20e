// Builds the demo's world, the same every time. It is seen from the south-east, so the caves and
// the lake lie where its south and east sides cut through them.

#ifndef HOST_COMMANDS_DEMO_LANDSCAPE_H
#define HOST_COMMANDS_DEMO_LANDSCAPE_H

#include "commands/demo/scene.h"

enum {
    LAKE_LEVEL = 21,   // the y of the highest water
    MEADOW_LEVEL = 23, // and of the ground on which the village stands
};

// `world` is all air.
void landscape_build(scene *world);

// Its steps after the terrain.
void landscape_dig_caves(scene *world);
void landscape_build_village(scene *world);

// The y of the highest block that is neither air nor water.
int landscape_ground(const scene *world, int x, int z);

#endif
