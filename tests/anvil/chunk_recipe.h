// Writes a chunk's NBT as the game of any version would.

#ifndef TESTS_ANVIL_CHUNK_RECIPE_H
#define TESTS_ANVIL_CHUNK_RECIPE_H

#include "minecraft/nbt/writer.h"
#include "support/random.h"

// Data versions.
enum {
    GAME_1_13_2 = 1631,
    GAME_1_14_4 = 1976,
    GAME_1_16_5 = 2586,
    GAME_1_17_1 = 2730,
    GAME_1_20_4 = 3700,
    GAME_1_21_10 = 4556,
    GAME_26_3 = 5006,
};

#define PALETTE(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct section_recipe {
    int y;
    const char *const *palette; // "name" or "name[key=value,...]", up to a NULL; optional
    const uint16_t *cells;      // 4,096 indices; optional
    unsigned bits;              // default: as the palette needs
    const uint8_t *light[2];    // by kind; optional
    int starlight_sky_state;    // written unless 0
} section_recipe;

typedef struct chunk_recipe {
    int32_t x, z;
    int32_t version;    // default: GAME_1_20_4; negative for none
    const char *status; // default: full; empty for none
    bool unlit, starlight;
    bool is_upgraded;     // from before 1.18, and not yet extended below y 0
    size_t biome_count;   // of the Biomes tag before 1.18
    size_t padding_bytes; // of a tag that does not compress
    const section_recipe *sections;
    size_t section_count;
    const char *more_tags; // optional: a compound, as snbt.h takes it
} chunk_recipe;

// The caller frees the result.
mc_buffer write_chunk(const chunk_recipe *recipe);

#endif
