// The game's blocks, in families that share their properties and their effect on light.

#ifndef MC_BLOCKS_VANILLA_H
#define MC_BLOCKS_VANILLA_H

#include <wick/registry.h>

#include "minecraft/blocks/parsed_state.h"

// The game's three opacities.
#define MC_OPACITY_CLEAR 0U
#define MC_OPACITY_DIM 1U
#define MC_OPACITY_SOLID 15U

// What a block is to the game's heightmaps. Any but air counts for the world's surface.
typedef enum mc_motion {
    MC_BLOCKS_MOTION,
    MC_PASSABLE,
    MC_LEAVES,
    MC_FLUID, // it always holds one, and is passable
} mc_motion;

// Corrects `info` where a state's properties matter in a way of the family's own.
typedef void mc_vanilla_rule(const mc_state *state, wick_block_info *info);

typedef struct mc_vanilla_family {
    const char *names;      // in the notation of brace_expansion.h
    const char *properties; // in that of property_schema.h
    uint8_t opacity;        // a clear block is dim while waterlogged
    uint8_t emission;       // none while lit=false
    uint8_t height;         // if not 0, light sees a box of this many sixteenths on the floor
    bool air;
    mc_motion motion;
    mc_vanilla_rule *rule; // optional, and applied last
} mc_vanilla_family;

extern const mc_vanilla_family mc_vanilla_families[];
extern const size_t mc_vanilla_family_count;

// `state` has all of the family's properties, with values that it allows. `info` arrives zeroed.
void mc_vanilla_describe(const mc_vanilla_family *family, const mc_state *state,
                         wick_block_info *info);

// Its WICK_BLOCK_* flags.
uint32_t mc_vanilla_flags(const mc_vanilla_family *family, const mc_state *state);

mc_vanilla_rule mc_rule_candles, mc_rule_cave_vines, mc_rule_enchanting_table, mc_rule_glow_lichen,
    mc_rule_light_block, mc_rule_respawn_anchor, mc_rule_sea_pickle, mc_rule_trial_spawner,
    mc_rule_vault;
mc_vanilla_rule mc_rule_formerly_clear, mc_rule_grate, mc_rule_veins;
mc_vanilla_rule mc_rule_piston, mc_rule_piston_head, mc_rule_portal_frame, mc_rule_shelf,
    mc_rule_slab, mc_rule_snow, mc_rule_stairs;

#endif
