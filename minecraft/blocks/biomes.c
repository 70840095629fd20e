#include "minecraft/blocks/biomes.h"

enum { VERSION_NETHER_WASTES = 2552, VERSION_RENAMED_BIOMES = 2838, NETHER = 8 };

static const struct {
    uint32_t number;
    const char *name, *now; // in 1.17, and from 1.18 if that differs
} biomes[] = {
    {0, "ocean", NULL},
    {1, "plains", NULL},
    {2, "desert", NULL},
    {3, "mountains", "windswept_hills"},
    {4, "forest", NULL},
    {5, "taiga", NULL},
    {6, "swamp", NULL},
    {7, "river", NULL},
    {8, "nether_wastes", NULL},
    {9, "the_end", NULL},
    {10, "frozen_ocean", NULL},
    {11, "frozen_river", NULL},
    {12, "snowy_tundra", "snowy_plains"},
    {13, "snowy_mountains", "snowy_plains"},
    {14, "mushroom_fields", NULL},
    {15, "mushroom_field_shore", "mushroom_fields"},
    {16, "beach", NULL},
    {17, "desert_hills", "desert"},
    {18, "wooded_hills", "forest"},
    {19, "taiga_hills", "taiga"},
    {20, "mountain_edge", "windswept_hills"},
    {21, "jungle", NULL},
    {22, "jungle_hills", "jungle"},
    {23, "jungle_edge", "sparse_jungle"},
    {24, "deep_ocean", NULL},
    {25, "stone_shore", "stony_shore"},
    {26, "snowy_beach", NULL},
    {27, "birch_forest", NULL},
    {28, "birch_forest_hills", "birch_forest"},
    {29, "dark_forest", NULL},
    {30, "snowy_taiga", NULL},
    {31, "snowy_taiga_hills", "snowy_taiga"},
    {32, "giant_tree_taiga", "old_growth_pine_taiga"},
    {33, "giant_tree_taiga_hills", "old_growth_pine_taiga"},
    {34, "wooded_mountains", "windswept_forest"},
    {35, "savanna", NULL},
    {36, "savanna_plateau", NULL},
    {37, "badlands", NULL},
    {38, "wooded_badlands_plateau", "wooded_badlands"},
    {39, "badlands_plateau", "badlands"},
    {40, "small_end_islands", NULL},
    {41, "end_midlands", NULL},
    {42, "end_highlands", NULL},
    {43, "end_barrens", NULL},
    {44, "warm_ocean", NULL},
    {45, "lukewarm_ocean", NULL},
    {46, "cold_ocean", NULL},
    {47, "deep_warm_ocean", "warm_ocean"},
    {48, "deep_lukewarm_ocean", NULL},
    {49, "deep_cold_ocean", NULL},
    {50, "deep_frozen_ocean", NULL},
    {127, "the_void", NULL},
    {129, "sunflower_plains", NULL},
    {130, "desert_lakes", "desert"},
    {131, "gravelly_mountains", "windswept_gravelly_hills"},
    {132, "flower_forest", NULL},
    {133, "taiga_mountains", "taiga"},
    {134, "swamp_hills", "swamp"},
    {140, "ice_spikes", NULL},
    {149, "modified_jungle", "jungle"},
    {151, "modified_jungle_edge", "sparse_jungle"},
    {155, "tall_birch_forest", "old_growth_birch_forest"},
    {156, "tall_birch_hills", "old_growth_birch_forest"},
    {157, "dark_forest_hills", "dark_forest"},
    {158, "snowy_taiga_mountains", "snowy_taiga"},
    {160, "giant_spruce_taiga", "old_growth_spruce_taiga"},
    {161, "giant_spruce_taiga_hills", "old_growth_spruce_taiga"},
    {162, "modified_gravelly_mountains", "windswept_gravelly_hills"},
    {163, "shattered_savanna", "windswept_savanna"},
    {164, "shattered_savanna_plateau", "windswept_savanna"},
    {165, "eroded_badlands", NULL},
    {166, "modified_wooded_badlands_plateau", "wooded_badlands"},
    {167, "modified_badlands_plateau", "badlands"},
    {168, "bamboo_jungle", NULL},
    {169, "bamboo_jungle_hills", "bamboo_jungle"},
    {170, "soul_sand_valley", NULL},
    {171, "crimson_forest", NULL},
    {172, "warped_forest", NULL},
    {173, "basalt_deltas", NULL},
    {174, "dripstone_caves", NULL},
    {175, "lush_caves", NULL},
};

const char *mc_biome_name(uint32_t number, int32_t data_version) {
    if (number == NETHER && data_version < VERSION_NETHER_WASTES)
        return "nether";
    for (size_t i = 0; i < sizeof biomes / sizeof *biomes; i++)
        if (biomes[i].number == number)
            return biomes[i].now && data_version >= VERSION_RENAMED_BIOMES ? biomes[i].now
                                                                           : biomes[i].name;
    return NULL;
}

uint32_t mc_biome_number(mc_text name) {
    uint32_t merged = mc_text_is(name, "nether") ? NETHER : MC_NO_BIOME_NUMBER;
    for (size_t i = sizeof biomes / sizeof *biomes; i-- > 0;) {
        if (mc_text_is(name, biomes[i].name))
            return biomes[i].number;
        if (biomes[i].now && mc_text_is(name, biomes[i].now))
            merged = biomes[i].number;
    }
    return merged;
}

bool mc_has_biome(mc_text name, int32_t data_version) {
    // With the last release that lacked each.
    static const struct {
        const char *name;
        int32_t after;
    } additions[] = {
        {"soul_sand_valley", 2230}, {"crimson_forest", 2230},  {"warped_forest", 2230},
        {"basalt_deltas", 2230},    {"dripstone_caves", 2586}, {"lush_caves", 2586},
        {"deep_dark", 2975},        {"mangrove_swamp", 2975},  {"cherry_grove", 3218},
        {"pale_garden", 3955},      {"sulfur_caves", 4790},    {"dappled_forest", 4903},
    };
    for (size_t i = 0; i < sizeof additions / sizeof *additions; i++)
        if (data_version <= additions[i].after && mc_text_is(name, additions[i].name))
            return false;
    return data_version >= VERSION_RENAMED_BIOMES || mc_biome_number(name) != MC_NO_BIOME_NUMBER;
}
