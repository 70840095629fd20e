#include "generator/stages.h"

static bool find_blocks(struct generator_blocks *states, mc_blocks *table, mc_error *why) {
    const struct {
        uint32_t *state;
        const char *name;
    } wanted[] = {
        {&states->air, "air"},
        {&states->cave_air, "cave_air"},
        {&states->stone, "stone"},
        {&states->deepslate, "deepslate"},
        {&states->ore, "coal_ore"},
        {&states->dirt, "dirt"},
        {&states->grass, "grass_block"},
        {&states->sand, "sand"},
        {&states->water, "water"},
        {&states->lava, "lava"},
        {&states->log, "oak_log"},
        {&states->leaves[0], "oak_leaves[persistent=true]"},
        {&states->leaves[1], "spruce_leaves[persistent=true]"},
        {&states->leaves[2], "cherry_leaves[persistent=true]"},
        {&states->flowers[0], "poppy"},
        {&states->flowers[1], "dandelion"},
        {&states->berries, "cave_vines[berries=true]"},
        {&states->post, "oak_fence"},
        {&states->lantern, "lantern"},
        {&states->footing, "cobblestone"},
        {&states->wall, "white_concrete"},
        {&states->window, "yellow_stained_glass"},
        {&states->roof, "bricks"},
        {&states->glowstone, "glowstone"},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        if (!mc_blocks_parse(table, wanted[i].name, wanted[i].state, why))
            return false;
    return true;
}

bool generator_init(generator *self, uint64_t seed, mc_blocks *table, mc_error *why) {
    static const wick_stage_need terrain_above = {
        .stage = GENERATOR_TERRAIN, .min_y = 1, .max_y = 1};
    *self = (generator){.seed = seed,
                        .stages = {{.name = "terrain",
                                    .run = make_terrain,
                                    .context = self,
                                    .flags = WICK_STAGE_LAYERED,
                                    .slab_layers = SLAB_LAYERS},
                                   {.name = "carvers",
                                    .run = carve_ground,
                                    .context = self,
                                    .needs = &terrain_above,
                                    .need_count = 1,
                                    .need_stride = sizeof terrain_above},
                                   {.name = "features",
                                    .run = place_features,
                                    .context = self,
                                    .reach_x = FEATURE_REACH,
                                    .reach_z = FEATURE_REACH,
                                    .reach_down = FEATURE_REACH_DOWN,
                                    .reach_up = FEATURE_REACH_UP}}};
    return find_blocks(&self->blocks, table, why);
}

wick_pipeline_options generator_options(const generator *self) {
    return (wick_pipeline_options){.size = sizeof(wick_pipeline_options),
                                   .side = GENERATOR_SIDE,
                                   .stages = self->stages,
                                   .stage_count = GENERATOR_STAGES,
                                   .stage_stride = sizeof *self->stages};
}
