// Face masks from boxes.

#ifndef MC_BLOCKS_SHAPE_H
#define MC_BLOCKS_SHAPE_H

#include <wick/registry.h>

// In sixteenths of a block: x, y and z of the lowest corner, then of the highest.
typedef struct mc_shape_box {
    int low[3], high[3];
} mc_shape_box;

// Takes a box of a block that faces north, rotates it so that the block faces the WICK_FACE_*
// `facing`, and marks what it covers of each face that it touches.
void mc_shape_add(wick_block_info *info, mc_shape_box box, uint32_t facing);

#endif
