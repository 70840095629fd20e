#include "generator/stages.h"

static bool find_blocks(struct generator_blocks *own, block_table *table, problem *why) {
    const struct {
        uint32_t *state;
        const char *name;
    } wanted[] = {
        {&own->air, "air"},
        {&own->cave_air, "cave_air"},
        {&own->stone, "stone"},
        {&own->deepslate, "deepslate"},
        {&own->ore, "coal_ore"},
        {&own->dirt, "dirt"},
        {&own->grass, "grass_block"},
        {&own->sand, "sand"},
        {&own->water, "water"},
        {&own->lava, "lava"},
        {&own->log, "oak_log"},
        {&own->leaves[0], "oak_leaves[persistent=true]"},
        {&own->leaves[1], "spruce_leaves[persistent=true]"},
        {&own->leaves[2], "cherry_leaves[persistent=true]"},
        {&own->flowers[0], "poppy"},
        {&own->flowers[1], "dandelion"},
        {&own->berries, "cave_vines[berries=true]"},
        {&own->post, "oak_fence"},
        {&own->lantern, "lantern"},
        {&own->footing, "cobblestone"},
        {&own->wall, "white_concrete"},
        {&own->window, "yellow_stained_glass"},
        {&own->roof, "bricks"},
        {&own->glowstone, "glowstone"},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        if (!block_table_parse(table, wanted[i].name, wanted[i].state, why))
            return false;
    return true;
}

bool generator_init(generator *maker, uint64_t seed, block_table *table, problem *why) {
    static const wick_stage_need terrain_above = {
        .stage = GENERATOR_TERRAIN, .min_y = 1, .max_y = 1};
    *maker = (generator){.seed = seed,
                         .stages = {{.name = "terrain",
                                     .run = make_terrain,
                                     .context = maker,
                                     .flags = WICK_STAGE_LAYERED,
                                     .slab_layers = SLAB_LAYERS},
                                    {.name = "carvers",
                                     .run = carve_ground,
                                     .context = maker,
                                     .needs = &terrain_above,
                                     .need_count = 1,
                                     .need_stride = sizeof terrain_above},
                                    {.name = "features",
                                     .run = place_features,
                                     .context = maker,
                                     .reach_x = FEATURE_REACH,
                                     .reach_z = FEATURE_REACH,
                                     .reach_down = FEATURE_REACH_DOWN,
                                     .reach_up = FEATURE_REACH_UP}}};
    return find_blocks(&maker->blocks, table, why);
}

wick_pipeline_options generator_options(const generator *maker) {
    return (wick_pipeline_options){.size = sizeof(wick_pipeline_options),
                                   .side = GENERATOR_SIDE,
                                   .stages = maker->stages,
                                   .stage_count = GENERATOR_STAGES,
                                   .stage_stride = sizeof *maker->stages};
}
