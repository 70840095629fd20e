// Turns and mirrors block states. It goes by the names of properties and values, not by lists of
// blocks, so it also serves the blocks of mods that follow the game's conventions.

#ifndef MC_BLOCKS_TURN_H
#define MC_BLOCKS_TURN_H

#include <wick/edit.h>

#include "minecraft/blocks/parsed_state.h"

// As in wick_transform: the mirror comes first, and turns are clockwise from above.
typedef struct mc_turn {
    uint32_t mirror, turns;
} mc_turn;

// Turns an angle that grows clockwise from due south or north, and is below `full`, the circle.
uint32_t mc_turn_angle(mc_turn turn, uint32_t angle, uint32_t full);

// Gives the full name of the turned state. It needs all of its properties, defaults included.
bool mc_turn_state(mc_turn turn, const mc_state *state, mc_state_name *out, mc_error *why);

#endif
