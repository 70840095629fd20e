#include "commands/demo/materials.h"

// clang-format off
#define LAYERS(bottom, top, colour) {{0, bottom, 0}, {16, top, 16}, colour, false}
#define COLUMN(width, bottom, top, colour, emissive) \
    {{8 - (width) / 2, bottom, 8 - (width) / 2}, {8 + (width) / 2, top, 8 + (width) / 2}, colour, emissive}
#define CUBE(colour) {LAYERS(0, 16, colour)}, .fills_cell = true
#define LAMP(colour) {COLUMN(16, 0, 16, colour, true)}, .fills_cell = true
#define TOPPED(colour, top) {LAYERS(0, 11, colour), LAYERS(11, 16, top)}, .fills_cell = true
#define FLOWER(colour) {COLUMN(2, 0, 6, 0x4f9440, false), COLUMN(6, 6, 10, colour, false)}

#define TIMBER 0x7a5a38

const material_look material_looks[MATERIAL_COUNT] = {
    [AIR] = {"air", .transparency = 1},
    [STONE] = {"stone", CUBE(0x9b9ca3), .variation = 0.05F},
    [DEEPSLATE] = {"deepslate", CUBE(0x7b7c8a), .variation = 0.06F},
    [DIRT] = {"dirt", CUBE(0x9a7050), .variation = 0.05F},
    [GRASS] = {"grass_block", TOPPED(0x9a7050, 0x82b856), .variation = 0.04F},
    [SAND] = {"sand", CUBE(0xe6d7a3), .variation = 0.03F},
    [COAL_ORE] = {"coal_ore", CUBE(0x6d6e76), .variation = 0.12F},
    [WATER] = {"water", {LAYERS(0, 16, 0x1fa2f0)}, .transparency = 0.34F},
    [LAVA] = {"lava", LAMP(0xff741a), .variation = 0.16F},
    [LOG] = {"oak_log", CUBE(TIMBER), .variation = 0.06F},
    [OAK_LEAVES] = {"oak_leaves[persistent=true]", CUBE(0x58a044), .variation = 0.10F},
    [SPRUCE_LEAVES] = {"spruce_leaves[persistent=true]", CUBE(0x3d7d52), .variation = 0.10F},
    [CHERRY_LEAVES] = {"cherry_leaves[persistent=true]", CUBE(0xf2b0cc), .variation = 0.06F},
    [POPPY] = {"poppy", .parts = FLOWER(0xe8483c)},
    [DANDELION] = {"dandelion", .parts = FLOWER(0xffe05a)},
    [COBBLESTONE] = {"cobblestone", CUBE(0x8f9094), .variation = 0.10F},
    [PLASTER] = {"white_concrete", CUBE(0xf4eee0), .variation = 0.015F},
    [ROOF] = {"bricks", CUBE(0xb5533c), .variation = 0.05F},
    [WINDOW] = {"yellow_stained_glass", {LAYERS(0, 16, 0xffe9a0)}, .transparency = 0.25F},
    [POST] = {"oak_fence", .parts = {COLUMN(4, 0, 16, TIMBER, false)}},
    [LANTERN] = {"lantern", .parts = {COLUMN(8, 0, 11, 0xffe9a0, true), COLUMN(6, 11, 13, 0x4a4650, false)}},
    [GLOWSTONE] = {"glowstone", LAMP(0xffe9a8), .variation = 0.05F},
    [GLOW_BERRIES] = {"cave_vines[berries=true]",
        .parts = {COLUMN(6, 0, 6, 0xffc850, true), COLUMN(2, 6, 16, 0x5f9a40, false)}},
};
// clang-format on
