// A chunk amid the eight around it. Light travels less than a chunk's width, so only they matter.

#ifndef MC_CHUNK_NEIGHBOURHOOD_H
#define MC_CHUNK_NEIGHBOURHOOD_H

#include "minecraft/chunk/chunk.h"

// By z and then x. One whose blocks are not at hand is NULL.
typedef struct mc_neighbourhood {
    const mc_chunk *chunks[3][3];
} mc_neighbourhood;

bool mc_lacks_neighbour(const mc_neighbourhood *around);

// Whether the game is done generating all nine, so that it will add no block and no light.
bool mc_is_all_generated(const mc_neighbourhood *around);

// Whether all nine are lit.
bool mc_is_interior(const mc_neighbourhood *around);

// Judges a cell in this column of the middle chunk. It is not wrong to lack light that may be yet
// to come from a neighbour that the game has not lit.
bool mc_level_is_wrong(const mc_neighbourhood *around, int32_t x, int32_t z, uint32_t saved,
                       uint32_t expected);

// Whether a palette of any of the nine lists an unknown block.
bool mc_is_near_unknown_block(const mc_neighbourhood *around);

// The middle chunk's height, and every block of the nine. Other programs leave out empty sections,
// so a neighbour's light may lie beyond the chunk's own height.
mc_height mc_height_to_light(const mc_neighbourhood *around);

// The game keeps light for a section while it or one of the 26 around it holds a block.
bool mc_game_keeps_light(const mc_neighbourhood *around, int32_t section_y);

#endif
