// The demo's world: a few chunks of blocks, and the light that the module gives them.

#ifndef HOST_COMMANDS_DEMO_SCENE_H
#define HOST_COMMANDS_DEMO_SCENE_H

#include "blocks/block_table.h"
#include "commands/demo/materials.h"
#include "session/session.h"

enum {
    SCENE_CHUNKS_A_SIDE = 3,
    SCENE_CHUNKS = SCENE_CHUNKS_A_SIDE * SCENE_CHUNKS_A_SIDE,
    SCENE_SIDE = 16 * SCENE_CHUNKS_A_SIDE,
    SCENE_SECTIONS = 4,
    SCENE_HEIGHT = 16 * SCENE_SECTIONS,
};

typedef struct scene_section {
    uint8_t materials[WICK_SECTION_CELLS];
    uint8_t light[2][WICK_LIGHT_BYTES]; // by kind
} scene_section;

typedef struct scene_chunk {
    scene_section sections[SCENE_SECTIONS];
    bool lit;
} scene_chunk;

// All air when zeroed. It starts at 0, 0, 0.
typedef struct scene {
    scene_chunk chunks[SCENE_CHUNKS];
    uint32_t states[MATERIAL_COUNT]; // every section's palette
} scene;

bool scene_contains(int x, int y, int z);

// Outside the scene all is air, and nothing can be set. Ranges are inclusive.
material scene_get(const scene *world, int x, int y, int z);
void scene_set(scene *world, int x, int y, int z, material block);
void scene_fill(scene *world, int x, int y, int z, int x2, int y2, int z2, material block);

// Fills in the palette.
bool scene_find_states(scene *world, block_table *blocks, problem *why);

// Lends the blocks to the module and keeps the light that it delivers. Sets `*seconds` to the time
// of that one call.
bool scene_light(scene *world, block_table *blocks, session *wick, double *seconds, problem *why);

// The position must lie within the scene.
uint32_t scene_level(const scene *world, uint32_t kind, int x, int y, int z);

#endif
