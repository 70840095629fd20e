// A few chunks of the example generator's world, and the light that the module gives them.

#ifndef HOST_COMMANDS_DEMO_LANDSCAPE_H
#define HOST_COMMANDS_DEMO_LANDSCAPE_H

#include "blocks/table.h"
#include "commands/demo/materials.h"
#include "session/session.h"

// Its landscape has sea, caves, lava and a cabin.
#define DEMO_SEED 4089

enum {
    LANDSCAPE_CHUNKS_A_SIDE = 4,
    LANDSCAPE_CHUNKS = LANDSCAPE_CHUNKS_A_SIDE * LANDSCAPE_CHUNKS_A_SIDE,
    LANDSCAPE_SIDE = 16 * LANDSCAPE_CHUNKS_A_SIDE,
    LANDSCAPE_SECTIONS = 4,
    LANDSCAPE_HEIGHT = 16 * LANDSCAPE_SECTIONS,
};

typedef struct landscape_section {
    uint8_t materials[WICK_SECTION_CELLS];
    uint8_t light[2][WICK_LIGHT_BYTES]; // by kind
} landscape_section;

typedef struct landscape_chunk {
    landscape_section sections[LANDSCAPE_SECTIONS];
    bool lit;
} landscape_chunk;

// All air when zeroed. It starts at 0, 0, 0.
typedef struct landscape {
    landscape_chunk chunks[LANDSCAPE_CHUNKS];
    uint32_t states[MATERIAL_COUNT]; // every section's palette
} landscape;

bool landscape_contains(int x, int y, int z);

// Outside the landscape all is air, and nothing can be set.
material landscape_get(const landscape *world, int x, int y, int z);
void landscape_set(landscape *world, int x, int y, int z, material block);

// Fills an empty landscape through a pipeline of the module, and sets `*seconds` to the time it
// took.
bool landscape_generate(landscape *world, uint64_t seed, mc_blocks *blocks,
                        const common_options *common, double *seconds, mc_error *why);

// Lends the blocks to the module and keeps the light that it delivers. Sets `*seconds` to the time
// of that one call.
bool landscape_light(landscape *world, session *wick, double *seconds, mc_error *why);

// The position must lie within the landscape.
uint32_t landscape_level(const landscape *world, uint32_t kind, int x, int y, int z);

#endif
