// The blocks that the demo builds with, and how each is drawn.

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
    PATH,
    SAND,
    MOSS,
    COAL_ORE,
    GOLD_ORE,
    AMETHYST,
    CALCITE,
    WATER,
    LAVA,
    LOG,
    OAK_LEAVES,
    SPRUCE_LEAVES,
    CHERRY_LEAVES,
    POPPY,
    DANDELION,
    COBBLESTONE,
    PLANKS,
    DECKING,
    PLASTER,
    RED_PLASTER,
    ROOF,
    ROOF_RISING_NORTH,
    ROOF_RISING_SOUTH,
    ROOF_RIDGE,
    WINDOW,
    POST,
    TORCH,
    LANTERN,
    CAMPFIRE,
    GLOWSTONE,
    SEA_LANTERN,
    GLOW_BERRIES,
    CRYSTAL,
    MATERIAL_COUNT
} material;

// A box in sixteenths of a block.
typedef struct material_part {
    uint8_t low[3], high[3];
    uint32_t colour; // 0xRRGGBB; 0 in a part that is not used
    bool glows;      // drawn in its full colour whatever the light
} material_part;

#define MATERIAL_PARTS 3

typedef struct material_look {
    const char *state;
    material_part parts[MATERIAL_PARTS]; // from the back to the front
    bool fills_cell;                     // it hides what is behind it, and shades its corners
    float clarity;                       // the share of what is behind it that shows through
    float grain;                         // how much its colour varies
} material_look;

extern const material_look material_looks[MATERIAL_COUNT];

#endif
