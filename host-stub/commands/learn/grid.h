// A section's blocks and saved light in plain arrays, with a margin of the cells around it.

#ifndef HOST_COMMANDS_LEARN_GRID_H
#define HOST_COMMANDS_LEARN_GRID_H

#include "commands/learn/states.h"
#include "minecraft/chunk/saved_light.h"

// To test what a cell passes to a neighbour takes that neighbour's neighbours.
#define GRID_MARGIN 2
#define GRID_SIDE (16 + 2 * GRID_MARGIN)
#define GRID_CELLS (GRID_SIDE * GRID_SIDE * GRID_SIDE)

// In place of a level that the file does not give.
#define LEVEL_UNSAVED 0xFF

typedef struct section_grid {
    // Of its chunk. One at the fringe is unfinished, but has the blocks that its neighbours are lit
    // by.
    bool is_lit, is_fringe, has_sky;
    const state_bounds *blocks[GRID_CELLS]; // by grid_index
    uint8_t levels[2][GRID_CELLS];          // by kind of light
    state_bounds missing;                   // stands for the blocks of a chunk that is not there

    // Where the cells come from. The light is by chunk and kind, from the section below `height`.
    world_states *states;
    mc_buffer cache;
    const mc_neighbourhood *around;
    mc_height height;
    mc_layers saved[3][3][2][MC_MAX_SECTIONS + 2];
} section_grid;

// For coordinates within the section, and up to the margin outside it.
static inline int grid_index(int x, int y, int z) {
    return ((y + GRID_MARGIN) * GRID_SIDE + z + GRID_MARGIN) * GRID_SIDE + x + GRID_MARGIN;
}

// The index of the neighbour at a WICK_FACE_*.
static inline int grid_beside(int cell, uint32_t face) {
    static const int steps[FACES] = {
        -GRID_SIDE * GRID_SIDE, GRID_SIDE * GRID_SIDE, -GRID_SIDE, GRID_SIDE, -1, 1};
    return cell + steps[face];
}

static inline bool grid_is_at_chunk_border(int cell) {
    int x = cell % GRID_SIDE - GRID_MARGIN, z = cell / GRID_SIDE % GRID_SIDE - GRID_MARGIN;
    return x == 0 || x == 15 || z == 0 || z == 15;
}

// A grid starts zeroed.
void grid_open(section_grid *grid, world_states *states);
void grid_close(section_grid *grid);

// The neighbours of one of the nine, as far as they are among them. That is the same however the
// world is cut into parts.
mc_neighbourhood grid_recentre(const mc_neighbourhood *around, int row, int column);

// Moves to the middle chunk. All of them must have been read with MC_KEEP_LIGHT, and must last
// until the next call.
void grid_enter_chunk(section_grid *grid, const mc_neighbourhood *around, bool has_sky);

// Whether the saved light is 0 in a section of that chunk and in the six that it touches.
bool grid_is_dark(const section_grid *grid, int32_t section_y);

// Fills the arrays for a section of that chunk.
bool grid_fill(section_grid *grid, int32_t section_y, mc_error *why);

#endif
