// The shapes that are tried for an unknown state. Each is that of some vanilla state.

#ifndef HOST_COMMANDS_LEARN_SHAPES_H
#define HOST_COMMANDS_LEARN_SHAPES_H

#include "blocks/table.h"
#include "commands/learn/rule.h"

// Where several fit equally well, the first is taken.
enum {
    SHAPE_TWIN, // of the vanilla family whose properties the state has
    SHAPE_NONE,
    SHAPE_FIRST_FLOOR, // four boxes of different heights on the floor of the cell
    SHAPE_CEILING =
        SHAPE_FIRST_FLOOR + 4, // the upper half, for a state that says "top" or the like
    SHAPES
};

typedef struct trial_shape {
    const char *name; // of the vanilla state, or "none". NULL if this shape is not tried
    uint32_t opacity; // of the vanilla state
    face_masks faces;
} trial_shape;

// `vanilla` is a table without blocks files. The names last as long as it does.
bool shapes_to_try(mc_blocks *vanilla, const mc_state *state, trial_shape shapes[SHAPES],
                   mc_error *why);

#endif
