// How properties change a vanilla block's emission, opacity and shape.

#include <wick/minecraft.h>

#include "minecraft/blocks/shape.h"
#include "minecraft/blocks/vanilla.h"

static bool is_set(const mc_state *state, const char *property) {
    return mc_state_has(state, property, "true");
}

static const char *const directions[6] = {"down", "up", "north", "south", "west", "east"};

static uint32_t facing_of(const mc_state *state) {
    for (uint32_t face = 0; face < 6; face++)
        if (mc_state_has(state, "facing", directions[face]))
            return face;
    return WICK_FACE_NORTH;
}

static bool is_attached(const mc_state *state) {
    for (uint32_t face = 0; face < 6; face++)
        if (is_set(state, directions[face]))
            return true;
    return false;
}

static void add_layers(wick_block_info *info, int bottom, int top) {
    mc_shape_add(info, (mc_shape_box){{0, bottom, 0}, {16, top, 16}}, WICK_FACE_NORTH);
}

void mc_vanilla_describe(const mc_vanilla_family *family, const mc_state *state,
                         wick_block_info *info) {
    info->opacity = family->opacity;
    if (family->opacity == MC_OPACITY_CLEAR && is_set(state, "waterlogged"))
        info->opacity = MC_OPACITY_DIM;
    info->emission = mc_state_has(state, "lit", "false") ? 0 : family->emission;
    if (family->height > 0)
        add_layers(info, 0, family->height);
    if (family->rule)
        family->rule(state, info);
}

uint32_t mc_vanilla_flags(const mc_vanilla_family *family, const mc_state *state) {
    if (family->air)
        return WICK_BLOCK_AIR;
    const bool has_fluid = family->motion == MC_FLUID || is_set(state, "waterlogged"),
               is_leaves = family->motion == MC_LEAVES,
               blocks_motion = family->motion == MC_BLOCKS_MOTION || is_leaves;
    uint32_t flags = WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE);
    if (blocks_motion)
        flags |= WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_OCEAN_FLOOR);
    if (blocks_motion || has_fluid)
        flags |= WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_MOTION_BLOCKING);
    if ((blocks_motion && !is_leaves) || has_fluid)
        flags |= WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES);
    return flags;
}

// Emission.

void mc_rule_candles(const mc_state *state, wick_block_info *info) {
    info->emission *= (uint32_t)mc_state_number(state, "candles");
}

void mc_rule_cave_vines(const mc_state *state, wick_block_info *info) {
    info->emission = is_set(state, "berries") ? 14 : 0;
}

void mc_rule_enchanting_table(const mc_state *state, wick_block_info *info) {
    info->emission = mc_state_has(state, "before", "1.18") ? 0 : 7;
}

void mc_rule_glow_lichen(const mc_state *state, wick_block_info *info) {
    info->emission = is_attached(state) ? 7 : 0;
}

void mc_rule_light_block(const mc_state *state, wick_block_info *info) {
    info->emission = (uint32_t)mc_state_number(state, "level");
    mc_rule_formerly_clear(state, info);
}

void mc_rule_respawn_anchor(const mc_state *state, wick_block_info *info) {
    info->emission = (uint32_t)mc_state_number(state, "charges") * 15 / 4;
}

void mc_rule_sea_pickle(const mc_state *state, wick_block_info *info) {
    if (is_set(state, "waterlogged"))
        info->emission = 3 + 3 * (uint32_t)mc_state_number(state, "pickles");
    mc_rule_formerly_clear(state, info);
}

void mc_rule_trial_spawner(const mc_state *state, wick_block_info *info) {
    const char *phase = "trial_spawner_state";
    if (mc_state_has(state, phase, "waiting_for_players"))
        info->emission = 4;
    else if (!mc_state_has(state, phase, "inactive") && !mc_state_has(state, phase, "cooldown"))
        info->emission = 8;
}

void mc_rule_vault(const mc_state *state, wick_block_info *info) {
    info->emission = mc_state_has(state, "vault_state", "inactive") ? 6 : 12;
}

// Opacity.

// In earlier versions the water in these blocks did not dim light.
void mc_rule_formerly_clear(const mc_state *state, wick_block_info *info) {
    if (mc_state_find(state, mc_text_of("before")))
        info->opacity = MC_OPACITY_CLEAR;
}

// A grate is as clear as glass, even when full of water.
void mc_rule_grate(const mc_state *state, wick_block_info *info) {
    (void)state;
    info->opacity = MC_OPACITY_CLEAR;
}

// With no face set, the game takes these for a whole translucent block.
void mc_rule_veins(const mc_state *state, wick_block_info *info) {
    if (!is_attached(state))
        info->opacity = MC_OPACITY_DIM;
}

// Shapes. Boxes are those of a block that faces north.

void mc_rule_piston(const mc_state *state, wick_block_info *info) {
    if (is_set(state, "extended"))
        mc_shape_add(info, (mc_shape_box){{0, 0, 4}, {16, 16, 16}}, facing_of(state));
    else
        info->opacity = MC_OPACITY_SOLID;
}

void mc_rule_piston_head(const mc_state *state, wick_block_info *info) {
    const mc_shape_box plate = {{0, 0, 0}, {16, 16, 4}}, arm = {{6, 6, 4}, {10, 10, 16}};
    mc_shape_add(info, plate, facing_of(state));
    mc_shape_add(info, arm, facing_of(state));
}

void mc_rule_portal_frame(const mc_state *state, wick_block_info *info) {
    if (is_set(state, "eye"))
        mc_shape_add(info, (mc_shape_box){{4, 13, 4}, {12, 16, 12}}, WICK_FACE_NORTH);
}

void mc_rule_shelf(const mc_state *state, wick_block_info *info) {
    const mc_shape_box back = {{0, 0, 13}, {16, 16, 16}};
    const mc_shape_box lower_lip = {{0, 0, 11}, {16, 4, 13}},
                       upper_lip = {{0, 12, 11}, {16, 16, 13}};
    mc_shape_add(info, back, facing_of(state));
    mc_shape_add(info, lower_lip, facing_of(state));
    mc_shape_add(info, upper_lip, facing_of(state));
}

void mc_rule_slab(const mc_state *state, wick_block_info *info) {
    if (mc_state_has(state, "type", "double"))
        info->opacity = MC_OPACITY_SOLID;
    else if (mc_state_has(state, "type", "top"))
        add_layers(info, 8, 16);
    else
        add_layers(info, 0, 8);
}

void mc_rule_snow(const mc_state *state, wick_block_info *info) {
    int height = 2 * mc_state_number(state, "layers");
    add_layers(info, 0, height);
    if (height == 16)
        info->opacity = MC_OPACITY_SOLID;
}

// A slab, and one to three quarters of the other half. Left is west.
void mc_rule_stairs(const mc_state *state, wick_block_info *info) {
    int base = mc_state_has(state, "half", "top") ? 8 : 0;
    int step = 8 - base;
    const struct {
        int x, z;
        bool filled;
    } quarters[4] = {
        {0, 0, !mc_state_has(state, "shape", "outer_right")},
        {8, 0, !mc_state_has(state, "shape", "outer_left")},
        {0, 8, mc_state_has(state, "shape", "inner_left")},
        {8, 8, mc_state_has(state, "shape", "inner_right")},
    };
    add_layers(info, base, base + 8);
    for (int i = 0; i < 4; i++) {
        int x = quarters[i].x, z = quarters[i].z;
        if (quarters[i].filled)
            mc_shape_add(info, (mc_shape_box){{x, step, z}, {x + 8, step + 8, z + 8}},
                         facing_of(state));
    }
}
