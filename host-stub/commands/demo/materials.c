#include "commands/demo/materials.h"

// clang-format off
#define LAYERS(bottom, top, colour) {{0, bottom, 0}, {16, top, 16}, colour, false}
#define COLUMN(width, bottom, top, colour, glows) \
    {{8 - (width) / 2, bottom, 8 - (width) / 2}, {8 + (width) / 2, top, 8 + (width) / 2}, colour, glows}
#define CUBE(colour) {LAYERS(0, 16, colour)}, .fills_cell = true
#define LAMP(colour) {COLUMN(16, 0, 16, colour, true)}, .fills_cell = true
#define TOPPED(colour, top) {LAYERS(0, 11, colour), LAYERS(11, 16, top)}, .fills_cell = true
#define FLOWER(colour) {COLUMN(2, 0, 6, 0x4f9440, false), COLUMN(6, 6, 10, colour, false)}

#define TILES 0xb5533c
#define TIMBER 0x7a5a38

const material_look material_looks[MATERIAL_COUNT] = {
    [AIR] = {"air", .clarity = 1},
    [STONE] = {"stone", CUBE(0x9b9ca3), .grain = 0.05F},
    [DEEPSLATE] = {"deepslate", CUBE(0x7b7c8a), .grain = 0.06F},
    [DIRT] = {"dirt", CUBE(0x9a7050), .grain = 0.05F},
    [GRASS] = {"grass_block", TOPPED(0x9a7050, 0x82b856), .grain = 0.04F},
    [PATH] = {"coarse_dirt", TOPPED(0x9a7050, 0xcdb07a), .grain = 0.05F},
    [SAND] = {"sand", CUBE(0xe6d7a3), .grain = 0.03F},
    [MOSS] = {"moss_block", CUBE(0x7fbf5c), .grain = 0.07F},
    [COAL_ORE] = {"coal_ore", CUBE(0x6d6e76), .grain = 0.12F},
    [GOLD_ORE] = {"deepslate_gold_ore", CUBE(0xc2a35c), .grain = 0.12F},
    [AMETHYST] = {"amethyst_block", CUBE(0xa87cf0), .grain = 0.12F},
    [CALCITE] = {"calcite", CUBE(0xd8d8dc), .grain = 0.04F},
    [WATER] = {"water", {LAYERS(0, 16, 0x1fa2f0)}, .clarity = 0.34F},
    [LAVA] = {"lava", LAMP(0xff741a), .grain = 0.16F},
    [LOG] = {"oak_log", CUBE(TIMBER), .grain = 0.06F},
    [OAK_LEAVES] = {"oak_leaves[persistent=true]", CUBE(0x58a044), .grain = 0.10F},
    [SPRUCE_LEAVES] = {"spruce_leaves[persistent=true]", CUBE(0x3d7d52), .grain = 0.10F},
    [CHERRY_LEAVES] = {"cherry_leaves[persistent=true]", CUBE(0xf2b0cc), .grain = 0.06F},
    [POPPY] = {"poppy", .parts = FLOWER(0xe8483c)},
    [DANDELION] = {"dandelion", .parts = FLOWER(0xffe05a)},
    [COBBLESTONE] = {"cobblestone", CUBE(0x8f9094), .grain = 0.10F},
    [PLANKS] = {"oak_planks", CUBE(0xc49a5e), .grain = 0.04F},
    [DECKING] = {"oak_slab[type=top]", {LAYERS(8, 16, 0xc49a5e)}, .grain = 0.06F},
    [PLASTER] = {"white_concrete", CUBE(0xf4eee0), .grain = 0.015F},
    [RED_PLASTER] = {"red_concrete", CUBE(0xd2483c), .grain = 0.015F},
    [ROOF] = {"bricks", CUBE(TILES), .grain = 0.05F},
    [ROOF_RISING_NORTH] = {"brick_stairs[facing=north]",
        {LAYERS(0, 8, TILES), {{0, 8, 0}, {16, 16, 8}, TILES, false}}, .grain = 0.05F},
    [ROOF_RISING_SOUTH] = {"brick_stairs[facing=south]",
        {LAYERS(0, 8, TILES), {{0, 8, 8}, {16, 16, 16}, TILES, false}}, .grain = 0.05F},
    [ROOF_RIDGE] = {"brick_slab", {LAYERS(0, 8, TILES)}, .grain = 0.05F},
    [WINDOW] = {"yellow_stained_glass", {LAYERS(0, 16, 0xffe9a0)}, .clarity = 0.25F},
    [POST] = {"oak_fence", .parts = {COLUMN(4, 0, 16, TIMBER, false)}},
    [TORCH] = {"torch", .parts = {COLUMN(2, 0, 9, TIMBER, false), COLUMN(6, 9, 15, 0xffe9a0, true)}},
    [LANTERN] = {"lantern", .parts = {COLUMN(8, 0, 11, 0xffe9a0, true), COLUMN(6, 11, 13, 0x4a4650, false)}},
    [CAMPFIRE] = {"campfire", .parts = {LAYERS(0, 4, TIMBER), COLUMN(10, 4, 11, 0xff9028, true),
        COLUMN(4, 11, 16, 0xffe27a, true)}},
    [GLOWSTONE] = {"glowstone", LAMP(0xffe9a8), .grain = 0.05F},
    [SEA_LANTERN] = {"sea_lantern", LAMP(0xe4fff8), .grain = 0.03F},
    [GLOW_BERRIES] = {"cave_vines[berries=true]",
        .parts = {COLUMN(6, 0, 6, 0xffc850, true), COLUMN(2, 6, 16, 0x5f9a40, false)}},
    [CRYSTAL] = {"amethyst_cluster",
        .parts = {COLUMN(8, 0, 6, 0xc9a0ff, true), COLUMN(4, 6, 13, 0xf0dcff, true)}},
};
// clang-format on
