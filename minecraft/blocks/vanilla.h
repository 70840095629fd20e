// The game's blocks, in families that share their properties and their effect on light.

#ifndef MC_BLOCKS_VANILLA_H
#define MC_BLOCKS_VANILLA_H

#include <wick/registry.h>

#include "minecraft/blocks/parsed_state.h"

// The game's three opacities.
#define OPACITY_CLEAR 0U
#define OPACITY_DIM 1U
#define OPACITY_SOLID 15U

// Corrects `info` where a state's properties matter in a way of the family's own.
typedef void vanilla_rule(const parsed_state *state, wick_block_info *info);

typedef struct vanilla_family {
    const char *names;      // in the notation of brace_expansion.h
    const char *properties; // in that of property_schema.h
    uint8_t opacity;        // a clear block is dim while waterlogged
    uint8_t emission;       // none while lit=false
    uint8_t height;         // if not 0, light sees a box of this many sixteenths on the floor
    bool air;
    vanilla_rule *rule; // optional, and applied last
} vanilla_family;

extern const vanilla_family vanilla_families[];
extern const size_t vanilla_family_count;

// `state` has all of the family's properties, with values that it allows. `info` arrives zeroed.
void vanilla_describe(const vanilla_family *family, const parsed_state *state,
                      wick_block_info *info);

vanilla_rule rule_candles, rule_cave_vines, rule_enchanting_table, rule_glow_lichen,
    rule_light_block, rule_respawn_anchor, rule_sea_pickle, rule_trial_spawner, rule_vault;
vanilla_rule rule_formerly_clear, rule_grate, rule_veins;
vanilla_rule rule_piston, rule_piston_head, rule_portal_frame, rule_shelf, rule_slab, rule_snow,
    rule_stairs;

#endif
