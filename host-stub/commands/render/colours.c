#include "commands/render/colours.h"

#include <math.h>
#include <string.h>

#include <wick/light.h>

#define NIGHT_DARKENING 11U // what the game takes off the sky's level at midnight

// The first word that a name holds decides, so a word comes before any that it contains.
static const struct {
    const char *word;
    uint32_t colour;
} tints[] = {
    {"water", 0x3D6FD0},       {"bubble", 0x3D6FD0},      {"seagrass", 0x3468B0},
    {"kelp", 0x3468B0},        {"lava", 0xFF7A1A},        {"magma", 0xB5481A},
    {"soul_s", 0x5A4636},      {"torch", 0xFFD870},       {"lantern", 0xFFD870},
    {"glowstone", 0xFFD870},   {"fire", 0xFFA030},        {"shroomlight", 0xFFB060},
    {"cherry", 0xE8B0C8},      {"leaves", 0x3F7A30},      {"grass", 0x6FA84A},
    {"fern", 0x5E9840},        {"moss", 0x5E8A3A},        {"vine", 0x4A8034},
    {"snow", 0xF2F6FA},        {"ice", 0xA5C4F5},         {"glass", 0xC4DDE6},
    {"red_sand", 0xBE6A28},    {"sand", 0xDCCF9E},        {"end_stone", 0xDBDEA0},
    {"warped", 0x2A8A80},      {"crimson", 0x94283A},     {"nether", 0x7A3434},
    {"blackstone", 0x38323A},  {"basalt", 0x55555C},      {"obsidian", 0x261C38},
    {"deepslate", 0x58585E},   {"bedrock", 0x484848},     {"quartz", 0xE8E2D8},
    {"prismarine", 0x5EA496},  {"copper", 0xB8704E},      {"gold", 0xE8C840},
    {"white_", 0xE6E8E8},      {"orange_", 0xE07A20},     {"magenta_", 0xB548B0},
    {"light_blue_", 0x48A8D8}, {"yellow_", 0xE8C030},     {"lime_", 0x70B820},
    {"pink_", 0xE088A8},       {"light_gray_", 0x94948E}, {"gray_", 0x484C50},
    {"cyan_", 0x18888E},       {"purple_", 0x7A30A8},     {"blue_", 0x3840A0},
    {"brown_", 0x744A2A},      {"green_", 0x546C20},      {":red_", 0xA42C26},
    {"black_", 0x222228},      {"terracotta", 0x9A5E44},  {"stone", 0x868686},
    {"brick", 0x98584A},       {"dirt", 0x8A6444},        {"podzol", 0x6A4A24},
    {"mud", 0x50443E},         {"farmland", 0x6E4A2A},    {"_log", 0x6C5232},
    {"spruce", 0x765632},      {"birch", 0xC4B27C},       {"oak", 0xA4824E},
    {"planks", 0xA4824E},      {"bamboo", 0x7AA030},      {"cactus", 0x58842C},
};

rgb colour_of_block(const char *name) {
    size_t length = strcspn(name, "[");
    for (size_t i = 0; i < sizeof tints / sizeof *tints; i++)
        if (memmem(name, length, tints[i].word, strlen(tints[i].word)))
            return rgb_of(tints[i].colour);
    return rgb_of(0x8E8C88);
}

// Both grow lighter at every step, so they can be read without telling hues apart.
rgb colour_of_level(view_light light, uint32_t level) {
    static const uint32_t sky[] = {0x0A0C1E, 0x232A78, 0x1F5CB8, 0x2E9AD0, 0x7CCFE0, 0xEEF8FC};
    static const uint32_t block[] = {0x1E1A30, 0x541872, 0x9A2468, 0xDE5238, 0xF9A01E, 0xFCF6B0};
    const uint32_t *stops = light == VIEW_SKY ? sky : block;
    return rgb_mix(rgb_of(stops[level / 3]), rgb_of(stops[(level + 2) / 3]),
                   (float)(level % 3) / 3);
}

static uint8_t channel_scaled(uint8_t channel, float factor) {
    return (uint8_t)lroundf(fminf(255, (float)channel * factor));
}

rgb colour_scaled(rgb colour, float factor) {
    return (rgb){channel_scaled(colour.red, factor), channel_scaled(colour.green, factor),
                 channel_scaled(colour.blue, factor)};
}

// Even level 0 shows a little, so that a dark place keeps its shape.
static float brightness(uint32_t level) {
    return 0.22F + 0.78F * (float)level / 15;
}

rgb colour_when_lit(rgb surface, view_light light, uint32_t sky, uint32_t block) {
    bool night = light == VIEW_NIGHT;
    float above = brightness(!night ? sky : sky > NIGHT_DARKENING ? sky - NIGHT_DARKENING : 0);
    float warm = block ? brightness(block) : 0;
    return (rgb){channel_scaled(surface.red, fmaxf(above * (night ? 0.75F : 1), warm * 1.45F)),
                 channel_scaled(surface.green, fmaxf(above * (night ? 0.85F : 1), warm * 1.1F)),
                 channel_scaled(surface.blue, fmaxf(above * (night ? 1.3F : 1), warm * 0.7F))};
}

rgb colour_of_fault(uint32_t kind, bool too_bright) {
    if (kind == WICK_SKY_LIGHT)
        return rgb_of(too_bright ? 0x7DF0FF : 0x3D7BFF);
    return rgb_of(too_bright ? 0xFFE14A : 0xFF5C8A);
}
