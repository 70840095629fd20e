// Holds the cells of a grid to the rule of light.

#ifndef HOST_COMMANDS_LEARN_OBSERVATION_H
#define HOST_COMMANDS_LEARN_OBSERVATION_H

#include "commands/learn/grid.h"

// What a cell of a lit chunk says if neither it nor a neighbour holds any light.
#define OBSERVED_IN_THE_DARK ((observation){.kinds = 1U << CELL_LIT, .rank = 1})

typedef enum staleness {
    STALE_NOWHERE,
    STALE_PERHAPS, // some cell holds light that no blocks within the bounds could give
    STALE_SURELY,  // and no unknown block is beside that cell to take the blame
} staleness;

// Tests every cell of the section, and those across its chunk's borders, as a seam has two sides.
staleness observe_staleness(const section_grid *grid);

// `cell` is in the section and holds an unknown state. A hypothesis is ruled out only if no blocks
// within the neighbours' bounds would save it.
observation observe_cell(const section_grid *grid, int cell, staleness section);

#endif
