// The blocks that the example generator places, and how each is drawn.

#ifndef HOST_COMMANDS_DEMO_MATERIALS_H
#define HOST_COMMANDS_DEMO_MATERIALS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum material {
    AIR,
    STONE,
    DEEPSLATE,
    DIRT,
    GRASS,
    SAND,
    COAL_ORE,
    WATER,
    LAVA,
    LOG,
    OAK_LEAVES,
    SPRUCE_LEAVES,
    CHERRY_LEAVES,
    POPPY,
    DANDELION,
    COBBLESTONE,
    PLASTER,
    ROOF,
    WINDOW,
    POST,
    LANTERN,
    GLOWSTONE,
    GLOW_BERRIES,
    MATERIAL_COUNT
} material;

// A box in sixteenths of a block.
typedef struct material_part {
    uint8_t low[3], high[3];
    uint32_t colour; // 0xRRGGBB; 0 in a part that is not used
    bool emissive;   // drawn in its full colour whatever the light
} material_part;

#define MATERIAL_PARTS 2

typedef struct material_look {
    const char *state;
    material_part parts[MATERIAL_PARTS]; // from the back to the front
    bool fills_cell;                     // it hides what is behind it, and shades its corners
    float transparency;                  // the share of what is behind it that shows through
    float variation;                     // how much its colour varies
} material_look;

extern const material_look material_looks[MATERIAL_COUNT];

#endif
